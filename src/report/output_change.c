#include "report/output_change.h"

#include <math.h>

#include "base/text.h"

// Errors that all reach the tolerance move a sum by 0.58 of the slack, in the root of the mean square.
static bool sums_agree(const WeightedSums *old, const WeightedSums *new) {
    double distance = 0;
    for (size_t i = 0; i < old->sums.count; i++) {
        distance = hypot(distance, new->sums.items[i] - old->sums.items[i]);
    }
    return distance <= sqrt((double)old->sums.count) * fmax(old->slack, new->slack);
}

static bool are_comparable(const WeightedSums *old, const WeightedSums *new) {
    return old->sums.count && old->sums.count == new->sums.count;
}

static OutputChange float_change(const FloatSummary *old, const FloatSummary *new) {
    if (!are_comparable(&old->plain, &new->plain) || !are_comparable(&old->compressed, &new->compressed)) {
        return OUTPUTS_UNKNOWN;
    }
    if (old->exact != new->exact || !sums_agree(&old->plain, &new->plain)) {
        return OUTPUTS_CHANGED;
    }
    if (old->scales != new->scales) { // rounding can cross a step of the scale, but only from right beside it
        return fabs(new->level - old->level) > log2(1.05) ? OUTPUTS_CHANGED : OUTPUTS_UNKNOWN;
    }
    return sums_agree(&old->compressed, &new->compressed) ? OUTPUTS_ROUNDED : OUTPUTS_CHANGED;
}

static OutputChange output_change(const OutputResult *old, const OutputResult *new) {
    if (!old->summary || !new->summary || old->unordered != new->unordered) {
        return OUTPUTS_UNKNOWN;
    }
    if (old->summary->digest == new->summary->digest) {
        return OUTPUTS_SAME;
    }
    const FloatSummary *before = old->summary->floats;
    const FloatSummary *after = new->summary->floats;
    return old->count == new->count &&before &&after ? float_change(before, after) : OUTPUTS_CHANGED;
}

static const OutputResult *counterpart(const VariantResult *variant, const OutputResult *wanted) {
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        if (outputs_are_one(output, wanted)) {
            return output;
        }
    }
    return NULL;
}

bool variant_has_summary(const VariantResult *variant) {
    for (size_t i = 0; variant && i < variant->outputs.count; i++) {
        if (variant->outputs.items[i].summary) {
            return true;
        }
    }
    return false;
}

static void note_changes(const VariantResult *variant, const VariantResult *other, bool *seen) {
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        const OutputResult *match = counterpart(other, output);
        if (output->reference != REFERENCE_IGNORED && !(match && match->reference == REFERENCE_IGNORED)) {
            seen[match             ? output_change(output, match)
                 : output->summary ? OUTPUTS_CHANGED
                                   : OUTPUTS_UNKNOWN] = true;
        }
    }
}

OutputChange variant_output_change(const VariantResult *old, const VariantResult *new) {
    if (!variant_has_summary(old) || !variant_has_summary(new)) {
        return OUTPUTS_UNKNOWN;
    }
    bool seen[OUTPUTS_CHANGED + 1] = {0};
    note_changes(old, new, seen);
    note_changes(new, old, seen);
    static const OutputChange by_weight[] = {OUTPUTS_CHANGED, OUTPUTS_UNKNOWN, OUTPUTS_ROUNDED, OUTPUTS_SAME};
    for (size_t i = 0; i < COUNT_OF(by_weight); i++) {
        if (seen[by_weight[i]]) {
            return by_weight[i];
        }
    }
    return OUTPUTS_UNKNOWN;
}
