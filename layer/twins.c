#include "twins.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "held_layouts.h"
#include "plan.h"
#include "twin_builders.h"

typedef struct Twin {
    BuildJob job;
    const TwinSet *set;
    struct Twin *older;
    bool is_learned;
    _Atomic(VkPipeline) handle; // null until it is built, and if that fails
    uint64_t push[];            // the pushed bytes that it serves in the planned members
} Twin;

enum { PUSH_WORDS = LAYER_MAX_PUSH_BYTES / sizeof(uint64_t) };

struct TwinSet {
    _Atomic(Twin *) newest;    // read with no lock
    size_t words;              // up to the last of the planned members
    uint64_t mask[PUSH_WORDS]; // of their bytes
    Device *device;
    PipelineRecipe recipe;
    const PlannedKernel *planned;
    pthread_mutex_t adding;
    uint32_t learned;
};

static _Atomic uint32_t twins_alive, learned_alive;

// False when it is one too many. New values leave room for the plan's own, whose pipelines may come later.
static bool count_in(bool is_learned) {
    uint32_t all = ++twins_alive;
    uint32_t learned = is_learned ? ++learned_alive : 0;
    return all <= plan_most_twins() && (!is_learned || learned + plan_value_count() <= plan_most_twins());
}

static void count_out(bool is_learned) {
    twins_alive--;
    learned_alive -= is_learned;
}

typedef struct {
    LIST(VkSpecializationMapEntry) entries;
    LIST(uint64_t) data;
} Constants;

// The first of an id counts: the program may give one that its module lacks, and that a member now has.
static bool add_constant(Constants *constants, uint32_t id, uint32_t bytes, uint64_t bits) {
    LIST_EACH (const VkSpecializationMapEntry, entry, &constants->entries) {
        if (entry->constantID == id) {
            return true;
        }
    }
    VkSpecializationMapEntry entry = {id, (uint32_t)(constants->data.count * sizeof bits), bytes};
    return LAYER_ADD(&constants->entries, entry) && LAYER_ADD(&constants->data, bits);
}

// A new value may make a loop so long that unrolling it would never end.
static ShaderCode code_of(const Twin *twin) {
    const PlannedKernel *planned = twin->set->planned;
    return planned->unrolled_code.count && !twin->is_learned ? planned->unrolled_code : planned->code;
}

static void build(BuildJob *job) {
    Twin *twin = (Twin *)job;
    const TwinSet *set = twin->set;
    uint64_t start_ns = os_now_ns();
    Constants constants = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < set->planned->record->member_count; i++) {
        const LayerPlanMember *member = &set->planned->members[i];
        uint64_t bits = 0;
        memcpy(&bits, (const uint8_t *)twin->push + member->offset, member->bytes);
        ok = add_constant(&constants, member->constant, member->bytes, bits);
    }
    LIST_EACH (const LayerConstant, constant, &set->recipe.constants) {
        ok = ok && add_constant(&constants, constant->id, constant->bytes, constant->bits);
    }
    VkSpecializationInfo info = {(uint32_t)constants.entries.count, constants.entries.items,
                                 constants.data.count * sizeof(uint64_t), constants.data.items};
    VkPipeline handle = ok ? recipe_build(set->device, &set->recipe, code_of(twin), &info) : VK_NULL_HANDLE;
    free(constants.entries.items);
    free(constants.data.items);
    LayerApplied *counts = plan_counts();
    counts->compile_ns += os_now_ns() - start_ns;
    counts->twins += handle != VK_NULL_HANDLE;
    counts->learned_twins += handle && twin->is_learned;
    counts->failed_twins += !handle;
    twin->handle = handle;
}

static size_t push_bytes(const TwinSet *set) {
    return set->words * sizeof(uint64_t);
}

// The program waits for this at every dispatch, so it takes whole words and not members.
static bool serves(const TwinSet *set, const Twin *twin, const uint64_t *push) {
    uint64_t differing = 0;
    for (size_t i = 0; i < set->words; i++) {
        differing |= (twin->push[i] ^ push[i]) & set->mask[i];
    }
    return !differing;
}

static Twin *find(const TwinSet *set, const uint64_t *push) {
    Twin *twin = set->newest;
    while (twin && !serves(set, twin, push)) {
        twin = twin->older;
    }
    return twin;
}

// False when no more twins are allowed.
static bool add(TwinSet *set, const uint64_t *push, bool is_learned) {
    if (find(set, push)) {
        return true;
    }
    if (is_learned && set->learned >= LAYER_MOST_LEARNED_TWINS) {
        return false;
    }
    Twin *twin = count_in(is_learned) ? layer_alloc(1, sizeof(Twin) + push_bytes(set)) : NULL;
    if (!twin) {
        count_out(is_learned);
        return false;
    }
    twin->job.build = build;
    twin->set = set;
    twin->older = set->newest;
    twin->is_learned = is_learned;
    memcpy(twin->push, push, push_bytes(set));
    set->learned += is_learned;
    set->newest = twin;
    plan_counts()->failed_twins += !twin_builders_add(&twin->job);
    return true;
}

static void add_planned(TwinSet *set) {
    const PlannedKernel *planned = set->planned;
    const LayerPlanMember *end = planned->members + planned->record->member_count;
    for (const LayerPlanMember *member = planned->members; member < end; member++) {
        memset((uint8_t *)set->mask + member->offset, UINT8_MAX, member->bytes);
        set->words = MAX_OF(set->words, LAYER_PADDED(member->offset + member->bytes) / sizeof(uint64_t));
    }
    const uint64_t *value = planned->values;
    for (uint32_t i = 0; i < planned->record->value_count; i++) {
        uint64_t push[PUSH_WORDS] = {0};
        for (const LayerPlanMember *member = planned->members; member < end; member++) {
            memcpy((uint8_t *)push + member->offset, value++, member->bytes);
        }
        add(set, push, false);
    }
}

TwinSet *twin_set_create(Device *device, PipelineRecipe *recipe) {
    const PlannedKernel *planned = recipe->module ? plan_find(recipe_hash(recipe)) : NULL;
    TwinSet *set = planned ? LAYER_NEW(TwinSet, 1) : NULL;
    if (!set || !layouts_hold(device, recipe)) {
        free(set);
        return NULL;
    }
    set->device = device;
    set->recipe = *recipe;
    set->planned = planned;
    *recipe = (PipelineRecipe){0};
    plan_counts()->planned_pipelines++;
    add_planned(set);
    bool may_wait = set->recipe.flags & KERNEL_SHADER_OBJECT ||
                    !(set->recipe.create_flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    for (const Twin *twin = set->newest; may_wait && twin; twin = twin->older) {
        twin_builders_await(&twin->job);
    }
    return set;
}

void twin_set_destroy(void *twin_set) {
    TwinSet *set = twin_set;
    const DeviceCalls *next = &set->device->next;
    PFN_vkDestroyPipeline destroy =
        set->recipe.flags & KERNEL_SHADER_OBJECT ? next->DestroyShaderEXT : next->DestroyPipeline;
    if (set->device->is_inherited) { // its builders are in another process
        return;
    }
    for (Twin *twin = set->newest, *older; twin; twin = older) {
        twin_builders_cancel(&twin->job);
        destroy(set->device->handle, twin->handle, NULL);
        count_out(twin->is_learned);
        older = twin->older;
        free(twin);
    }
    layouts_release(set->device, &set->recipe);
    recipe_free(&set->recipe);
    free(set);
}

VkPipeline twin_for(TwinSet *set, const uint64_t *push) {
    const Twin *twin = find(set, push);
    if (twin) {
        return twin->handle;
    }
    pthread_mutex_lock(&set->adding);
    plan_counts()->capped_dispatches += !add(set, push, true);
    pthread_mutex_unlock(&set->adding);
    return VK_NULL_HANDLE;
}
