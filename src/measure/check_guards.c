#include "measure/check_guards.h"

#include "base/text.h"
#include "data/fill.h"

static bool is_watched(const LoadedResource *held) {
    return held->storage && (held->written || held->cleared);
}

// An ordinary number, which arithmetic changes, and another for each buffer, so that a copy from one zone to
// another shows. A shader that relies on robust access may count on reading zeros.
static uint32_t guard_word(const LoadedExperiment *loaded, const LoadedVariant *variant,
                           const LoadedResource *held) {
    uint32_t number = (uint32_t)(held - variant->resources.items) + 1;
    return loaded->timed->robust && held->read ? 0 : OTHER_POISON_WORD + number % 128 * 0x10001U;
}

static const char *describe_breach(Arena *arena, const LoadedResource *held, GpuBreach breach) {
    uint64_t rest_of_word = (4 - resource_size(held->resource) % 4) % 4; // which a clear fills too
    bool is_after = breach.after > (held->cleared ? rest_of_word : 0);
    uint64_t distance = is_after ? breach.after : breach.before;
    if (!distance) {
        return NULL;
    }
    return arena_format(arena, "%s of %s, by %s%s", is_after ? "past the end" : "before the start",
                        resource_describe(arena, held->resource), text_size(arena, distance),
                        distance == GPU_GUARD_BYTES ? " or more" : "");
}

bool run_between_guards(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, const char **stray,
                        Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    *stray = NULL;
    bool ok = loaded_reset(loaded, variant, poison, error);
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        ok = ok && (!is_watched(held) ||
                    gpu_guards_fill(gpu, held->storage->memory, guard_word(loaded, variant, held), error));
    }
    ok = ok && loaded_launch(loaded, variant, variant->wide_work, error);
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (ok && is_watched(held)) {
            GpuBuffer *memory = held->storage->memory;
            GpuBreach breach;
            ok = gpu_guards_inspect(gpu, memory, guard_word(loaded, variant, held), &breach, error) &&
                 gpu_guards_fill(gpu, memory, 0, error);
            *stray = *stray ? *stray : describe_breach(&loaded->arena, held, breach);
        }
    }
    return ok;
}
