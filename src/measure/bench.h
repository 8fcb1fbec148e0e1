// The engine: an open device on which experiments are checked, then timed, and the result that they add up
// to.
#pragma once

#include "model/experiment.h"
#include "model/result.h"

typedef struct Bench Bench;

// Lets a supervisor follow the work. Any member may be null.
typedef struct {
    void *context;
    void (*on_activity)(void *context, const char *activity); // "checking variant push of uniform/depth=1"
    void (*on_driver_call)(void *context, bool entering);     // around calls that may never return
    void (*on_building_beside)(void *context, bool building); // then a crash may be none of the activity's
    void (*on_progress)(void *context, size_t done, size_t total); // in experiments

    void *result_context;
    void (*on_result)(void *result_context, const Result *result); // the result has grown
    void (*on_revision)(void *result_context,
                        const ExperimentResult *experiment); // in place of that of its id
} BenchObserver;

// Null on failure. The settings must outlive the bench.
Bench *bench_open(const Settings *settings, const BenchObserver *observer, Error *error);

// Accepts null. Fails when closing brought a validation message.
bool bench_close(Bench *bench, Error *error);

const DeviceInfo *bench_device(const Bench *bench);
const Settings *bench_settings(const Bench *bench);

// Announces experiments to come, for the estimate of the time left.
void bench_expect(Bench *bench, size_t experiments);

// Each builds on those before it. Compiling needs shaders and constants only: no resources, push values or
// grid.
typedef enum { STAGE_COMPILE, STAGE_CHECK, STAGE_TIME } Stage;

// Takes one experiment through the stages up to `last`, and adds it to the result. A wrong or skipped variant
// is a result, not a failure. The answer lives as long as the bench and holds no pointer into `experiment`.
// Null on failure. A pipeline is built once, however many variants and experiments use it.
const ExperimentResult *bench_run(Bench *bench, const Experiment *experiment, Stage last, Error *error);

// The same, as far as the settings ask.
const ExperimentResult *bench_measure(Bench *bench, const Experiment *experiment, Error *error);

// For an experiment that could not be made: adds its result_of_refusal.
void bench_refuse(Bench *bench, const char *id, const char *reason);

typedef struct {
    size_t count;
    bool (*make)(Arena *scratch, const void *context, size_t index, Experiment *experiment, Error *error);
    const void *context;
    bool makes_on_any_thread;
} ExperimentSet;

// Lets the pipelines of a set be built while earlier experiments are measured. Sets must then be measured in
// this order, though they need only have the same shaders as those that were foreseen.
bool bench_foresee(Bench *bench, const ExperimentSet *set, Error *error);

// Measures each in turn, then takes a second look at those that need one: see measure/second_look.h.
bool bench_measure_all(Bench *bench, const ExperimentSet *set, Error *error);

// Of the set that was measured first. It takes a new logical device, so it is best left to the end.
bool bench_try_other_queue(Bench *bench, const ExperimentSet *set, Error *error);

// One variant over another of the same experiment, paired; no ratio unless both were timed.
Ratio bench_compare(const ExperimentResult *experiment, const VariantResult *variant,
                    const VariantResult *over, double threshold_percent);

// Of a timed variant's samples.
double bench_quantile(const VariantResult *variant, double fraction);

// Lowers the settings' sampling budget from now on.
void bench_limit_sampling(Bench *bench, double max_time_s);

// Shows the observer a stand-in for an experiment of that id which is still to come.
void bench_preview(Bench *bench, const ExperimentResult *experiment);

// Findings, plots and advice are added to the result directly, in its arena, and then published.
Result *bench_result(Bench *bench);
Arena *bench_arena(Bench *bench);
void bench_publish(Bench *bench);
