#include "measure/stages.h"

#include <math.h>

#include "measure/admission.h"
#include "measure/check.h"
#include "measure/timing.h"

static ExperimentResult start_result(Arena *arena, const Experiment *experiment) {
    ExperimentResult result = {
        .id = arena_string(arena, experiment->id),
        .study = arena_string(arena, experiment->study),
        .params = params_copy(arena, &experiment->params),
    };
    LIST_EACH (const Variant, variant, &experiment->variants) {
        VariantOrigin origin = variant->origin;
        origin.tuned = params_copy(arena, &origin.tuned);
        LIST_ADD(arena, &result.variants,
                 (VariantResult){.name = arena_string(arena, variant->name),
                                 .note = arena_string(arena, variant->note),
                                 .origin = origin});
    }
    return result;
}

static void record_pipelines(LoadedExperiment *loaded, LoadedVariant *variant, bool with_time) {
    VariantResult *result = variant->result;
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        if (!variant->pipelines[i]) {
            continue;
        }
        const PipelineFacts *facts = gpu_pipeline_facts(variant->pipelines[i]);
        size_t first_use = 0;
        while (variant->pipelines[first_use] != variant->pipelines[i]) {
            first_use++;
        }
        result->compile_ns += first_use == i && with_time ? facts->compile_ns : 0;
        LIST_EACH (const Param, statistic, &facts->statistics) {
            params_keep_largest(loaded->engine->results, &result->driver_statistics, statistic->name,
                                statistic->number);
        }
    }
}

static void record_prices(LoadedExperiment *loaded, Stage last) {
    const VariantResult *baseline = loaded->result->variants.items;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        VariantResult *result = variant->result;
        if (variant->is_compiled) {
            record_pipelines(loaded, variant, last == STAGE_COMPILE || result->median_ns > 0);
        }
        if (result->ratio.verdict == VERDICT_FASTER || result->ratio.verdict == VERDICT_SLOWER) {
            double price_ns =
                result->ratio.verdict == VERDICT_FASTER ? result->compile_ns : baseline->compile_ns;
            result->break_even = ceil(price_ns / (fabs(result->ratio.value - 1) * baseline->median_ns));
        }
    }
}

static bool start_device(Engine *engine, const Experiment *experiment, Stage last, Error *error) {
    GpuMode mode = {experiment->robust, experiment->queue ? experiment->queue : engine->queue};
    engine->gauge = &engine->gauges[mode.queue];
    if (!gpu_is_ready(engine->gpu, mode)) {
        instruments_close(engine->gpu, &engine->instruments);
        if (!gpu_start(engine->gpu, mode, error)) {
            return false;
        }
    }
    // Before any variant is built, so that none is charged for the start of the driver's compiler.
    return last < STAGE_TIME || timing_prepare(engine, mode.robust, error);
}

// The probes come first, so that what they find wrong is not timed. The last is the experiment's own.
static bool run_stages(Engine *engine, LoadedExperiment *all, size_t count, Stage last, Error *error) {
    LoadedExperiment *timed = &all[count - 1];
    loaded_announce(timed, "preparing", NULL);
    bool ok = start_device(engine, timed->experiment, last, error);
    for (LoadedExperiment *loaded = all; ok && loaded <= timed; loaded++) {
        ok = loaded_compile(loaded, error) &&
             (last < STAGE_CHECK || (loaded_bind(loaded, error) && check_variants(loaded, error)));
        if (loaded != timed) {
            loaded_close(loaded);
        }
    }
    ok = ok && (last < STAGE_TIME || time_variants(timed, error));
    if (ok) {
        record_prices(timed, last);
    }
    return ok || FAIL_AT(error, "while %s: ", engine->activity);
}

bool stages_run(Engine *engine, const Experiment *experiment, Stage last, ExperimentResult *result,
                Error *error) {
    *result = start_result(engine->results, experiment);
    Arena scratch = {0};
    LIST(LoadedExperiment) all = {0};
    for (const Experiment *probe = experiment->probe; probe && last > STAGE_COMPILE; probe = probe->probe) {
        LIST_ADD(
            &scratch, &all,
            (LoadedExperiment){.engine = engine, .experiment = probe, .timed = experiment, .result = result});
    }
    LIST_ADD(&scratch, &all,
             (LoadedExperiment){
                 .engine = engine, .experiment = experiment, .timed = experiment, .result = result});
    bool ok = true;
    for (size_t i = all.count; ok && i-- > 0;) {
        ok = admit_variants(&all.items[i], last, error);
    }
    ok = ok && (!loaded_takes_part(all.items[all.count - 1].variants.items) ||
                run_stages(engine, all.items, all.count, last, error));
    LIST_EACH (LoadedExperiment, loaded, &all) {
        loaded_close(loaded);
    }
    arena_free(&scratch);
    LIST_EACH (const char *const, warning, &experiment->warnings) {
        LIST_ADD(engine->results, &result->warnings, arena_string(engine->results, *warning));
    }
    return ok;
}
