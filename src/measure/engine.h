// What lasts from one experiment to the next.
#pragma once

#include "measure/bench.h"
#include "measure/clock_gauge.h"
#include "measure/instruments.h"

typedef struct {
    GpuPipeline *pipeline;
    GpuMode mode;
} PipelineNeed;

typedef LIST(PipelineNeed) PipelineNeeds;

typedef struct {
    Gpu *gpu;
    const Settings *settings;
    const BenchObserver *observer;
    Arena *results;
    const char *activity; // the last that was announced
    QueueKind queue;      // of the run
    GaugeHistory gauges[QUEUE_KINDS];
    GaugeHistory *gauge;     // that of the queue in use
    Instruments instruments; // open from the first timing on a logical device to its end
    PipelineNeeds foreseen;  // in the order of their use
    size_t requested;        // of those
    double most_in_flight;   // code_in_flight of a trivial shader; 0 until it is needed
} Engine;

Engine *bench_engine(Bench *bench);

static inline GpuMode engine_mode(const Engine *engine, const Experiment *experiment) {
    return (GpuMode){experiment->robust, experiment->queue ? experiment->queue : engine->queue};
}

static inline uint64_t engine_other_work(const Engine *engine, const Experiment *experiment) {
    return experiment->other_work_bytes ? experiment->other_work_bytes : engine->settings->other_work_bytes;
}

// What is read before each sample.
static inline uint64_t engine_evicted_bytes(const Engine *engine, const Experiment *experiment) {
    return engine->settings->evict || experiment->evict ? EVICTION_BYTES
                                                        : engine_other_work(engine, experiment);
}

// Any but a discrete GPU shares cores, memory or power with the host, whose work would then be in its times.
static inline bool engine_works_ahead(const Engine *engine) {
    return gpu_info(engine->gpu)->kind == DEVICE_DISCRETE && engine->settings->jobs != 1;
}
