#include "capture/case_choice.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "capture/snapshot.h"
#include "model/kernel_name.h"

// Shapes for which one case can stand.
typedef struct {
    RecordedShapes shapes; // the first has a snapshot
    double gpu_ns;
    size_t rank; // of its making, to break ties
} ShapeGroup;

typedef LIST(ShapeGroup) ShapeGroups;

// Looser than the mark on a replay's time, since most shapes have few samples.
static bool take_about_as_long(const RecordedShape *a, const RecordedShape *b) {
    return fabs(a->median_ns - b->median_ns) <= fmax(0.25 * a->median_ns, 1500);
}

typedef LIST(size_t) GroupIndices;

static ShapeGroup *find_group(const ShapeGroups *groups, const NumberMap *map, uint64_t key,
                              const RecordedShape *shape) {
    const GroupIndices *indices = number_map_find(map, key);
    for (size_t i = 0; indices && groups->count && i < indices->count; i++) {
        ShapeGroup *group = &groups->items[indices->items[i]];
        if (take_about_as_long(group->shapes.items[0], shape)) {
            return group;
        }
    }
    return NULL;
}

static void file_group(Arena *arena, NumberMap *map, uint64_t key, size_t index) {
    GroupIndices *indices = number_map_find(map, key);
    indices = indices ? indices : ARENA_NEW(arena, GroupIndices, 1);
    number_map_put(arena, map, key, indices);
    LIST_ADD(arena, indices, index);
}

// Sizes alone need a time of the shape's own to be passed over. They differ for nothing where a program binds
// all the rest of a buffer, as llama.cpp does.
static void group_shapes(Arena *arena, const RecordedKernel *kernel, ShapeGroups *groups) {
    NumberMap by_family = {0};
    NumberMap by_call = {0};
    for (int with_snapshots = 1; with_snapshots >= 0; with_snapshots--) {
        LIST_EACH (RecordedShape *const, each, &kernel->shapes) {
            RecordedShape *shape = *each;
            if ((shape->merit > 0) != with_snapshots) {
                continue;
            }
            ShapeGroup *group = find_group(groups, &by_family, shape->family, shape);
            bool is_timed = shape->sample_count && !shape->varying;
            group = group || !is_timed ? group : find_group(groups, &by_call, shape->call, shape);
            if (!group && with_snapshots) {
                file_group(arena, &by_family, shape->family, groups->count);
                if (is_timed) {
                    file_group(arena, &by_call, shape->call, groups->count);
                }
                LIST_ADD(arena, groups, (ShapeGroup){.rank = groups->count});
                group = &groups->items[groups->count - 1];
            }
            if (group) {
                LIST_ADD(arena, &group->shapes, shape);
                group->gpu_ns += shape_gpu_ns(shape);
            }
        }
    }
}

static int by_time(const void *first, const void *second) {
    const ShapeGroup *a = first;
    const ShapeGroup *b = second;
    return a->gpu_ns != b->gpu_ns ? (a->gpu_ns < b->gpu_ns) - (a->gpu_ns > b->gpu_ns)
                                  : (a->rank > b->rank) - (a->rank < b->rank);
}

// Returns the shape that it could save, if any.
static RecordedShape *save_group(Arena *arena, const CaseChoice *choice, const ShapeGroup *group) {
    enum { ATTEMPTS = 3 };
    RecordedKernel *kernel = group->shapes.items[0]->kernel;
    const char *file = kernel->case_count ? arena_format(arena, SNAPSHOT_CASES "/%s.%u.yaml", kernel->name,
                                                         kernel->case_count + 1)
                                          : arena_format(arena, SNAPSHOT_CASES "/%s.yaml", kernel->name);
    Error why_not = {0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        RecordedShape *saved = group->shapes.items[0];
        LIST_EACH (RecordedShape *const, shape, &group->shapes) {
            saved = (*shape)->merit > saved->merit ? *shape : saved;
        }
        if (!saved->merit) {
            break;
        }
        if (choice->write(choice->context, saved, file, &why_not)) {
            saved->case_file = file;
            kernel->case_count++;
            LIST_EACH (RecordedShape *const, shape, &group->shapes) {
                (*shape)->stand_in = saved;
            }
            return saved;
        }
        saved->merit = 0;
    }
    kernel->not_saved = kernel->not_saved ? kernel->not_saved : arena_string(arena, why_not.message);
    return NULL;
}

bool case_choice_takes(const CaseChoice *choice, const RecordedKernel *kernel) {
    return !choice->only || text_equal(choice->only, kernel->name) ||
           kernel_name_matches(choice->only, kernel->debug_name, kernel->entry, kernel->facts.hash);
}

static double unsaved_ns(const RecordedKernel *kernel) {
    double ns = 0;
    LIST_EACH (RecordedShape *const, shape, &kernel->shapes) {
        ns += (*shape)->stand_in ? 0 : shape_gpu_ns(*shape);
    }
    return ns;
}

// Only a kernel with a case can be planned, and small gains add up.
static bool is_due_a_first_case(const RecordedKernel *kernel, double total_ns) {
    return !kernel->case_count && kernel->gpu_ns >= LEAST_KERNEL_SHARE * total_ns;
}

RecordedShapes cases_choose(Recording *recording, const CaseChoice *choice) {
    Arena scratch = {0};
    ShapeGroups groups = {0};
    RecordedKernels wanted = {0};
    double total_ns = 0;
    LIST_EACH (RecordedKernel *, kernel, &recording->kernels) {
        if ((*kernel)->shapes.count && case_choice_takes(choice, *kernel) &&
            (!choice->top || wanted.count < choice->top)) {
            LIST_ADD(&scratch, &wanted, *kernel);
            group_shapes(&scratch, *kernel, &groups);
            total_ns += (*kernel)->gpu_ns;
        }
    }
    if (groups.count) {
        qsort(groups.items, groups.count, sizeof *groups.items, by_time);
    }
    double left_ns = 0; // in the groups to come
    LIST_EACH (const ShapeGroup, group, &groups) {
        left_ns += group->gpu_ns;
    }
    double negligible_ns = (1 - CHOSEN_SHARE) * total_ns;
    bool each_is_asked_for = choice->top || choice->only || total_ns == 0;
    RecordedShapes saved = {0};
    LIST_EACH (const ShapeGroup, group, &groups) {
        RecordedKernel *kernel = group->shapes.items[0]->kernel;
        bool matters = left_ns > negligible_ns || is_due_a_first_case(kernel, total_ns);
        left_ns -= group->gpu_ns;
        if ((matters && saved.count < MOST_CHOSEN_CASES) || (each_is_asked_for && !kernel->case_count)) {
            RecordedShape *shape = save_group(recording->arena, choice, group);
            if (shape) {
                LIST_ADD(recording->arena, &saved, shape);
            }
        } else if (matters && !kernel->not_saved) {
            kernel->not_saved = arena_format(recording->arena, "a capture keeps %d cases; choose with --only",
                                             MOST_CHOSEN_CASES);
        }
    }
    LIST_EACH (RecordedKernel *, each, &wanted) {
        RecordedKernel *kernel = *each;
        bool lacks_one = unsaved_ns(kernel) > negligible_ns || is_due_a_first_case(kernel, total_ns) ||
                         (each_is_asked_for && !kernel->case_count);
        if (lacks_one && !kernel->not_saved) {
            kernel->not_saved =
                kernel->refusal ? kernel->refusal
                : kernel->case_count
                    ? "none of the dispatches that were copied is like these in grid and time"
                    : "no copy of its dispatches was read: their command buffer never ran, or "
                      "may still have been running at the end";
        }
    }
    arena_free(&scratch);
    return saved;
}
