#include "report/tables.h"

#include "measure/bench.h"
#include "model/format.h"
#include "report/cells.h"
#include "report/tuning_findings.h"
#include "report/tuning_keys.h"

enum { REASONS_SHOWN = 2 }; // of each kind, without --details

static void add_heading(Document *document, const char *text) {
    document_add(document, (Block){BLOCK_HEADING, TONE_PLAIN, text});
}

static Cell shape_cell(Arena *arena, const ReportSection *section, const ExperimentResult *experiment) {
    return (Cell){section->experiments.count > 1 ? params_format(arena, &experiment->params) : NULL};
}

static Cell ratio_cell(Arena *arena, Ratio ratio) {
    return (Cell){format_short_ratio(arena, ratio), verdict_tone(ratio.verdict)};
}

void add_tuning_paste(Document *document, const Result *result) {
    const Tuning *tuning = result->experiments.items[0].tuning;
    const char *paste = result->experiments.count > 1 ? tuning->paste_overall : tuning->paste;
    bool is_present = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const Params *chosen = result->experiments.count > 1 ? &tuning->best_overall : &tuning->best;
        is_present &= tuning_variant(document->arena, experiment, chosen) == experiment->variants.items;
    }
    if (paste && !is_present) {
        document_add(document, (Block){BLOCK_CODE, TONE_PLAIN, paste, *paste == '-' ? "sh" : "yaml"});
    }
}

static void add_values(Table *table, const StringList *keys, const Params *values) {
    LIST_EACH (const char *const, key, keys) {
        const Param *value = params_find(values, *key);
        table_add_number(table, format_key(table->arena, *key),
                         (Cell){value ? param_format_value(table->arena, value) : NULL});
    }
}

static void add_finalist(Table *table, const ReportSection *section, const StringList *keys,
                         const ExperimentResult *experiment, const VariantResult *variant) {
    Arena *arena = table->arena;
    const Tuning *tuning = experiment->tuning;
    const VariantResult *best = tuning_variant(arena, experiment, &tuning->best);
    bool is_first = variant == experiment->variants.items;
    StringList roles = {0};
    if (is_first) {
        LIST_ADD(arena, &roles, "present");
    }
    if (variant == best) {
        LIST_ADD(arena, &roles, "best");
    }
    if (variant == tuning_variant(arena, experiment, &tuning->best_overall)) {
        LIST_ADD(arena, &roles, "single choice");
    }
    if (variant->status != STATUS_OK) {
        LIST_ADD(arena, &roles, status_name(variant->status));
    }
    if (!roles.count && section->experiments.count > 1) {
        return;
    }
    bool would_repeat = best == experiment->variants.items && section->experiments.count == 1;
    Ratio over_best =
        best && best != variant && !would_repeat
            ? bench_compare(experiment, variant, best, section->result->settings.threshold_percent)
            : (Ratio){0};
    table_start_row(table, is_first && table->rows.count);
    table_add_text(table, "shape", is_first ? shape_cell(arena, section, experiment) : (Cell){0});
    Params values = tuning_values(arena, experiment, variant);
    add_values(table, keys, &values);
    table_end_keys(table);
    table_add_text(table, "role",
                   (Cell){roles.count ? text_join(arena, &roles, ", ") : NULL,
                          variant->status == STATUS_WRONG ? TONE_BAD : TONE_PLAIN});
    table_add_number(table, "time", (Cell){format_time(arena, variant->median_ns)});
    table_add_number(table, "over present", ratio_cell(arena, variant->ratio));
    table_add_number(table, "over best", ratio_cell(arena, over_best));
    table_add_number(table, "registers", (Cell){format_whole(arena, result_registers(variant))});
}

static void add_finalists(Document *document, const ReportSection *section) {
    Table table = {document->arena};
    StringList keys = tuning_key_names(document->arena, section->experiments.items[0]->tuning);
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        for (size_t i = 0; (*experiment)->tuning->is_confirmed && i < (*experiment)->variants.count; i++) {
            add_finalist(&table, section, &keys, *experiment, &(*experiment)->variants.items[i]);
        }
    }
    if (table.rows.count > 1) {
        add_heading(document, "The best points, measured again side by side");
        document_add_table(document, &table);
        document_add_text(document, TONE_FAINT, SHORT_RATIO_LEGEND ".",
                          section->result->settings.threshold_percent);
    }
}

static void add_key(Table *table, const Tuning *tuning, const TunedKey *key) {
    Arena *arena = table->arena;
    double least = 1; // the present values need not be among the points
    for (size_t i = 0; i < key->values.count; i++) {
        least = MIN_OF(least, key->least[i]);
    }
    const Param *best = params_find(&tuning->best, key->name);
    size_t best_index = tuned_key_index(key, &(TunedPoint){tuning->best});
    StringList good = {0};
    if (best && best_index == key->values.count) {
        LIST_ADD(arena, &good, param_format_value(arena, best));
    }
    for (size_t i = 0; i < key->values.count; i++) {
        if (key->least[i] <= TUNING_NEAR_BEST * least || i == best_index) {
            LIST_ADD(arena, &good, param_format_value(arena, &key->values.items[i]));
        }
    }
    table_add_text(table, "key", (Cell){format_key(arena, key->name)});
    table_end_keys(table);
    table_add_number(table, "best", (Cell){best ? param_format_value(arena, best) : NULL});
    table_add_number(table, "effect", (Cell){key->pairs ? arena_format(arena, "%.2f×", key->effect) : NULL});
    table_add_number(table, "pairs", (Cell){arena_format(arena, "%zu", key->pairs)});
    table_add_text(table, "good values", (Cell){text_list(arena, &good, "and")});
}

static void add_keys(Document *document, const ReportSection *section) {
    Arena *arena = document->arena;
    Table table = {arena};
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        TunedKeys keys = tuning_keys(arena, (*experiment)->tuning);
        LIST_EACH (const TunedKey, key, &keys) {
            table_start_row(&table, key == keys.items && table.rows.count);
            table_add_text(&table, "shape",
                           key == keys.items ? shape_cell(arena, section, *experiment) : (Cell){0});
            add_key(&table, (*experiment)->tuning, key);
        }
    }
    if (table_shows(&table, "effect")) {
        add_heading(document, "Which keys matter");
        document_add_table(document, &table);
        document_add_text(
            document, TONE_FAINT,
            "From the search's own few samples, so noise counts too. The effect is the slower time over "
            "the faster, as a median over the pairs of tried points that differ in that key alone. A "
            "good value came within %.0f%% of the best time at some point.",
            100 * (TUNING_NEAR_BEST - 1));
    }
}

void add_tuning(Document *document, const ReportSection *section) {
    add_finalists(document, section);
    add_keys(document, section);
}

void add_tuning_failures(Document *document, const Result *result, bool all) {
    const Tuning *tuning = result->experiments.items[0].tuning;
    Arena *arena = document->arena;
    for (TrialOutcome outcome = TRIAL_WRONG; outcome < TRIAL_OUTCOMES; outcome++) {
        size_t count = 0;
        LIST_EACH (const TunedPoint, point, &tuning->points) {
            if (point->outcome == outcome && (count++ < REASONS_SHOWN || all)) {
                const char *title = arena_format(arena, "%s: %s", params_format(arena, &point->values),
                                                 trial_outcome_name((int)outcome));
                document_add(document,
                             (Block){BLOCK_REMARK, TONE_DOUBT, title, point->reason ? point->reason : ""});
            }
        }
        if (count > REASONS_SHOWN && !all) {
            document_add_text(document, TONE_FAINT, "%zu more %s %s; %s has each reason.",
                              count - REASONS_SHOWN,
                              outcome == TRIAL_CRASHED     ? "also"
                              : count == REASONS_SHOWN + 1 ? "was"
                                                           : "were",
                              trial_outcome_name((int)outcome),
                              document->details_name ? document->details_name : "--details");
        }
    }
}
