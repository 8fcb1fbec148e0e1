#include "measure/check.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "data/fill.h"
#include "measure/check_baseline.h"
#include "measure/check_verdict.h"

typedef struct {
    LoadedExperiment *loaded;
    Arena references; // the baseline's outputs, which can be large
    Scans baseline;
} Checker;

static bool is_baseline(const LoadedExperiment *loaded, const LoadedVariant *variant) {
    return variant == loaded->variants.items;
}

// Percent-encoded, so that two names never meet in one file and none leaves its folder or hides in it.
static const char *file_safe(Arena *arena, const char *name) {
    Text safe = {.arena = arena};
    for (const char *letter = name; *letter; letter++) {
        bool is_plain =
            (unsigned char)*letter >= ' ' && !strchr("/\\%", *letter) && (*letter != '.' || letter > name);
        text_add(&safe, is_plain ? "%c" : "%%%02X", (unsigned char)*letter);
    }
    return text_string(&safe);
}

// Each of several experiments, which their parameters tell apart, gets a folder of its own.
static bool prepare_dump(LoadedExperiment *loaded, const LoadedVariant *variant, Scan *scan, Error *error) {
    const char *folder = loaded->engine->settings->dump_folder;
    if (!folder || loaded->experiment != loaded->timed || !scan->binding->used || scan->binding->uniform) {
        return true;
    }
    Arena *arena = &loaded->arena;
    if (loaded->experiment->params.count) {
        folder = arena_format(arena, "%s/%s", folder,
                              file_safe(arena, params_format(arena, &loaded->experiment->params)));
    }
    Slot slot = scan->binding->buffer->slot;
    scan->dump_to = arena_format(arena, "%s/%s.%u.%u.bin", folder, file_safe(arena, variant->variant->name),
                                 slot.set, slot.binding);
    return os_make_folders(folder, error);
}

static Scan plan_scan(Checker *checker, Arena *arena, const LoadedVariant *variant,
                      const LoadedResource *binding) {
    const Buffer *buffer = binding->buffer;
    const Scan *baseline = scan_of(&checker->baseline, buffer);
    Scan scan = {.binding = binding, .poison = POISON_WORD};
    if (buffer->ignored) {
        return scan;
    }
    if (buffer->expected.size && buffer->unordered) {
        uint8_t *whole = ARENA_NEW(arena, uint8_t, buffer_size(buffer));
        fill_repeat(buffer->expected, 0, whole, buffer_size(buffer));
        scan_compare_with(&scan, whole);
    } else if (buffer->expected.size) {
        scan.reference = buffer->expected;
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
    LIST_EACH (const LoadedResource, binding, &variant->bindings) {
        if (!binding->storage) {
            continue;
        }
        const Buffer *buffer = binding->buffer;
        Scan scan = plan_scan(checker, arena, variant, binding);
        bool is_study_scratch = buffer->ignored && buffer_is_output(buffer) && checker->loaded->timed->study;
        if (!prepare_dump(checker->loaded, variant, &scan, error)) {
            return false;
        }
        if (scan.dump_to || scan.reference.size ||
            ((binding->writable || buffer_is_output(buffer)) && !is_study_scratch)) {
            if (!scan_buffer(checker->loaded, arena, &scan, error)) {
                return false;
            }
            binding->storage->holds_fill = !buffer_is_output(buffer) && scan.untouched == buffer->count;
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
        if (!scan->unwritten || !scan->binding->writable) {
            continue;
        }
        Scan second = {.binding = scan->binding,
                       .poison = OTHER_POISON_WORD,
                       .unwritten = scan->unwritten,
                       .is_second = true};
        if ((!has_rerun && (!loaded_reset(loaded, variant, OTHER_POISON_WORD, error) ||
                            !loaded_run(loaded, variant, error))) ||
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
        const Buffer *buffer = scan->binding->buffer;
        bool changed = scan->untouched < buffer->count;
        if (buffer_is_output(buffer) || changed || scan->reference.size) {
            LIST_ADD(results, &variant->result->outputs,
                     (OutputResult){.name = arena_string(results, buffer->name),
                                    .slot = buffer->slot,
                                    .count = buffer->count,
                                    .written = buffer->count - scan->untouched,
                                    .in_place = !buffer_is_output(buffer),
                                    .compared = scan->reference.size || scan->against_fill,
                                    .max_error = scan->diff.max_error});
        }
        // A study's shaders are known to write their scratch space before they read it.
        bool sees_earlier_runs = !buffer_is_output(buffer) || (scan->binding->read && !loaded->timed->study);
        scan->binding->storage->restored |=
            changed && sees_earlier_runs && variant->result->status == STATUS_OK;
    }
}

// lavapipe compiles at a pipeline's first dispatch, so there the first run's excess over a second is compile
// time.
static bool run_once(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    LIST(PipelineFacts *) fresh = {0};
    for (size_t i = 0; i < variant->variant->dispatches.count; i++) {
        PipelineFacts *facts = gpu_pipeline_facts(variant->pipelines[i]);
        if (!facts->has_run) {
            facts->has_run = true;
            LIST_ADD(&loaded->arena, &fresh, facts);
        }
    }
    bool ok = loaded_reset(loaded, variant, POISON_WORD, error) && loaded_run(loaded, variant, error);
    if (ok && fresh.count && gpu_info(loaded->engine->gpu)->kind == DEVICE_SOFTWARE &&
        !loaded->engine->settings->check_only) {
        double first_ns = variant->run_ns;
        ok = loaded_reset(loaded, variant, POISON_WORD, error) && loaded_run(loaded, variant, error);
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
    LIST_EACH (const LoadedResource, binding, &variant->bindings) {
        const Buffer *buffer = binding->buffer;
        const Scan *baseline = scan_of(&checker->baseline, buffer);
        if (binding->writable && !buffer->ignored && !buffer->expected.size &&
            (!baseline || baseline->kept)) {
            return false;
        }
        any |= buffer->expected.size > 0;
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
