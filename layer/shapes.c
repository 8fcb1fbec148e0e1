#include "shapes.h"

#include <stdlib.h>

#include <xxhash.h>

#include "bound_sets.h"

#define MOST_SHAPES 65536
#define MOST_FAMILIES_OF_SHAPES 16384
#define FIRST_OF_A_SHAPE 16    // dispatches that are all timed
#define FIRST_OF_A_KERNEL 2048 // of those, since each dispatch may have a new shape
#define FIRST_OF_A_FAMILY 2    // that are timed even then, since a new grid may take any time
#define STRETCH_CHANCE (1.0 / 64)

// Once there are too many, each kernel's further ones count as one.
static Family *family_of(Shapes *shapes, const LayerShape *record) {
    uint64_t hash = XXH3_64bits(record, sizeof *record);
    if (shapes->families.count >= MOST_FAMILIES_OF_SHAPES && !map_find(&shapes->families, hash)) {
        hash = record->kernel;
    }
    Family *family = map_find(&shapes->families, hash);
    if (!family && (!(family = LAYER_NEW(Family, 1)) || !map_put(&shapes->families, hash, family))) {
        free(family);
        return NULL;
    }
    return family;
}

static void family_free(void *family) {
    free(((Family *)family)->takes);
    free(family);
}

void shapes_free(Shapes *shapes) {
    map_clear(&shapes->by_hash, free);
    map_clear(&shapes->families, family_free);
}

Shape *shape_recorded(Shapes *shapes, const CommandBuffer *commands, const DispatchCall *call) {
    const Kernel *kernel = commands->bound.known;
    struct {
        LayerShape record;
        uint8_t push[LAYER_MAX_PUSH_BYTES];
    } key = {{.kernel = kernel->id,
              .groups = {call->groups[0], call->groups[1], call->groups[2]},
              .is_indirect = call->indirect != VK_NULL_HANDLE,
              .binds = bound_sizes_hash(commands, kernel)}};
    for (uint32_t i = 0; i < kernel->push_bytes; i++) {
        key.push[i] = commands->push[i] & kernel->push_mask[i];
    }
    Bytes bytes = {(const uint8_t *)&key, sizeof key.record + kernel->push_bytes};
    uint64_t hash = XXH3_64bits(bytes.data, bytes.size);
    Shape *shape = map_find(&shapes->by_hash, hash);
    if (!shape) {
        Family *family = family_of(shapes, &key.record);
        if (!family) {
            return NULL;
        }
        if (shapes->by_hash.count >= MOST_SHAPES) {
            shape = &shapes->forgotten;
            *shape = (Shape){0};
        } else if (!(shape = LAYER_NEW(Shape, 1)) || !map_put(&shapes->by_hash, hash, shape)) {
            free(shape);
            return NULL;
        }
        log_numbered(RECORD_SHAPE, &key.record.id, &bytes, 1);
        shape->id = key.record.id;
        shape->family = family;
    }
    shape->recorded++;
    shape->family->all.recorded++;
    return shape;
}

// Timing every dispatch would slow the program threefold. The sample is random, since a fixed stride would
// fall in step with the program's loops, and it never dries up, since the first dispatches run on a cold GPU.
uint32_t shape_wants_time(Shapes *shapes, const Shape *shape, Kernel *kernel) {
    uint64_t by_kernel = shape_has_new_family(shape) ? 0 : kernel->timed_early / FIRST_OF_A_KERNEL;
    uint64_t one_in = 1 + MAX_OF((shape->recorded - 1) / FIRST_OF_A_SHAPE, by_kernel);
    one_in = MIN_OF(one_in, (uint64_t)LAYER_SPARSEST_TIMING);
    bool wanted = random_below(&shapes->random, one_in) == 0;
    kernel->timed_early += wanted && !shape_is_familiar(shape);
    return wanted ? (uint32_t)one_in : 0;
}

bool shape_has_new_family(const Shape *shape) {
    return shape->family->all.recorded <= FIRST_OF_A_FAMILY;
}

bool shape_is_familiar(const Shape *shape) {
    return shape->recorded > FIRST_OF_A_SHAPE;
}

bool shapes_want_stretch(Shapes *shapes) {
    return random_unit(&shapes->random) < STRETCH_CHANCE;
}

void shape_submitted(Shapes *shapes, Shape *shape, uint32_t dispatches) {
    if (shape != &shapes->forgotten) {
        shape->submitted += dispatches;
        shape->family->all.submitted += dispatches;
        shapes->total_ns += shape->typical_ns * dispatches;
    }
}

// It falls at once and rises slowly, since a first dispatch may include its compilation.
static double next_typical_ns(const Shape *shape, double ns) {
    return shape->typical_ns > 0 ? MIN_OF(ns, 1.1 * shape->typical_ns) : ns;
}

void shape_timed(Shapes *shapes, Shape *shape, double ns) {
    if (shape != &shapes->forgotten) {
        double typical = next_typical_ns(shape, ns);
        shapes->total_ns += (typical - shape->typical_ns) * (double)shape->submitted;
        shape->typical_ns = typical;
        shape->family->all.typical_ns = next_typical_ns(&shape->family->all, ns);
    }
}

double shape_gpu_ns(const Shape *shape) {
    return shape->typical_ns * (double)shape->submitted;
}

double shape_share(const Shapes *shapes, const Shape *shape) {
    return shapes->total_ns > 0 ? MIN_OF(shape_gpu_ns(shape) / shapes->total_ns, 1) : 0;
}
