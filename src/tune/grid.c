// Axes that share a rule form a part, and parts are independent. A part is walked depth first, and each rule
// is tested as soon as its axes have values, which cuts off all that lies below a failure.
#include "tune/grid.h"

#include <math.h>

enum {
    MOST_LISTED = 1 << 17, // points of one part
    LISTING_STEPS = 1 << 22,
    ESTIMATING_STEPS = 1 << 21,
    FINDING_STEPS = 1 << 25,
    DRAWING_STEPS = 1 << 14,
    REPAIRING_STEPS = 1 << 9,
};

typedef struct {
    size_t axis;
    LIST(const GridRule *) rules; // whose last axis it is
} GridLevel;

typedef struct GridPart {
    LIST(GridLevel) levels;
    uint32_t axes;
    GridPoints found; // only its own axes count
    double size;
    bool is_exact;
} GridPart;

typedef struct {
    Grid *grid;
    GridPart *part;
    uint64_t last_step;
    GridPoint point;
    Arena *arena;           // when set, every point is counted and listed; else the first ends the walk
    Random *random;         // when set, shuffles the order of values
    const GridPoint *start; // when set, values near its own come first
    uint32_t kept;          // axes that may only have the value of `start`
} GridWalk;

static bool has_axis(uint32_t axes, size_t axis) {
    return axes >> axis & 1U;
}

// ---- Parts

static double combinations_of(const Grid *grid, uint32_t axes) {
    double product = 1;
    for (size_t axis = 0; axis < grid->axes.count; axis++) {
        product *= has_axis(axes, axis) ? (double)grid->axes.items[axis].count : 1;
    }
    return product;
}

static uint32_t tied_to(const Grid *grid, uint32_t axes) {
    for (uint32_t before = 0; before != axes;) {
        before = axes;
        LIST_EACH (const GridRule, rule, &grid->rules) {
            axes |= rule->axes & axes ? rule->axes : 0;
        }
    }
    return axes;
}

// Of the rule that is cheapest to complete.
static size_t next_axis(const Grid *grid, uint32_t open) {
    uint32_t cheapest = open;
    LIST_EACH (const GridRule, rule, &grid->rules) {
        if (rule->axes & open && combinations_of(grid, rule->axes & open) < combinations_of(grid, cheapest)) {
            cheapest = rule->axes & open;
        }
    }
    return (size_t)__builtin_ctz(cheapest);
}

static GridPart part_of(Arena *arena, const Grid *grid, uint32_t axes) {
    GridPart part = {.axes = axes};
    for (uint32_t open = axes; open;) {
        GridLevel level = {next_axis(grid, open)};
        open &= ~(1U << level.axis);
        LIST_EACH (const GridRule, rule, &grid->rules) {
            if (has_axis(rule->axes, level.axis) && !(rule->axes & open)) {
                LIST_ADD(arena, &level.rules, rule);
            }
        }
        LIST_ADD(arena, &part.levels, level);
    }
    return part;
}

// ---- Walking

static bool try_value(Grid *grid, const GridLevel *level, size_t value, GridPoint *point) {
    grid->steps++;
    point->at[level->axis] = (uint16_t)value;
    LIST_EACH (const GridRule *const, rule, &level->rules) {
        if (!(*rule)->holds((*rule)->context, point)) {
            return false;
        }
    }
    return true;
}

// Returns whether it ended on a point.
static bool descend(GridWalk *walk, size_t depth) {
    GridPart *part = walk->part;
    if (depth == part->levels.count) {
        if (walk->arena && ++part->size <= MOST_LISTED) {
            LIST_ADD(walk->arena, &part->found, walk->point);
        }
        return !walk->arena;
    }
    const GridLevel *level = &part->levels.items[depth];
    size_t count = walk->grid->axes.items[level->axis].count;
    size_t first = walk->start    ? walk->start->at[level->axis]
                   : walk->random ? random_below(walk->random, count)
                                  : 0;
    size_t side = walk->random ? random_below(walk->random, 2) : 0;
    size_t tries = has_axis(walk->kept, level->axis) ? 1 : count;
    for (size_t i = 0; i < tries && walk->grid->steps < walk->last_step; i++) {
        size_t away = (i + 1) / 2;
        size_t value = !walk->random ? i : (i % 2 == side ? first + away : first + count - away) % count;
        if (try_value(walk->grid, level, value, &walk->point) && descend(walk, depth + 1)) {
            return true;
        }
    }
    return false;
}

static bool draw_in(Grid *grid, GridPart *part, Random *random, GridPoint *point) {
    GridWalk walk = {grid, part, grid->steps + DRAWING_STEPS, .random = random};
    bool found = descend(&walk, 0);
    *point = walk.point;
    return found;
}

// Knuth's estimate of a tree's leaves: the mean, over random paths, of the product of the choices on the way.
static double estimate_size(Grid *grid, const GridPart *part, Random *random) {
    double sum = 0;
    double paths = 0;
    for (uint64_t last_step = grid->steps + ESTIMATING_STEPS; grid->steps < last_step; paths++) {
        GridPoint point = {0};
        double product = 1;
        for (size_t depth = 0; depth < part->levels.count && product > 0; depth++) {
            const GridLevel *level = &part->levels.items[depth];
            size_t choices = 0;
            size_t chosen = 0;
            for (size_t value = 0; value < grid->axes.items[level->axis].count; value++) {
                if (try_value(grid, level, value, &point) && random_below(random, ++choices) == 0) {
                    chosen = value;
                }
            }
            point.at[level->axis] = (uint16_t)chosen;
            product *= (double)choices;
        }
        sum += product;
    }
    return round(sum / paths);
}

static void survey(Arena *arena, Grid *grid, GridPart *part, bool only_finds) {
    GridWalk walk = {grid, part, grid->steps + LISTING_STEPS, .arena = only_finds ? NULL : arena};
    if (descend(&walk, 0)) {
        LIST_ADD(arena, &part->found, walk.point);
    }
    part->is_exact = grid->steps < walk.last_step;
    Random random = {0};
    for (uint64_t last_step = grid->steps + FINDING_STEPS;
         !part->is_exact && !part->found.count && grid->steps < last_step;) {
        if (draw_in(grid, part, &random, &walk.point)) {
            LIST_ADD(arena, &part->found, walk.point);
        }
    }
    if (!part->is_exact && !only_finds) {
        part->size = fmax(estimate_size(grid, part, &random), fmax(part->size, (double)part->found.count));
    }
}

static bool open_parts(Arena *arena, Grid *grid, bool only_finds) {
    grid->combinations = combinations_of(grid, UINT32_MAX);
    grid->size = 1;
    grid->is_exact = grid->is_listed = true;
    LIST_EACH (const GridRule, rule, &grid->rules) {
        if (!rule->axes && !rule->holds(rule->context, &(GridPoint){0})) {
            return false;
        }
    }
    uint32_t placed = 0;
    for (size_t axis = 0; axis < grid->axes.count; axis++) {
        if (has_axis(placed, axis)) {
            continue;
        }
        GridPart part = part_of(arena, grid, tied_to(grid, 1U << axis));
        survey(arena, grid, &part, only_finds);
        if (!part.found.count) {
            grid->is_exact = part.is_exact;
            return false;
        }
        placed |= part.axes;
        grid->size *= part.size;
        grid->is_exact &= part.is_exact;
        grid->is_listed &= part.is_exact && part.size <= MOST_LISTED;
        LIST_ADD(arena, &grid->parts, part);
    }
    return true;
}

bool grid_open(Arena *arena, Grid *grid, size_t *blamed) {
    if (open_parts(arena, grid, false)) {
        return true;
    }
    for (*blamed = 0; *blamed + 1 < grid->rules.count; ++*blamed) {
        Grid fewer = {grid->axes, grid->rules};
        fewer.rules.count = *blamed + 1;
        if (!open_parts(arena, &fewer, true)) {
            grid->is_exact = fewer.is_exact;
            break;
        }
    }
    return false;
}

// ---- Points

static void take_part(const GridPart *part, const GridPoint *from, GridPoint *point) {
    LIST_EACH (const GridLevel, level, &part->levels) {
        point->at[level->axis] = from->at[level->axis];
    }
}

GridPoint grid_at(const Grid *grid, size_t index) {
    GridPoint point = {0};
    LIST_EACH (const GridPart, part, &grid->parts) {
        take_part(part, &part->found.items[index % part->found.count], &point);
        index /= part->found.count;
    }
    return point;
}

GridPoint grid_draw(Grid *grid, Random *random) {
    GridPoint point = {0};
    LIST_EACH (GridPart, part, &grid->parts) {
        GridPoint drawn;
        bool is_listed = part->is_exact && part->size <= MOST_LISTED;
        if (is_listed || !draw_in(grid, part, random, &drawn)) {
            drawn = part->found.items[random_below(random, part->found.count)];
        }
        take_part(part, &drawn, &point);
    }
    return point;
}

bool grid_repair(Grid *grid, Random *random, uint32_t kept, GridPoint *point) {
    LIST_EACH (GridPart, part, &grid->parts) {
        GridWalk walk = {grid, part, grid->steps + REPAIRING_STEPS, *point, NULL, random, point, kept};
        if (!descend(&walk, 0)) {
            return false;
        }
        *point = walk.point;
    }
    return true;
}

bool grid_allows(const Grid *grid, const GridPoint *point) {
    LIST_EACH (const GridRule, rule, &grid->rules) {
        if (!rule->holds(rule->context, point)) {
            return false;
        }
    }
    return true;
}

bool grid_points_have(const GridPoints *points, const GridPoint *point) {
    LIST_EACH (const GridPoint, other, points) {
        if (grid_points_equal(other, point)) {
            return true;
        }
    }
    return false;
}
