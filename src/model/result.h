// What a run found. Plain data in an arena; everything that a report shows is here.
// A quantity that was not measured is 0 unless its comment says otherwise, and null in JSON.
#pragma once

#include "model/advice.h"
#include "model/code_facts.h"
#include "model/device.h"
#include "model/origin.h"
#include "model/output_summary.h"
#include "model/params.h"
#include "model/ratio.h"
#include "model/settings.h"
#include "model/shader.h"
#include "model/tuning.h"

typedef enum { STATUS_OK, STATUS_WRONG, STATUS_SKIPPED } Status;

// What an output was held against.
typedef enum {
    REFERENCE_UNRECORDED, // in an old file
    REFERENCE_NONE,
    REFERENCE_EXPECTED,
    REFERENCE_BASELINE,
    REFERENCE_VARIANTS, // it is the baseline's, and another variant was compared with it
    REFERENCE_IGNORED,
} OutputReference;

// One buffer or image that a variant was to write, or changed, after one dispatch.
typedef struct {
    const char *name; // may be null
    Slot slot;
    uint64_t count;   // of elements; in a buffer of structures, of their numbers
    uint64_t written; // elements; of a buffer with a fill, those that changed
    bool in_place;    // it has a fill
    bool compared;    // false for an ignored buffer, and for a baseline without expected values
    double max_error; // the largest finite |actual - expected|; 0 is a value when `compared`
    bool unordered;
    bool named; // its name tells it apart, and it has no slot
    OutputReference reference;
    const OutputSummary *summary; // null when the variant is not ok, or the buffer is ignored or unsteady
} OutputResult;

// Of two variants or results. A buffer that has a slot may have been renamed.
bool outputs_are_one(const OutputResult *a, const OutputResult *b);

// One of a variant's several passes, timed by itself in runs of its own.
typedef struct {
    const char *name;
    uint32_t repeat;
    double median_ns; // of all its repeats
    double share;     // of the sum over the variant's passes
} PassResult;

typedef struct {
    const char *name;
    Status status;
    const char *reason;   // why it is wrong or skipped; may hold several lines
    const char *note;     // may be null
    VariantOrigin origin; // a file keeps none of it
    LIST(OutputResult) outputs;

    LIST(double) samples_ns; // one for each round, so sample i of two variants is a pair
    const double *sorted_ns; // the same in rising order, after spread_sorted; a file keeps none
    double median_ns;
    bool near_floor;         // the empty bracket is a tenth of the time or more
    Ratio ratio;             // over the baseline
    LIST(PassResult) passes; // none for a variant with one, and in a study

    double other_queue_ns; // its time on the other kind of queue, from fewer samples
    double compile_ns;     // cold, of all its pipelines
    // Dispatches after which the faster of this variant and the baseline has saved its own compile time.
    double break_even;
    Params driver_statistics;   // under the driver's names; of several pipelines, the largest of each
    CodeFacts code;             // read it with result_code
    KnownNumber equality_tests; // in its disassembly; a file keeps none
} VariantResult;

typedef struct {
    const char *id;
    const char *study; // null for a user's case
    Params params;
    LIST(VariantResult) variants; // the first is the baseline
    StringList warnings;          // reasons to doubt its times

    uint64_t other_work_bytes; // before each of its samples
    double resolution_ns;      // the step in which timestamps advanced
    double floor_ns;           // an empty dispatch in the same bracket
    double host_clock_ratio;   // the device's time for the submissions over the host's
    double clock_slowdown;     // how many times longer than at its best clock the GPU took; 0 when it did not
    double warm_up_ns;         // host time
    double sampling_ns;        // host time

    const Tuning *tuning; // only from `tune`
} ExperimentResult;

typedef struct {
    const char *study; // null for a user's case
    const char *text;  // one or two plain sentences; of a study, the question and then the answer
    // Of a study, and the first of a case with a key; among several cases, the first of each has only an
    // answer.
    const char *question, *answer; // none in an old file
    const char *experiment;        // the id of the one that the answer's figure is from; may be null
} Finding;

typedef struct {
    const char *name, *meaning;
} Term;

typedef LIST(Term) Terms;

// What a reader needs to know of a study. Its first finding answers its question.
typedef struct {
    const char *name; // null for a user's case
    const char *question;
    Terms variants, params;
} StudyKey;

typedef enum { PLOT_RATIO, PLOT_TIME, PLOT_REGISTERS } PlotQuantity;

typedef struct {
    double x;
    const char *label;
} PlotMark;

// One line for each variant, through the experiments of `study` that match `where`.
typedef struct {
    const char *name; // unique in the result, and fit for a file's name: "uniform-depth"
    const char *study;
    const char *title;
    Params where;
    const char *x; // a parameter; text values make categories
    const char *x_label;
    PlotQuantity y;
    bool log_x, log_y;
    StringList variants;  // empty: all
    LIST(PlotMark) marks; // crossovers and the like
} Plot;

// What a shader was compiled for.
typedef struct {
    const char *name;  // as an experiment's PARAM_TARGET has it
    const char *route; // how a chip that is not there was reached; null for this machine's device
    DeviceInfo device;
} CompileTarget;

typedef struct {
    const char *version; // of the tool that measured
    const char *date;    // when the run began: "2026-03-14T09:26:53Z"; null in an old file
    const char *file;    // that it was loaded from, and which does not keep this; null in a fresh one
    DeviceInfo device;
    LIST(CompileTarget) targets; // under settings.compile_only; `device` then only sums them up
    Settings settings;
    const char *incomplete; // why the run ended early; null when it did not
    LIST(ExperimentResult) experiments;
    LIST(StudyKey) studies; // none in an old file
    LIST(Finding) findings;
    LIST(Plot) plots;
    const Advice *advice; // only from `advise`
} Result;

const char *status_name(Status status); // "ok"

// Null when there is none.
const ExperimentResult *result_experiment(const Result *result, const char *id);

// Null when there is none. Accepts null.
const VariantResult *result_variant(const ExperimentResult *experiment, const char *name);

// Null when there is none.
const StudyKey *result_study(const Result *result, const char *name);

static inline bool variant_has_time(const VariantResult *variant) {
    return variant && variant->status == STATUS_OK && variant->median_ns > 0;
}

// Whether it has an output with no expected values, with which no other variant was compared; or only
// ignored ones. False in a file that does not record references.
bool variant_lacks_reference(const VariantResult *variant);

// The first variant. Null when that has a ratio itself, in a file from which the baseline was taken out.
const VariantResult *experiment_baseline(const ExperimentResult *experiment);

// Accepts null, of which nothing is known.
CodeFacts result_code(const VariantResult *variant);

// That of its target, or else the result's.
const DeviceInfo *experiment_device(const Result *result, const ExperimentResult *experiment);

// Registers of one thread, whatever the driver calls them; 0 when it does not say.
double result_registers(const VariantResult *variant);

// Bytes of machine code, whatever the driver calls them; 0 when it does not say.
double result_code_size(const VariantResult *variant);

// Whether it has experiments, and each a tuning.
bool result_is_tuned(const Result *result);

// For an experiment that could not be made or measured: its one variant is skipped.
ExperimentResult result_of_refusal(Arena *arena, const char *id, const char *reason);

bool experiment_has_wrong_variant(const ExperimentResult *experiment);
bool result_has_wrong_variant(const Result *result);
