#include "measure/check.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "data/fill.h"
#include "measure/check_baseline.h"
#include "measure/check_dissent.h"
#include "measure/check_grids.h"
#include "measure/check_rerun.h"
#include "measure/check_verdict.h"
#include "measure/dump_names.h"
#include "measure/dump_pictures.h"

static bool is_baseline(const LoadedExperiment *loaded, const LoadedVariant *variant) {
    return variant == loaded->variants.items;
}

static bool prepare_dump(LoadedExperiment *loaded, const LoadedVariant *variant, Scan *scan, Error *error) {
    const char *folder = loaded->engine->settings->dump_folder;
    if (!folder || loaded->experiment != loaded->timed || !scan->held->used || scan->held->uniform) {
        return true;
    }
    Arena *arena = &loaded->arena;
    folder = dump_folder_of(arena, folder, &loaded->experiment->params);
    scan->dump_to = arena_format(arena, "%s/%s", folder,
                                 dump_file_name(arena, variant->variant->name, scan->held->resource->id));
    return os_make_folders(folder, error);
}

static Scan plan_scan(Checker *checker, Arena *arena, const LoadedVariant *variant,
                      const LoadedResource *held) {
    const Resource *resource = held->resource;
    const Scan *baseline = scan_of(&checker->baseline, resource);
    Scan scan = {.held = held};
    if (resource->ignored) {
        return scan;
    }
    if (resource->expected.size && resource->unordered) {
        uint8_t *whole = ARENA_NEW(arena, uint8_t, resource_size(resource));
        fill_repeat(resource->expected, 0, whole, resource_size(resource));
        scan.reference = (Bytes){whole, resource_size(resource)};
    } else if (resource->expected.size) {
        scan.reference = resource->expected;
    } else if (is_baseline(checker->loaded, variant)) {
        scan.keep_in = &checker->references;
    } else if (baseline && baseline->kept) {
        scan.reference = scan_contents(baseline);
    } else {
        scan.against_fill = true; // the baseline left it alone
    }
    return scan;
}

static bool scan_variant(Checker *checker, Arena *arena, LoadedVariant *variant, Scans *scans, Error *error) {
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (!held->storage) {
            continue;
        }
        const Resource *resource = held->resource;
        Scan scan = plan_scan(checker, arena, variant, held);
        bool is_known_scratch =
            resource->ignored && resource_is_output(resource) && checker->loaded->timed->writes_scratch_first;
        if (!prepare_dump(checker->loaded, variant, &scan, error)) {
            return false;
        }
        if (scan.dump_to || scan.reference.size ||
            ((held->writable || resource_is_output(resource)) && !is_known_scratch)) {
            if (!scan_buffer(checker->loaded, arena, &scan, error) ||
                !dump_pictures(checker->loaded, &scan, error)) {
                return false;
            }
            held->storage->holds_fill =
                !resource_is_output(resource) && held->layout.is_dense && !scan_written(&scan);
            LIST_ADD(arena, scans, scan);
        }
    }
    return true;
}

// lavapipe compiles at a pipeline's first dispatch, so there the first run's excess over the second is
// compile time.
static void charge_first_run(LoadedExperiment *loaded, const LoadedVariant *variant, double excess_ns) {
    LIST(PipelineFacts *) fresh = {0};
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        PipelineFacts *facts = variant->pipelines[i] ? gpu_pipeline_facts(variant->pipelines[i]) : NULL;
        if (facts && !facts->has_run) {
            facts->has_run = true;
            LIST_ADD(&loaded->arena, &fresh, facts);
        }
    }
    if (gpu_info(loaded->engine->gpu)->kind == DEVICE_SOFTWARE && !loaded->engine->settings->check_only) {
        LIST_EACH (PipelineFacts *, facts, &fresh) {
            (*facts)->compile_ns += MAX_OF(excess_ns, 0) / (double)fresh.count;
        }
    }
}

static void judge_stray_writes(LoadedExperiment *loaded, LoadedVariant *variant, const char *stray) {
    if (!loaded->timed->robust) {
        reject_as_wrong(
            loaded, variant,
            arena_format(&loaded->arena,
                         "it writes %s. Check the grid, its indices and the buffer's size, or give "
                         "--robust if your program turns that on",
                         stray));
    } else if (loaded->experiment == loaded->timed) {
        loaded_warn(loaded, "%s writes %s, so it is safe only with robust buffer access.",
                    variant->variant->name, stray);
    }
}

static bool judge_runs(Checker *checker, Arena *arena, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                       Error *error) {
    LoadedExperiment *loaded = checker->loaded;
    // The buffers of a user's case are made for the timed values, so others may be at fault, not the shader.
    bool is_excused = is_baseline(loaded, variant) && loaded->experiment != loaded->timed &&
                      !loaded->timed->probes_have_own_inputs;
    checker->reruns_mean_nothing |= is_excused && (rerun->stray || rerun->first);
    if (rerun->stray && !checker->reruns_mean_nothing) {
        judge_stray_writes(loaded, variant, rerun->stray);
    }
    if (variant->result->status == STATUS_OK) {
        judge_variant(loaded, variant, scans, &checker->baseline);
        variant->dissents = variant->result->status == STATUS_WRONG;
    }
    return variant->result->status != STATUS_OK || is_excused || checker->reruns_mean_nothing ||
           judge_rerun(loaded, arena, variant, scans, rerun, error);
}

static bool check_variant(Checker *checker, LoadedVariant *variant, Error *error) {
    LoadedExperiment *loaded = checker->loaded;
    Arena own = {0};
    Scans scans = {0};
    Rerun rerun;
    bool baseline = is_baseline(loaded, variant);
    Arena *arena = baseline ? &checker->references : &own;
    loaded_announce(loaded, "checking", variant);
    if (!check_grids(loaded, variant, error)) {
        return false;
    }
    if (!loaded_takes_part(variant)) {
        return true;
    }
    bool ok = loaded_run(loaded, variant, POISON_WORD, error);
    double first_ns = variant->run_ns;
    ok = ok && scan_variant(checker, arena, variant, &scans, error) &&
         rerun_variant(loaded, arena, variant, &scans, &rerun, error) &&
         judge_runs(checker, arena, variant, &scans, &rerun, error);
    if (ok) {
        charge_first_run(loaded, variant, first_ns - rerun.run_ns);
        checker->baseline = baseline ? scans : checker->baseline;
    }
    if (ok && loaded->experiment == loaded->timed) {
        if (baseline && variant->result->status == STATUS_OK) {
            warn_of_weak_baseline(loaded, variant, &scans);
        }
        record_outputs(&checker->recorder, variant, &scans, &checker->baseline);
    }
    arena_free(&own);
    return ok;
}

// Without a sound baseline, only expected values can vouch for a variant, or the baseline having left a
// buffer alone.
static bool has_own_reference(const Checker *checker, const LoadedVariant *variant) {
    bool any = false;
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        const Resource *resource = held->resource;
        const Scan *baseline = scan_of(&checker->baseline, resource);
        if (held->writable && !resource->ignored && !resource->expected.size &&
            (!baseline || baseline->kept)) {
            return false;
        }
        any |= resource->expected.size > 0;
    }
    return any;
}

bool check_next(Checker *checker, LoadedVariant *variant, Error *error) {
    return loaded_bind(checker->loaded, variant, error) && check_variant(checker, variant, error);
}

bool check_variants(LoadedExperiment *loaded, Error *error) {
    Checker checker = {.loaded = loaded, .recorder = {loaded}};
    const VariantResult *baseline = loaded->result->variants.items;
    bool ok = true;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (!ok || !loaded_takes_part(variant)) {
            continue;
        }
        if (baseline->status == STATUS_OK || has_own_reference(&checker, variant)) {
            ok = check_next(&checker, variant, error);
        } else {
            loaded_reject(loaded, variant, STATUS_SKIPPED,
                          "there is nothing to compare it with, since %s is wrong", baseline->name);
        }
    }
    arena_free(&checker.references);
    return ok && explain_dissent(loaded, error);
}
