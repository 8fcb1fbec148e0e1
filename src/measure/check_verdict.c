#include "measure/check_verdict.h"

#include <inttypes.h>

// Scratch space counts only when there is nothing else.
static bool wrote_anything(const Scans *scans) {
    bool has_output = false;
    bool wrote_scratch = false;
    LIST_EACH (const Scan, scan, scans) {
        const Buffer *buffer = scan->binding->buffer;
        if (scan_written(scan) && !buffer->ignored) {
            return true;
        }
        has_output |=
            !buffer->ignored && scan->binding->writable && (buffer_is_output(buffer) || !scan->binding->read);
        wrote_scratch |= scan_written(scan) > 0;
    }
    return wrote_scratch && !has_output;
}

// An update in place can be smaller than the tolerance, so skipping it shows only in how much changed.
// Rounding decides whether the smallest updates change anything, so that count may differ a little.
static bool wrote_as_much(const Scan *scan, const Scan *baseline) {
    const Buffer *buffer = scan->binding->buffer;
    uint64_t more = MAX_OF(scan_written(scan), scan_written(baseline));
    uint64_t fewer = MIN_OF(scan_written(scan), scan_written(baseline));
    if (buffer->unordered) {
        return true; // its elements move between runs, and comparing them as a set covers the count
    }
    return more - fewer <= (buffer_is_output(buffer) ? 0 : more / 20 + 8);
}

static const char *find_fault(LoadedExperiment *loaded, const Scan *scan, const Scans *baseline_scans) {
    const Buffer *buffer = scan->binding->buffer;
    const Scan *baseline = buffer->ignored || buffer->expected.size ? NULL : scan_of(baseline_scans, buffer);
    const char *name = loaded_buffer_name(loaded, buffer);
    const char *other = !buffer->expected.size ? loaded->result->variants.items[0].name
                        : loaded->timed->study ? "the CPU reference"
                                               : "the expected values";
    if (buffer_is_output(buffer) && scan->binding->used && !scan->binding->writable) {
        return arena_format(&loaded->arena,
                            "it only reads %s, which has no fill. Give it one, such as random", name);
    }
    if (scan->diff.differing) {
        return arena_format(&loaded->arena, "%s%s does not match %s: %s", name,
                            buffer->unordered ? ", sorted," : "", other,
                            output_diff_describe(&loaded->arena, &scan->diff, buffer->count));
    }
    if (baseline && !wrote_as_much(scan, baseline)) {
        const char *verb = buffer_is_output(buffer) ? "wrote" : "changed";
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
