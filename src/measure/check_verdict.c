#include "measure/check_verdict.h"

#include <inttypes.h>

// Scratch space counts only when there is nothing else.
static bool wrote_anything(const Scans *scans) {
    bool has_output = false;
    bool wrote_scratch = false;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        if (scan_written(scan) && !resource->ignored) {
            return true;
        }
        has_output |=
            !resource->ignored && scan->held->writable && (resource_is_output(resource) || !scan->held->read);
        wrote_scratch |= scan_written(scan) > 0;
    }
    return wrote_scratch && !has_output;
}

// An update in place can be smaller than the tolerance, so skipping it shows only in how much changed.
// Rounding decides whether the smallest updates change anything, so that count may differ a little.
static bool wrote_as_much(const Scan *scan, const Scan *baseline) {
    const Resource *resource = scan->held->resource;
    uint64_t more = MAX_OF(scan_written(scan), scan_written(baseline));
    uint64_t fewer = MIN_OF(scan_written(scan), scan_written(baseline));
    if (resource->unordered) {
        return true; // its elements move between runs, and comparing them as a set covers the count
    }
    return more - fewer <= (resource_is_output(resource) ? 0 : more / 20 + 8);
}

static const char *find_fault(LoadedExperiment *loaded, const Scan *scan, const Scans *baseline_scans) {
    const Resource *resource = scan->held->resource;
    const Scan *baseline =
        resource->ignored || resource->expected.size ? NULL : scan_of(baseline_scans, resource);
    const char *name = resource_describe(&loaded->arena, resource);
    const char *other = !resource->expected.size        ? loaded->result->variants.items[0].name
                        : loaded->timed->reference_name ? loaded->timed->reference_name
                                                        : "the expected values";
    if (resource_is_output(resource) && scan->held->used && !scan->held->writable) {
        return arena_format(&loaded->arena,
                            "it only reads %s, which has no fill. Give it one, such as random", name);
    }
    if (scan->diff.differing) {
        return arena_format(&loaded->arena, "%s%s does not match %s: %s", name,
                            resource->unordered ? ", sorted," : "", other,
                            output_diff_describe(&loaded->arena, &scan->diff, resource->count));
    }
    if (baseline && !wrote_as_much(scan, baseline)) {
        const char *verb = resource_is_output(resource) ? "wrote" : "changed";
        return arena_format(&loaded->arena, "it %s %" PRIu64 " elements of %s, and %s %s %" PRIu64, verb,
                            scan_written(scan), name, other, verb, scan_written(baseline));
    }
    return NULL;
}

void judge_variant(LoadedExperiment *loaded, LoadedVariant *variant, const Scans *scans,
                   const Scans *baseline) {
    bool is_probe = loaded->experiment != loaded->timed;
    // A probe may try values for which doing nothing is right.
    if (!is_probe && !wrote_anything(scans)) {
        loaded_reject(
            loaded, variant, STATUS_WRONG,
            "it wrote nothing: every output holds what it held before the dispatch. Check the grid, "
            "and the sizes and counts among its values");
        return;
    }
    LIST_EACH (const Scan, scan, scans) {
        const char *fault = find_fault(loaded, scan, baseline);
        if (fault && is_probe) {
            loaded_reject(loaded, variant, STATUS_WRONG, "in %s, %s",
                          loaded->experiment->id ? loaded->experiment->id : "an untimed check", fault);
            return;
        }
        if (fault) {
            loaded_reject(loaded, variant, STATUS_WRONG, "%s", fault);
            return;
        }
    }
}
