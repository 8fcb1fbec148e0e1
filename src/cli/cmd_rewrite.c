#include "base/os.h"
#include "case/case.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "model/scalar_parse.h"
#include "rewrite/rewrite.h"
#include "json/values.h"

typedef struct {
    const char *path; // of the new module
    CasePass pass;
    Rewrite rewrite;
    Rewritten rewritten;
    StringList notes;
} Job;

static bool read_flags(const Options *options, Job *job, Error *error) {
    const char *form = option_text(&options->option_list, OPTION_TO);
    if (!form || !option_last(&options->option_list, OPTION_VARY) || options->outputs.count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "rewrite needs %s",
                    !form                         ? "--to FORM: spec, push, ubo, baked or hoisted"
                    : options->outputs.count != 1 ? "one -o OUT.spv"
                                                  : "--vary KEY,...; `unswitch inspect` lists the keys");
    }
    job->path = options->outputs.items[0];
    if (os_file_stamp(job->path) == os_file_stamp(options->operands.items[0]) && os_file_stamp(job->path)) {
        return FAIL(error, EXIT_BAD_INPUT, "-o %s would replace the input; choose another name", job->path);
    }
    const OptionValue *limit = option_last(&options->option_list, OPTION_PUSH_LIMIT);
    uint64_t bytes = 0;
    if (limit && !scalar_parse_count(limit->value, UINT32_MAX, &bytes, error)) {
        return FAIL_IN(error, limit);
    }
    job->rewrite.push_limit = (uint32_t)bytes;
    return form_parse(form, &job->rewrite.form, error) &&
           (job->rewrite.form == FORM_HOISTED || !option_last(&options->option_list, OPTION_VALUES) ||
            FAIL(error, EXIT_BAD_INPUT,
                 "--values is for the form hoisted; leave it out, or write --to hoisted"));
}

static bool check_format(const Options *options, Error *error) {
    return (!text_equal(options->format, "csv") && !text_equal(options->format, "gbench")) ||
           FAIL(error, EXIT_BAD_INPUT, "rewrite prints no %s; use --format table, json, markdown or html",
                options->format);
}

static bool check_values(Arena *arena, Job *job, Error *error) {
    StringList missing = {0};
    LIST_EACH (const Move, move, &job->pass.moves) {
        Key key = move->key;
        if (job->rewrite.form == FORM_BAKED && !pass_has_value(&job->pass, key)) {
            LIST_ADD(arena, &missing,
                     arena_format(arena, "--%s %s=VALUE", key.member ? "push" : "spec", key.name));
        } else if (job->rewrite.form == FORM_SPEC && key.member && !pass_has_value(&job->pass, key)) {
            LIST_ADD(arena, &job->notes,
                     arena_format(arena, "the default of %s is 0; --push %s=VALUE sets another", key.name,
                                  key.name));
        }
        if (key.constant && key.constant->class == CONSTANT_UNUSED) {
            LIST_ADD(arena, &job->notes, arena_format(arena, "the entry point does not use %s", key.name));
        }
    }
    return missing.count == 0 ||
           FAIL(error, EXIT_BAD_INPUT, "the form baked needs a value for each key; add %s",
                text_join(arena, &missing, " "));
}

// --spec and --local may give values to constants that --vary leaves where they are.
static void note_constants_left(Arena *arena, Job *job) {
    LIST_EACH (const SpecConstant, constant, &job->pass.interface.constants) {
        Key key = {.constant = constant, .type = constant->type};
        Scalar value = pass_value(&job->pass, key);
        bool is_set = pass_has_value(&job->pass, key) &&
                      (constant->defaults.count > 1 || value.bits != constant->defaults.items[0].bits);
        if (is_set && !pass_is_varied(&job->pass, key)) {
            LIST_ADD(arena, &job->notes,
                     arena_format(
                         arena,
                         "SpecId %u is not in --vary and keeps its default, so the host must set it to %s",
                         constant->id, scalar_format(arena, value)));
        }
    }
}

static const char *word_place(Arena *arena, const Rewritten *rewritten, const HostValue *host_value) {
    switch (host_value->form) {
    case FORM_SPEC:
        return arena_format(arena, "SpecId %u", host_value->spec_id);
    case FORM_PUSH:
        return arena_format(arena, "push offset %u", host_value->offset);
    case FORM_UBO:
        return arena_format(arena, "uniform buffer %u.%u, offset %u", rewritten->uniform_slot.set,
                            rewritten->uniform_slot.binding, host_value->offset);
    default:
        return "nothing: it is a literal";
    }
}

static bool has_value(const Job *job, const HostValue *host_value) {
    return (host_value->key.member && host_value->form == FORM_SPEC) ||
           pass_has_value(&job->pass, host_value->key);
}

static Document describe(Arena *arena, const Job *job) {
    const Rewritten *rewritten = &job->rewritten;
    Document document = {.arena = arena};
    document_add_text(&document, TONE_PLAIN, "Wrote %s, in the form %s.", job->path,
                      form_name(job->rewrite.form));
    Table table = {.arena = arena};
    LIST_EACH (const HostValue, host_value, &rewritten->host_values) {
        table_start_row(&table, false);
        table_add_text(&table, "key", (Cell){host_value->key.name});
        table_end_keys(&table);
        table_add_text(&table, "type", (Cell){scalar_type_name(host_value->key.type)});
        table_add_number(&table, "bytes",
                         (Cell){arena_format(arena, "%zu", scalar_size(host_value->key.type))});
        table_add_text(&table, "the host supplies", (Cell){word_place(arena, rewritten, host_value)});
        table_add_number(&table, "value",
                         (Cell){has_value(job, host_value) ? scalar_format(arena, host_value->value) : NULL});
    }
    document_add_table(&document, &table);
    uint32_t old_push_bytes = job->pass.interface.push_bytes;
    if (rewritten->push_bytes != old_push_bytes) {
        document_add_text(&document, TONE_PLAIN, "The push range is now %u bytes; it was %u.",
                          rewritten->push_bytes, old_push_bytes);
    }
    if (rewritten->uniform_bytes) {
        document_add_text(&document, TONE_PLAIN, "Bind a uniform buffer of %u bytes at set %u, binding %u.",
                          rewritten->uniform_bytes, rewritten->uniform_slot.set,
                          rewritten->uniform_slot.binding);
    }
    if (rewritten->bodies) {
        document_add_text(&document, TONE_PLAIN,
                          "Specialized bodies: %u. Any other value takes the dynamic one.",
                          rewritten->bodies);
    }
    LIST_EACH (const char *, note, &job->notes) {
        document_add_text(&document, TONE_DOUBT, "Note: %s.", *note);
    }
    return document;
}

static json_t *number_if(bool present, uint32_t number) {
    return present ? json_integer(number) : json_null();
}

static const char *describe_json(Arena *arena, const Job *job) {
    const Rewritten *rewritten = &job->rewritten;
    json_t *values = json_array();
    LIST_EACH (const HostValue, host_value, &rewritten->host_values) {
        json_array_append_new(
            values,
            json_pack(
                "{so ss ss so so so}", "key", json_of_text(arena, host_value->key.name), "type",
                scalar_type_name(host_value->key.type), "form", form_name(host_value->form), "id",
                number_if(host_value->form == FORM_SPEC, host_value->spec_id), "offset",
                number_if(host_value->form == FORM_PUSH || host_value->form == FORM_UBO, host_value->offset),
                "value",
                has_value(job, host_value) ? json_of_scalar(arena, host_value->value) : json_null()));
    }
    json_t *uniform = !rewritten->uniform_bytes
                          ? json_null()
                          : json_pack("{sI sI sI}", "set", (json_int_t)rewritten->uniform_slot.set, "binding",
                                      (json_int_t)rewritten->uniform_slot.binding, "bytes",
                                      (json_int_t)rewritten->uniform_bytes);
    Text text = {.arena = arena};
    json_print(&text,
               json_pack("{so ss so sI so sI so}", "output", json_of_text(arena, job->path), "form",
                         form_name(job->rewrite.form), "values", values, "push_bytes",
                         (json_int_t)rewritten->push_bytes, "uniform", uniform, "bodies",
                         (json_int_t)rewritten->bodies, "notes", json_of_texts(arena, &job->notes)),
               1);
    return text_string(&text);
}

bool command_rewrite(Arena *arena, const Options *options, Error *error) {
    Job job = {0};
    Options to_stdout = *options;
    to_stdout.outputs = (StringList){0};
    if (!read_flags(options, &job, error) || !check_format(options, error) ||
        !case_load_shader(arena, options, &job.pass, error) || !check_values(arena, &job, error)) {
        return false;
    }
    job.rewrite.shader = job.pass.dispatch.shader;
    job.rewrite.moves = job.pass.moves;
    if (!spirv_rewrite(arena, &job.rewrite, &job.rewritten, error)) {
        return FAIL_AT(error, "%s: ", options->operands.items[0]);
    }
    if (job.rewritten.note) {
        LIST_ADD(arena, &job.notes, job.rewritten.note);
    }
    LIST_EACH (const char *, duty, &job.rewritten.duties) {
        LIST_ADD(arena, &job.notes, *duty);
    }
    note_constants_left(arena, &job);
    Document document = describe(arena, &job);
    ShaderCode code = job.rewritten.code;
    return os_write_file(job.path, code.words, code.count * sizeof *code.words, error) &&
           output_document(&to_stdout, &document, describe_json(arena, &job), error);
}
