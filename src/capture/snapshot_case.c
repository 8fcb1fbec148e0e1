#include "capture/snapshot_case.h"

#include <math.h>
#include <string.h>

#include "capture/snapshot_resources.h"
#include "case/resources.h"
#include "model/format.h"

#define UNFIT(saved, ...) FAIL((saved)->why_not, EXIT_BAD_INPUT, __VA_ARGS__)

// ---- The pipeline

// The layer knows a constant's bytes, and only the module its type.
static bool set_shader(Arena *arena, const Shader *given, CasePass *pass, Error *why_not) {
    Shader *shader = &pass->dispatch.shader;
    *shader = (Shader){given->code, given->entry};
    if (!spirv_interface(arena, shader, &pass->interface, why_not)) {
        return false;
    }
    LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
        const SpecValue *found = spec_value_find(&given->spec, constant->id);
        if (found) {
            Scalar value = scalar_load(constant->type, &found->value.bits, 0);
            value.bits = value.type == SCALAR_BOOL ? value.bits != 0 : value.bits;
            LIST_ADD(arena, &shader->spec, (SpecValue){constant->id, value});
        }
    }
    return spirv_interface(arena, shader, &pass->interface, why_not);
}

static void set_subgroups(const LayerKernel *kernel, CasePass *pass) {
    enum { SPIRV_1_6 = 0x00010600 }; // from which a driver may choose, unless a size is required
    pass->dispatch.subgroup_size = kernel->subgroup_size;
    pass->dispatch.full_subgroups = kernel->flags & KERNEL_FULL_SUBGROUPS;
    pass->dispatch.any_subgroup_size = !kernel->subgroup_size && (kernel->flags & KERNEL_ANY_SUBGROUP_SIZE ||
                                                                  pass->interface.spirv_version >= SPIRV_1_6);
}

// ---- Push and uniform members

// Where a block's bytes come from.
typedef struct {
    const Binding *uniform; // null for the push block
    uint32_t holder;        // as in a LayerAddress
    uint64_t first;         // of the block, within its holder
    Bytes bytes;
} BlockSource;

static const LayerAddress *address_in(const Snapshot *snapshot, const BlockSource *source,
                                      const BlockMember *member) {
    LIST_EACH (const LayerAddress, address, &snapshot->addresses) {
        if (member->used && member->address != ADDRESS_NEVER && address->holder == source->holder &&
            address->at == source->first + member->offset) {
            return address;
        }
    }
    return NULL;
}

// Past the bytes that there are, it is zero.
static Scalar member_value(const BlockSource *source, const BlockMember *member) {
    bool is_inside = member->offset + scalar_size(member->type) <= source->bytes.size;
    return is_inside ? scalar_load(member->type, source->bytes.data + member->offset, 0)
                     : (Scalar){member->type};
}

// Only the members that the shader reads get a value.
static bool add_block(SavedResources *saved, const BlockSource *source, CasePass *pass) {
    Arena *arena = saved->arena;
    const BlockMembers *members = source->uniform ? &source->uniform->members : &pass->interface.push;
    FilledBlock block = {source->uniform, members, .is_set = ARENA_NEW(arena, bool, members->count)};
    LIST_EACH (const BlockMember, member, members) {
        block.size = MAX_OF(block.size, member->offset + scalar_size(member->type));
    }
    block.bytes = ARENA_NEW(arena, uint8_t, block.size);
    LIST_EACH (const BlockMember, member, members) {
        const LayerAddress *address = address_in(saved->snapshot, source, member);
        Scalar value = member_value(source, member);
        if (address) {
            LIST_ADD(arena, &block.addresses,
                     (AddressPatch){member->offset, saved_use_by_address(saved, address->target, member),
                                    address->offset});
        } else if (member->used && member->address == ADDRESS_POINTER && value.bits) {
            return UNFIT(saved, "it is given an address that lies in no known buffer");
        }
        scalar_store(value, block.bytes + member->offset, 0);
        block.is_set[member - members->items] = member->used;
    }
    LIST_ADD(arena, &pass->blocks, block);
    return true;
}

// Members can be read and varied, and can hold addresses. But text does not keep the bits of a NaN.
static bool is_better_by_members(const Snapshot *snapshot, const BlockSource *source) {
    bool has_address = false;
    bool has_nan = false;
    LIST_EACH (const BlockMember, member, &source->uniform->members) {
        has_address |= address_in(snapshot, source, member) != NULL;
        has_nan |= member->used && isnan(scalar_to_double(member_value(source, member)));
    }
    return has_address || (binding_is_asked_by_member(source->uniform) && !has_nan);
}

// ---- Descriptors

typedef LIST(const LayerBind) SavedBinds;

static SavedBinds binds_of(const Snapshot *snapshot, Slot slot) {
    SavedBinds found = {0};
    LIST_EACH (const LayerBind, bind, &snapshot->binds) {
        if (slot_equal(slot, (Slot){bind->set, bind->binding})) {
            found.items = found.items ? found.items : bind;
            found.count += found.items + found.count == bind;
        }
    }
    return found;
}

static bool can_serve(const Snapshot *snapshot, const LayerBind *bind, const Binding *binding) {
    ResourceKind wanted = binding_is_buffer(binding) ? RESOURCE_BUFFER : RESOURCE_IMAGE;
    return (!binding_takes_sampler(binding) || bind->sampler != LAYER_NO_RESOURCE) &&
           (binding->kind == BINDING_SAMPLER || (bind->resource != LAYER_NO_RESOURCE &&
                                                 snapshot->resources.items[bind->resource].kind == wanted));
}

static Bind make_bind(SavedResources *saved, const LayerBind *from, const Binding *binding,
                      uint32_t element) {
    Bind bind = {binding->slot, .element = element};
    if (binding_takes_sampler(binding)) {
        bind.sampler = saved_use_in_binding(saved, from->sampler, binding, element);
    }
    if (binding->kind == BINDING_SAMPLER) {
        return bind;
    }
    const LayerResource *resource = &saved->snapshot->resources.items[from->resource];
    uint64_t count = from->count == snapshot_extent(resource) ? 0 : from->count;
    bind.resource = saved_use_in_binding(saved, from->resource, binding, element);
    if (snapshot_has_levels(resource)) {
        bind.level = (uint32_t)from->first;
        bind.levels = (uint32_t)count;
    } else {
        bind.offset = from->first;
        bind.range = count;
    }
    return bind;
}

// An element that the program left empty is never reached, so the first stands in for it.
static bool add_binds(SavedResources *saved, const SavedBinds *binds, const Binding *binding,
                      CasePass *pass) {
    uint64_t length = !binding->is_array ? 1
                      : binding->count   ? binding->count
                                         : (uint64_t)binds->items[binds->count - 1].element + 1;
    if (length > MAX_ARRAY_DESCRIPTORS) {
        return UNFIT(saved, "it has an array of over %d descriptors", MAX_ARRAY_DESCRIPTORS);
    }
    size_t next = 0;
    for (uint32_t element = 0; element < length; element++) {
        bool is_given = next < binds->count && binds->items[next].element == element;
        LIST_ADD(saved->arena, &pass->dispatch.binds,
                 make_bind(saved, &binds->items[is_given ? next++ : 0], binding, element));
    }
    return true;
}

static bool add_binding(SavedResources *saved, const Binding *binding, CasePass *pass) {
    SavedBinds binds = binds_of(saved->snapshot, binding->slot);
    bool is_served = binds.count > 0;
    LIST_EACH (const LayerBind, bind, &binds) {
        is_served &= can_serve(saved->snapshot, bind, binding);
    }
    if (!is_served) {
        return UNFIT(saved, "nothing was saved of its binding %s",
                     format_binding(saved->arena, binding->slot, binding->name));
    }
    if (binding_is_uniform(binding)) {
        const LayerBind *bind = binds.items;
        Bytes whole;
        if (!saved_read(saved, bind->resource, &whole)) {
            return false;
        }
        BlockSource source = {binding, bind->resource, bind->first, {whole.data + bind->first, bind->count}};
        if (is_better_by_members(saved->snapshot, &source)) {
            return add_block(saved, &source, pass);
        }
    }
    return add_binds(saved, &binds, binding, pass);
}

// A file would hold the program's address, which means nothing in a replay.
static bool check_stored_addresses(const SavedResources *saved) {
    LIST_EACH (const LayerAddress, address, &saved->snapshot->addresses) {
        if (address->holder != LAYER_NO_RESOURCE && saved->uses[address->holder].has_type) {
            return UNFIT(saved, "it reads addresses from a buffer that is no plain uniform block");
        }
    }
    return true;
}

// ---- The whole

static bool make_pass(SavedResources *saved, CasePass *pass) {
    const SnapshotOrigin *origin = saved->origin;
    const uint32_t *groups = saved->snapshot->groups;
    if (!groups[0] || !groups[1] || !groups[2]) {
        return UNFIT(saved, "its grid is empty");
    }
    memcpy(pass->dispatch.groups, groups, sizeof pass->dispatch.groups);
    bool ok = set_shader(saved->arena, &origin->shader, pass, saved->why_not);
    set_subgroups(&origin->kernel, pass);
    LIST_EACH (const Binding, binding, &pass->interface.bindings) {
        ok = ok && (!binding->used || add_binding(saved, binding, pass));
    }
    return ok && add_block(saved, &(BlockSource){NULL, LAYER_NO_RESOURCE, 0, origin->push}, pass) &&
           check_stored_addresses(saved);
}

static CaseExtras extras_of(Arena *arena, const SnapshotOrigin *origin) {
    CaseExtras extras = {.queue = origin->device->has_graphics_queue ? QUEUE_GRAPHICS : QUEUE_COMPUTE,
                         .other_work_bytes = origin->other_work_bytes};
    LIST_ADD(arena, &extras.comments, origin->about);
    LIST_ADD(arena, &extras.comments,
             "`expect` is the program's own output, which `rtol: 0` asks for exactly. Remove `expect` to try "
             "other inputs.");
    LIST_ADD(arena, &extras.stored,
             (StoredFile){origin->shader.code.words, arena_format(arena, "../%s", origin->module_file)});
    return extras;
}

SnapshotOutcome snapshot_write_case(const Snapshot *snapshot, const SnapshotOrigin *origin, Error *why_not) {
    Arena arena = {0};
    CasePass pass = {0};
    SavedResources saved = {
        &arena, snapshot, origin, &pass.interface, ARENA_NEW(&arena, SavedUse, snapshot->resources.count),
        why_not};
    CaseSpec spec = {.robust = origin->kernel.flags & (KERNEL_ROBUST | KERNEL_ROBUST_2),
                     .points = {&(CasePoint){.passes = {&pass, 1}}, 1}};
    CaseExtras extras = extras_of(&arena, origin);
    bool is_fit = make_pass(&saved, &pass);
    bool ok = is_fit && saved_resources_store(&saved, &spec.resources, &extras.stored) &&
              case_write(arena_format(&arena, "%s/" SNAPSHOT_CASES "/%s.yaml", origin->folder, origin->name),
                         &spec, extras, why_not);
    arena_free(&arena);
    return ok ? SNAPSHOT_WRITTEN : is_fit ? SNAPSHOT_LOST : SNAPSHOT_UNFIT;
}
