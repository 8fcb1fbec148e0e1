#include "report/figure_lines.h"

#include <string.h>

#include "model/format.h"
#include "report/sample_spread.h"

enum { MOST_LINES = 14 };

typedef struct {
    Charting *charting;
    const Plot *plot;
    bool by_category;
    StringList categories;
    Numbers xs, ys;       // of all the figure's charts
    StringList baselines; // the same
} Plotting;

typedef struct {
    const char *name; // of the line
    Status status;
    const char *at;
} Gap;

typedef LIST(Gap) Gaps;

static ReportSection selected(Arena *arena, const ReportSection *section, const Plot *plot) {
    ReportSection chosen = {section->result, section->study};
    for (size_t i = 0; i < section->experiments.count; i++) {
        const Params *params = &section->experiments.items[i]->params;
        if (params_match(params, &plot->where) && params_find(params, plot->x)) {
            LIST_ADD(arena, &chosen.experiments, section->experiments.items[i]);
        }
    }
    return chosen;
}

static const char *x_text(const Plotting *plotting, const ExperimentResult *experiment) {
    return param_format_value(plotting->charting->arena, params_find(&experiment->params, plotting->plot->x));
}

// Where several experiments share an x, their other parameters tell the lines apart.
static StringList splitting_params(const Plotting *plotting, const ReportSection *section) {
    Arena *arena = plotting->charting->arena;
    StringList xs = {0};
    for (size_t i = 0; i < section->experiments.count; i++) {
        names_add_once(arena, &xs, x_text(plotting, section->experiments.items[i]));
    }
    StringList varying =
        xs.count < section->experiments.count ? section_keys(arena, section).varying : (StringList){0};
    StringList others = {0};
    for (size_t i = 0; i < varying.count; i++) {
        if (!text_equal(varying.items[i], plotting->plot->x)) {
            LIST_ADD(arena, &others, varying.items[i]);
        }
    }
    return others;
}

static const char *line_name(Arena *arena, const char *variant, const Params *params,
                             const StringList *splitting) {
    Text name = {.arena = arena};
    text_add(&name, "%s", variant);
    LIST_EACH (const Param, param, params) {
        if (text_list_has(splitting, param->name)) {
            text_add(&name, ", %s=%s", param->name, param_format_value(arena, param));
        }
    }
    return text_string(&name);
}

// Without a label where the variant has no such value.
static Point point_of(Arena *arena, const VariantResult *variant, PlotQuantity quantity) {
    if (variant->status != STATUS_OK) {
        return (Point){0};
    }
    if (quantity == PLOT_REGISTERS) {
        double registers = result_registers(variant);
        return (Point){0, registers, registers, registers, format_whole(arena, registers)};
    }
    if (quantity == PLOT_TIME) {
        Spread spread = spread_of(variant);
        return (Point){0, variant->median_ns, spread.low_ns, spread.high_ns,
                       format_time(arena, variant->median_ns)};
    }
    Ratio ratio = variant->ratio;
    return (Point){0, ratio.value, ratio.low, ratio.high, format_short_ratio(arena, ratio)};
}

static void insert_in_order(Arena *arena, Series *series, Point point) {
    LIST_ADD(arena, &series->points, point);
    Point *points = series->points.items;
    for (size_t i = series->points.count - 1; i > 0 && points[i - 1].x > point.x; i--) {
        points[i] = points[i - 1];
        points[i - 1] = point;
    }
}

static void add_experiment(Plotting *plotting, Chart *chart, const ExperimentResult *experiment,
                           const StringList *splitting, Gaps *gaps) {
    Arena *arena = plotting->charting->arena;
    const Plot *plot = plotting->plot;
    const char *at = x_text(plotting, experiment);
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        Point point = point_of(arena, variant, plot->y);
        const VariantResult *baseline = experiment_baseline(experiment);
        if (plot->variants.count && !text_list_has(&plot->variants, variant->name)) {
            continue;
        }
        const char *name = line_name(arena, chart_label(plotting->charting, chart, variant->name),
                                     &experiment->params, splitting);
        if (variant->status != STATUS_OK) {
            LIST_ADD(arena, gaps, (Gap){name, variant->status, at});
        }
        if (variant == baseline && plot->y == PLOT_RATIO) {
            continue;
        }
        point.is_gap = !point.label;
        names_add_once(arena, &plotting->categories, at);
        names_add_once(arena, &plotting->baselines, baseline ? baseline->name : "the baseline");
        point.x = plotting->by_category ? (double)names_find(&plotting->categories, at)
                                        : params_number(&experiment->params, plot->x);
        LIST_ADD(arena, &plotting->xs, point.x);
        if (!point.is_gap) {
            point.label = arena_format(arena, "%s at %s: %s", name, at, point.label);
            LIST_ADD(arena, &plotting->ys, point.low);
            LIST_ADD(arena, &plotting->ys, point.high);
        }
        insert_in_order(arena, chart_series(plotting->charting, chart, name), point);
    }
}

static void drop_empty_lines(Chart *chart) {
    size_t kept = 0;
    LIST_EACH (const Series, series, &chart->series) {
        if (series_has_value(series)) {
            chart->series.items[kept++] = *series;
        }
    }
    chart->series.count = kept;
}

// "wrong, so not drawn: push at 4 and 16"
static void note_gaps(Arena *arena, Chart *chart, const Gaps *gaps, Status status) {
    StringList names = {0};
    LIST_EACH (const Gap, gap, gaps) {
        if (gap->status == status) {
            names_add_once(arena, &names, gap->name);
        }
    }
    StringList clauses = {0};
    LIST_EACH (const char *const, name, &names) {
        StringList places = {0};
        LIST_EACH (const Gap, gap, gaps) {
            if (gap->status == status && text_equal(gap->name, *name)) {
                LIST_ADD(arena, &places, gap->at);
            }
        }
        LIST_ADD(arena, &clauses, arena_format(arena, "%s at %s", *name, text_list(arena, &places, "and")));
    }
    if (clauses.count) {
        LIST_ADD(arena, &chart->notes,
                 arena_format(arena, "%s, so not drawn: %s", status_name(status),
                              text_join(arena, &clauses, "; ")));
    }
}

static Chart chart_of(Plotting *plotting, const ReportSection *section) {
    static const char *const captions[] = {[PLOT_RATIO] = "whiskers: 95% interval",
                                           [PLOT_TIME] = "whiskers: middle 90% of samples",
                                           [PLOT_REGISTERS] = "as the driver counts them"};
    Arena *arena = plotting->charting->arena;
    const Plot *plot = plotting->plot;
    Chart chart = {CHART_LINES, section->result, plot->title ? plot->title : plot->name, captions[plot->y],
                   .of_ratios = plot->y == PLOT_RATIO};
    StringList splitting = splitting_params(plotting, section);
    Gaps gaps = {0};
    for (size_t i = 0; i < section->experiments.count; i++) {
        add_experiment(plotting, &chart, section->experiments.items[i], &splitting, &gaps);
    }
    drop_empty_lines(&chart);
    note_gaps(arena, &chart, &gaps, STATUS_WRONG);
    note_gaps(arena, &chart, &gaps, STATUS_SKIPPED);
    if (chart.series.count > MOST_LINES) {
        chart.caption = arena_format(arena, "the first %d of %zu lines; %s", MOST_LINES, chart.series.count,
                                     chart.caption);
        chart.series.count = MOST_LINES;
    }
    LIST_EACH (const Plot, own, &section->result->plots) { // each device has its own crossovers
        for (size_t i = 0; text_equal(own->name, plot->name) && i < own->marks.count; i++) {
            LIST_ADD(arena, &chart.marks, own->marks.items[i]);
        }
    }
    return chart;
}

static ChartAxis y_axis(Plotting *plotting) {
    static const Unit units[] = {
        [PLOT_RATIO] = UNIT_RATIO, [PLOT_TIME] = UNIT_TIME, [PLOT_REGISTERS] = UNIT_NONE};
    Arena *arena = plotting->charting->arena;
    const Plot *plot = plotting->plot;
    const char *title = plot->y == PLOT_TIME ? "median time" : "registers of a thread";
    if (plot->y == PLOT_RATIO) {
        LIST_ADD(arena, &plotting->ys, 1);
        enum { LONGEST_IN_TITLE = 20 };
        bool is_named =
            plotting->baselines.count == 1 && strlen(plotting->baselines.items[0]) <= LONGEST_IN_TITLE;
        title = arena_format(arena, "time over %s", is_named ? plotting->baselines.items[0] : "the baseline");
    }
    // On a shared linear axis, a much faster device's lines would all lie on the floor.
    bool log = plot->log_y || (plot->y == PLOT_TIME && plotting->charting->count > 1);
    ChartAxis axis = axis_of_measurements(arena, &plotting->ys, units[plot->y], log);
    axis.title = title;
    return axis;
}

Figure figure_of_plot(Charting *charting, const Plot *plot) {
    Arena *arena = charting->arena;
    Plotting plotting = {charting, plot};
    ReportSection *sections = ARENA_NEW(arena, ReportSection, charting->count);
    for (size_t i = 0; i < charting->count; i++) {
        sections[i] = selected(arena, &charting->sections[i], plot);
        for (size_t j = 0; j < sections[i].experiments.count; j++) {
            plotting.by_category |=
                params_find(&sections[i].experiments.items[j]->params, plot->x)->text != NULL;
        }
    }
    Figure figure = {plot->name};
    for (size_t i = 0; i < charting->count; i++) {
        Chart chart = chart_of(&plotting, &sections[i]);
        figure_add(arena, &figure, &chart);
    }
    ChartAxis x = plotting.by_category ? axis_of_categories(arena, &plotting.categories)
                                       : axis_of_settings(arena, &plotting.xs, plot->log_x);
    x.title = plot->x_label ? plot->x_label : plot->x;
    ChartAxis y = y_axis(&plotting);
    LIST_EACH (Chart, chart, &figure.charts) {
        chart->x = x;
        chart->y = y;
    }
    return figure;
}
