#include "report/tables.h"

#include <inttypes.h>

#include "model/format.h"
#include "report/cells.h"
#include "report/sample_spread.h"

typedef struct {
    Table table;
    SectionKeys keys;
    bool timed;
    bool with_samples;
    bool names_buffers; // some variant has several
    bool has_break_even, has_spills, lacks_reference;
    bool has_blocks; // some experiment has several variants, so a gap sets it off
} VariantTable;

static Cell verdict_cell(const VariantResult *variant, bool is_baseline, bool timed) {
    if (variant->status != STATUS_OK || !timed) {
        return status_cell(variant->status);
    }
    return is_baseline ? (Cell){"baseline", TONE_FAINT}
                       : (Cell){verdict_name(variant->ratio.verdict), verdict_tone(variant->ratio.verdict)};
}

static Cell written_cell(Arena *arena, const OutputResult *output) {
    const char *verb = output->in_place ? " changed" : "";
    if (output->written == output->count && output->count > 1) {
        return (Cell){arena_format(arena, "all %" PRIu64 "%s", output->count, verb)};
    }
    return (Cell){arena_format(arena, "%" PRIu64 " of %" PRIu64 "%s", output->written, output->count, verb),
                  output->written == output->count || (output->in_place && output->written) ? TONE_PLAIN
                                                                                            : TONE_DOUBT};
}

static void add_output_cells(VariantTable *rows, const OutputResult *output, Status status) {
    Table *table = &rows->table;
    Arena *arena = table->arena;
    table_add_text(table, "output",
                   (Cell){!output || !rows->names_buffers ? NULL
                          : output->named                 ? output->name
                                          : format_binding(arena, output->slot, output->name)});
    table_add_number(table, "written", output ? written_cell(arena, output) : (Cell){0});
    // Unwritten elements and NaNs have no error to measure, and 0 would read as a match.
    bool has_error = output && output->compared && (status == STATUS_OK || output->max_error > 0);
    table_add_number(table, "max error",
                     (Cell){has_error ? arena_format(arena, "%.3g", output->max_error) : NULL});
}

// A variant's further outputs get rows of their own, in which it is null.
static void add_variant_cells(VariantTable *rows, const ExperimentResult *experiment,
                              const VariantResult *variant) {
    Table *table = &rows->table;
    Arena *arena = table->arena;
    const VariantResult *shown = variant ? variant : &(VariantResult){0};
    bool is_baseline = variant == experiment_baseline(experiment);

    table_add_text(table, "variant", (Cell){shown->name});
    table_end_keys(table);
    table_add_number(table, "time", variant_has_time(shown) ? time_cell(arena, shown) : (Cell){0});
    table_add_number(table, "ratio",
                     marked_ratio_cell(arena, experiment, shown, format_ratio(arena, shown->ratio)));
    table_add_number(table, "95% interval", (Cell){format_interval(arena, shown->ratio)});
    table_add_text(
        table, rows->timed ? "verdict" : "status",
        variant ? with_missing_reference(arena, verdict_cell(variant, is_baseline, rows->timed), variant)
                : (Cell){0});
    if (rows->with_samples) {
        Sketch sketch = spread_sketch(arena, shown);
        table_add_number(table, "samples", (Cell){format_whole(arena, (double)shown->samples_ns.count)});
        table_add_text(table, "histogram", (Cell){sketch.histogram, TONE_FAINT});
        table_add_number(table, "middle 90%", (Cell){sketch.span});
    }
    CodeFacts code = result_code(shown);
    table_add_number(table, "registers", (Cell){format_whole(arena, code.registers)});
    table_add_number(table, "occupancy", (Cell){code_format_occupancy(arena, code.occupancy)});
    table_add_number(table, "spills", (Cell){rows->has_spills ? code_format_spills(arena, code) : NULL});
    table_add_number(table, "compile", (Cell){format_time(arena, shown->compile_ns)});
    table_add_number(table, "break-even", (Cell){format_estimate(arena, shown->break_even)});
}

// Scratch space waits for the table with samples, unless the variant wrote nothing else.
static bool shows_output(const VariantTable *rows, const VariantResult *variant, const OutputResult *output) {
    bool has_checked = false;
    LIST_EACH (const OutputResult, other, &variant->outputs) {
        has_checked |= other->reference != REFERENCE_IGNORED;
    }
    return rows->with_samples || !has_checked || output->reference != REFERENCE_IGNORED;
}

static void add_row(VariantTable *rows, const ExperimentResult *experiment, const VariantResult *variant,
                    const OutputResult *output, bool is_first) {
    table_start_row(&rows->table, rows->has_blocks && variant == experiment->variants.items && is_first);
    section_add_key_cells(&rows->table, &rows->keys, is_first ? experiment : NULL);
    add_variant_cells(rows, experiment, is_first ? variant : NULL);
    add_output_cells(rows, output, variant->status);
    table_add_text(&rows->table, "note", (Cell){is_first ? variant->note : NULL});
}

static void add_experiment(VariantTable *rows, const ExperimentResult *experiment) {
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        size_t shown = 0;
        LIST_EACH (const OutputResult, output, &variant->outputs) {
            if (shows_output(rows, variant, output)) {
                add_row(rows, experiment, variant, output, shown++ == 0);
            }
        }
        if (!shown) {
            add_row(rows, experiment, variant, NULL, true);
        }
    }
}

void add_variant_table(Document *document, const ReportSection *section, bool with_samples) {
    VariantTable rows = {
        {document->arena}, section_keys(document->arena, section), section_is_timed(section), with_samples};
    for (size_t i = 0; i < section->experiments.count; i++) {
        rows.has_blocks |= section->experiments.items[i]->variants.count > 1;
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            rows.names_buffers |= variant->outputs.count > 1;
            rows.has_spills |= result_code(variant).spills.value > 0 || result_code(variant).has_scratch;
            rows.has_break_even |= variant->break_even > 0;
            rows.lacks_reference |= variant->status == STATUS_OK && variant_lacks_reference(variant);
        }
    }
    for (size_t i = 0; i < section->experiments.count; i++) {
        add_experiment(&rows, section->experiments.items[i]);
    }
    section_add_shared(document, &rows.keys);
    document_add_table(document, &rows.table);
    if (with_samples && rows.timed) {
        document_add_text(document, TONE_FAINT,
                          "A histogram spans the middle 90%% of the samples; its outer bins hold the rest.");
    }
    if (table_shows(&rows.table, "occupancy") || rows.has_spills) {
        document_add_text(document, TONE_FAINT, "%s%s", OCCUPANCY_LEGEND,
                          rows.has_spills ? " " SPILLS_LEGEND : "");
    }
    if (rows.lacks_reference) {
        document_add_text(
            document, TONE_FAINT,
            "No reference: an output was compared with nothing. Give --expect, or a second variant.");
    }
    if (section_has_ratios(section)) {
        document_add_text(document, TONE_FAINT, "Ratio: time over the baseline's; within %g%% is the same.%s",
                          section->result->settings.threshold_percent,
                          rows.has_break_even ? " " BREAK_EVEN_LEGEND : "");
    }
    if (section_has_noisy_ratios(section)) {
        document_add_text(document, TONE_FAINT, NOISY_LEGEND);
    }
}

static StringList statistic_names(Arena *arena, const ReportSection *section) {
    StringList names = {0};
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            LIST_EACH (const Param, statistic, &variant->driver_statistics) {
                names_add_once(arena, &names, statistic->name);
            }
        }
    }
    return names;
}

void add_driver_statistics(Document *document, const ReportSection *section) {
    Arena *arena = document->arena;
    StringList names = statistic_names(arena, section);
    SectionKeys keys = section_keys(arena, section);
    Table table = {arena};
    for (size_t i = 0; names.count && i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            table_start_row(&table, false);
            section_add_key_cells(&table, &keys, section->experiments.items[i]);
            table_add_text(&table, "variant", (Cell){variant->name});
            table_end_keys(&table);
            for (size_t j = 0; j < names.count; j++) {
                const Param *value = params_find(&variant->driver_statistics, names.items[j]);
                table_add_number(&table, names.items[j],
                                 (Cell){value ? param_format_value(arena, value) : NULL});
            }
        }
    }
    if (names.count) {
        document_add_text(document, TONE_PLAIN, "The driver's statistics, under its own names:");
        document_add_table(document, &table);
    }
}
