#include "case/variant_build.h"
#include "cli/commands.h"
#include "cli/measurement.h"
#include "cli/watch.h"
#include "report/case_findings.h"
#include "report/case_plots.h"

static bool measure_shape(Arena *arena, Bench *bench, const Case *loaded, size_t index, Error *error) {
    Shape shape;
    VariantPlans plans;
    Experiment experiment;
    return case_open_shape(arena, loaded, index, &shape, error) &&
           plans_for_run(arena, loaded, &shape, &plans, error) &&
           plans_to_experiment(arena, &shape, &plans, bench_device(bench)->limits.push_bytes, &experiment,
                               error) &&
           bench_measure(bench, &experiment, error);
}

static bool measure_case(Bench *bench, const void *context, Error *error) {
    const Case *loaded = context;
    bench_expect(bench, loaded->shapes.count);
    for (size_t i = 0; i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        bool ok = measure_shape(&scratch, bench, loaded, i, error);
        arena_free(&scratch);
        if (!ok) {
            return false;
        }
    }
    case_findings_add(bench_arena(bench), bench_result(bench),
                      option_last(&loaded->options.option_list, OPTION_VARY));
    case_plots_add(bench_arena(bench), bench_result(bench));
    bench_publish(bench);
    return true;
}

// Sets `watching` when the flags or the case ask for it.
static bool run_once(Watch *watch, const Options *options, bool *watching, Error *error) {
    Arena arena = {0};
    Case loaded;
    bool ok = case_load(&arena, options, watch_restart(watch), &loaded, error) &&
              measurement_run(&watch->latest.arena, &loaded.options, measure_case, &loaded,
                              &watch->latest.result, error);
    *watching |= option_is_on(&loaded.options.option_list, OPTION_WATCH);
    if (*watching) {
        watch_compare(watch, &loaded.options);
    }
    arena_free(&arena);
    return ok;
}

bool command_run(Arena *arena, const Options *options, Error *error) {
    (void)arena; // each run has its own, so that a long watch does not grow
    Watch watch = {0};
    bool watching = false;
    bool ok = run_once(&watch, options, &watching, error);
    while (watching && (ok || error->status != EXIT_INTERRUPTED)) {
        if (!ok) {
            print_error(error);
        }
        ok = watch_wait(&watch, error) && run_once(&watch, options, &watching, error);
    }
    watch_close(&watch);
    return ok;
}
