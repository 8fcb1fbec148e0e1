// A study at a glance: the matrices of its experiments, and the summary of its pipelines.
#include "report/tables.h"

#include <inttypes.h>
#include <math.h>

#include "model/format.h"
#include "report/cells.h"
#include "stats/stats.h"

enum { MOST_VARIANTS_ACROSS = 6 };

static bool have_same_param_names(const Params *a, const Params *b) {
    LIST_EACH (const Param, param, a) {
        if (!params_find(b, param->name)) {
            return false;
        }
    }
    return a->count == b->count;
}

static bool fits_in(Arena *arena, const ReportSection *matrix, const ExperimentResult *experiment) {
    const ExperimentResult *first = matrix->experiments.items[0];
    if (!text_equal(first->variants.items[0].name, experiment->variants.items[0].name) ||
        !have_same_param_names(&first->params, &experiment->params)) {
        return false;
    }
    StringList names = section_variant_names(arena, matrix);
    size_t allowed = MAX_OF(MAX_OF(names.count, experiment->variants.count), (size_t)MOST_VARIANTS_ACROSS);
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        names_add_once(arena, &names, variant->name);
    }
    return names.count <= allowed;
}

static bool registers_differ(const ExperimentResult *experiment) {
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        double registers = result_registers(variant);
        if (registers > 0 && registers != result_registers(experiment->variants.items)) {
            return true;
        }
    }
    return false;
}

// Where registers are a study's subject, equal ones are news too.
static bool plots_registers(const ReportSection *section) {
    LIST_EACH (const Plot, plot, &section->result->plots) {
        if (plot->y == PLOT_REGISTERS && text_equal(plot->study, section->study)) {
            return true;
        }
    }
    return false;
}

static bool shows_registers(const ReportSection *section, const ExperimentResult *experiment) {
    return registers_differ(experiment) ||
           (plots_registers(section) && result_registers(experiment->variants.items) > 0);
}

static Cell checked_cell(Arena *arena, const VariantResult *variant) {
    Cell cell = with_missing_reference(arena, status_cell(variant->status), variant);
    uint64_t written = 0;
    uint64_t count = 0;
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        written += output->written;
        count += output->count;
    }
    if (count) {
        cell.aside = written == count ? arena_format(arena, "all %" PRIu64, count)
                                      : arena_format(arena, "%" PRIu64 " of %" PRIu64, written, count);
    }
    return cell;
}

static Cell timed_cell(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant,
                       bool with_registers) {
    Cell cell = time_cell(arena, variant);
    if (variant->status == STATUS_OK && variant->ratio.verdict != VERDICT_NONE) {
        cell = marked_ratio_cell(arena, experiment, variant, format_short_ratio(arena, variant->ratio));
        cell.text = arena_format(arena, "%s%s", variant->near_floor ? NEAR_FLOOR_MARK : "", cell.text);
    }
    if (with_registers && result_registers(variant) > 0) {
        cell.aside = arena_format(arena, "%sr", format_whole(arena, result_registers(variant)));
    }
    return cell;
}

static void add_matrix(Document *document, const ReportSection *matrix, bool timed) {
    Arena *arena = document->arena;
    SectionKeys keys = section_keys(arena, matrix);
    StringList names = section_variant_names(arena, matrix);

    Table table = {arena};
    for (size_t i = 0; i < matrix->experiments.count; i++) {
        bool with_registers = shows_registers(matrix, matrix->experiments.items[i]);
        table_start_row(&table, false);
        section_add_key_cells(&table, &keys, matrix->experiments.items[i]);
        table_end_keys(&table);
        for (size_t j = 0; j < names.count; j++) {
            const VariantResult *variant = result_variant(matrix->experiments.items[i], names.items[j]);
            table_add_number(&table, names.items[j],
                             !variant ? (Cell){0}
                             : timed
                                 ? timed_cell(arena, matrix->experiments.items[i], variant, with_registers)
                                 : checked_cell(arena, variant));
        }
    }
    section_add_shared(document, &keys);
    document_add_table(document, &table);
}

static void add_legend(Document *document, const ReportSection *section, bool with_registers) {
    Text legend = {.arena = document->arena};
    if (!section_is_timed(section)) {
        text_add(&legend, "Each variant's status, and how many elements it wrote");
    } else if (section_has_ratios(section)) {
        text_add(&legend, "The baseline's time, then each variant's time over it. " SHORT_RATIO_LEGEND,
                 section->result->settings.threshold_percent);
    } else {
        text_add(&legend, "Each variant's time");
    }
    if (with_registers && section_is_timed(section)) {
        text_add(&legend, "; 16r is 16 registers%s",
                 plots_registers(section) ? "" : ", shown where a row's differ");
    }
    document_add_text(document, TONE_FAINT, "%s.", text_string(&legend));
    if (section_has_noisy_ratios(section)) {
        document_add_text(document, TONE_FAINT, NOISY_LEGEND);
    }
}

void add_matrices(Document *document, const ReportSection *section) {
    LIST(ReportSection) matrices = {0};
    bool with_registers = false;
    for (size_t i = 0; i < section->experiments.count; i++) {
        with_registers |= shows_registers(section, section->experiments.items[i]);
        size_t home = 0;
        while (home < matrices.count &&
               !fits_in(document->arena, &matrices.items[home], section->experiments.items[i])) {
            home++;
        }
        if (home == matrices.count) {
            LIST_ADD(document->arena, &matrices, (ReportSection){section->result, section->study});
        }
        LIST_ADD(document->arena, &matrices.items[home].experiments, section->experiments.items[i]);
    }
    bool timed = section_is_timed(section);
    LIST_EACH (const ReportSection, matrix, &matrices) {
        add_matrix(document, matrix, timed);
    }
    if (matrices.count) {
        add_legend(document, section, with_registers);
    }
}

static double compile_time(const VariantResult *variant) {
    return variant->compile_ns;
}

static double break_even(const VariantResult *variant) {
    return variant->break_even;
}

// The quantiles `low` and `high` of a quantity, over the experiments in which the variant has it.
static Cell spread_cell(Arena *arena, const ReportSection *section, const char *name,
                        double (*quantity)(const VariantResult *), double low, double high,
                        const char *(*word)(Arena *, double)) {
    LIST(double) values = {0};
    for (size_t i = 0; i < section->experiments.count; i++) {
        const VariantResult *variant = result_variant(section->experiments.items[i], name);
        if (variant && quantity(variant) > 0) {
            LIST_ADD(arena, &values, quantity(variant));
        }
    }
    return (Cell){values.count ? format_range(arena, stats_quantile(values.items, values.count, low),
                                              stats_quantile(values.items, values.count, high), word)
                               : NULL};
}

static const char *word_bytes(Arena *arena, double bytes) {
    return text_size(arena, (uint64_t)fmin(bytes, 0x1p62));
}

void add_pipeline_summary(Document *document, const ReportSection *section) {
    Arena *arena = document->arena;
    StringList names = section_variant_names(arena, section);
    Table table = {arena};
    bool has_figures = false;
    bool has_break_even = false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        Cell compile = spread_cell(arena, section, name, compile_time, 0.5, 0.5, format_time);
        Cell registers = spread_cell(arena, section, name, result_registers, 0, 1, format_whole);
        Cell dispatches = spread_cell(arena, section, name, break_even, 0, 1, format_estimate);
        table_start_row(&table, false);
        table_add_text(&table, "variant", (Cell){name});
        table_end_keys(&table);
        table_add_number(&table, "median compile", compile);
        table_add_number(&table, "registers", registers);
        table_add_number(&table, "code size",
                         spread_cell(arena, section, name, result_code_size, 0, 1, word_bytes));
        table_add_number(&table, "break-even", dispatches);
        has_figures |= compile.text || registers.text;
        has_break_even |= dispatches.text != NULL;
    }
    if (has_figures) {
        document_add_table(document, &table);
    }
    if (has_figures && has_break_even) {
        document_add_text(document, TONE_FAINT, BREAK_EVEN_LEGEND);
    }
}
