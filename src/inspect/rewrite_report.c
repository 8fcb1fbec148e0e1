#include "inspect/rewrite_report.h"

#include "inspect/change_names.h"
#include "model/format.h"
#include "report/change_glsl.h"
#include "report/change_host.h"
#include "json/values.h"

StringList rewrite_values_of(Arena *arena, const RewriteReport *report, Key key) {
    StringList values = {0};
    LIST_EACH (const CasePass, pass, &report->passes) {
        const char *value = scalar_format(arena, pass_value(pass, key));
        if (pass_has_value(pass, key) && !text_list_has(&values, value)) {
            LIST_ADD(arena, &values, value);
        }
    }
    return values;
}

static bool has_value(Arena *arena, const RewriteReport *report, const HostValue *host_value) {
    return (host_value->key.member && host_value->form == FORM_SPEC) ||
           rewrite_values_of(arena, report, host_value->key).count == 1;
}

// "A and B are push constants, and C is in a uniform buffer"
static const char *word_forms(Arena *arena, const SourceChange *change) {
    static const char *const words[FORM_HOISTED][2] = {
        [FORM_SPEC] = {"is a specialization constant", "are specialization constants"},
        [FORM_PUSH] = {"is a push constant", "are push constants"},
        [FORM_UBO] = {"is in a uniform buffer", "are in a uniform buffer"},
        [FORM_BAKED] = {"is a literal", "are literals"},
    };
    StringList clauses = {0};
    for (Form form = 0; form < FORM_HOISTED; form++) {
        StringList names = {0};
        LIST_EACH (const ValueChange, value, &change->values) {
            if (value->to.form == form) {
                LIST_ADD(arena, &names,
                         arena_format(arena, "%s%s", format_key(arena, value->key),
                                      value->from.form == form ? " (as before)" : ""));
            }
        }
        if (names.count) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s %s", text_list_whole(arena, &names, "and"),
                                  words[form][names.count > 1]));
        }
    }
    return text_join(arena, &clauses, ", and ");
}

static void add_opening(Document *document, const RewriteReport *report, const SourceChange *change) {
    Arena *arena = document->arena;
    uint32_t bodies = report->rewritten.bodies;
    const char *hoisting =
        bodies
            ? arena_format(arena,
                           " It switches once, to %u specialized bod%s; any other value takes a dynamic one.",
                           bodies, bodies > 1 ? "ies" : "y")
            : "";
    document_add(document, (Block){BLOCK_FINDING, TONE_PLAIN,
                                   arena_format(arena, "Wrote %s, in which %s.%s", report->path,
                                                word_forms(arena, change), hoisting)});
}

Document rewrite_document(Arena *arena, const RewriteReport *report) {
    const ShaderInterface *interface = &report->passes.items[0].interface;
    SourceChange change = source_change_start(arena, interface);
    source_change_add(arena, &change, interface, &report->rewrite, &report->rewritten);
    LIST_EACH (const char *const, note, &report->notes) {
        LIST_ADD(arena, &change.notes, *note);
    }
    Document document = {.arena = arena};
    add_opening(&document, report, &change);
    document_add(&document, (Block){BLOCK_HEADING, .text = "In the host"});
    add_host_steps(&document, &change);
    size_t steps = document.blocks.count;
    document_add(&document, (Block){BLOCK_HEADING, .text = "To make the same change in the shader's source"});
    add_glsl_steps(&document, &change);
    if (document.blocks.count == steps + 1) {
        document.blocks.count = steps; // every value had that form already
    }
    return document;
}

static json_t *number_if(bool present, uint32_t number) {
    return present ? json_integer(number) : json_null();
}

const char *rewrite_json(Arena *arena, const RewriteReport *report) {
    const Rewritten *rewritten = &report->rewritten;
    json_t *values = json_array();
    LIST_EACH (const HostValue, host_value, &rewritten->host_values) {
        json_array_append_new(
            values, json_pack("{so ss ss so so so}", "key", json_of_text(arena, host_value->key.name), "type",
                              scalar_type_name(host_value->key.type), "form", form_name(host_value->form),
                              "id", number_if(host_value->form == FORM_SPEC, host_value->spec_id), "offset",
                              number_if(host_value->form == FORM_PUSH || host_value->form == FORM_UBO,
                                        host_value->offset),
                              "value",
                              has_value(arena, report, host_value) ? json_of_scalar(arena, host_value->value)
                                                                   : json_null()));
    }
    StringList notes = {0};
    if (rewritten->note) {
        LIST_ADD(arena, &notes, rewritten->note);
    }
    LIST_EACH (const char *const, duty, &rewritten->duties) {
        LIST_ADD(arena, &notes, *duty);
    }
    LIST_EACH (const char *const, note, &report->notes) {
        LIST_ADD(arena, &notes, *note);
    }
    json_t *uniform = !rewritten->uniform_bytes
                          ? json_null()
                          : json_pack("{sI sI sI}", "set", (json_int_t)rewritten->uniform_slot.set, "binding",
                                      (json_int_t)rewritten->uniform_slot.binding, "bytes",
                                      (json_int_t)rewritten->uniform_bytes);
    Text text = {.arena = arena};
    json_print(&text, json_pack("{so ss so sI so sI so}", "output", json_of_text(arena, report->path), "form",
                                form_name(report->rewrite.form), "values", values, "push_bytes",
                                (json_int_t)rewritten->push_bytes, "uniform", uniform, "bodies",
                                (json_int_t)rewritten->bodies, "notes", json_of_texts(arena, &notes)));
    return text_string(&text);
}
