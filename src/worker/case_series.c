#include "worker/case_series.h"

void case_series_add(Arena *arena, CaseSeries *series, const char *id, const char *path,
                     const Options *options, FileCache *files) {
    SeriesCase each = {id};
    Options own = *options;
    own.operands = (StringList){arena_copy(arena, &path, sizeof path), 1};
    Error error;
    if (!case_load(arena, &own, files, &each.loaded, &error)) {
        each.refusal = arena_string(arena, error.message);
    }
    LIST_ADD(arena, &series->cases, each);
}

static bool make(Arena *scratch, const void *context, size_t index, Experiment *experiment, Error *error) {
    const CaseSeries *series = context;
    const char *refusal = series->cases.items[index].refusal;
    return refusal ? FAIL(error, EXIT_BAD_INPUT, "%s", refusal)
                   : series->make(scratch, series, index, experiment, error);
}

bool case_series_measure(Bench *bench, const void *case_series, Error *error) {
    CaseSeries series = *(const CaseSeries *)case_series;
    series.device = bench_device(bench);
    bench_expect(bench, series.cases.count);
    bool ok = bench_foresee(bench, &(ExperimentSet){series.cases.count, make, &series}, error);
    for (size_t i = 0; ok && i < series.cases.count; i++) {
        Arena scratch = {0};
        Experiment experiment;
        if (make(&scratch, &series, i, &experiment, error)) {
            ok = series.measure(bench, &series, i, experiment, error);
        } else {
            bench_refuse(bench, series.cases.items[i].id, error->message);
        }
        arena_free(&scratch);
    }
    return ok;
}
