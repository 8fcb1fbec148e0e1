#include "measure/check_baseline.h"

#include <math.h>

#include "data/fill.h"

static bool is_hardly_ever_finite(const Scan *scan) {
    const Resource *resource = scan->held->resource;
    size_t written = 0;
    size_t finite = 0;
    for (size_t i = 0; i < MIN_OF(resource->count, (uint64_t)SAMPLED_ELEMENTS); i++) {
        size_t index = sampled_index(i, resource->count);
        Scalar value = scalar_load(resource->type, scan->kept, index);
        written += !fill_is_poison(value, index);
        finite += isfinite(scalar_to_double(value)) != 0;
    }
    return finite * 10 < written;
}

static void warn_of_weak_checks(LoadedExperiment *loaded, const LoadedVariant *baseline, const Scans *scans) {
    bool compares = loaded->variants.count == 1;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        compares |= !resource->ignored && scan_written(scan) > 0;
        if (!resource->ignored && resource_is_output(resource) && scan_written(scan) == 0) {
            loaded_warn(loaded, "%s wrote nothing to %s.", baseline->variant->name,
                        resource_describe(&loaded->arena, resource));
        } else if (scan->kept && is_hardly_ever_finite(scan)) {
            loaded_warn(loaded,
                        "Nearly all that %s wrote to %s is NaN or infinite, so comparing it proves little. "
                        "Check the inputs.",
                        baseline->variant->name, resource_describe(&loaded->arena, resource));
        }
    }
    if (!compares) {
        loaded_warn(
            loaded,
            "Everything that %s writes is ignored, so nothing shows that the variants do the same work.",
            baseline->variant->name);
    }
}

// Elements that differ from the first run's, other than those that no run writes.
static bool count_changes(LoadedExperiment *loaded, const Scan *first, uint32_t poison, uint64_t *changes,
                          Error *error) {
    Arena scratch = {0};
    const Resource *resource = first->held->resource;
    Scan again = {.held = first->held, .poison = poison};
    scan_compare_with(&again, first->kept);
    bool ok = scan_buffer(loaded, &scratch, &again, error);
    uint64_t unwritten = resource_is_output(resource) && poison != POISON_WORD ? first->untouched : 0;
    *changes = again.diff.differing - MIN_OF(again.diff.differing, unwritten);
    arena_free(&scratch);
    return ok;
}

static bool reads_an_output(const LoadedVariant *variant) {
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->read && resource_is_output(held->resource)) {
            return true;
        }
    }
    return false;
}

// The output changed along with the poison. If it follows the poison back and forth, the poison is the cause.
static bool explain_changes(LoadedExperiment *loaded, LoadedVariant *baseline, const Scan *scan,
                            uint64_t changes, Error *error) {
    uint64_t on_first = 0;
    uint64_t on_other = 0;
    if (!loaded_run(loaded, baseline, POISON_WORD, error) ||
        !count_changes(loaded, scan, POISON_WORD, &on_first, error) ||
        !loaded_run(loaded, baseline, OTHER_POISON_WORD, error) ||
        !count_changes(loaded, scan, OTHER_POISON_WORD, &on_other, error)) {
        return false;
    }
    const char *name = resource_describe(&loaded->arena, scan->held->resource);
    if (on_first == 0 && on_other == changes && reads_an_output(baseline)) {
        loaded_reject(
            loaded, baseline, STATUS_WRONG,
            "what it leaves in %s depends on what an output held before it ran. Give each buffer that "
            "it reads before writing a fill, such as zero",
            name);
    } else if (on_first || on_other != changes) { // else it is the padding within an element
        loaded_warn(
            loaded,
            "Two runs of %s left different values in %s. If atomics decide the order, use --unordered; if "
            "they decide the rounding, --rtol; otherwise look for a race.",
            baseline->variant->name, name);
    }
    return true;
}

bool doubt_baseline(LoadedExperiment *loaded, LoadedVariant *baseline, const Scans *scans, Error *error) {
    warn_of_weak_checks(loaded, baseline, scans);
    bool has_rerun = false;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        // Sorting would move the unwritten elements of an output with the poison.
        bool comparable = !(resource->unordered && resource_is_output(resource) && scan->untouched);
        uint64_t changes = 0;
        if (!scan->kept || !comparable) {
            continue;
        }
        if ((!has_rerun && !loaded_run(loaded, baseline, OTHER_POISON_WORD, error)) ||
            !count_changes(loaded, scan, OTHER_POISON_WORD, &changes, error)) {
            return false;
        }
        has_rerun = true;
        if (changes) {
            return explain_changes(loaded, baseline, scan, changes, error);
        }
    }
    return true;
}
