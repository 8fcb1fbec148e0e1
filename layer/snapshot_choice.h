// Which dispatches get a snapshot, and which snapshots keep their share of the budget. A dispatch may never
// come again, so each family is copied when it is first seen. What it is worth shows later: when the budget
// is spent, those that stand for the least time for their bytes make room. The caller holds the profile's
// lock.
#pragma once

#include "data_store.h"
#include "shapes.h"

#define CHOICE_PAST_BUDGET "its data did not fit; raise --max-data, or choose with --only"

typedef struct SnapshotChoice SnapshotChoice;

// One snapshot, from its recording until its data is removed.
typedef struct Take Take;

SnapshotChoice *choice_open(DataStore *store); // null when there is no memory
void choice_close(SnapshotChoice *choice);     // null too

// For every dispatch, so it is quick. If it says yes, one of the next three follows.
bool choice_wants(const Shapes *shapes, const Shape *shape, const Kernel *kernel);

// These two put off the next attempt. The reason is logged, and is worded as the tool shows it.
void choice_skip(const Shape *shape);
void choice_refuse(const Shape *shape, const char *reason);

// `bytes` is of all its copies. Null when there is no memory, or its family has the most that it may.
Take *choice_begin(const SnapshotChoice *choice, const Shapes *shapes, const Shape *shape, Kernel *kernel,
                   uint64_t bytes);

// Whether data of that size could stay, as far as the shape's time is known.
bool choice_could_keep(SnapshotChoice *choice, const Shape *shape, uint64_t bytes);

// How well a snapshot shows its kernel's work, in the order in which the tool prefers them.
typedef enum { TAKE_CHANGES_OUTPUT = 1, TAKE_READS_DATA = 2, TAKE_BEST = 3 } TakeMerit;

// Each of these ends a take that has begun. The first stores its data, and returns whether the snapshot is to
// be logged. The last is for one that never ran.
bool choice_keep(SnapshotChoice *choice, Take *take, uint32_t merit, const Content *contents, size_t count);
void choice_fail(Take *take, const char *reason);
void choice_drop(Take *take);
