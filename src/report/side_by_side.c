#include "report/tables.h"

#include "model/format.h"
#include "report/cells.h"
#include "report/output_change.h"
#include "report/provenance.h"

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

typedef struct {
    Column time, ratio, registers;
} ResultColumns;

// They name their result, since a long table is read far from the top of its report.
static ResultColumns columns_of(Arena *arena, const Report *report, size_t index) {
    const Result *result = &report->results[index];
    const char *label = report_label(arena, report, index);
    ColumnGroup *group = ARENA_NEW(arena, ColumnGroup, 1);
    *group = (ColumnGroup){format_labelled(arena, label, format_device(&result->device)),
                           result_file_and_date(arena, result)};
    const char *ratio = arena_format(arena, "%s ratio", label);
    const char *registers = arena_format(arena, "%s registers", label);
    return (ResultColumns){
        {format_labelled(arena, label, report_short_name(arena, report, index)), true, .group = group,
         arena_format(arena, "%s time", label)},
        {ratio, true, .group = group, ratio},
        {registers, true, .group = group, registers},
    };
}

static void add_result_cells(Table *table, const ResultColumns *columns, const ExperimentResult *experiment,
                             const char *name) {
    Arena *arena = table->arena;
    const VariantResult *variant = result_variant(experiment, name);
    Cell ratio = {0};
    if (experiment && variant == experiment_baseline(experiment) && variant_has_time(variant)) {
        ratio = (Cell){"baseline", TONE_FAINT};
    } else if (variant) {
        ratio = marked_ratio_cell(arena, experiment, variant, format_short_ratio(arena, variant->ratio));
    }
    table_add_cell(table, columns->time, variant ? time_cell(arena, variant) : (Cell){0});
    table_add_cell(table, columns->ratio, ratio);
    table_add_cell(table, columns->registers, (Cell){format_whole(arena, result_registers(variant))});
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

static void add_legend(Document *document, const Report *report, const ReportSection *sections) {
    const Settings *explained = NULL;
    bool is_noisy = false;
    for (size_t side = 0; side < report->count; side++) {
        const Settings *settings = &report->results[side].settings;
        if (!section_has_ratios(&sections[side])) {
            continue;
        }
        if (!explained) {
            explained = settings;
            document_add_text(
                document, TONE_FAINT,
                "A ratio is the time over the baseline's in the same result. " SHORT_RATIO_LEGEND ".",
                settings->threshold_percent);
        } else if (settings->threshold_percent != explained->threshold_percent) {
            document_add_text(document, TONE_FAINT, "In %s, = is within %g%%.",
                              report_label(document->arena, report, side), settings->threshold_percent);
        }
        is_noisy |= section_has_noisy_ratios(&sections[side]);
    }
    if (is_noisy) {
        document_add_text(document, TONE_FAINT, NOISY_LEGEND);
    }
}

void add_side_by_side(Document *document, const Report *report, const ReportSection *sections) {
    Arena *arena = document->arena;
    size_t count = report->count;
    ResultColumns *columns = ARENA_NEW(arena, ResultColumns, count);
    for (size_t side = 0; side < count; side++) {
        columns[side] = columns_of(arena, report, side);
    }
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
                add_result_cells(&table, &columns[side], twins[side], names.items[j]);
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
    add_legend(document, report, sections);
}
