#include "case/dispatch_size.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/series.h"

enum { MAX_SUBGROUP_SIZE = 128 };

// The --groups or --threads that counts; null when there is neither.
static const OptionValue *grid_source(const OptionList *option_list) {
    const OptionValue *groups = option_last(option_list, OPTION_GROUPS);
    const OptionValue *threads = option_last(option_list, OPTION_THREADS);
    return groups && (!threads || groups->origin.layer >= threads->origin.layer) ? groups : threads;
}

// Leaves `items` at 1 for a key that is another shader's, or whose value is reported as missing.
static bool read_items(Arena *arena, const CasePass *pass, const char *text, uint64_t *items, Error *error) {
    if (!target_is_key(text)) {
        return scalar_parse_count(text, UINT32_MAX, items, error);
    }
    KeyTarget target;
    Scalar value;
    if (target_find(arena, &pass->interface, OPTION_PER_THREAD, text, &target, error) != KEY_FOUND ||
        !pass_read(pass, &target, &value)) {
        return true;
    }
    return scalar_parse_count(scalar_format(arena, value), UINT32_MAX, items, error) ||
           FAIL_AT(error, "for the value of %s, ", text);
}

static bool threads_to_groups(Arena *arena, const OptionList *option_list, const CasePass *pass,
                              uint64_t axes[3], Error *error) {
    const OptionValue *per_thread = option_last(option_list, OPTION_PER_THREAD);
    StringList parts = text_split(arena, per_thread ? per_thread->value : "1", ',');
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t items = 1;
        if (per_thread && axis < parts.count && !read_items(arena, pass, parts.items[axis], &items, error)) {
            return FAIL_IN(error, per_thread);
        }
        uint64_t per_group = items * MAX_OF(pass->interface.workgroup_size[axis], 1U);
        axes[axis] = (axes[axis] - 1) / per_group + 1;
    }
    return !per_thread || parts.count <= 3 ||
           REFUSE(error, per_thread, "%s has more than three axes", per_thread->value);
}

static bool set_groups(Arena *arena, const OptionList *option_list, const OptionValue *grid, CasePass *pass,
                       Error *error) {
    const OptionValue *threads = option_last(option_list, OPTION_THREADS);
    const OptionValue *per_thread = option_last(option_list, OPTION_PER_THREAD);
    if (grid != threads && threads && threads->origin.layer == grid->origin.layer) {
        return REFUSE(error, grid, "give the grid as --groups or as --threads, not both");
    }
    if (grid != threads && per_thread && per_thread->origin.layer >= grid->origin.layer) {
        return REFUSE(error, per_thread, "it divides --threads, but the grid is given as --groups");
    }
    uint64_t axes[3];
    if (!series_parse_axes(arena, grid->value, NULL, INT64_MAX, axes, error)) {
        return FAIL_IN(error, grid);
    }
    if (grid == threads && !threads_to_groups(arena, option_list, pass, axes, error)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (axes[axis] > UINT32_MAX) {
            return REFUSE(error, grid,
                          "%" PRIu64 " workgroups on one axis are past the limit of every device",
                          axes[axis]);
        }
        pass->dispatch.groups[axis] = (uint32_t)axes[axis];
    }
    return true;
}

static bool set_subgroup_size(const OptionValue *given, CasePass *pass, Error *error) {
    if (text_equal(given->value, "any")) {
        pass->dispatch.any_subgroup_size = true;
        return true;
    }
    uint64_t size = 0;
    if (!scalar_parse_count(given->value, MAX_SUBGROUP_SIZE, &size, error)) {
        return REFUSE(error, given, "%s is not from 1 to %d; give a power of two, or any", given->value,
                      MAX_SUBGROUP_SIZE);
    }
    pass->dispatch.subgroup_size = (uint32_t)size;
    return (size & (size - 1)) == 0 || REFUSE(error, given, "%s is not a power of two", given->value);
}

bool dispatch_size_set(Arena *arena, const OptionList *option_list, CasePass *pass, MissingInputs *missing,
                       Error *error) {
    const uint32_t *size = pass->interface.workgroup_size;
    const OptionValue *subgroup_size = option_last(option_list, OPTION_SUBGROUP_SIZE);
    if (subgroup_size && !set_subgroup_size(subgroup_size, pass, error)) {
        return false;
    }
    pass->dispatch.full_subgroups = option_is_on(option_list, OPTION_FULL_SUBGROUPS);
    const uint32_t *usual = pass->shader->interface.workgroup_size;
    if ((!size[0] && usual[0]) || (!size[1] && usual[1]) || (!size[2] && usual[2])) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: the workgroup size is %u,%u,%u; each axis needs at least 1",
                    pass->shader->path, size[0], size[1], size[2]);
    }
    if (!size[0] || !size[1] || !size[2]) {
        missing_add(arena, missing, OPTION_LOCAL, "X[,Y,Z]",
                    arena_format(arena, "the workgroup size is %u,%u,%u; or set its constants with --spec",
                                 size[0], size[1], size[2]));
    }
    const OptionValue *grid = grid_source(option_list);
    if (!grid) {
        missing_add(arena, missing, OPTION_THREADS, "X[,Y,Z]", "the grid; or --groups X[,Y,Z]");
    }
    return !grid || set_groups(arena, option_list, grid, pass, error);
}
