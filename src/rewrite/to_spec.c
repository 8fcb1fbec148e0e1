// Turns push and uniform members into specialization constants. The block stays as it is. A load of the
// member becomes the constant; a load of something around it gets the constant inserted; and where an index
// is only known at run time, a comparison chooses between the two.
#include "model/format.h"
#include "rewrite/passes.h"
#include "spirv/names.h"

// A mover's bytes as one variable has them. Each variable of a binding may give them a type of its own.
typedef struct {
    Location location;
    uint32_t constant;
    ScalarType constant_type;
} Member;

typedef struct {
    Edit *edit;
    const SpirvEntry *entry;
    LIST(Member) members;
    bool *holds_members; // by global_index
    Words *paths;        // by the index of a pointer into a block: the ids that index its way there
} Converter;

// A block may hold narrow numbers by a storage capability alone, which allows no constants of them.
static void allow_constants(Edit *edit, ScalarType type) {
    if (type == SCALAR_F16) {
        edit_require(edit, SpvCapabilityFloat16, "shaderFloat16");
    } else if (scalar_size(type) == 2) {
        edit_require(edit, SpvCapabilityInt16, "shaderInt16");
    } else if (scalar_size(type) == 1) {
        edit_require(edit, SpvCapabilityInt8, "shaderInt8");
    }
}

// The search of one variable for the movers' members.
typedef struct {
    Converter *converter;
    const Instruction *variable;
    LIST(Mover *) movers;
    const uint32_t *constants; // one for each of them
    const Mover *torn;         // its bytes are also read as a number of another size
} BlockSearch;

static bool overlap(ByteRange a, ByteRange b) {
    return a.start < b.end && b.start < a.end;
}

static bool is_read(const BlockSearch *search, ByteRange bytes) {
    LIST_EACH (const ByteRange, read, &search->converter->entry->accesses[search->variable->index].reads) {
        if (overlap(*read, bytes)) {
            return true;
        }
    }
    return false;
}

static void locate_leaf(const Leaf *leaf, void *context) {
    BlockSearch *search = context;
    Converter *converter = search->converter;
    Edit *edit = converter->edit;
    ByteRange bytes = {leaf->place.offset,
                       leaf->place.offset + layout_of(&converter->entry->layouts, leaf->place.type)->size};
    for (size_t i = 0; i < search->movers.count; i++) {
        Mover *mover = search->movers.items[i];
        Key key = mover->move->key;
        ByteRange wanted = {key.member->offset, key.member->offset + scalar_size(key.type)};
        Location location = {search->variable->result, .offset = key.member->offset};
        if (!overlap(bytes, wanted)) {
            continue;
        }
        if (bytes.start != wanted.start || bytes.end != wanted.end ||
            !scalar_type_of(edit->module, leaf->place.type, &location.type)) {
            search->torn = is_read(search, bytes) ? mover : search->torn;
            continue;
        }
        for (uint32_t depth = 0; depth < leaf->depth; depth++) {
            LIST_ADD(edit->arena, &location.indices, leaf->indices[depth]);
        }
        if (location.type == key.type && !mover->location.variable) {
            mover->location = location;
        }
        allow_constants(edit, location.type);
        converter->holds_members[search->variable->index] = true;
        LIST_ADD(edit->arena, &converter->members, (Member){location, search->constants[i], key.type});
    }
}

// For the movers that lie in the same block as `first`, which is the first of them.
static bool locate_in_block(Converter *converter, Movers *movers, Mover *first, Error *error) {
    const SpirvEntry *entry = converter->entry;
    Edit *edit = converter->edit;
    const Binding *uniform = first->move->key.uniform;
    BlockSearch search = {converter};
    Words constants = {0};
    for (Mover *mover = first; mover < movers->items + movers->count; mover++) {
        Key key = mover->move->key;
        if (key.member && key.uniform == uniform) {
            uint32_t constant =
                edit_spec_constant(edit, mover->spec_id, (Scalar){key.type, mover->move->value.bits});
            edit_name(edit, constant, DECORATION_WHOLE, key.member->path);
            LIST_ADD(edit->arena, &search.movers, mover);
            LIST_ADD(edit->arena, &constants, constant);
        }
    }
    search.constants = constants.items;
    size_t budget = 2 * LEAF_BUDGET;
    for (size_t i = 0; i < (uniform ? uniform->variables.count : entry->push != NULL); i++) {
        search.variable = uniform ? definition_of(edit->module, uniform->variables.items[i]) : entry->push;
        each_leaf(&entry->layouts, pointee_of(edit->module, search.variable)->result, &budget, locate_leaf,
                  &search);
    }
    LIST_EACH (Mover *const, mover, &search.movers) {
        if (!(*mover)->location.variable) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s has a type that is unknown to this tool; leave it out of --vary",
                        format_key(edit->arena, (*mover)->move->key.name));
        }
    }
    return !search.torn ||
           FAIL(error, EXIT_BAD_INPUT,
                "another block on the binding of %s reads its bytes as an address or as numbers "
                "of another size; leave it out of --vary",
                format_key(edit->arena, search.torn->move->key.name));
}

static bool is_literal(const Converter *converter, uint32_t id) {
    uint32_t opcode = definition_of(&converter->entry->module, id)->opcode;
    return opcode == SpvOpConstant || opcode == SpvOpConstantNull;
}

typedef enum { NEVER, PERHAPS, ALWAYS } Certainty;

static Certainty leads_to(const Converter *converter, const Instruction *pointer, const Member *member) {
    const Words *path = &converter->paths[pointer->index];
    const Words *indices = &member->location.indices;
    bool in_same_variable = converter->entry->origins[pointer->index] ==
                            global_index(converter->edit->module, member->location.variable);
    Certainty certainty = in_same_variable && path->count <= indices->count ? ALWAYS : NEVER;
    for (size_t i = 0; i < path->count && certainty != NEVER; i++) {
        if (!is_literal(converter, path->items[i])) {
            certainty = PERHAPS;
        } else if (entry_value(converter->entry, path->items[i]).bits != indices->items[i]) {
            certainty = NEVER;
        }
    }
    return certainty;
}

static uint32_t compare_indices(Converter *converter, const Words *path, const Member *member) {
    Edit *edit = converter->edit;
    uint32_t bool_type = edit_scalar_type(edit, SCALAR_BOOL);
    uint32_t all = 0;
    for (size_t i = 0; i < path->count; i++) {
        if (!is_literal(converter, path->items[i])) {
            uint32_t type = definition_of(edit->module, path->items[i])->type;
            Scalar wanted = scalar_from_integer(layout_of(&converter->entry->layouts, type)->number,
                                                member->location.indices.items[i]);
            uint32_t equal =
                COMPUTE(edit, TO_PLACE, SpvOpIEqual, bool_type, path->items[i], edit_constant(edit, wanted));
            all = all ? COMPUTE(edit, TO_PLACE, SpvOpLogicalAnd, bool_type, all, equal) : equal;
        }
    }
    return all;
}

// Returns `loaded`, of that type, with the member's constant in the member's place.
static uint32_t substitute(Converter *converter, const Instruction *pointer, const Member *member,
                           uint32_t type, uint32_t loaded) {
    Edit *edit = converter->edit;
    const Words *path = &converter->paths[pointer->index];
    const uint32_t *rest = member->location.indices.items + path->count;
    size_t rest_count = member->location.indices.count - path->count;
    uint32_t member_type = edit_scalar_type(edit, member->location.type);
    uint32_t value = member->location.type == member->constant_type
                         ? member->constant
                         : COMPUTE(edit, TO_PLACE, SpvOpBitcast, member_type, member->constant);
    if (leads_to(converter, pointer, member) == PERHAPS) {
        uint32_t other = loaded;
        if (rest_count) {
            other = COMPUTE(edit, TO_PLACE, SpvOpCompositeExtract, member_type, loaded);
            edit_extend(edit, TO_PLACE, rest, rest_count);
        }
        uint32_t is_member = compare_indices(converter, path, member);
        value = COMPUTE(edit, TO_PLACE, SpvOpSelect, member_type, is_member, value, other);
    }
    if (rest_count) {
        value = COMPUTE(edit, TO_PLACE, SpvOpCompositeInsert, type, value, loaded);
        edit_extend(edit, TO_PLACE, rest, rest_count);
    }
    return value;
}

// For an OpLoad or an OpCopyMemory. Returns whether it may read one of the members.
static bool convert_read(Converter *converter, const Instruction *read, const Instruction *pointer) {
    Edit *edit = converter->edit;
    const Words *path = &converter->paths[pointer->index];
    uint32_t type = pointee_of(edit->module, pointer)->result;
    uint32_t value = 0;
    LIST_EACH (const Member, member, &converter->members) {
        Certainty certainty = leads_to(converter, pointer, member);
        if (certainty == NEVER) {
            continue;
        }
        if (!value) {
            bool is_just_it = certainty == ALWAYS && path->count == member->location.indices.count;
            edit_replace(edit, read);
            value = is_just_it ? member->constant : COMPUTE(edit, TO_PLACE, SpvOpLoad, type, pointer->result);
        }
        value = substitute(converter, pointer, member, type, value);
    }
    if (value && read->opcode == SpvOpLoad) {
        EMIT(edit, TO_PLACE, SpvOpCopyObject, type, read->result, value);
    } else if (value) {
        edit_store_for_copy(edit, read, value);
    }
    return value != 0;
}

static void extend_path(Converter *converter, const Instruction *chain, const Instruction *base) {
    const Words *start = &converter->paths[base->index];
    Words path = {0};
    for (size_t i = 0; i < start->count + chain->count - 4 && i <= MAX_TYPE_DEPTH; i++) {
        LIST_ADD(converter->edit->arena, &path,
                 i < start->count ? start->items[i] : chain->words[4 + i - start->count]);
    }
    converter->paths[chain->index] = path;
}

bool to_spec(Edit *edit, const SpirvEntry *entry, Movers *movers, bool *reaches_others, Error *error) {
    const Module *module = &entry->module;
    Converter converter = {edit, entry,
                           .holds_members = ARENA_NEW(edit->arena, bool, module_global_count(module)),
                           .paths = ARENA_NEW(edit->arena, Words, module->count)};
    LIST_EACH (Mover, mover, movers) {
        if (mover->move->key.member && !mover->location.variable &&
            !locate_in_block(&converter, movers, mover, error)) {
            return false;
        }
    }
    EACH_IN_FUNCTIONS (user, module) {
        for (uint32_t i = 1; i < user->count && entry_runs(entry, user) && !edit_is_too_large(edit); i++) {
            const Instruction *pointer = definition_of(module, user->words[i]);
            uint32_t block = entry->origins[pointer->index];
            if (!role_is_use(user->roles[i]) || !converter.holds_members[block]) {
                continue;
            }
            if (i == 3 && (is_access_chain(user) || user->opcode == SpvOpCopyObject)) {
                extend_path(&converter, user, pointer);
            } else if ((i == 3 && user->opcode == SpvOpLoad) || (i == 2 && user->opcode == SpvOpCopyMemory)) {
                bool converted = convert_read(&converter, user, pointer);
                *reaches_others |= converted && entry->reach[user->function] & REACHED_BY_OTHERS;
            } else {
                return FAIL(error, EXIT_BAD_INPUT,
                            "a pointer into the %s reaches %s at byte %zu, so its members cannot be moved",
                            &module->instructions[block] == entry->push ? "push block" : "uniform buffer",
                            opcode_name(edit->arena, user->opcode), byte_offset_of(module, user));
            }
        }
    }
    return true;
}
