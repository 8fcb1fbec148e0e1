#include "support/testing.h"

#include <float.h>
#include <string.h>

#include "report/figures.h"
#include "report/html_page.h"
#include "report/sample_spread.h"
#include "support/sample_results.h"

static const char *labels_of(Arena *arena, ChartAxis axis) {
    StringList labels = {0};
    LIST_EACH (const Tick, tick, &axis.ticks) {
        LIST_ADD(arena, &labels, tick->label);
    }
    return text_join(arena, &labels, "|");
}

static const char *ticks(Arena *arena, double low, double high, Unit unit, bool log) {
    return labels_of(arena, axis_of_measurements(arena, &(Numbers){(double[]){low, high}, 2}, unit, log));
}

static void ticks_are_round_and_have_units(void **state) {
    assert_string_equal(ticks(*state, 1, 3.9, UNIT_RATIO, false), "1×|1.5×|2×|2.5×|3×|3.5×|4×");
    assert_string_equal(ticks(*state, 0.99, 7.2, UNIT_RATIO, false), "1×|2×|3×|4×|5×|6×|7×|8×");
    assert_string_equal(ticks(*state, 0.5, 0.6, UNIT_RATIO, false), "0.5×|0.6×|0.7×|0.8×|0.9×|1×");
    assert_string_equal(ticks(*state, 0.999, 1.001, UNIT_RATIO, false),
                        "0.94×|0.96×|0.98×|1×|1.02×|1.04×|1.06×");
    assert_string_equal(ticks(*state, 3e5, 1.7e6, UNIT_TIME, false), "0|500 µs|1 ms|1.5 ms|2 ms");
    assert_string_equal(ticks(*state, 2e5, 5e6, UNIT_TIME, true), "200 µs|500 µs|1 ms|2 ms|5 ms");
    assert_string_equal(ticks(*state, 0.01, 100, UNIT_RATIO, true), "0.01×|0.1×|1×|10×|100×");
    assert_string_equal(ticks(*state, 1, 1, UNIT_RATIO, true), "0.5×|1×|2×");
}

static void a_logarithmic_axis_has_a_place_for_zero(void **state) {
    ChartAxis axis = axis_of_settings(*state, &(Numbers){(double[]){4, 0, 1, 2, 4}, 5}, true);
    assert_string_equal(labels_of(*state, axis), "0|1|2|4");
    assert_near(axis_place(&axis, 0), 0, 1e-9);
    assert_near(axis_place(&axis, 1), 1.0 / 3, 1e-9);
}

static void a_plot_has_the_results_own_values(void **state) {
    Result result = sample_study(*state);
    const Chart *chart = chart_figures(*state, &result, 1, "demo").items[0].charts.items;
    assert_int_equal(chart->series.count, 1);
    const Point *last = &chart->series.items[0].points.items[2];
    assert_near(last->x, 64, 0);
    assert_near(last->y, 375.0 / 123, 1e-12);
    assert_near(last->high, 375.0 / 123 * 1.004, 1e-12);
    assert_string_equal(chart->y.title, "time over spec");
    assert_string_equal(chart->marks.items[0].label, "crossover");
}

static void experiments_at_one_x_make_separate_lines(void **state) {
    Result result = sample_study(*state);
    result.experiments.items[2].params.items[0].number = 8;
    result.experiments.items[2].params.items[1].text = "f64";
    const Chart *chart = chart_figures(*state, &result, 1, "demo").items[0].charts.items;
    assert_string_equal(chart->series.items[1].name, "push, precision=f64");
}

static void a_line_breaks_where_its_variant_or_the_baseline_is_wrong(void **state) {
    for (size_t wrong = 0; wrong < 2; wrong++) {
        Result result = sample_study(*state);
        VariantResult *variants = result.experiments.items[1].variants.items;
        variants[1].ratio = (Ratio){0};
        variants[wrong] = (VariantResult){variants[wrong].name, STATUS_WRONG};
        const char *svg = page_plot_files(*state, &(Report){&result, 1}).items[0].svg;
        const char *line = strstr(strstr(svg, "crossover"), "class=\"series");
        assert_true(strcspn(line, "L") > (size_t)(strstr(line, "class=\"line") - line));
        assert_contains(svg, wrong ? "wrong, so not drawn: push at 8" : "wrong, so not drawn: spec at 8");
    }
}

static const char *bar_names(Arena *arena, const char *const *names, size_t count) {
    Result result = sample_case(arena);
    result.experiments.items[0].variants.count = 0;
    for (size_t i = 0; i < count; i++) {
        sample_add_variant(arena, result.experiments.items, names[i], 1e5);
    }
    const Chart *chart = chart_figures(arena, &result, 1, NULL).items[0].charts.items;
    Text text = {.arena = arena};
    LIST_EACH (const Series, series, &chart->series) {
        text_add(&text, "%s|", series->name);
    }
    text_add(&text, "%s", text_join(arena, &chart->notes, "|"));
    return text_string(&text);
}

static void labels_keep_only_what_differs(void **state) {
    assert_string_equal(bar_names(*state, (const char *[]){"plain", "tiled,A=1,B=2", "tiled,A=2,B=2"}, 3),
                        "plain|A=1|A=2|left out of the names: tiled,B=2");
    assert_string_equal(bar_names(*state, (const char *[]){"plain", "tiled,A=1"}, 2), "plain|tiled,A=1|");
    assert_string_equal(bar_names(*state, (const char *[]){"a", "x,a", "x,b"}, 3), "a|x,a|x,b|");
}

static void long_labels_keep_their_ends(void **state) {
    Result result = sample_study(*state);
    for (size_t i = 0; i < result.experiments.count; i++) {
        ExperimentResult *experiment = &result.experiments.items[i];
        experiment->params.items[0].text = arena_format(*state, "a-shape-with-a-very-long-name-%zu", i);
        experiment->variants.items[1].name = "THREADS_OF_A_WORKGROUP=128,ITEMS_OF_EACH_THREAD=6";
    }
    PlotFiles files = page_plot_files(*state, &(Report){&result, 1});
    assert_contains(files.items[0].svg, ">…2</text>");
    LIST_EACH (const PlotFile, file, &files) {
        assert_contains(file->svg, ">ITEMS_OF_EACH_THREAD=6</text>");
    }
}

static void results_side_by_side_share_their_axes(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state)};
    results[1].experiments.items[0].variants.items[1].ratio = (Ratio){VERDICT_SLOWER, 9, 8.5, 9.5};
    const Chart *charts = chart_figures(*state, results, 2, "demo").items[0].charts.items;
    assert_near(charts[0].y.high, 10, 0);
    assert_near(charts[1].y.high, 10, 0);
}

static void a_sample_falls_in_the_bin_over_its_place_on_the_axis(void **state) {
    Result result = sample_case(*state);
    VariantResult *spec = result.experiments.items[0].variants.items;
    for (size_t i = 0; i < spec->samples_ns.count; i++) {
        spec->samples_ns.items[i] = spec->median_ns * (i < 7 ? 1.005 : 1);
    }
    result = spread_sorted(*state, &result);
    const Chart *chart = chart_figures(*state, &result, 1, NULL).items[1].charts.items;
    const Series *bins = chart->series.items;
    assert_near(bins->points.items[(size_t)(axis_place(&chart->x, 0.5) * (double)bins->points.count)].y,
                1.0 / 3, 1e-9);
}

static void sorting_finds_the_spread_and_keeps_the_pairs(void **state) {
    Result result = sample_case(*state);
    VariantResult *spec = result.experiments.items[0].variants.items;
    spec->median_ns = 6;
    spec->samples_ns.count = 11;
    for (size_t i = 0; i < spec->samples_ns.count; i++) {
        spec->samples_ns.items[i] = (double)(11 - i);
    }
    Spread spread = spread_of(spread_sorted(*state, &result).experiments.items[0].variants.items);
    assert_near(spread.low_ns, 1.5, 1e-9);
    assert_near(spread.high_ns, 10.5, 1e-9);
    assert_near(spec->samples_ns.items[0], 11, 0);
}

static void plot_files_stay_in_their_folder_and_apart(void **state) {
    Result result = sample_study(*state);
    result.plots.items[0].name = "../a";
    Plot twin = result.plots.items[0];
    twin.name = "./.a";
    LIST_ADD(*state, &result.plots, twin);
    PlotFiles files = page_plot_files(*state, &(Report){&result, 1});
    assert_string_equal(files.items[0].file_name, "___a.svg");
    assert_string_equal(files.items[1].file_name, "___a-2.svg");
}

static void extreme_numbers_give_finite_drawings(void **state) {
    Result result = sample_study(*state);
    result.experiments.items[0].params.items[0].number = -DBL_MAX;
    result.experiments.items[1].params.items[0].number = DBL_MAX;
    result.experiments.items[1].variants.items[1].ratio = (Ratio){VERDICT_UNCLEAR, 1, 0, DBL_MAX};
    for (int log = 0; log < 2; log++) {
        result.plots.items[0].log_y = log;
        const char *svg = page_plot_files(*state, &(Report){&result, 1}).items[0].svg;
        assert_null(strstr(svg, "nan"));
        assert_null(strstr(svg, "inf"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ticks_are_round_and_have_units),
        TEST(a_logarithmic_axis_has_a_place_for_zero),
        TEST(a_plot_has_the_results_own_values),
        TEST(experiments_at_one_x_make_separate_lines),
        TEST(a_line_breaks_where_its_variant_or_the_baseline_is_wrong),
        TEST(labels_keep_only_what_differs),
        TEST(long_labels_keep_their_ends),
        TEST(results_side_by_side_share_their_axes),
        TEST(a_sample_falls_in_the_bin_over_its_place_on_the_axis),
        TEST(sorting_finds_the_spread_and_keeps_the_pairs),
        TEST(plot_files_stay_in_their_folder_and_apart),
        TEST(extreme_numbers_give_finite_drawings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
