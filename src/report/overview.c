#include "report/overview.h"

#include <math.h>

#include "report/cells.h"
#include "report/finding_blocks.h"
#include "report/provenance.h"

enum { BAR_COLUMNS = 16, EIGHTHS = 8 };

// The experiment that the study's answer has its figure from; null when there is none.
static const ExperimentResult *source_of_answer(const Result *result, const char *study) {
    const Finding *answer = finding_first(result, study);
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (answer && answer->experiment && text_equal(experiment->id, answer->experiment)) {
            return experiment;
        }
    }
    return NULL;
}

static const char *draw(Arena *arena, double share) {
    static const char *const blocks[EIGHTHS] = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    Text text = {.arena = arena};
    for (long left = MAX_OF(lround(share * BAR_COLUMNS * EIGHTHS), 1); left > 0; left -= EIGHTHS) {
        text_add(&text, "%s", blocks[MIN_OF(left, EIGHTHS) - 1]);
    }
    return text_string(&text);
}

typedef struct {
    Cell figure;
    double length; // 0: it gets no bar
} OverviewBar;

// By the paired ratio, as the answer is, and not by the medians.
static OverviewBar bar_of(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant) {
    Ratio ratio = variant->ratio;
    if (!variant_has_time(variant)) {
        return (OverviewBar){status_cell(variant->status)};
    }
    if (ratio.verdict == VERDICT_NONE) {
        return (OverviewBar){{format_time(arena, variant->median_ns)},
                             variant == experiment_baseline(experiment)};
    }
    bool is_unclear = ratio.verdict == VERDICT_UNCLEAR;
    if (is_unclear && ratio_is_rough(ratio)) {
        return (OverviewBar){{verdict_name(ratio.verdict), TONE_DOUBT}};
    }
    const char *figure = arena_format(arena, "%s%s", is_unclear || ratio_is_rough(ratio) ? "~" : "",
                                      ratio_span(arena, ratio.value, ratio.value));
    return (OverviewBar){{figure, verdict_tone(ratio.verdict)}, ratio.value};
}

static const char *meaning_of(const StudyKey *key, const char *variant) {
    for (size_t i = 0; key && i < key->variants.count; i++) {
        if (text_equal(key->variants.items[i].name, variant)) {
            return key->variants.items[i].meaning;
        }
    }
    return NULL;
}

static void add_bars(Document *document, const ExperimentResult *experiment, const StudyKey *key) {
    Arena *arena = document->arena;
    double longest = 0;
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        longest = fmax(longest, bar_of(arena, experiment, variant).length);
    }
    Table table = {arena};
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        OverviewBar bar = bar_of(arena, experiment, variant);
        table_start_row(&table, false);
        table_add_text(&table, "variant", (Cell){variant->name});
        table_end_keys(&table);
        table_add_number(&table, "time", bar.figure);
        table_add_text(&table, "",
                       (Cell){bar.length > 0 ? draw(arena, bar.length / longest) : NULL, bar.figure.tone});
        table_add_text(&table, "", (Cell){meaning_of(key, variant->name), TONE_FAINT});
    }
    document_add_table(document, &table);
}

// Those that bear on the answer's figure.
static void add_warnings(Document *document, const Report *report, const char *study) {
    Arena *arena = document->arena;
    for (size_t i = 0; i < report->count; i++) {
        const ExperimentResult *source = source_of_answer(&report->results[i], study);
        for (size_t j = 0; source && j < source->warnings.count; j++) {
            const char *warning = arena_format(arena, "Warning: %s", source->warnings.items[j]);
            document_add(document,
                         (Block){BLOCK_FINDING, TONE_DOUBT,
                                 .more = format_labelled(arena, report_label(arena, report, i), warning)});
        }
    }
}

static void add_ways_on(Document *document, const Report *report) {
    Arena *arena = document->arena;
    size_t warned = 0;
    size_t failed = 0;
    for (size_t i = 0; i < report->count; i++) {
        LIST_EACH (const ExperimentResult, experiment, &report->results[i].experiments) {
            warned += experiment->warnings.count;
            LIST_EACH (const VariantResult, variant, &experiment->variants) {
                failed += variant->status != STATUS_OK;
            }
        }
    }
    StringList parts = {0};
    LIST_ADD(arena, &parts, "every table");
    if (warned) {
        LIST_ADD(arena, &parts, format_count(arena, warned, "warning"));
    }
    if (failed) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "why %s had no result", format_count(arena, failed, "variant")));
    }
    document_add_text(document, TONE_FAINT, "--full prints %s.", text_list(arena, &parts, "and"));
}

void overview_add(Document *document, const Report *report, const StringList *studies) {
    LIST_EACH (const char *const, study, studies) {
        findings_add_answer(document, report, *study, true);
        add_warnings(document, report, *study);
        const ExperimentResult *source = source_of_answer(report->results, *study);
        // The tool's own question, whose answer is one of the bars. Others compare rows that no bar shows.
        if (text_equal(*study, "uniform") && report->count == 1 && source &&
            !report->results->settings.compile_only) {
            add_bars(document, source, result_study(report->results, *study));
        }
    }
    add_ways_on(document, report);
}
