#include "case/dispatch_size.h"

#include <inttypes.h>

#include "case/words.h"
#include "model/scalar_parse.h"

enum { MAX_SUBGROUP_SIZE = 128 };

// The --groups or --threads that counts; null when there is neither.
static const Given *grid_source(const Recipe *recipe) {
    const Given *groups = recipe_last(recipe, OPTION_GROUPS);
    const Given *threads = recipe_last(recipe, OPTION_THREADS);
    return groups && (!threads || groups->origin.layer >= threads->origin.layer) ? groups : threads;
}

// Leaves `items` at 1 for a key that is another shader's, or whose value is reported as missing.
static bool read_items(Arena *arena, const Setup *setup, const char *text, uint64_t *items, Error *error) {
    if (!target_is_key(text)) {
        return value_parse_count(text, UINT32_MAX, items, error);
    }
    Target target;
    Scalar value;
    if (target_find(arena, &setup->interface, OPTION_PER_THREAD, text, &target, error) != KEY_FOUND ||
        !setup_read(setup, &target, &value)) {
        return true;
    }
    return value_parse_count(scalar_format(arena, value), UINT32_MAX, items, error) ||
           FAIL_AT(error, "for the value of %s, ", text);
}

static bool threads_to_groups(Arena *arena, const Recipe *recipe, const Setup *setup, uint64_t axes[3],
                              Error *error) {
    const Given *per_thread = recipe_last(recipe, OPTION_PER_THREAD);
    StringList parts = words_split(arena, per_thread ? per_thread->value : "1", ',');
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t items = 1;
        if (per_thread && axis < parts.count && !read_items(arena, setup, parts.items[axis], &items, error)) {
            return FAIL_IN(error, per_thread);
        }
        uint64_t per_group = items * MAX_OF(setup->interface.workgroup_size[axis], 1U);
        axes[axis] = (axes[axis] - 1) / per_group + 1;
    }
    return !per_thread || parts.count <= 3 ||
           REFUSE(error, per_thread, "%s has more than three axes", per_thread->value);
}

static bool set_groups(Arena *arena, const Recipe *recipe, const Given *grid, Setup *setup, Error *error) {
    const Given *threads = recipe_last(recipe, OPTION_THREADS);
    const Given *per_thread = recipe_last(recipe, OPTION_PER_THREAD);
    if (grid != threads && threads && threads->origin.layer == grid->origin.layer) {
        return REFUSE(error, grid, "give the grid as --groups or as --threads, not both");
    }
    if (grid != threads && per_thread && per_thread->origin.layer >= grid->origin.layer) {
        return REFUSE(error, per_thread, "it divides --threads, but the grid is given as --groups");
    }
    uint64_t axes[3];
    if (!value_parse_axes(arena, grid->value, INT64_MAX, axes, error)) {
        return FAIL_IN(error, grid);
    }
    if (grid == threads && !threads_to_groups(arena, recipe, setup, axes, error)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (axes[axis] > UINT32_MAX) {
            return REFUSE(error, grid,
                          "%" PRIu64 " workgroups on one axis are past the limit of every device",
                          axes[axis]);
        }
        setup->dispatch.groups[axis] = (uint32_t)axes[axis];
    }
    return true;
}

static bool set_subgroup_size(const Given *given, Setup *setup, Error *error) {
    uint64_t size = 0;
    if (!value_parse_count(given->value, MAX_SUBGROUP_SIZE, &size, error)) {
        return FAIL_IN(error, given);
    }
    setup->dispatch.subgroup_size = (uint32_t)size;
    return (size & (size - 1)) == 0 || REFUSE(error, given, "%s is not a power of two", given->value);
}

bool grid_set(Arena *arena, const Recipe *recipe, Setup *setup, Missing *missing, Error *error) {
    const uint32_t *size = setup->interface.workgroup_size;
    const Given *subgroup_size = recipe_last(recipe, OPTION_SUBGROUP_SIZE);
    if (subgroup_size && !set_subgroup_size(subgroup_size, setup, error)) {
        return false;
    }
    const uint32_t *usual = setup->program->interface.workgroup_size;
    if ((!size[0] && usual[0]) || (!size[1] && usual[1]) || (!size[2] && usual[2])) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: the workgroup size is %u,%u,%u; each axis needs at least 1",
                    setup->program->path, size[0], size[1], size[2]);
    }
    if (!size[0] || !size[1] || !size[2]) {
        missing_add(arena, missing, OPTION_LOCAL, "X[,Y,Z]",
                    arena_format(arena, "the workgroup size is %u,%u,%u; or set its constants with --spec",
                                 size[0], size[1], size[2]));
    }
    const Given *grid = grid_source(recipe);
    if (!grid) {
        missing_add(arena, missing, OPTION_THREADS, "X[,Y,Z]", "the grid; or --groups X[,Y,Z]");
    }
    return !grid || set_groups(arena, recipe, grid, setup, error);
}
