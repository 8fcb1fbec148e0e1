#include "report/diff_report.h"

#include <math.h>

#include "model/format.h"
#include "report/cells.h"
#include "report/provenance.h"
#include "report/section.h"
#include "json/values.h"

enum { SHORT_TABLE_ROWS = 20 };

static bool is_named(const Change *change, const char *name) {
    return text_equal(change_name(change), name);
}

static bool is_wrong_now(const Change *change) {
    return change->new && change->new->status == STATUS_WRONG;
}

static bool registers_changed(const Change *change) {
    double before = result_registers(change->old);
    double after = result_registers(change->new);
    return before > 0 && after > 0 && before != after;
}

static bool code_is_worse(const Change *change) {
    return change->spills_more || change->occupies_less;
}

// Unclear, but with a best guess past the threshold.
static bool is_suspect(const Diff *diff, const Change *change) {
    return change->ratio.verdict == VERDICT_UNCLEAR &&
           change->ratio.value > 1 + diff->threshold_percent / 100;
}

static bool is_news(const Diff *diff, const Change *change) {
    if (!change->old || !change->new) {
        return false; // add_comings_and_goings has it
    }
    return change->old->status != change->new->status || is_wrong_now(change) ||
           change->outputs == OUTPUTS_CHANGED || registers_changed(change) || code_is_worse(change) ||
           change->ratio.verdict == VERDICT_SLOWER || change->ratio.verdict == VERDICT_FASTER ||
           is_suspect(diff, change);
}

static const char *finding_on_times(Arena *arena, const Diff *diff) {
    const Change *worst = NULL;
    size_t undecided = 0;
    LIST_EACH (const Change, change, &diff->changes) {
        undecided += change->ratio.high > 1 + diff->threshold_percent / 100;
        if (change->ratio.verdict == VERDICT_SLOWER && (!worst || change->ratio.value > worst->ratio.value)) {
            worst = change;
        }
    }
    if (worst) {
        return arena_format(arena, "%s past %g%%%s %s in %s takes %s as long as before.",
                            format_count(arena, diff->regressions, "regression"), diff->threshold_percent,
                            diff->regressions > 1 ? ". The worst:" : ":", worst->variant, worst->experiment,
                            format_ratio(arena, worst->ratio));
    }
    if (!diff->timed) {
        return "No times were compared, as no variant has a time in both results.";
    }
    const char *timed = format_count(arena, diff->timed, "timed variant");
    return arena_format(
        arena, "No regression past %g%% in %s%s.", diff->threshold_percent, timed,
        undecided ? arena_format(arena, ", but noise and drift could hide one in %zu", undecided) : "");
}

static const char *finding_on_code(Arena *arena, const Diff *diff) {
    const Change *first = NULL;
    size_t compared = 0;
    size_t same = 0;
    size_t unclear = 0;
    LIST_EACH (const Change, change, &diff->changes) {
        unclear += is_named(change, "unclear");
        compared += change->is_of_code;
        same += is_named(change, "same code");
        first = !first && code_is_worse(change) ? change : first;
    }
    if (first) {
        return arena_format(arena, "New spills or lower occupancy in %s%s %s in %s has %s.",
                            format_count(arena, diff->code_regressions, "variant"),
                            diff->code_regressions > 1 ? ". The first:" : ":", first->variant,
                            first->experiment,
                            code_contrast(arena, result_code(first->new), result_code(first->old)));
    }
    if (!compared) {
        return "No code was compared, as no variant was compiled in both results.";
    }
    if (unclear) {
        return arena_format(
            arena, "The figures show nothing worse, but spills or occupancy are unknown for %zu of %s.",
            unclear, format_count(arena, compared, "variant"));
    }
    return arena_format(arena, "No new spills and no lower occupancy in %s%s.",
                        format_count(arena, compared, "variant"),
                        same ? arena_format(arena, "; the code of %zu is the same", same) : "");
}

const char *diff_conclusion(Arena *arena, const Diff *diff) {
    if (!diff->matched) {
        return "Nothing was compared: the results have no variant of an experiment in common.";
    }
    size_t wrong = 0;
    size_t removed = 0;
    LIST_EACH (const Change, change, &diff->changes) {
        removed += !change->new;
        wrong += is_wrong_now(change);
    }
    Text text = {.arena = arena};
    if (diff->became_wrong) {
        text_add(&text, "%s became wrong. ", format_count(arena, diff->became_wrong, "variant"));
    } else if (!diff->timed && !diff->is_of_code) {
        text_add(&text, "Of %s in both results, none became wrong. ",
                 format_count(arena, diff->matched, "variant"));
    }
    if (diff->changed_outputs) {
        text_add(&text, "The outputs of %s changed by more than rounding, so the work may not be the same. ",
                 format_count(arena, diff->changed_outputs, "variant"));
    }
    text_add(&text, "%s", (diff->is_of_code ? finding_on_code : finding_on_times)(arena, diff));
    if (wrong > diff->became_wrong) {
        text_add(&text, " Wrong before too, or new and wrong: %s.",
                 format_count(arena, wrong - diff->became_wrong, "variant"));
    }
    if (removed) {
        text_add(&text, " %s of the old result %s gone.", format_count(arena, removed, "variant"),
                 removed > 1 ? "are" : "is");
    }
    return text_string(&text);
}

static Cell registers_cell(Arena *arena, const Change *change) {
    double before = result_registers(change->old);
    double after = result_registers(change->new);
    return registers_changed(change) ? (Cell){arena_format(arena, "%g → %g", before, after), TONE_DOUBT}
                                     : (Cell){format_whole(arena, fmax(before, after))};
}

// Either may be null.
static Cell before_and_after(Arena *arena, const char *before, const char *after, bool is_worse) {
    return (Cell){before && after && !text_equal(before, after)
                      ? arena_format(arena, "%s → %s", before, after)
                  : after ? after
                          : before,
                  is_worse ? TONE_BAD : TONE_PLAIN};
}

// Beside times, only what has changed is worth a column.
static void add_code_cells(Table *table, const Diff *diff, const Change *change) {
    Arena *arena = table->arena;
    CodeFacts old = result_code(change->old);
    CodeFacts new = result_code(change->new);
    Cell occupancy = before_and_after(arena, code_format_occupancy(arena, old.occupancy),
                                      code_format_occupancy(arena, new.occupancy), change->occupies_less);
    Cell spills = before_and_after(arena, code_format_spills(arena, old), code_format_spills(arena, new),
                                   change->spills_more);
    Cell size = before_and_after(arena, code_format_bytes(arena, old.code_bytes),
                                 code_format_bytes(arena, new.code_bytes), false);
    table_add_number(table, "occupancy",
                     diff->is_of_code || old.occupancy != new.occupancy ? occupancy : (Cell){0});
    table_add_number(table, "spills", diff->is_of_code || code_compare_spills(new, old) ? spills : (Cell){0});
    table_add_number(table, "code size", diff->is_of_code ? size : (Cell){0});
}

static const char *outputs_name(OutputChange change) {
    static const char *const names[] = {
        [OUTPUTS_SAME] = "same", [OUTPUTS_ROUNDED] = "rounded", [OUTPUTS_CHANGED] = "changed"};
    return names[change];
}

static void add_row(Table *table, const Diff *diff, const Change *change) {
    Arena *arena = table->arena;
    bool timed = change->ratio.verdict != VERDICT_NONE;
    Tone tone =
        is_wrong_now(change) || code_is_worse(change) ? TONE_BAD : verdict_tone(change->ratio.verdict);
    table_start_row(table, false);
    table_add_text(table, "experiment", (Cell){change->experiment});
    table_add_text(table, "variant", (Cell){change->variant});
    table_end_keys(table);
    table_add_number(table, "old",
                     change->old && !diff->is_of_code ? time_cell(arena, change->old) : (Cell){0});
    table_add_number(table, "new",
                     change->new && !diff->is_of_code ? time_cell(arena, change->new) : (Cell){0});
    table_add_number(table, "change", (Cell){timed ? format_change(arena, change->ratio.value) : NULL, tone});
    table_add_number(
        table, "with drift",
        (Cell){timed ? format_range(arena, change->ratio.low, change->ratio.high, format_change) : NULL});
    table_add_number(table, "registers", registers_cell(arena, change));
    add_code_cells(table, diff, change);
    table_add_text(
        table, "outputs",
        (Cell){outputs_name(change->outputs), change->outputs == OUTPUTS_CHANGED ? TONE_BAD : TONE_PLAIN});
    table_add_text(table, "verdict", (Cell){change_name(change), tone});
}

// A row for each experiment, so that a new study does not bury a regression.
static void add_comings_and_goings(Document *document, const Diff *diff) {
    Table table = {document->arena};
    StringList variants = {0};
    LIST_EACH (const Change, change, &diff->changes) {
        if (change->old && change->new) {
            continue;
        }
        LIST_ADD(table.arena, &variants, change->variant);
        const Change *next = change + 1;
        if (next == diff->changes.items + diff->changes.count || next->experiment != change->experiment ||
            !is_named(next, change_name(change))) {
            table_start_row(&table, false);
            table_add_text(&table, "experiment", (Cell){change->experiment});
            table_end_keys(&table);
            table_add_text(&table, "variants", (Cell){text_join(table.arena, &variants, ", ")});
            table_add_text(&table, "verdict", (Cell){change_name(change)});
            variants.count = 0;
        }
    }
    document_add_table(document, &table);
}

static void add_tally(Document *document, const Diff *diff, bool details) {
    StringList names = {0};
    LIST_EACH (const Change, change, &diff->changes) {
        names_add_once(document->arena, &names, change_name(change));
    }
    Text tally = {.arena = document->arena};
    for (size_t i = 0; i < names.count; i++) {
        size_t count = 0;
        LIST_EACH (const Change, change, &diff->changes) {
            count += is_named(change, names.items[i]);
        }
        text_add(&tally, "%s%zu %s", i ? ", " : "", count, names.items[i]);
    }
    document_add_text(document, TONE_FAINT, "In all: %s.%s", text_string(&tally),
                      details ? "" : " --details lists every variant.");
}

static void add_reasons(Document *document, const Diff *diff) {
    LIST_EACH (const Change, change, &diff->changes) {
        if (is_wrong_now(change) || change_is_newly_skipped(change)) {
            const char *subject = arena_format(document->arena, "%s %s in %s", change->variant,
                                               status_name(change->new->status), change->experiment);
            document_add(document, (Block){BLOCK_REMARK, status_cell(change->new->status).tone, subject,
                                           format_reason(change->new)});
        }
    }
}

static void add_table(Document *document, const Diff *diff, bool only_news) {
    bool near_floor = false;
    bool timed = false;
    Table table = {document->arena};
    LIST_EACH (const Change, change, &diff->changes) {
        if (!only_news || is_news(diff, change)) {
            add_row(&table, diff, change);
            timed |= change->ratio.verdict != VERDICT_NONE;
            near_floor |=
                (change->old && change->old->near_floor) || (change->new && change->new->near_floor);
        }
    }
    document_add_table(document, &table);
    if (timed) {
        document_add_text(document, TONE_FAINT,
                          "With drift: the change, with a margin for how far separate runs differ anyway. A "
                          "variant is slower when all of it lies past %g%%.",
                          diff->threshold_percent);
    }
    if (near_floor) {
        document_add_text(document, TONE_FAINT, NEAR_FLOOR_LEGEND);
    }
}

static Tone gate_tone(const Diff *diff) {
    return diff_fails(diff) ? TONE_BAD : diff->blind_spots.count ? TONE_DOUBT : TONE_GOOD;
}

static void add_conclusion(Document *document, const Diff *diff) {
    document_add(document, (Block){BLOCK_FINDING, gate_tone(diff), diff_conclusion(document->arena, diff)});
}

static void add_evidence(Document *document, const Diff *diff, bool details) {
    for (size_t i = 0; i < diff->warnings.count; i++) {
        document_add(document, (Block){BLOCK_REMARK, TONE_DOUBT, "Warning", diff->warnings.items[i]});
    }
    bool is_long = diff->changes.count > SHORT_TABLE_ROWS;
    add_table(document, diff, is_long && !details);
    add_reasons(document, diff);
    if (is_long && !details) {
        add_comings_and_goings(document, diff);
    }
    if (is_long) {
        add_tally(document, diff, details);
    }
}

void diff_add_changes(Document *document, const Diff *diff, bool details) {
    add_conclusion(document, diff);
    add_evidence(document, diff, details);
}

static void add_side(Document *document, const char *side, const Result *result) {
    const char *origin = result_file_and_date(document->arena, result);
    const char *about =
        arena_format(document->arena, "%s, %s%s%s", format_device(&result->device),
                     format_driver(&result->device), origin ? "; " : "", origin ? origin : "");
    document_add(document, (Block){BLOCK_TERM, TONE_PLAIN, side, about});
}

Document diff_document(Arena *arena, const Diff *diff, bool details) {
    static const char *const titles[] = {[TONE_GOOD] = "unswitch diff: passed",
                                         [TONE_DOUBT] = "unswitch diff: passed, with blind spots",
                                         [TONE_BAD] = "unswitch diff: FAILED"};
    Document document = {arena};
    document_add(&document, (Block){BLOCK_TITLE, gate_tone(diff), titles[gate_tone(diff)]});
    add_conclusion(&document, diff);
    if (diff->blind_spots.count) {
        document_add(&document, (Block){BLOCK_REMARK, diff->strict ? TONE_BAD : TONE_DOUBT,
                                        diff->strict ? "Fails --strict" : "Would fail --strict",
                                        text_join(arena, &diff->blind_spots, "; ")});
    }
    add_side(&document, "Old", diff->old);
    add_side(&document, "New", diff->new);
    add_evidence(&document, diff, details);
    return document;
}

static json_t *side_json(const VariantResult *variant) {
    if (!variant) {
        return json_null();
    }
    CodeFacts code = result_code(variant);
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "status", status_name(variant->status), "median_ns",
                     json_of_measured(variant->median_ns), "registers", json_of_measured(code.registers),
                     "spills", json_of_known(code.spills), "occupancy", json_of_measured(code.occupancy),
                     "code_bytes", json_of_measured(code.code_bytes));
}

static json_t *change_json(Arena *arena, const Change *change) {
    json_t *ratio =
        change->ratio.verdict == VERDICT_NONE
            ? json_null()
            : json_pack("{s:o, s:o, s:o}", "value", json_of_number(change->ratio.value), "low",
                        json_of_number(change->ratio.low), "high", json_of_number(change->ratio.high));
    return json_pack("{s:o, s:o, s:s, s:s?, s:o, s:o, s:o}", "experiment",
                     json_of_text(arena, change->experiment), "variant", json_of_text(arena, change->variant),
                     "verdict", change_name(change), "outputs", outputs_name(change->outputs), "ratio", ratio,
                     "old", side_json(change->old), "new", side_json(change->new));
}

void diff_json(Text *out, const Diff *diff) {
    json_t *changes = json_array();
    LIST_EACH (const Change, change, &diff->changes) {
        json_array_append_new(changes, change_json(out->arena, change));
    }
    json_t *top =
        json_pack("{s:b, s:o, s:o, s:I, s:I, s:o, s:o, s:o}", "failed", diff_fails(diff), "conclusion",
                  json_of_text(out->arena, diff_conclusion(out->arena, diff)), "threshold",
                  json_of_number(diff->threshold_percent), "matched", (json_int_t)diff->matched, "timed",
                  (json_int_t)diff->timed, "warnings", json_of_texts(out->arena, &diff->warnings),
                  "blind_spots", json_of_texts(out->arena, &diff->blind_spots), "changes", changes);
    json_print(out, top);
}
