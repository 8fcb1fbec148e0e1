// What changed between two runs. Experiments are matched by id, and their variants by name.
#pragma once

#include "model/result.h"
#include "report/output_change.h"

typedef struct {
    const char *experiment, *variant;
    const VariantResult *old, *new; // null where it was added, or removed
    // New time over old, where both have one. The interval allows for the drift between separate runs, and
    // VERDICT_SLOWER is a regression.
    Ratio ratio;
    OutputChange outputs;
    bool is_of_code;                 // both were only compiled
    bool spills_more, occupies_less; // only then
    bool lacks_figures;              // so either may have gone unseen
} Change;

typedef struct {
    const Result *old, *new;
    double threshold_percent;
    LIST(Change) changes; // one for every variant of either result
    StringList warnings;  // why the two may not be comparable

    size_t matched, timed; // variants that are in both, and that have a time in both
    size_t compared_outputs;
    size_t regressions, became_wrong, changed_outputs;
    bool is_of_code; // both results were only compiled, so spills and occupancy are the gate
    size_t code_regressions;
    StringList blind_spots; // what the gate cannot vouch for, a clause each
    bool strict;            // for the caller to set: they fail it too
} Diff;

// The diff points into both results.
Diff diff_results(Arena *arena, const Result *old, const Result *new, double threshold_percent);

static inline bool diff_fails(const Diff *diff) {
    return diff->regressions || diff->became_wrong || diff->code_regressions ||
           (diff->strict && diff->blind_spots.count);
}

bool change_is_newly_skipped(const Change *change);

// "added", "removed", "became wrong", "slower", "faster", "same", "unclear", or, where there are no two
// times, "fixed", "now skipped", "now runs", "still wrong", "still skipped" and "not timed". Between two that
// were only compiled, the last is "new spills", "lower occupancy", "same code", "unclear" or "no worse".
const char *change_name(const Change *change);
