#include "measure/duels.h"

#include "base/os.h"
#include "measure/admission.h"
#include "measure/check.h"
#include "measure/stages.h"
#include "measure/timing.h"

// A baseline on the device, checked, with room for a second variant.
typedef struct {
    const Experiment *experiment;
    bool is_open;
    LoadedExperiment loaded;
    Checker checker;
    ExperimentResult result;
    VariantResult variants[2];
} Champion;

struct Duels {
    Engine *engine;
    LIST(Champion) champions;
    size_t awaited; // of the engine's foreseen pipelines
};

Duels *duels_open(Bench *bench, const Experiment *baselines, size_t count) {
    Duels *duels = ARENA_NEW(bench_arena(bench), Duels, 1);
    duels->engine = bench_engine(bench);
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(bench_arena(bench), &duels->champions, (Champion){&baselines[i]});
    }
    return duels;
}

static void close_champion(Champion *champion) {
    if (champion->is_open) {
        loaded_close(&champion->loaded);
        arena_free(&champion->checker.references);
    }
    *champion = (Champion){champion->experiment};
}

void duels_release(Duels *duels) {
    LIST_EACH (Champion, champion, &duels->champions) {
        close_champion(champion);
    }
}

size_t duels_lead(const Duels *duels) {
    size_t builders = duels->engine->settings->jobs ? duels->engine->settings->jobs : os_cores();
    return builders > 1 || engine_works_ahead(duels->engine) ? builders : 0;
}

// A variant may need a feature, and so a new logical device.
bool duels_foresee(Duels *duels, const Experiment *experiment, Error *error) {
    Engine *engine = duels->engine;
    GpuMode mode = engine_mode(engine, experiment);
    stages_foresee(engine, experiment);
    if (!gpu_is_ready(engine->gpu, mode)) {
        duels_release(duels);
    }
    return stages_request(engine, mode, STAGE_TIME, error);
}

bool duels_overlap_builds(const Duels *duels) {
    return engine_works_ahead(duels->engine);
}

void duels_await_builds(Duels *duels) {
    Engine *engine = duels->engine;
    for (; duels->awaited < engine->requested; duels->awaited++) {
        gpu_pipeline_build(engine->gpu, engine->foreseen.items[duels->awaited].pipeline, &(Error){0});
    }
}

static bool has_room_for_all(const Duels *duels) {
    uint64_t bytes = 0;
    LIST_EACH (const Champion, champion, &duels->champions) {
        LIST_EACH (const Resource, resource, &champion->experiment->resources) {
            bytes += resource->kind == RESOURCE_SAMPLER ? 0 : resource_size(resource);
        }
    }
    return bytes <= gpu_info(duels->engine->gpu)->limits.memory_bytes / 8;
}

static bool open_champion(Duels *duels, Champion *champion, Error *error) {
    const Experiment *experiment = champion->experiment;
    LoadedExperiment *loaded = &champion->loaded;
    if (!has_room_for_all(duels)) {
        duels_release(duels);
    }
    champion->is_open = true;
    champion->variants[0] = (VariantResult){experiment->variants.items[0].name};
    champion->result = (ExperimentResult){experiment->id, .variants = {champion->variants, 1}};
    *loaded = (LoadedExperiment){
        .engine = duels->engine, .experiment = experiment, .timed = experiment, .result = &champion->result};
    champion->checker = (Checker){.loaded = loaded, .recorder = {loaded}};
    return admit_variants(loaded, STAGE_TIME, error) && loaded_allocate(loaded, error) &&
           check_next(&champion->checker, loaded->variants.items, error);
}

// An image that was made for the baseline may not allow what another shader does with it.
static bool storage_suits(const LoadedVariant *baseline, const LoadedVariant *challenger) {
    LIST_EACH (const LoadedResource, held, &challenger->resources) {
        const LoadedResource *kept = loaded_resource(baseline, held->resource->id);
        if (kept && kept->storage && held->uses & ~kept->uses) {
            return false;
        }
    }
    return true;
}

// Samples leave the buffers changed.
static void dismiss_challenger(LoadedExperiment *loaded, size_t kept_storages) {
    Gpu *gpu = loaded->engine->gpu;
    LIST_EACH (const LoadedVariant, variant, &loaded->variants) {
        LIST_EACH (const LoadedResource, held, &variant->resources) {
            if (held->storage && held->writable) {
                held->storage->holds_fill = false;
            }
        }
    }
    const LoadedVariant *challenger = &loaded->variants.items[--loaded->variants.count];
    gpu_work_destroy(gpu, challenger->work);
    gpu_work_destroy(gpu, challenger->wide_work);
    while (loaded->storages.count > kept_storages) {
        storage_close(gpu, loaded->storages.items[--loaded->storages.count]);
    }
}

// Leaves `result` without variants where the champion cannot serve.
static bool challenge(Champion *champion, const Duel *duel, ExperimentResult *result, Error *error) {
    LoadedExperiment *loaded = &champion->loaded;
    Arena *results = loaded->engine->results;
    const Variant *variant = &duel->experiment->variants.items[1];
    size_t kept_storages = loaded->storages.count;
    champion->variants[1] = (VariantResult){arena_string(results, variant->name)};
    champion->result = (ExperimentResult){champion->experiment->id, .variants = {champion->variants, 2}};
    loaded->hopeless_ratio = duel->hopeless_ratio;
    LIST_ADD(&loaded->arena, &loaded->variants, (LoadedVariant){variant, &champion->variants[1]});
    LoadedVariant *challenger = &loaded->variants.items[1];
    bool ok = admit_variant(loaded, challenger, STAGE_TIME, error);
    if (ok && storage_suits(loaded->variants.items, challenger)) {
        ok = (!loaded_takes_part(challenger) || (loaded_allocate_variant(loaded, challenger, error) &&
                                                 check_next(&champion->checker, challenger, error))) &&
             (!loaded_takes_part(challenger) || time_variants(loaded, error));
        *result = champion->result;
        result->variants.items = arena_copy(results, champion->variants, sizeof champion->variants);
    }
    dismiss_challenger(loaded, kept_storages);
    if (champion->variants[1].status == STATUS_WRONG) { // it may have written anywhere
        close_champion(champion);
    }
    return ok;
}

bool duels_run(Duels *duels, const Duel *duel, ExperimentResult *result, Error *error) {
    Engine *engine = duels->engine;
    Champion *champion = &duels->champions.items[duel->baseline];
    const Settings *usual = engine->settings;
    Settings settings = *usual;
    settings.max_time_s = duel->max_time_s;
    engine->settings = &settings;
    *result = (ExperimentResult){0};
    bool ok = duels_foresee(duels, duel->experiment, error);
    if (ok && duel->experiment->variants.count == 2 && !duel->experiment->probe) {
        ok = ((champion->is_open || open_champion(duels, champion, error)) &&
              (champion->variants[0].status != STATUS_OK || challenge(champion, duel, result, error))) ||
             FAIL_AT(error, "while %s: ", engine->activity);
    }
    if (ok && !result->variants.count) {
        duels_release(duels);
        ok = stages_run(engine, duel->experiment, STAGE_TIME, result, error);
    }
    engine->settings = usual;
    return ok;
}
