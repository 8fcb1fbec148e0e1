#include "report/tables.h"

#include "model/format.h"
#include "report/cells.h"
#include "report/change_glsl.h"
#include "report/change_host.h"

static Cell ratio_cell(Arena *arena, Ratio ratio) {
    return (Cell){format_short_ratio(arena, ratio), verdict_tone(ratio.verdict)};
}

static Cell advice_cell(const Advice *advice, const char *key) {
    if (text_list_has(&advice->undecided, key)) {
        return (Cell){"undecided", TONE_DOUBT};
    }
    bool is_uniform = text_list_has(&advice->uniform, key);
    if (text_list_has(&advice->faster_pushed, key)) {
        return (Cell){is_uniform ? "leave in buffer, faster" : "push, faster", TONE_GOOD};
    }
    return (Cell){text_list_has(&advice->specialize, key) ? "specialize"
                  : text_list_has(&advice->push, key)     ? (is_uniform ? "leave in buffer" : "push")
                                                          : NULL};
}

static bool has_company(const Advice *advice, const Worth *worth) {
    LIST_EACH (const Worth, other, &advice->worths) {
        if (!text_equal(other->key, worth->key)) {
            return true;
        }
    }
    return false;
}

static void add_worth(Table *table, const Advice *advice, const Worth *worth) {
    Arena *arena = table->arena;
    Cell saved = {0};
    Cell interval = {0};
    Cell registers = {0};
    if (worth->in_company.verdict != VERDICT_NONE) {
        saved.text = text_duration(arena, worth->saved_ns);
        interval.text = format_range(arena, worth->saved_low_ns, worth->saved_high_ns, text_duration);
    }
    if (worth->registers_specialized > 0 && worth->registers_pushed > 0) {
        registers.text =
            arena_format(arena, "%g → %g", worth->registers_specialized, worth->registers_pushed);
    }
    table_start_row(table, false);
    table_add_text(table, "value", (Cell){format_key(arena, worth->key)});
    table_add_text(table, "shape", (Cell){worth->shape});
    table_end_keys(table);
    table_add_number(table, "weighed at", (Cell){worth->value});
    table_add_text(table, "advice", advice_cell(advice, worth->key));
    table_add_number(table, "in company", ratio_cell(arena, worth->in_company));
    table_add_number(table, "alone",
                     has_company(advice, worth) ? ratio_cell(arena, worth->alone) : (Cell){0});
    table_add_number(table, "saves", saved);
    table_add_number(table, "95% interval", interval);
    table_add_number(table, "registers", registers);
    table_add_number(table, "compile", (Cell){format_time(arena, worth->compile_ns)});
    table_add_number(table, "break-even", (Cell){format_estimate(arena, worth->break_even)});
}

static void add_heading(Document *document, const char *label, const char *text, const char *shapes) {
    Arena *arena = document->arena;
    text = shapes ? arena_format(arena, "%s, for %s", text, shapes) : text;
    document_add(document, (Block){BLOCK_HEADING, TONE_PLAIN, format_labelled(arena, label, text)});
}

void add_change_steps(Document *document, const SourceChange *change, const char *label) {
    add_heading(document, label, "In the shader", change->shapes);
    add_glsl_steps(document, change);
    add_heading(document, label, "In the host", change->shapes);
    add_host_steps(document, change);
}

void add_advice_steps(Document *document, const Result *result, const char *label) {
    LIST_EACH (const SourceChange, change, &result->advice->changes) {
        add_change_steps(document, change, label);
    }
}

static void add_legend(Document *document, const Table *table, const Result *result) {
    static const Term columns[] = {{"saves", "what a dispatch saves"},
                                   {"registers", "registers specialized → pushed"},
                                   {"break-even", "the dispatches that repay one more compile"}};
    Arena *arena = document->arena;
    StringList shown = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (table_shows(table, columns[i].name)) {
            LIST_ADD(arena, &shown, columns[i].meaning);
        }
    }
    Text legend = {.arena = arena};
    text_add(&legend,
             "Time with the value pushed over time with it specialized, while the other values are "
             "specialized (in company)%s. " SHORT_RATIO_LEGEND ".",
             table_shows(table, "alone") ? " or pushed (alone)" : "", result->settings.threshold_percent);
    if (result->advice->uniform.count) {
        text_add(&legend, " For a uniform member, pushed means read from its own buffer.");
    }
    if (shown.count) {
        text_add(&legend, " The other columns are for specializing it in company: %s.",
                 text_list_whole(arena, &shown, "and"));
    }
    document_add_text(document, TONE_FAINT, "%s", text_string(&legend));
}

void add_advice(Document *document, const Result *result) {
    const Advice *advice = result->advice;
    Table table = {document->arena};
    LIST_EACH (const Worth, worth, &advice->worths) {
        add_worth(&table, advice, worth);
    }
    if (advice->worths.count) {
        add_heading(document, NULL, "What each value is worth", NULL);
        document_add_table(document, &table);
        add_legend(document, &table, result);
    }
}
