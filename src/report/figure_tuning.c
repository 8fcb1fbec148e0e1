#include "report/figure_tuning.h"

#include "model/format.h"
#include "report/tuning_findings.h"
#include "report/tuning_keys.h"

enum { MOST_SHAPES = 6, MOST_KEYS = 32 };

typedef struct {
    Charting *charting;
    const Result *result;
    const ExperimentResult *experiment;
    const char *suffix; // of titles
    ChartAxis y;
} TuningCharter;

static void add_series(const TuningCharter *charter, Chart *chart, const char *line) {
    Arena *arena = charter->charting->arena;
    LIST_ADD(arena, &chart->series, (Series){"a trial", 0, .is_cloud = true});
    LIST_ADD(arena, &chart->series, (Series){line, 1});
    chart->y = charter->y;
    chart->of_ratios = true;
}

static Point dot_of(Arena *arena, const TunedPoint *point, double x) {
    return (Point){x, point->ratio,
                   .label = arena_format(arena, "%s: %s", params_format(arena, &point->values),
                                         tuning_format_ratio(arena, point->ratio))};
}

static Chart chart_of_progress(const TuningCharter *charter) {
    Arena *arena = charter->charting->arena;
    const Tuning *tuning = charter->experiment->tuning;
    Chart chart = {CHART_LINES, charter->result,
                   arena_format(arena, "Progress of the search%s", charter->suffix),
                   "from a few samples each; failures have no dot"};
    add_series(charter, &chart, "the best so far");
    Series *best = &chart.series.items[1];
    for (size_t i = 0; i < tuning->points.count; i++) {
        Point dot = dot_of(arena, &tuning->points.items[i], (double)i + 1);
        if (dot.y > 0) {
            LIST_ADD(arena, &chart.series.items[0].points, dot);
        }
        if (dot.y > 0 && (!best->points.count || dot.y < best->points.items[best->points.count - 1].y)) {
            LIST_ADD(arena, &best->points, dot);
        }
    }
    best->is_stepped = true;
    chart.x = axis_of_measurements(arena, &(Numbers){(double[]){1, (double)tuning->points.count}, 2},
                                   UNIT_NONE, false);
    chart.x.title = "trial";
    return chart;
}

static Chart chart_of_key(const TuningCharter *charter, const TunedKey *key) {
    Arena *arena = charter->charting->arena;
    const char *name = format_key(arena, key->name);
    Chart chart = {CHART_LINES, charter->result,
                   arena_format(arena, "Time against %s%s", name, charter->suffix),
                   "the other keys vary too"};
    add_series(charter, &chart, "the best at each value");
    Numbers places = {0};
    StringList words = {0};
    bool has_words = false;
    LIST_EACH (const Param, value, &key->values) {
        has_words |= value->text != NULL;
    }
    for (size_t i = 0; i < key->values.count; i++) {
        LIST_ADD(arena, &words, param_format_value(arena, &key->values.items[i]));
        LIST_ADD(arena, &places, has_words ? (double)i : key->values.items[i].number);
        LIST_ADD(arena, &chart.series.items[1].points,
                 (Point){places.items[i], key->least[i],
                         .label = arena_format(arena, "%s=%s: %s", name, words.items[i],
                                               tuning_format_ratio(arena, key->least[i]))});
    }
    LIST_EACH (const TunedPoint, point, &charter->experiment->tuning->points) {
        size_t index = tuned_key_index(key, point);
        if (point->ratio > 0 && index < places.count) {
            LIST_ADD(arena, &chart.series.items[0].points, dot_of(arena, point, places.items[index]));
        }
    }
    bool is_wide =
        places.count && places.items[0] > 0 && places.items[places.count - 1] >= 4 * places.items[0];
    chart.x = has_words ? axis_of_categories(arena, &words) : axis_of_settings(arena, &places, is_wide);
    chart.x.title = name;
    return chart;
}

static void add_chart(Arena *arena, Figures *figures, const char *stem, const Chart *chart) {
    Figure figure = {figures->count ? arena_format(arena, "%s-%zu", stem, figures->count) : stem};
    figure_add(arena, &figure, chart);
    LIST_ADD(arena, figures, figure);
}

static void add_shape(TuningCharter *charter, Figures *figures) {
    Arena *arena = charter->charting->arena;
    const Tuning *tuning = charter->experiment->tuning;
    Numbers ratios = {0};
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        if (point->ratio > 0) {
            LIST_ADD(arena, &ratios, point->ratio);
        }
    }
    if (ratios.count < 2) {
        return;
    }
    charter->y = axis_of_measurements(arena, &ratios, UNIT_RATIO, true);
    charter->y.title = "time over present";
    Chart chart = chart_of_progress(charter);
    add_chart(arena, figures, "progress", &chart);
    TunedKeys keys = tuning_keys(arena, tuning);
    for (size_t i = 0; i < MIN_OF(keys.count, (size_t)MOST_KEYS); i++) {
        chart = chart_of_key(charter, &keys.items[i]);
        add_chart(arena, figures, "key", &chart);
    }
}

Figures figures_of_tuning(Charting *charting) {
    Arena *arena = charting->arena;
    Figures figures = {0};
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        size_t count =
            result_is_tuned(section->result) ? MIN_OF(section->experiments.count, (size_t)MOST_SHAPES) : 0;
        for (size_t i = 0; i < count; i++) {
            const ExperimentResult *experiment = section->experiments.items[i];
            const char *suffix =
                count > 1 ? arena_format(arena, ", for %s", params_format(arena, &experiment->params)) : "";
            add_shape(&(TuningCharter){charting, section->result, experiment, suffix}, &figures);
        }
    }
    return figures;
}
