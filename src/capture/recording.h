// What the layer's logs say, over all processes and devices. Logs are read as streams: beyond a fixed amount,
// a log costs 8 bytes for each shape that it names, and only while it is read.
#pragma once

#include "base/number_map.h"
#include "model/layer_protocol.h"
#include "model/shader.h"

enum {
    RECORDING_MOST_SHAPES = 1 << 17, // that are told apart; later ones are pooled
    RECORDING_MOST_POOLS = 1 << 14,  // each for one grid and set of sizes; later ones are one for each kernel
    RECORDING_MOST_STRETCHES = 4096,
    RECORDING_MOST_SAMPLES = 255, // of one shape: a random choice from all
};

// A record's content, left in its log.
typedef struct {
    const char *log;
    uint64_t offset;
    uint32_t bytes;
} LogPlace;

// From the worst to the best. A shape keeps only samples of the best kind that it has.
typedef enum {
    SAMPLE_NONE,
    SAMPLE_FIRST, // of its kernel in a process, which may include compiling it
    SAMPLE_BESIDE_COPIES,
    SAMPLE_CLEAN,
} SampleKind;

typedef struct RecordedShape {
    struct RecordedKernel *kernel;
    Bytes push;       // in a pool, that of its first shape
    uint8_t *varying; // of a pool alone: for each pushed byte, whether its shapes differ there
    uint64_t family;  // the same for shapes that differ in their pushed bytes alone
    uint64_t call;    // the same for those that differ in the sizes of what is bound alone
    uint32_t groups[3];
    bool indirect;
    uint64_t binds;
    uint64_t dispatches;
    SampleKind sample_kind;
    uint32_t sample_count; // of that kind
    uint64_t stood_for;    // dispatches, by those samples
    LIST(double) samples_ns;
    LogPlace snapshot; // its best
    int merit;         // of that; 0 when it has none

    double median_ns; // see capture/ranking.h
    bool is_guessed;  // that is its kernel's, since none with its grid and sizes was timed
    const struct RecordedShape *stand_in; // whose case stands for it; see capture/case_choice.h
    const char *case_file;                // that was saved from it
} RecordedShape;

typedef LIST(RecordedShape *) RecordedShapes;

typedef struct {
    uint64_t hash;
    LogPlace words;
    const char *file; // once it is in the capture's folder
} RecordedModule;

typedef struct RecordedKernel {
    LayerKernel facts; // without its ids
    const LayerDevice *device;
    RecordedModule *module; // null when the layer was not shown the code
    const LayerConstant *constants;
    const char *entry, *debug_name;
    uint32_t pipelines;
    double compile_ns;  // the longest
    uint32_t timed_log; // the last in which it was timed
    RecordedShapes shapes;
    const char *refusal; // why the layer could not save a dispatch; the first reason

    const char *name;    // see capture/ranking.h
    double gpu_ns;       // see capture/ranking.h
    uint32_t case_count; // see capture/case_choice.h, as for the next
    const char *not_saved;
} RecordedKernel;

typedef LIST(RecordedKernel *) RecordedKernels;

typedef struct {
    double ns;
    const RecordedShape *shapes[LAYER_STRETCH_DISPATCHES];
} RecordedStretch;

// `Recording recording = {.arena = arena}` is empty.
typedef struct {
    Arena *arena;
    uint32_t logs;
    LIST(LayerDevice *) devices; // that differ in name or ids
    RecordedKernels kernels;
    uint64_t timed_dispatches;
    LIST(RecordedStretch) stretches; // a random choice from all
    uint64_t stretch_count;
    LayerCost cost;
    StringList warnings;

    NumberMap modules, kernels_by_hash, shapes_by_hash;
    size_t shape_count, pool_count;
} Recording;

// Adds a log, as far as it is whole and makes sense. Safe on any bytes; what is amiss becomes a warning.
void recording_add_log(Recording *recording, const char *path);

// Every log in a folder.
void recording_add_folder(Recording *recording, const char *folder);

// Adds the warning, by which the capture is not whole.
void recording_note_lost_data(Recording *recording);

// Aligned for any type. Empty when the log no longer has it.
Bytes recording_fetch(Arena *arena, LogPlace place);

// With its constants untyped; the code is empty when there is none, or it is damaged.
Shader recording_shader(Arena *arena, const RecordedKernel *kernel);

static inline double shape_gpu_ns(const RecordedShape *shape) {
    return shape->median_ns * (double)shape->dispatches;
}
