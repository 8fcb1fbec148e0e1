// A kernel's dispatches that have the same pushed bytes, grid and bound sizes, and which of them are timed.
// The caller holds a lock.
#pragma once

#include "base/random.h"
#include "commands.h"
#include "kernels.h"

typedef struct {
    uint32_t id;
    uint64_t recorded, submitted; // dispatches so far
    double typical_ns;            // near the median of its times; 0 until there is one
    struct Family *family;
} Shape;

// Shapes that differ in their pushed bytes alone.
typedef struct Family {
    Shape all;                 // as if they were one
    struct FamilyTakes *takes; // snapshot_choice.c's, for free(); may be null
} Family;

typedef struct {
    HandleMap by_hash, families;
    Shape forgotten; // stands for each new one once the map is full; it is never timed
    double total_ns; // of all, each by its count and typical time
    Random random;
} Shapes;

// Counts a recorded dispatch, and logs its shape if that is new. Null when there is no memory.
Shape *shape_recorded(Shapes *shapes, const CommandBuffer *commands, const DispatchCall *call);

void shapes_free(Shapes *shapes);

// 0 unless this dispatch is to be timed; then how many it stands for.
uint32_t shape_wants_time(Shapes *shapes, const Shape *shape, Kernel *kernel);

bool shape_has_new_family(const Shape *shape);

// Whether its first dispatches, which are all timed, are over. Only then may it be part of a stretch.
bool shape_is_familiar(const Shape *shape);
bool shapes_want_stretch(Shapes *shapes);

void shape_submitted(Shapes *shapes, Shape *shape, uint32_t dispatches);
void shape_timed(Shapes *shapes, Shape *shape, double ns);

double shape_gpu_ns(const Shape *shape);                      // so far
double shape_share(const Shapes *shapes, const Shape *shape); // of the GPU's time so far, from 0 to 1
