#include "measure/stages.h"

#include <math.h>

#include "measure/admission.h"
#include "measure/check.h"
#include "measure/compiled_code.h"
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
    const Settings *settings = loaded->engine->settings;
    bool is_timed = !settings->ignores_compile_time;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        VariantResult *result = variant->result;
        if (variant->is_compiled) {
            record_pipelines(loaded, variant,
                             !settings->compile_only &&
                                 (last == STAGE_COMPILE || (is_timed && result->median_ns > 0)));
        }
        if (result->ratio.verdict == VERDICT_FASTER || result->ratio.verdict == VERDICT_SLOWER) {
            double price_ns =
                result->ratio.verdict == VERDICT_FASTER ? result->compile_ns : baseline->compile_ns;
            result->break_even = ceil(price_ns / (fabs(result->ratio.value - 1) * baseline->median_ns));
        }
    }
}

static bool start_device(Engine *engine, GpuMode mode, Stage last, Error *error) {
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

bool stages_start(Engine *engine, Stage last, Error *error) {
    return start_device(engine, (GpuMode){.queue = engine->queue}, last, error);
}

// As far as this logical device will last: what is built for it ends with it.
static void request_foreseen(Engine *engine) {
    for (; engine->requested < engine->foreseen.count; engine->requested++) {
        const PipelineNeed *need = &engine->foreseen.items[engine->requested];
        if (!gpu_is_ready(engine->gpu, need->mode)) {
            return;
        }
        gpu_pipeline_request(engine->gpu, need->pipeline);
    }
}

bool stages_request(Engine *engine, GpuMode mode, Stage last, Error *error) {
    bool ok = start_device(engine, mode, last, error);
    if (ok) {
        request_foreseen(engine);
    }
    return ok;
}

// The probes come first, so that what they find wrong is not timed. The last is the experiment's own.
static bool run_stages(Engine *engine, LoadedExperiment *all, size_t count, Stage last, Error *error) {
    LoadedExperiment *timed = &all[count - 1];
    loaded_announce(timed, "preparing", NULL);
    bool ok = stages_request(engine, engine_mode(engine, timed->experiment), last, error);
    for (LoadedExperiment *loaded = all; ok && loaded <= timed; loaded++) {
        loaded_request(loaded);
        bool checks_meanwhile = last >= STAGE_CHECK && engine_works_ahead(engine);
        ok = (checks_meanwhile || loaded_compile(loaded, error)) &&
             (last < STAGE_CHECK || (loaded_allocate(loaded, error) && check_variants(loaded, error)));
        if (loaded != timed) {
            loaded_close(loaded);
        }
    }
    ok = ok && (last < STAGE_TIME || time_variants(timed, error));
    if (ok) {
        record_prices(timed, last);
    }
    LIST_EACH (LoadedVariant, variant, &timed->variants) {
        ok = ok && (!variant->is_compiled || compiled_code_record(timed, variant, error));
    }
    return ok || FAIL_AT(error, "while %s: ", engine->activity);
}

typedef LIST(LoadedExperiment) LoadedExperiments;

// The probes, and last the experiment itself. All must be closed, even after a failure.
static bool admit_all(Engine *engine, Arena *arena, const Experiment *experiment, Stage last,
                      ExperimentResult *result, LoadedExperiments *all, Error *error) {
    LoadedExperiment loaded = {.engine = engine, .timed = experiment, .result = result};
    for (const Experiment *probe = experiment->probe; probe && last > STAGE_COMPILE; probe = probe->probe) {
        loaded.experiment = probe;
        LIST_ADD(arena, all, loaded);
    }
    loaded.experiment = experiment;
    LIST_ADD(arena, all, loaded);
    bool ok = true;
    for (size_t i = all->count; ok && i-- > 0;) {
        ok = admit_variants(&all->items[i], last, error);
    }
    return ok;
}

void stages_foresee(Engine *engine, const Experiment *experiment) {
    Arena scratch = {0};
    ExperimentResult unused = start_result(&scratch, experiment);
    LoadedExperiments all = {0};
    bool ok = admit_all(engine, &scratch, experiment, STAGE_CHECK, &unused, &all, &(Error){0});
    LIST_EACH (LoadedExperiment, loaded, &all) {
        if (ok) {
            loaded_list_pipelines(loaded, engine->results, &engine->foreseen);
        }
        loaded_close(loaded);
    }
    arena_free(&scratch);
}

bool stages_run(Engine *engine, const Experiment *experiment, Stage last, ExperimentResult *result,
                Error *error) {
    *result = start_result(engine->results, experiment);
    if (last == STAGE_TIME && experiment->queue && !gpu_info(engine->gpu)->has_queue[experiment->queue]) {
        return FAIL(error, EXIT_DEVICE_FAILED, "%s has no %s queue, which %s asks for; give --queue %s",
                    gpu_info(engine->gpu)->name, queue_name(experiment->queue), experiment->id,
                    queue_name(engine->queue));
    }
    Arena scratch = {0};
    LoadedExperiments all = {0};
    bool ok = admit_all(engine, &scratch, experiment, last, result, &all, error);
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
