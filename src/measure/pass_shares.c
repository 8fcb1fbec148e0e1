#include "measure/pass_shares.h"

#include <math.h>

#include "stats/stats.h"

enum { FEWEST_RUNS = 5, MOST_RUNS = 15 };
#define SHARE_OF_BUDGET 0.1

static void record_shares(LoadedExperiment *loaded, LoadedVariant *variant, const double *times_ns,
                          size_t runs) {
    Arena *results = loaded->engine->results;
    double total_ns = 0;
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        const Pass *pass = &variant->variant->passes.items[i];
        const char *name =
            pass->name ? arena_string(results, pass->name)
            : pass->kind == PASS_CLEAR
                ? arena_format(
                      results, "clear %s",
                      resource_describe(&loaded->arena, loaded_resource(variant, pass->cleared)->resource))
                : arena_format(results, "pass %zu", i + 1);
        double median_ns = fmax(stats_median(times_ns + i * runs, runs), loaded->result->resolution_ns / 2);
        LIST_ADD(results, &variant->result->passes, (PassResult){name, MAX_OF(pass->repeat, 1), median_ns});
        total_ns += median_ns;
    }
    LIST_EACH (PassResult, pass, &variant->result->passes) {
        pass->share = pass->median_ns / total_ns;
    }
}

bool time_passes(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    size_t passes = variant->variant->passes.count;
    if (passes < 2 || passes >= GPU_MAX_BRACKETS) {
        return true;
    }
    double budget_ns =
        loaded->engine->settings->max_time_s * 1e9 * SHARE_OF_BUDGET / (double)loaded->variants.count;
    size_t runs = (size_t)fmax(fmin(budget_ns / variant->result->median_ns, MOST_RUNS), FEWEST_RUNS);
    double *times_ns = ARENA_NEW(&loaded->arena, double, passes *runs);
    for (size_t run = 0; run < runs; run++) {
        GpuTimes times;
        if (!gpu_begin(gpu, error)) {
            return false;
        }
        // As in a batch of samples, no pass has the first bracket, which follows a reset of the queries.
        gpu_record_timed_work(gpu, loaded->engine->instruments.empty.work);
        loaded_record_restoring(loaded, variant);
        gpu_record_timed_passes(gpu, variant->work);
        if (!gpu_submit(gpu, &times, error)) {
            return false;
        }
        for (size_t i = 0; i < passes; i++) {
            times_ns[i * runs + run] = times.brackets_ns[1 + i];
        }
    }
    record_shares(loaded, variant, times_ns, runs);
    return true;
}
