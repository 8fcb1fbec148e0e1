// Which figures a study or a user's case gets.
#include "report/figures.h"

#include <ctype.h>
#include <string.h>

#include "report/figure_labels.h"
#include "report/figure_lines.h"
#include "report/figure_rows.h"
#include "report/figure_tuning.h"

enum { LONGEST_NAME = 100 };

Series *chart_series(Charting *charting, Chart *chart, const char *name) {
    LIST_EACH (Series, series, &chart->series) {
        if (text_equal(series->name, name)) {
            return series;
        }
    }
    names_add_once(charting->arena, &charting->styles, name);
    LIST_ADD(charting->arena, &chart->series, (Series){name, names_find(&charting->styles, name)});
    return &chart->series.items[chart->series.count - 1];
}

const char *chart_label(const Charting *charting, Chart *chart, const char *variant) {
    Arena *arena = charting->arena;
    const char *label = label_without(arena, variant, &charting->shared_parts);
    if (!text_equal(label, variant)) {
        names_add_once(
            arena, &chart->notes,
            arena_format(arena, "left out of the names: %s", text_join(arena, &charting->shared_parts, ",")));
    }
    return label;
}

bool series_has_value(const Series *series) {
    LIST_EACH (const Point, point, &series->points) {
        if (!point->is_gap) {
            return true;
        }
    }
    return false;
}

void figure_add(Arena *arena, Figure *figure, const Chart *chart) {
    LIST_EACH (const Series, series, &chart->series) {
        if (series_has_value(series)) {
            LIST_ADD(arena, &figure->charts, *chart);
            return;
        }
    }
}

// A name from a file must not lead out of the folder of --plots.
static const char *file_name(Arena *arena, const char *name) {
    char *fit = arena_copy(arena, name, MIN_OF(strlen(name), (size_t)LONGEST_NAME));
    for (char *at = fit; *at; at++) {
        if (!isalnum((unsigned char)*at) && (*at != '-' || at == fit)) {
            *at = '_';
        }
    }
    return *fit ? fit : "plot";
}

static void add_figure(Arena *arena, Figures *figures, Figure figure) {
    if (figure.charts.count) {
        figure.name = file_name(arena, figure.name);
        LIST_ADD(arena, figures, figure);
    }
}

static void add_listed_plots(Charting *charting, Figures *figures) {
    StringList drawn = {0};
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        LIST_EACH (const Plot, plot, &section->result->plots) {
            if (text_equal(plot->study, section->study) && !text_list_has(&drawn, plot->name)) {
                LIST_ADD(charting->arena, &drawn, plot->name);
                add_figure(charting->arena, figures, figure_of_plot(charting, plot));
            }
        }
    }
}

Figures chart_figures(Arena *arena, const Result *results, size_t count, const char *study) {
    Charting charting = {arena, ARENA_NEW(arena, ReportSection, count), count};
    StringList variants = {0};
    for (size_t i = 0; i < count; i++) {
        charting.sections[i] = section_of(arena, &results[i], study);
        StringList names = section_variant_names(arena, &charting.sections[i]);
        LIST_EACH (const char *const, name, &names) {
            names_add_once(arena, &variants, *name);
        }
    }
    charting.shared_parts = labels_shared_parts(arena, &variants);
    Figures figures = {0};
    add_listed_plots(&charting, &figures);
    if (!study) {
        Figures searches = figures_of_tuning(&charting);
        LIST_EACH (const Figure, figure, &searches) {
            add_figure(arena, &figures, *figure);
        }
        add_figure(arena, &figures, figure_of_worths(&charting));
        add_figure(arena, &figures, figure_of_times(&charting));
    }
    add_figure(arena, &figures, figure_of_samples(&charting));
    return figures;
}
