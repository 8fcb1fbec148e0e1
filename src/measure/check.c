#include "measure/check.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "data/fill.h"
#include "measure/check_baseline.h"
#include "measure/check_verdict.h"
#include "measure/dump_names.h"

typedef struct {
    LoadedExperiment *loaded;
    Arena references; // the baseline's outputs, which can be large
    Scans baseline;
} Checker;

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
    Scan scan = {.held = held, .poison = POISON_WORD};
    if (resource->ignored) {
        return scan;
    }
    if (resource->expected.size && resource->unordered) {
        uint8_t *whole = ARENA_NEW(arena, uint8_t, resource_size(resource));
        fill_repeat(resource->expected, 0, whole, resource_size(resource));
        scan_compare_with(&scan, whole);
    } else if (resource->expected.size) {
        scan.reference = resource->expected;
    } else if (is_baseline(checker->loaded, variant)) {
        scan.keep_in = &checker->references;
    } else if (baseline && baseline->kept) {
        scan_compare_with(&scan, baseline->kept);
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
            if (!scan_buffer(checker->loaded, arena, &scan, error)) {
                return false;
            }
            held->storage->holds_fill = !resource_is_output(resource) && scan.untouched == resource->count;
            LIST_ADD(arena, scans, scan);
        }
    }
    return true;
}

// An element that holds poison may have been written with that very value. A run on another poison tells.
static bool confirm_unwritten(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, Scans *scans,
                              Error *error) {
    bool has_rerun = false;
    LIST_EACH (Scan, scan, scans) {
        if (!scan->unwritten || !scan->held->writable) {
            continue;
        }
        Scan second = {
            .held = scan->held, .poison = OTHER_POISON_WORD, .unwritten = scan->unwritten, .is_second = true};
        if ((!has_rerun && !loaded_run(loaded, variant, OTHER_POISON_WORD, error)) ||
            !scan_buffer(loaded, arena, &second, error)) {
            return false;
        }
        has_rerun = true;
        scan->untouched = second.untouched;
    }
    return true;
}

static void record_outputs(LoadedExperiment *loaded, LoadedVariant *variant, const Scans *scans) {
    Arena *results = loaded->engine->results;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        bool changed = scan->untouched < resource->count;
        if (resource_is_output(resource) || changed || scan->reference.size) {
            LIST_ADD(results, &variant->result->outputs,
                     (OutputResult){.name = arena_string(results, resource->id.name ? resource->id.name
                                                                                    : resource->label),
                                    .slot = resource->id.slot,
                                    .count = resource->count,
                                    .written = resource->count - scan->untouched,
                                    .in_place = !resource_is_output(resource),
                                    .compared = scan->reference.size || scan->against_fill,
                                    .max_error = scan->diff.max_error});
        }
        bool sees_earlier_runs =
            !resource_is_output(resource) || (scan->held->read && !loaded->timed->writes_scratch_first);
        scan->held->storage->restored |= changed && sees_earlier_runs && variant->result->status == STATUS_OK;
    }
}

// lavapipe compiles at a pipeline's first dispatch, so there the first run's excess over a second is compile
// time.
static bool run_once(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    LIST(PipelineFacts *) fresh = {0};
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        PipelineFacts *facts = variant->pipelines[i] ? gpu_pipeline_facts(variant->pipelines[i]) : NULL;
        if (facts && !facts->has_run) {
            facts->has_run = true;
            LIST_ADD(&loaded->arena, &fresh, facts);
        }
    }
    bool ok = loaded_run(loaded, variant, POISON_WORD, error);
    if (ok && fresh.count && gpu_info(loaded->engine->gpu)->kind == DEVICE_SOFTWARE &&
        !loaded->engine->settings->check_only) {
        double first_ns = variant->run_ns;
        ok = loaded_run(loaded, variant, POISON_WORD, error);
        LIST_EACH (PipelineFacts *, facts, &fresh) {
            (*facts)->compile_ns += MAX_OF(first_ns - variant->run_ns, 0) / (double)fresh.count;
        }
    }
    return ok;
}

static bool check_variant(Checker *checker, LoadedVariant *variant, Error *error) {
    LoadedExperiment *loaded = checker->loaded;
    Arena own = {0};
    Scans scans = {0};
    bool baseline = is_baseline(loaded, variant);
    Arena *arena = baseline ? &checker->references : &own;
    loaded_announce(loaded, "checking", variant);
    bool ok = run_once(loaded, variant, error) && scan_variant(checker, arena, variant, &scans, error) &&
              confirm_unwritten(loaded, arena, variant, &scans, error);
    if (ok) {
        judge_variant(loaded, variant, &scans, &checker->baseline);
        checker->baseline = baseline ? scans : checker->baseline;
    }
    if (ok && loaded->experiment == loaded->timed) {
        ok = !baseline || variant->result->status != STATUS_OK ||
             doubt_baseline(loaded, variant, &scans, error);
        record_outputs(loaded, variant, &scans);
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

bool check_variants(LoadedExperiment *loaded, Error *error) {
    Checker checker = {.loaded = loaded};
    const VariantResult *baseline = loaded->result->variants.items;
    bool ok = true;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (!ok || !loaded_takes_part(variant)) {
            continue;
        }
        if (baseline->status == STATUS_OK || has_own_reference(&checker, variant)) {
            ok = check_variant(&checker, variant, error);
        } else {
            loaded_reject(loaded, variant, STATUS_SKIPPED,
                          "there is nothing to compare it with, since %s is wrong", baseline->name);
        }
    }
    arena_free(&checker.references);
    return ok;
}
