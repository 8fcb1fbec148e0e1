// The points of a tuned space that meet its rules, found without listing the combinations. It knows no case.
#pragma once

#include <string.h>

#include "base/arena.h"
#include "base/random.h"

enum { MAX_GRID_AXES = 32 };

typedef struct {
    uint16_t at[MAX_GRID_AXES]; // which value of each axis; 0 beyond the last
} GridPoint;

typedef LIST(GridPoint) GridPoints;

typedef struct {
    size_t count;
    const double *numbers; // null when its values are words, which have no order
} GridAxis;

typedef struct {
    uint32_t axes; // a bit for each that it reads
    bool (*holds)(void *context, const GridPoint *point);
    void *context;
} GridRule;

// Set the first two members.
typedef struct {
    LIST(GridAxis) axes;
    LIST(GridRule) rules;

    double combinations; // before the rules
    double size;         // after them
    bool is_exact;       // else the size is an estimate
    bool is_listed;      // so grid_at may be used
    uint64_t steps;      // values tried so far, by which a caller can limit its effort
    LIST(struct GridPart) parts;
} Grid;

// False when no point is found. `blamed` is then the first rule that leaves none, with those before it, and
// `is_exact` says whether that is certain.
bool grid_open(Arena *arena, Grid *grid, size_t *blamed);

GridPoint grid_at(const Grid *grid, size_t index);

// Any point. Every one can come up, though not all equally often.
GridPoint grid_draw(Grid *grid, Random *random);

// Makes the point meet the rules by changing little, and none of the axes in `kept`. False when a short
// search finds no way.
bool grid_repair(Grid *grid, Random *random, uint32_t kept, GridPoint *point);

bool grid_allows(const Grid *grid, const GridPoint *point);

static inline bool grid_points_equal(const GridPoint *a, const GridPoint *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

bool grid_points_have(const GridPoints *points, const GridPoint *point);
