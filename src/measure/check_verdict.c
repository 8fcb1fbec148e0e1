#include "measure/check_verdict.h"

#include <inttypes.h>

#include "measure/check_near_miss.h"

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

// Whether its references show that leaving the buffers as they were is right: expected values, or a baseline
// that only rounded them.
static bool may_change_nothing(const Scans *scans, const Scans *baseline_scans) {
    bool has_witness = false;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        const Scan *baseline = scan_of(baseline_scans, resource);
        if (resource->ignored) {
            continue;
        }
        if (scan->diff.differing ||
            (!resource->expected.size && (resource_is_output(resource) || (baseline && baseline->moved)))) {
            return false;
        }
        has_witness |= scan->reference.size > 0;
    }
    return has_witness;
}

// An update in place can be smaller than the tolerance, so skipping it shows only in how much changed.
// Rounding decides whether the smallest updates change anything, so only larger ones must be matched.
static bool lags_behind(const Scan *scan, const Scan *other) {
    return other->moved > scan_written(scan) + other->moved / 20 + 8;
}

static bool wrote_as_much(const Scan *scan, const Scan *baseline) {
    const Resource *resource = scan->held->resource;
    if (resource->unordered) {
        return true; // its elements move between runs, and comparing them as a set covers the count
    }
    return resource_is_output(resource) ? scan_written(scan) == scan_written(baseline)
                                        : !lags_behind(scan, baseline) && !lags_behind(baseline, scan);
}

// A byte of poison looks like any other value, so the differences that are shown cannot say it.
static const char *describe_unwritten(Arena *arena, const Scan *scan) {
    const Resource *resource = scan->held->resource;
    if (resource->kind != RESOURCE_IMAGE || !resource_is_output(resource) || !scan->untouched) {
        return "";
    }
    return arena_format(arena, "\nit left %" PRIu64 " of the %" PRIu64 " texels unwritten",
                        scan->untouched / texel_numbers(texel_info(resource->image.format)),
                        image_texels(&resource->image));
}

const char *describe_mismatch(LoadedExperiment *loaded, const LoadedVariant *variant, const Scans *scans) {
    Arena *arena = &loaded->arena;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        const char *other = !resource->expected.size        ? loaded->variants.items[0].variant->name
                            : loaded->timed->reference_name ? loaded->timed->reference_name
                                                            : "the expected values";
        if (scan->diff.differing) {
            return arena_format(arena, "%s%s does not match %s: %s%s%s", resource_describe(arena, resource),
                                resource->unordered ? ", sorted," : "", other,
                                buffer_diff_describe(arena, &scan->diff), describe_unwritten(arena, scan),
                                near_miss_hint(loaded, variant, scans));
        }
    }
    return NULL;
}

static const char *find_fault(LoadedExperiment *loaded, const LoadedVariant *variant, const Scans *scans,
                              const Scans *baseline_scans) {
    Arena *arena = &loaded->arena;
    const char *fault = describe_mismatch(loaded, variant, scans);
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        const Scan *baseline =
            resource->ignored || resource->expected.size ? NULL : scan_of(baseline_scans, resource);
        const char *name = resource_describe(arena, resource);
        if (resource_is_output(resource) && scan->held->used && !scan->held->writable) {
            return arena_format(arena, "it only reads %s, which has no fill. Give it one, such as random",
                                name);
        }
        if (!fault && baseline && !wrote_as_much(scan, baseline)) {
            const char *verb = resource_is_output(resource) ? "wrote" : "changed";
            fault = arena_format(arena, "it %s %" PRIu64 " elements of %s, and %s %s %" PRIu64, verb,
                                 scan_written(scan), name, loaded->variants.items[0].variant->name, verb,
                                 scan_written(baseline));
        }
    }
    return fault;
}

void reject_as_wrong(LoadedExperiment *loaded, LoadedVariant *variant, const char *fault) {
    if (loaded->experiment == loaded->timed) {
        loaded_reject(loaded, variant, STATUS_WRONG, "%s", fault);
    } else {
        loaded_reject(loaded, variant, STATUS_WRONG, "in %s, %s",
                      loaded->experiment->id ? loaded->experiment->id : "an untimed check", fault);
    }
}

void judge_variant(LoadedExperiment *loaded, LoadedVariant *variant, const Scans *scans,
                   const Scans *baseline) {
    // A probe may try values for which doing nothing is right.
    bool is_idle = loaded->experiment == loaded->timed && !wrote_anything(scans);
    const char *fault = is_idle && !may_change_nothing(scans, baseline)
                            ? "it wrote nothing: every output holds what it held before the dispatch. Check "
                              "the grid, and the sizes and counts among its values"
                            : find_fault(loaded, variant, scans, baseline);
    if (fault) {
        reject_as_wrong(loaded, variant, fault);
    } else if (is_idle) {
        loaded_warn(
            loaded,
            "%s changed nothing. That matches its reference, but so would a shader that does no work; "
            "give inputs that it must change.",
            variant->variant->name);
    }
}
