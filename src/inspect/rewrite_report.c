#include "inspect/rewrite_report.h"

#include "json/values.h"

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

static bool has_value(const RewriteReport *report, const HostValue *host_value) {
    return (host_value->key.member && host_value->form == FORM_SPEC) ||
           pass_has_value(&report->pass, host_value->key);
}

Document rewrite_document(Arena *arena, const RewriteReport *report) {
    const Rewritten *rewritten = &report->rewritten;
    Document document = {.arena = arena};
    document_add_text(&document, TONE_PLAIN, "Wrote %s, in the form %s.", report->path,
                      form_name(report->rewrite.form));
    Table table = {.arena = arena};
    LIST_EACH (const HostValue, host_value, &rewritten->host_values) {
        table_start_row(&table, false);
        table_add_text(&table, "key", (Cell){host_value->key.name});
        table_end_keys(&table);
        table_add_text(&table, "type", (Cell){scalar_type_name(host_value->key.type)});
        table_add_number(&table, "bytes",
                         (Cell){arena_format(arena, "%zu", scalar_size(host_value->key.type))});
        table_add_text(&table, "the host supplies", (Cell){word_place(arena, rewritten, host_value)});
        table_add_number(
            &table, "value",
            (Cell){has_value(report, host_value) ? scalar_format(arena, host_value->value) : NULL});
    }
    document_add_table(&document, &table);
    uint32_t old_push_bytes = report->pass.interface.push_bytes;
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
    LIST_EACH (const char *, note, &report->notes) {
        document_add_text(&document, TONE_DOUBT, "Note: %s.", *note);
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
            values,
            json_pack(
                "{so ss ss so so so}", "key", json_of_text(arena, host_value->key.name), "type",
                scalar_type_name(host_value->key.type), "form", form_name(host_value->form), "id",
                number_if(host_value->form == FORM_SPEC, host_value->spec_id), "offset",
                number_if(host_value->form == FORM_PUSH || host_value->form == FORM_UBO, host_value->offset),
                "value",
                has_value(report, host_value) ? json_of_scalar(arena, host_value->value) : json_null()));
    }
    json_t *uniform = !rewritten->uniform_bytes
                          ? json_null()
                          : json_pack("{sI sI sI}", "set", (json_int_t)rewritten->uniform_slot.set, "binding",
                                      (json_int_t)rewritten->uniform_slot.binding, "bytes",
                                      (json_int_t)rewritten->uniform_bytes);
    Text text = {.arena = arena};
    json_print(&text,
               json_pack("{so ss so sI so sI so}", "output", json_of_text(arena, report->path), "form",
                         form_name(report->rewrite.form), "values", values, "push_bytes",
                         (json_int_t)rewritten->push_bytes, "uniform", uniform, "bodies",
                         (json_int_t)rewritten->bodies, "notes", json_of_texts(arena, &report->notes)));
    return text_string(&text);
}
