#include "case/block_values.h"

#include <string.h>

#include "base/text.h"
#include "case/buffer_syntax.h"
#include "case/resources.h"
#include "model/format.h"
#include "model/series.h"

enum { MAX_BLOCK_BYTES = 16 << 20, ADDRESS_BYTES = 8 };

static bool add_block(Arena *arena, CasePass *pass, const Binding *uniform, Error *error) {
    const BlockMembers *members = uniform ? &uniform->members : &pass->interface.push;
    uint64_t size = uniform ? uniform->least_bytes : pass->interface.push_bytes;
    LIST_EACH (const BlockMember, member, members) {
        size = MAX_OF(size, (uint64_t)member->offset + scalar_size(member->type));
    }
    if (size > MAX_BLOCK_BYTES) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: a %s block of %s is past the limit of %s", pass->shader->path,
                    uniform ? "uniform" : "push", text_size(arena, size), text_size(arena, MAX_BLOCK_BYTES));
    }
    size_t unit = uniform ? 16 : 4; // a driver may read a uniform buffer in whole vectors
    size = (size + unit - 1) / unit * unit;
    LIST_ADD(arena, &pass->blocks,
             (FilledBlock){uniform, members, arena_alloc(arena, size, 1), size,
                           ARENA_NEW(arena, const OptionValue *, members->count),
                           ARENA_NEW(arena, bool, members->count)});
    return true;
}

FilledBlock *block_find(const CasePass *pass, const Binding *uniform) {
    LIST_EACH (FilledBlock, block, &pass->blocks) {
        if (uniform ? block->uniform && slot_equal(block->uniform->slot, uniform->slot) : !block->uniform) {
            return block;
        }
    }
    return NULL;
}

const char *block_member_name(Arena *arena, const CasePass *pass, const FilledBlock *block,
                              const BlockMember *member) {
    return block->uniform ? key_of_uniform(arena, &pass->interface, block->uniform, member).name
                          : key_of_member(arena, &pass->interface, member).name;
}

// Several variables on one binding may each have a member there. An offset names them all, and a name gives
// the others its value unless they get their own.
static void claim_aliases(const FilledBlock *block, const BlockMember *member, const OptionValue *given,
                          bool by_offset) {
    for (size_t i = 0; block->uniform && block->uniform->variables.count > 1 && i < block->members->count;
         i++) {
        const BlockMember *alias = &block->members->items[i];
        if (alias->offset == member->offset && scalar_size(alias->type) == scalar_size(member->type)) {
            block->sources[i] = by_offset ? given : block->sources[i];
            block->is_set[i] = true;
        }
    }
}

const AddressPatch *block_address_at(const FilledBlock *block, const BlockMember *member) {
    LIST_EACH (const AddressPatch, patch, &block->addresses) {
        if (member->offset >= patch->at && member->offset < patch->at + ADDRESS_BYTES) {
            return patch;
        }
    }
    return NULL;
}

// For a value that overrides one. Its target is then no longer in use, unless something else uses it.
static void forget_address(CasePass *pass, FilledBlock *block, const BlockMember *member) {
    const AddressPatch *patch = block_address_at(block, member);
    if (!patch) {
        return;
    }
    LIST_EACH (ResourceUse, use, &pass->uses) {
        if (use->kind == USE_ADDRESS && use->offset == patch->offset &&
            resource_id_equal(use->entry->resource.id, patch->target)) {
            *use = pass->uses.items[--pass->uses.count];
            break;
        }
    }
    block->addresses.items[patch - block->addresses.items] =
        block->addresses.items[block->addresses.count - 1];
    block->addresses.count--;
}

static bool set_address(const PassMaker *maker, FilledBlock *block, MemberValue value) {
    AddressPatch patch = {value.member->offset};
    if (!address_syntax_parse(maker->arena, value.text, maker->scope, &patch, maker->error)) {
        return false;
    }
    if (value.member->address == ADDRESS_NEVER) {
        return FAIL(maker->error, EXIT_BAD_INPUT,
                    "it cannot hold an address, as a buffer reference, a uint64_t or a uvec2 can");
    }
    if (!pass_use(maker, patch.target.name, (ResourceUse){USE_ADDRESS, .offset = patch.offset},
                  &patch.target)) {
        return false;
    }
    LIST_ADD(maker->arena, &block->addresses, patch);
    return true;
}

static bool set_member(const PassMaker *maker, FilledBlock *block, MemberValue value) {
    const BlockMember *member = value.member;
    Scalar number = {member->type};
    if (!value.is_upper_half) {
        forget_address(maker->pass, block, member);
        bool ok = target_is_address(value.text)
                      ? set_address(maker, block, value)
                      : expression_scalar(scalar_bools_as_numbers(maker->arena, value.text, member->type),
                                          maker->scope, member->type, &number, maker->error);
        if (!ok) {
            return false;
        }
    }
    scalar_store(number, block->bytes + member->offset, 0);
    block->is_begun = true;
    return member->address != ADDRESS_POINTER || !number.bits ||
           FAIL(maker->error, EXIT_BAD_INPUT,
                "it is a buffer reference, so write address(NAME), or 0 for none");
}

static bool set_members(const PassMaker *maker, const OptionValue *given, const KeyTarget *target) {
    Arena *arena = maker->arena;
    Error *error = maker->error;
    FilledBlock *block = block_find(maker->pass, target->uniform);
    if (!block) {
        return REFUSE(error, given, "binding %s has its contents from --buffer already",
                      format_slot(arena, target->uniform->slot));
    }
    MemberValues values = target_deal(arena, &maker->pass->interface, target, given->value);
    size_t room = 0;
    while (room < values.count && values.items[room].member) {
        room++;
    }
    if (values.count < target->least || values.count > room) {
        size_t most = values.count < target->least ? target->most : room;
        return REFUSE(error, given, "expected %s%zu value%s, but %s has %zu",
                      target->least < most ? "at most " : "", most, most == 1 ? "" : "s", given->value,
                      values.count);
    }
    LIST_EACH (const MemberValue, value, &values) {
        if (!set_member(maker, block, *value)) {
            return FAIL_AT(error, "%s %s: ", given->origin.place,
                           block_member_name(arena, maker->pass, block, value->member));
        }
        if (!pass_claim(&block->sources[value->member - block->members->items], given, error)) {
            return false;
        }
        block->is_set[value->member - block->members->items] = true;
        claim_aliases(block, value->member, given, target->by_offset);
    }
    return true;
}

static bool has_resource(const PassMaker *maker, const Binding *binding) {
    LIST_EACH (const Bind, bind, &maker->pass->dispatch.binds) {
        if (slot_equal(bind->slot, binding->slot)) {
            return true;
        }
    }
    return maker->table && resource_table_default(maker->table, binding, false);
}

bool blocks_fill(const PassMaker *maker) {
    CasePass *pass = maker->pass;
    bool ok = add_block(maker->arena, pass, NULL, maker->error);
    LIST_EACH (const Binding, binding, &pass->interface.bindings) {
        if (binding_is_uniform(binding) && !has_resource(maker, binding)) {
            ok = ok && add_block(maker->arena, pass, binding, maker->error);
        }
    }
    LIST_EACH (const OptionValue, given, &maker->option_list) {
        KeyTarget target;
        if (ok && option_value_sets_a_key(given) &&
            target_find(maker->arena, &pass->interface, given->option, given->key, &target, maker->error) ==
                KEY_FOUND &&
            target.member) {
            ok = set_members(maker, given, &target);
        }
    }
    return ok;
}

// A member that the shader never reads needs no value, and stays zero.
static void list_missing_members(const PassMaker *maker, const FilledBlock *block) {
    Arena *arena = maker->arena;
    const Binding *uniform = block->uniform;
    for (size_t i = 0; i < block->members->count && !missing_is_full(maker->missing); i++) {
        const BlockMember *member = &block->members->items[i];
        if (!member->used || block->is_set[i]) {
            continue;
        }
        if (uniform && !binding_is_asked_by_member(uniform) && !block->is_begun) {
            binding_list_missing(maker->table, uniform, false, maker->missing);
            return;
        }
        const char *name = block_member_name(arena, maker->pass, block, member);
        bool is_pointer = member->address == ADDRESS_POINTER;
        bool may_point = member->address == ADDRESS_POSSIBLE && maker->pass->interface.uses_addresses;
        missing_add(arena, maker->missing, uniform ? OPTION_UNIFORM : OPTION_PUSH,
                    is_pointer ? arena_format(arena, "'%s=address(NAME)'", name)
                               : arena_format(arena, "%s=<%s>", name, scalar_type_name(member->type)),
                    is_pointer  ? "of a --buffer NAME=TYPE:COUNT[:FILL]"
                    : may_point ? "or address(NAME), if it is one"
                                : NULL);
    }
}

void blocks_finish(const PassMaker *maker) {
    CasePass *pass = maker->pass;
    LIST_EACH (const FilledBlock, block, &pass->blocks) {
        if (maker->table) {
            list_missing_members(maker, block);
        }
        Bytes bytes = {block->bytes, block->size};
        if (!block->uniform) {
            pass->dispatch.push = bytes;
            pass->dispatch.addresses = block->addresses;
        } else if (block->uniform->used) {
            LIST_ADD(maker->arena, &pass->uniforms,
                     (Resource){{.slot = block->uniform->slot},
                                block->uniform->name,
                                SCALAR_U32,
                                bytes.size / sizeof(uint32_t),
                                .fill = {FILL_BYTES, .bytes = bytes},
                                .addresses = block->addresses});
        }
    }
}
