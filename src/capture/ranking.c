#include "capture/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/kernel_name.h"
#include "stats/stats.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_family(const void *a, const void *b) {
    return ORDER((*(RecordedShape *const *)a)->family, (*(RecordedShape *const *)b)->family);
}

static int by_median(const void *a, const void *b) {
    return ORDER((*(RecordedShape *const *)a)->median_ns, (*(RecordedShape *const *)b)->median_ns);
}

static int shapes_by_time(const void *first, const void *second) {
    const RecordedShape *a = *(RecordedShape *const *)first;
    const RecordedShape *b = *(RecordedShape *const *)second;
    int order = ORDER(shape_gpu_ns(b), shape_gpu_ns(a));
    order = order ? order : ORDER(b->dispatches, a->dispatches);
    return order ? order : memcmp(a->push.data, b->push.data, MIN_OF(a->push.size, b->push.size));
}

static int kernels_by_time(const void *first, const void *second) {
    const RecordedKernel *a = *(RecordedKernel *const *)first;
    const RecordedKernel *b = *(RecordedKernel *const *)second;
    int order = ORDER(b->gpu_ns, a->gpu_ns);
    order = order ? order : ORDER(b->shapes.count, a->shapes.count);
    return order ? order : ORDER(a->facts.hash, b->facts.hash);
}

// Of the medians of those that have samples of that kind or better; 0 when none has.
static double typical_ns(RecordedShape *const *shapes, size_t count, SampleKind least) {
    Arena arena = {0};
    double *medians = ARENA_NEW(&arena, double, count);
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        if (shapes[i]->sample_kind >= least) {
            medians[timed++] = shapes[i]->median_ns;
        }
    }
    double typical = timed ? stats_median(medians, timed) : 0;
    arena_free(&arena);
    return typical;
}

static void estimate_untimed(RecordedShapes *shapes) {
    double of_kernel = typical_ns(shapes->items, shapes->count, SAMPLE_BESIDE_COPIES);
    of_kernel = of_kernel > 0 ? of_kernel : typical_ns(shapes->items, shapes->count, SAMPLE_FIRST);
    qsort(shapes->items, shapes->count, sizeof(RecordedShape *), by_family);
    for (size_t first = 0, end = 0; first < shapes->count; first = end) {
        while (end < shapes->count && shapes->items[end]->family == shapes->items[first]->family) {
            end++;
        }
        double of_family = typical_ns(shapes->items + first, end - first, SAMPLE_BESIDE_COPIES);
        for (size_t i = first; i < end; i++) {
            RecordedShape *shape = shapes->items[i];
            if (shape->sample_kind == SAMPLE_NONE || (shape->sample_kind == SAMPLE_FIRST && of_family > 0)) {
                shape->median_ns = of_family > 0 ? of_family : of_kernel;
                shape->is_guessed = !(of_family > 0) && of_kernel > 0;
                shape->sample_kind = SAMPLE_NONE;
                shape->sample_count = 0;
            }
        }
    }
}

static void rank_shapes(RecordedKernel *kernel) {
    RecordedShapes *shapes = &kernel->shapes;
    size_t submitted = 0;
    LIST_EACH (RecordedShape *, each, shapes) {
        RecordedShape *shape = *each;
        if (shape->samples_ns.count) {
            shape->median_ns = stats_median(shape->samples_ns.items, shape->samples_ns.count);
        }
        if (shape->dispatches) {
            shapes->items[submitted++] = shape;
        }
    }
    shapes->count = submitted;
    if (submitted) {
        estimate_untimed(shapes);
        qsort(shapes->items, shapes->count, sizeof(RecordedShape *), shapes_by_time);
    }
    LIST_EACH (RecordedShape *, shape, shapes) {
        kernel->gpu_ns += shape_gpu_ns(*shape);
    }
}

// In any case, since some file systems know none.
static uint64_t name_key(const char *name) {
    uint64_t key = 0;
    for (; *name; name++) {
        key = key * 0x100000001b3U + (uint8_t)(*name >= 'A' && *name <= 'Z' ? *name + 'a' - 'A' : *name);
    }
    return key;
}

// A stem serves alone unless another kernel that ran has it too.
static void name_kernels(Recording *recording) {
    Arena scratch = {0};
    NumberMap stem_users = {0};
    NumberMap taken = {0};
    LIST_EACH (RecordedKernel *, kernel, &recording->kernels) {
        KernelName name = kernel_name_of((*kernel)->debug_name, (*kernel)->entry, (*kernel)->facts.hash);
        size_t *users = number_map_find(&stem_users, name_key(name.stem));
        users = users ? users : ARENA_NEW(&scratch, size_t, 1);
        *users += (*kernel)->shapes.count > 0;
        number_map_put(&scratch, &stem_users, name_key(name.stem), users);
    }
    LIST_EACH (RecordedKernel *, each, &recording->kernels) {
        RecordedKernel *kernel = *each;
        KernelName name = kernel_name_of(kernel->debug_name, kernel->entry, kernel->facts.hash);
        const size_t *users = number_map_find(&stem_users, name_key(name.stem));
        const char *wanted = name.stem[0] && *users == 1 && kernel->shapes.count ? name.stem : name.full;
        size_t *holders = number_map_find(&taken, name_key(wanted)); // as when it ran on two devices
        holders = holders ? holders : ARENA_NEW(&scratch, size_t, 1);
        number_map_put(&scratch, &taken, name_key(wanted), holders);
        kernel->name = ++*holders > 1 ? arena_format(recording->arena, "%s-%zu", wanted, *holders)
                                      : arena_string(recording->arena, wanted);
    }
    arena_free(&scratch);
}

void recording_rank(Recording *recording) {
    RecordedKernels *kernels = &recording->kernels;
    LIST_EACH (RecordedKernel *, kernel, kernels) {
        rank_shapes(*kernel);
    }
    if (kernels->count) {
        qsort(kernels->items, kernels->count, sizeof(RecordedKernel *), kernels_by_time);
    }
    name_kernels(recording);
}

uint64_t kernel_dispatches(const RecordedKernel *kernel) {
    uint64_t dispatches = 0;
    LIST_EACH (RecordedShape *const, shape, &kernel->shapes) {
        dispatches += (*shape)->dispatches;
    }
    return dispatches;
}

double kernel_median_ns(const RecordedKernel *kernel) {
    Arena arena = {0};
    size_t count = kernel->shapes.count;
    RecordedShape **shapes = arena_copy(&arena, kernel->shapes.items, count * sizeof(RecordedShape *));
    qsort(shapes, count, sizeof(RecordedShape *), by_median);
    uint64_t half = kernel_dispatches(kernel) / 2;
    double median_ns = 0;
    uint64_t below = 0;
    for (size_t i = 0; i < count && below <= half; i++) {
        median_ns = shapes[i]->median_ns;
        below += shapes[i]->dispatches;
    }
    arena_free(&arena);
    return median_ns;
}

double recording_busy_ns(const Recording *recording, double alone_ns, uint64_t dispatches) {
    enum { FEWEST_STRETCHES = 8 };
    double apart_ns = 0;
    double together_ns = 0;
    LIST_EACH (const RecordedStretch, stretch, &recording->stretches) {
        double sum_ns = 0;
        for (size_t i = 0; i < LAYER_STRETCH_DISPATCHES; i++) {
            sum_ns += stretch->shapes[i]->median_ns;
        }
        apart_ns += sum_ns;
        together_ns += MIN_OF(stretch->ns, sum_ns); // a longer one had other work in it, such as copies
    }
    if (recording->stretches.count < FEWEST_STRETCHES || !(apart_ns > 0)) {
        return alone_ns;
    }
    // What is saved is mostly so much for each dispatch, however long. But those outside the stretches may be
    // shorter ones, which cannot save as much.
    double each_ns =
        (apart_ns - together_ns) / (double)(recording->stretches.count * LAYER_STRETCH_DISPATCHES);
    return MAX_OF(alone_ns - each_ns * (double)dispatches, alone_ns * together_ns / apart_ns);
}
