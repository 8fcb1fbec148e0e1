#include "case/dispatch_size.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "case/binds.h"
#include "model/series.h"

#define INDIRECT "indirect:"

enum { MAX_SUBGROUP_SIZE = 128 };

// The --groups or --threads that counts; null when there is neither.
static const OptionValue *grid_source(const OptionList *option_list) {
    const OptionValue *groups = option_last(option_list, OPTION_GROUPS);
    const OptionValue *threads = option_last(option_list, OPTION_THREADS);
    return groups && (!threads || groups->origin.layer >= threads->origin.layer) ? groups : threads;
}

// Leaves `items` at 1 for a bare key that is another shader's, or whose value is reported as missing.
static bool read_items(const PassMaker *maker, const char *text, uint64_t *items) {
    Arena *arena = maker->arena;
    Error *error = maker->error;
    KeyTarget target;
    Scalar value;
    if (!target_is_key(text) || option_named(&maker->option_list, OPTION_LET, text)) {
        return expression_count(text, maker->scope, UINT32_MAX, items, error);
    }
    if (target_find(arena, &maker->pass->interface, OPTION_PER_THREAD, text, &target, error) != KEY_FOUND) {
        return !option_named(&maker->option_list, OPTION_DEFINE, text) ||
               expression_count(text, maker->scope, UINT32_MAX, items, error);
    }
    if (!pass_read(maker->pass, &target, &value)) {
        return true;
    }
    return scalar_parse_count(scalar_format(arena, value), UINT32_MAX, items, error) ||
           FAIL_AT(error, "for the value of %s, ", text);
}

static bool threads_to_groups(const PassMaker *maker, uint64_t axes[3]) {
    Error *error = maker->error;
    const OptionValue *per_thread = option_last(&maker->option_list, OPTION_PER_THREAD);
    StringList parts = text_split_list(maker->arena, per_thread ? per_thread->value : "1");
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t items = 1;
        if (per_thread && axis < parts.count && !read_items(maker, parts.items[axis], &items)) {
            return FAIL_IN(error, per_thread);
        }
        uint64_t per_group = items * MAX_OF(maker->pass->interface.workgroup_size[axis], 1U);
        axes[axis] = (axes[axis] - 1) / per_group + 1;
    }
    return !per_thread || parts.count <= 3 ||
           REFUSE(error, per_thread, "%s has more than three axes", per_thread->value);
}

static bool set_indirect(const PassMaker *maker, const char *text) {
    Dispatch *dispatch = &maker->pass->dispatch;
    const char *name = NULL;
    uint64_t range = 0;
    dispatch->indirect = true;
    return binds_parse_range(maker, text, &name, &dispatch->grid_offset, &range) &&
           ((!range && dispatch->grid_offset % 4 == 0) ||
            FAIL(maker->error, EXIT_BAD_INPUT, "expected NAME or NAME@OFFSET, with a multiple of 4, not '%s'",
                 text)) &&
           pass_use(
               maker, name,
               (ResourceUse){USE_GRID, .offset = dispatch->grid_offset, .range = sizeof dispatch->groups},
               &dispatch->grid);
}

static bool set_groups(const PassMaker *maker, const OptionValue *grid) {
    const OptionList *option_list = &maker->option_list;
    Error *error = maker->error;
    const OptionValue *threads = option_last(option_list, OPTION_THREADS);
    const OptionValue *per_thread = option_last(option_list, OPTION_PER_THREAD);
    if (grid != threads && threads && threads->origin.layer == grid->origin.layer) {
        return REFUSE(error, grid, "give the grid as --groups or as --threads, not both");
    }
    if (grid != threads && per_thread && per_thread->origin.layer >= grid->origin.layer) {
        return REFUSE(error, per_thread, "it divides --threads, but the grid is given as --groups");
    }
    if (grid != threads && text_starts_with(grid->value, INDIRECT)) {
        return set_indirect(maker, grid->value + strlen(INDIRECT)) || FAIL_IN(error, grid);
    }
    uint64_t axes[3];
    if (!series_parse_axes(maker->arena, grid->value, maker->scope, INT64_MAX, axes, error)) {
        return FAIL_IN(error, grid);
    }
    if (grid == threads && !threads_to_groups(maker, axes)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (axes[axis] > UINT32_MAX) {
            return REFUSE(error, grid,
                          "%" PRIu64 " workgroups on one axis are past the limit of every device",
                          axes[axis]);
        }
        maker->pass->dispatch.groups[axis] = (uint32_t)axes[axis];
    }
    return true;
}

static bool set_subgroup_size(const OptionValue *given, const Scope *scope, CasePass *pass, Error *error) {
    pass->dispatch.any_subgroup_size = text_equal(given->value, "any");
    if (pass->dispatch.any_subgroup_size || text_equal(given->value, USUAL_SUBGROUP_SIZE)) {
        return true;
    }
    uint64_t size = 0;
    if (!expression_count(given->value, scope, MAX_SUBGROUP_SIZE, &size, error)) {
        Error cause = *error;
        return REFUSE(error, given, "%s; give a power of two, or any", cause.message);
    }
    pass->dispatch.subgroup_size = (uint32_t)size;
    return (size & (size - 1)) == 0 || REFUSE(error, given, "%s is not a power of two", given->value);
}

bool dispatch_size_set(const PassMaker *maker) {
    Arena *arena = maker->arena;
    const OptionList *option_list = &maker->option_list;
    CasePass *pass = maker->pass;
    Error *error = maker->error;
    const uint32_t *size = pass->interface.workgroup_size;
    const OptionValue *subgroup_size = option_last(option_list, OPTION_SUBGROUP_SIZE);
    if (subgroup_size && !set_subgroup_size(subgroup_size, maker->scope, pass, error)) {
        return false;
    }
    pass->dispatch.full_subgroups = option_is_on(option_list, OPTION_FULL_SUBGROUPS);
    const uint32_t *usual = pass->shader->interface.workgroup_size;
    if ((!size[0] && usual[0]) || (!size[1] && usual[1]) || (!size[2] && usual[2])) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: the workgroup size is %u,%u,%u; each axis needs at least 1",
                    pass->shader->path, size[0], size[1], size[2]);
    }
    if (!size[0] || !size[1] || !size[2]) {
        missing_add(arena, maker->missing, OPTION_LOCAL, "X[,Y,Z]",
                    arena_format(arena, "the workgroup size is %u,%u,%u; or set its constants with --spec",
                                 size[0], size[1], size[2]));
    }
    if (!maker->table) {
        return true;
    }
    const OptionValue *grid = grid_source(option_list);
    if (!grid) {
        missing_add(
            arena, maker->missing, OPTION_THREADS, "X[,Y,Z]",
            maker->names->variant->shaders.count > 1
                ? arena_format(arena, "the grid of the pass %s; or --groups X[,Y,Z]", pass->shader->pass_name)
                : "the grid; or --groups X[,Y,Z]");
    }
    return !grid || set_groups(maker, grid);
}
