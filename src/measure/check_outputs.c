#include "measure/check_outputs.h"

#include "base/text.h"
#include "data/summary.h"

#include <string.h>

static const FloatSummary *summarize_reference(OutputRecorder *recorder, const Scan *scan, Bytes reference) {
    const Resource *resource = scan->held->resource;
    LIST_EACH (const SummarizedReference, known, &recorder->summarized) {
        if (known->resource == resource) {
            return known->floats;
        }
    }
    LoadedExperiment *loaded = recorder->loaded;
    const FloatSummary *floats =
        summary_of_floats(loaded->engine->results, &scan->held->layout, resource, reference);
    LIST_ADD(&loaded->arena, &recorder->summarized, (SummarizedReference){resource, floats});
    return floats;
}

static const OutputSummary *summarize(OutputRecorder *recorder, const Scan *scan,
                                      const Scans *baseline_scans) {
    const Scan *baseline = scan_of(baseline_scans, scan->held->resource);
    Bytes reference = scan->kept ? scan_contents(scan) : scan->reference;
    if (!reference.size || (baseline && baseline->kept && baseline->is_unsteady)) {
        return NULL;
    }
    OutputSummary *summary = ARENA_NEW(recorder->loaded->engine->results, OutputSummary, 1);
    *summary = (OutputSummary){scan->digest & DIGEST_MASK, summarize_reference(recorder, scan, reference)};
    return summary;
}

static OutputReference reference_of(const Scan *scan) {
    const Resource *resource = scan->held->resource;
    return resource->ignored         ? REFERENCE_IGNORED
           : resource->expected.size ? REFERENCE_EXPECTED
           : scan->keep_in           ? REFERENCE_NONE
                                     : REFERENCE_BASELINE;
}

// Agreeing with itself vouches for no shader.
static bool repeats_baseline(const LoadedExperiment *loaded, const LoadedVariant *variant) {
    const LoadedVariant *baseline = loaded->variants.items;
    const Variant *ours = variant->variant;
    const Variant *theirs = baseline->variant;
    bool same =
        ours->passes.count == theirs->passes.count && ours->resources.count == theirs->resources.count;
    for (size_t i = 0; same && i < ours->passes.count; i++) {
        const Dispatch *a = &ours->passes.items[i].dispatch;
        const Dispatch *b = &theirs->passes.items[i].dispatch;
        same = variant->pipelines[i] == baseline->pipelines[i] && bytes_equal(a->push, b->push) &&
               ours->passes.items[i].repeat == theirs->passes.items[i].repeat &&
               memcmp(a->groups, b->groups, sizeof a->groups) == 0;
    }
    for (size_t i = 0; same && i < ours->resources.count; i++) {
        same = bytes_equal(ours->resources.items[i].fill.bytes, theirs->resources.items[i].fill.bytes);
    }
    return same;
}

static void note_comparison(VariantResult *baseline, const OutputResult *compared) {
    LIST_EACH (OutputResult, output, &baseline->outputs) {
        if (output->reference == REFERENCE_NONE && outputs_are_one(output, compared)) {
            output->reference = REFERENCE_VARIANTS;
        }
    }
}

void record_outputs(OutputRecorder *recorder, LoadedVariant *variant, const Scans *scans,
                    const Scans *baseline) {
    LoadedExperiment *loaded = recorder->loaded;
    Arena *results = loaded->engine->results;
    bool is_ok = variant->result->status == STATUS_OK;
    LIST_EACH (const Scan, scan, scans) {
        const Resource *resource = scan->held->resource;
        bool changed = scan_written(scan) > 0;
        if (resource_is_output(resource) || changed || scan->reference.size) {
            OutputResult output = {
                .name = arena_string(results, resource->id.name ? resource->id.name : resource->label),
                .slot = resource->id.slot,
                .named = resource->id.name != NULL,
                .count = scan->held->layout.count,
                .written = scan_written(scan),
                .in_place = !resource_is_output(resource),
                .compared = scan->reference.size || scan->against_fill,
                .max_error = scan->diff.max_error,
                .unordered = resource->unordered,
                .reference = reference_of(scan),
                .summary = is_ok ? summarize(recorder, scan, baseline) : NULL,
            };
            if (output.reference == REFERENCE_BASELINE && !repeats_baseline(loaded, variant)) {
                note_comparison(loaded->result->variants.items, &output);
            }
            LIST_ADD(results, &variant->result->outputs, output);
        }
        bool sees_earlier_runs = (scan->held->read || scan->held->holds_grid) &&
                                 !(resource_is_output(resource) && loaded->timed->writes_scratch_first);
        scan->held->storage->restored |= changed && sees_earlier_runs && is_ok;
    }
}
