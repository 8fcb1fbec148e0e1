#include "measure/check_baseline.h"

#include <inttypes.h>

#include "data/census.h"

// An infinity is often meant, and matches only itself. A NaN seldom is, and matches any other.
static void warn_of_nan(LoadedExperiment *loaded, const LoadedVariant *baseline, const Scan *scan) {
    FloatCensus census = float_census(&scan->held->layout, scan_contents(scan));
    const char *name = resource_describe(&loaded->arena, scan->held->resource);
    uint64_t finite = census.written - census.nan - census.infinite;
    if (finite * 10 < census.written) {
        loaded_warn(loaded,
                    "Nearly all that %s wrote to %s is NaN or infinite (%" PRIu64 " of %" PRIu64
                    " floats), so comparing it proves little. Check the inputs.",
                    baseline->variant->name, name, census.written - finite, census.written);
    } else if (census.nan) {
        loaded_warn(loaded,
                    "%s leaves NaN in %" PRIu64 " of the %" PRIu64
                    " floats of %s, and any NaN matches those. Check the inputs.",
                    baseline->variant->name, census.nan, census.written, name);
    }
}

void warn_of_weak_baseline(LoadedExperiment *loaded, const LoadedVariant *baseline, const Scans *scans) {
    bool compares = loaded->variants.count == 1;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        compares |= !resource->ignored && (scan_written(scan) > 0 || resource->expected.size);
        if (!resource->ignored && resource_is_output(resource) && scan_written(scan) == 0) {
            loaded_warn(loaded, "%s wrote nothing to %s.", baseline->variant->name,
                        resource_describe(&loaded->arena, resource));
        } else if (scan->kept) {
            warn_of_nan(loaded, baseline, scan);
        }
    }
    if (!compares) {
        loaded_warn(
            loaded,
            "Everything that %s writes is ignored, so nothing shows that the variants do the same work.",
            baseline->variant->name);
    }
}
