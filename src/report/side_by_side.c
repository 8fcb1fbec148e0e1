#include "report/tables.h"

#include "model/format.h"
#include "report/cells.h"

static const ExperimentResult *find_experiment(const ReportSection *section, const char *id) {
    for (size_t i = 0; i < section->experiments.count; i++) {
        if (text_equal(section->experiments.items[i]->id, id)) {
            return section->experiments.items[i];
        }
    }
    return NULL;
}

// Each id once.
static ReportSection united(Arena *arena, const ReportSection *sections, size_t count) {
    ReportSection all = {sections[0].result, sections[0].study};
    for (const ReportSection *section = sections; section < sections + count; section++) {
        for (size_t i = 0; i < section->experiments.count; i++) {
            if (!find_experiment(&all, section->experiments.items[i]->id)) {
                LIST_ADD(arena, &all.experiments, section->experiments.items[i]);
            }
        }
    }
    return all;
}

bool sections_overlap(Arena *arena, const ReportSection *sections, size_t count) {
    size_t experiments = 0;
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        experiments += sections[i].experiments.count;
        filled += sections[i].experiments.count > 0;
    }
    return filled > 1 && united(arena, sections, count).experiments.count < experiments;
}

static void add_result_cells(Table *table, const char *label, const ExperimentResult *experiment,
                             const char *name) {
    Arena *arena = table->arena;
    const VariantResult *variant = result_variant(experiment, name);
    Cell ratio = {0};
    if (experiment && variant == experiment_baseline(experiment) && variant_has_time(variant)) {
        ratio = (Cell){"baseline", TONE_FAINT};
    } else if (variant) {
        ratio = (Cell){format_short_ratio(arena, variant->ratio), verdict_tone(variant->ratio.verdict)};
    }
    table_add_number(table, label, variant ? time_cell(arena, variant) : (Cell){0});
    table_add_number(table, arena_format(arena, "%s ratio", label), ratio);
    table_add_number(table, arena_format(arena, "%s registers", label),
                     (Cell){format_whole(arena, result_registers(variant))});
}

static bool sizes_differ(const ExperimentResult *experiment, const ExperimentResult *const *twins,
                         size_t count) {
    for (size_t side = 0; side < count; side++) {
        const VariantResult *twin = result_variant(twins[side], experiment->variants.items->name);
        if (twin && variants_differ_in_size(experiment->variants.items, twin)) {
            return true;
        }
    }
    return false;
}

void add_side_by_side(Document *document, const ReportSection *sections, const char *const *labels,
                      size_t count) {
    Arena *arena = document->arena;
    ReportSection all = united(arena, sections, count);
    SectionKeys keys = section_keys(arena, &all);
    const ExperimentResult **twins = ARENA_NEW(arena, const ExperimentResult *, count);
    bool resized = false;
    Table table = {arena};
    for (size_t i = 0; i < all.experiments.count; i++) {
        StringList names = {0};
        for (size_t side = 0; side < count; side++) {
            twins[side] = find_experiment(&sections[side], all.experiments.items[i]->id);
            for (size_t j = 0; twins[side] && j < twins[side]->variants.count; j++) {
                names_add_once(arena, &names, twins[side]->variants.items[j].name);
            }
        }
        resized |= sizes_differ(all.experiments.items[i], twins, count);
        for (size_t j = 0; j < names.count; j++) {
            table_start_row(&table, j == 0 && names.count > 1);
            section_add_key_cells(&table, &keys, all.experiments.items[i]);
            table_add_text(&table, "variant", (Cell){names.items[j]});
            table_end_keys(&table);
            for (size_t side = 0; side < count; side++) {
                add_result_cells(&table, labels[side], twins[side], names.items[j]);
            }
        }
    }
    if (resized) {
        document_add_text(
            document, TONE_DOUBT,
            "These results worked on different numbers of elements: compare their ratios, not their times.");
    }
    section_add_shared(document, &keys);
    document_add_table(document, &table);
    document_add_text(document, TONE_FAINT,
                      "A ratio is the time over the baseline's in the same result. " SHORT_RATIO_LEGEND ".",
                      sections[0].result->settings.threshold_percent);
    for (size_t side = 1; side < count; side++) {
        double threshold_percent = sections[side].result->settings.threshold_percent;
        if (threshold_percent != sections[0].result->settings.threshold_percent) {
            document_add_text(document, TONE_FAINT, "In %s, = is within %g%%.", labels[side],
                              threshold_percent);
        }
    }
}
