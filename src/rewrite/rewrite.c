#include "rewrite/rewrite.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/format.h"
#include "rewrite/passes.h"
#include "spirv/classify.h"
#include "spirv/entry_memory.h"
#include "spirv/read.h"
#include "spirv/validate.h"
#include "spirv/workgroup.h"

typedef struct {
    Arena *arena, *scratch;
    const Rewrite *rewrite;
    Rewritten *rewritten;
    Error *error;
    Movers movers; // the moves that change anything

    // The module after the passes so far, and the edit of the next one.
    Shader shader;
    const SpirvEntry *entry;
    Edit edit;
} Rewriter;

const Mover *mover_of(const Module *module, const Instruction *constant, const Movers *movers) {
    uint32_t spec_id;
    if (spec_id_of(module, constant, &spec_id)) {
        LIST_EACH (const Mover, mover, movers) {
            if (mover->spec_id == spec_id) {
                return mover;
            }
        }
    }
    return NULL;
}

static bool stays(const Move *move, Form form) {
    return form == key_form(move->key) || (form == FORM_HOISTED && move->key.member && !move->hoisted.count);
}

static bool check_keys(Arena *scratch, const Rewrite *rewrite, Error *error) {
    StringList pinned = {0};
    LIST_EACH (const Move, move, &rewrite->moves) {
        Key key = move->key;
        for (const Move *earlier = rewrite->moves.items; earlier < move; earlier++) {
            if (key_equal(earlier->key, key)) {
                return FAIL(error, EXIT_BAD_INPUT, "%s is named twice; give each key to --vary once",
                            format_key(scratch, key.name));
            }
        }
        if (key.member && key.member->address == ADDRESS_POINTER && !stays(move, rewrite->form)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "%s is a buffer's address, which is known only at run time, so it cannot take the form "
                "%s; leave it out of --vary",
                format_key(scratch, key.name), form_name(rewrite->form));
        }
        if (key.constant && key.constant->class == CONSTANT_PINNED && rewrite->form != FORM_SPEC &&
            rewrite->form != FORM_BAKED) {
            LIST_ADD(
                scratch, &pinned,
                arena_format(scratch,
                             "%s is pinned: it %s, so it cannot take the form %s; compare its values with "
                             "--tune %s=VALUES, or use the form baked",
                             format_key(scratch, key.name), key.constant->reason, form_name(rewrite->form),
                             key.name));
        }
    }
    return pinned.count == 0 || FAIL(error, EXIT_BAD_INPUT, "%s", text_join(scratch, &pinned, "\n"));
}

// A copy whose hoisted values are distinct, and none unless the form is `hoisted`. It stops past the limit.
static const Move *tidy(Arena *arena, const Move *move, Form form) {
    Move *copy = ARENA_NEW(arena, Move, 1);
    *copy = (Move){move->key, move->value};
    for (size_t i = 0; form == FORM_HOISTED && i < move->hoisted.count; i++) {
        bool is_new = copy->hoisted.count <= SPIRV_MAX_HOISTED_BODIES;
        for (size_t k = 0; is_new && k < copy->hoisted.count; k++) {
            is_new = copy->hoisted.items[k].bits != move->hoisted.items[i].bits;
        }
        if (is_new) {
            LIST_ADD(arena, &copy->hoisted, move->hoisted.items[i]);
        }
    }
    return copy;
}

static uint64_t first_free_spec_id(const Module *module) {
    uint64_t free_id = 0;
    EACH_GLOBAL (constant, module) {
        uint32_t spec_id;
        if (spec_id_of(module, constant, &spec_id)) {
            free_id = MAX_OF(free_id, (uint64_t)spec_id + 1);
        }
    }
    return free_id;
}

static bool choose_movers(Rewriter *rewriter) {
    Form form = rewriter->rewrite->form;
    uint64_t next_id = first_free_spec_id(&rewriter->entry->module);
    uint64_t bodies = 0;
    LIST_EACH (const Move, given, &rewriter->rewrite->moves) {
        const Move *move = tidy(rewriter->scratch, given, form);
        if (stays(move, form)) {
            continue;
        }
        if (move->key.member && next_id > UINT32_MAX) {
            return FAIL(rewriter->error, EXIT_BAD_INPUT,
                        "no SpecId is left above the module's highest for %s; give its constants lower ids",
                        format_key(rewriter->scratch, move->key.name));
        }
        uint32_t spec_id = move->key.constant ? move->key.constant->id : (uint32_t)next_id++;
        LIST_ADD(rewriter->scratch, &rewriter->movers, (Mover){move, spec_id});
        if (move->hoisted.count) {
            bodies = MIN_OF(MAX_OF(bodies, 1) * move->hoisted.count, UINT32_MAX);
        }
    }
    rewriter->rewritten->bodies = (uint32_t)bodies;
    if (form == FORM_HOISTED && bodies == 0) {
        return FAIL(rewriter->error, EXIT_BAD_INPUT,
                    "the form hoisted needs the values that get a body of their own; add --values %s=VALUES",
                    rewriter->rewrite->moves.count ? rewriter->rewrite->moves.items[0].key.name : "KEY");
    }
    if (bodies > SPIRV_MAX_HOISTED_BODIES) {
        return FAIL(
            rewriter->error, EXIT_BAD_INPUT,
            "the lists of --values multiply to more than %d bodies, the limit of hoisted; list fewer values",
            SPIRV_MAX_HOISTED_BODIES);
    }
    return true;
}

static bool open_module(Rewriter *rewriter) {
    rewriter->entry = entry_open(rewriter->scratch, &rewriter->shader, rewriter->error);
    if (rewriter->entry) {
        rewriter->edit = edit_start(rewriter->scratch, &rewriter->entry->module);
    }
    return rewriter->entry != NULL;
}

static bool finish_pass(Rewriter *rewriter) {
    LIST_EACH (const char *, feature, &rewriter->edit.features) {
        LIST_ADD(rewriter->arena, &rewriter->rewritten->duties,
                 arena_format(rewriter->arena, "the host must now enable the device feature %s", *feature));
    }
    return edit_finish(&rewriter->edit, rewriter->scratch, &rewriter->shader.code, rewriter->error) &&
           open_module(rewriter);
}

static void add_note(Rewriter *rewriter, const char *note) {
    const char *earlier = rewriter->rewritten->note;
    rewriter->rewritten->note = earlier ? arena_format(rewriter->arena, "%s; %s", earlier, note) : note;
}

static bool convert_members(Rewriter *rewriter) {
    bool has_members = false;
    LIST_EACH (const Mover, mover, &rewriter->movers) {
        has_members |= mover->move->key.member != NULL;
    }
    if (!has_members) {
        return true;
    }
    bool reaches_others = false;
    if (!to_spec(&rewriter->edit, rewriter->entry, &rewriter->movers, &reaches_others, rewriter->error)) {
        return false;
    }
    if (reaches_others) {
        add_note(rewriter, "another entry point shares a function that read a moved member, and now gets "
                           "the given value there as a constant");
    }
    return finish_pass(rewriter);
}

static Slot choose_slot(const Rewriter *rewriter) {
    if (rewriter->rewrite->uniform_slot) {
        return *rewriter->rewrite->uniform_slot;
    }
    Bindings bindings = entry_bindings(rewriter->scratch, rewriter->entry);
    return slot_after(&bindings);
}

// Null when the push block can take the movers.
static const char *why_not_pushed(const Rewriter *rewriter, const Movers *movers) {
    const SpirvEntry *entry = rewriter->entry;
    if (entry->push && variable_layout(entry, entry->push)->is_specialized) {
        return "the push block has no fixed end: a specialization constant sizes an array in it";
    }
    uint32_t limit =
        rewriter->rewrite->push_limit ? rewriter->rewrite->push_limit : SPIRV_GUARANTEED_PUSH_BYTES;
    uint64_t bytes = block_end(movers, push_block_end(entry));
    return bytes <= limit ? NULL
                          : arena_format(rewriter->scratch,
                                         "the push block would take %" PRIu64 " bytes and the limit is %u",
                                         bytes, limit);
}

static bool place_in_push_block(Rewriter *rewriter) {
    if (push_block_is_shared(rewriter->entry)) {
        LIST_ADD(rewriter->arena, &rewriter->rewritten->duties,
                 "another entry point shares the push block, and needs the longer push range too");
    }
    to_push(&rewriter->edit, rewriter->entry, &rewriter->movers);
    return finish_pass(rewriter);
}

static bool place_in_uniform_buffer(Rewriter *rewriter) {
    Rewritten *rewritten = rewriter->rewritten;
    rewritten->uniform_slot = choose_slot(rewriter);
    rewritten->uniform_bytes = (uint32_t)(block_end(&rewriter->movers, 0) + 15) / 16 * 16;
    to_ubo(&rewriter->edit, rewriter->entry, &rewriter->movers, rewritten->uniform_slot);
    return finish_pass(rewriter);
}

static bool all_have_locations(const Movers *movers) {
    return block_end(movers, 0) == 0;
}

// A copy in which the members that leave their blocks for `form` have no location.
static Movers uprooted(const Rewriter *rewriter, Form form) {
    Movers movers = {0};
    LIST_EACH (const Mover, mover, &rewriter->movers) {
        bool leaves = form != FORM_HOISTED && form != key_form(mover->move->key);
        LIST_ADD(rewriter->scratch, &movers, leaves ? (Mover){mover->move, mover->spec_id} : *mover);
    }
    return movers;
}

static bool give_locations(Rewriter *rewriter) {
    Movers leaving = uprooted(rewriter, rewriter->rewrite->form);
    if (all_have_locations(&leaving)) {
        return true;
    }
    if (rewriter->rewrite->form == FORM_UBO) {
        rewriter->movers = leaving;
        return place_in_uniform_buffer(rewriter);
    }
    const char *obstacle = why_not_pushed(rewriter, &leaving);
    if (!obstacle) {
        rewriter->movers = leaving;
        return place_in_push_block(rewriter);
    }
    rewriter->rewritten->spilled_to_uniform = true;
    add_note(rewriter, arena_format(rewriter->arena, "in a uniform buffer, because %s", obstacle));
    return all_have_locations(&rewriter->movers) || place_in_uniform_buffer(rewriter);
}

// Sizes that still depend on a specialization constant are the host's to get right.
static bool check_literal_sizes(const Rewriter *rewriter) {
    const SpirvEntry *entry = rewriter->entry;
    EACH_GLOBAL (array, &entry->module) {
        if (array->opcode == SpvOpTypeArray &&
            definition_of(&entry->module, array->words[3])->opcode == SpvOpConstant &&
            !check_array_length(rewriter->scratch, entry, array, rewriter->error)) {
            return false;
        }
    }
    WorkgroupAxis axes[3];
    entry_workgroup(entry, axes);
    for (int i = 0; i < 3; i++) {
        if (axes[i].source && axes[i].source->opcode == SpvOpConstant && axes[i].size == 0) {
            return FAIL(rewriter->error, EXIT_BAD_INPUT,
                        "the baked workgroup size in %c would be 0; set it with --spec", "xyz"[i]);
        }
    }
    return true;
}

static bool run_passes(Rewriter *rewriter) {
    Form form = rewriter->rewrite->form;
    if (!convert_members(rewriter)) {
        return false;
    }
    if (form == FORM_SPEC) {
        rewriter->rewritten->fused_sums =
            rewriter->rewrite->fuses_sums ? fuse_sums(&rewriter->edit, rewriter->entry) : 0;
        return !rewriter->rewritten->fused_sums || finish_pass(rewriter);
    }
    if (form == FORM_BAKED) {
        to_baked(&rewriter->edit, rewriter->entry, &rewriter->movers);
        return finish_pass(rewriter) && check_literal_sizes(rewriter);
    }
    return give_locations(rewriter) &&
           to_run_time(&rewriter->edit, rewriter->entry, &rewriter->movers, form == FORM_HOISTED,
                       rewriter->error) &&
           finish_pass(rewriter);
}

static HostValue host_value_of(const Rewriter *rewriter, const Move *move) {
    Key key = move->key;
    Form form = rewriter->rewrite->form;
    LIST_EACH (const Mover, mover, &rewriter->movers) {
        if (!key_equal(mover->move->key, key)) {
            continue;
        }
        if (form == FORM_SPEC || form == FORM_BAKED) {
            return (HostValue){key, move->value, form, .spec_id = mover->spec_id};
        }
        const Instruction *block = definition_of(&rewriter->entry->module, mover->location.variable);
        return (HostValue){key, move->value,
                           is_variable_in(block, SpvStorageClassUniform) ? FORM_UBO : FORM_PUSH,
                           .offset = mover->location.offset};
    }
    return key.constant ? (HostValue){key, move->value, FORM_SPEC, .spec_id = key.constant->id}
                        : (HostValue){key, move->value, key_form(key), .offset = key.member->offset};
}

static bool rewrite_module(Rewriter *rewriter) {
    Rewritten *rewritten = rewriter->rewritten;
    if (!check_keys(rewriter->scratch, rewriter->rewrite, rewriter->error) || !open_module(rewriter) ||
        !choose_movers(rewriter)) {
        return false;
    }
    if (rewriter->movers.count) {
        if (module_has_untyped_variables(&rewriter->entry->module)) {
            return FAIL(rewriter->error, EXIT_BAD_INPUT,
                        "a module with " UNTYPED_VARIABLES " cannot be rewritten");
        }
        if (!run_passes(rewriter)) {
            return false;
        }
        ShaderCode code = rewriter->shader.code;
        if (!spirv_validate(code, rewriter->error)) {
            return FAIL_AT(rewriter->error, "the form %s gives an ", form_name(rewriter->rewrite->form));
        }
        rewritten->code = (ShaderCode){
            arena_copy(rewriter->arena, code.words, code.count * sizeof *code.words), code.count};
    }
    rewritten->push_bytes = entry_push_bytes(rewriter->entry);
    LIST_EACH (const Move, move, &rewriter->rewrite->moves) {
        HostValue host_value = host_value_of(rewriter, move);
        LIST_ADD(rewriter->arena, &rewritten->host_values, host_value);
        if (host_value.form ==
            FORM_PUSH) { // the entry point may not count a block that it never reads as its own
            uint32_t end = host_value.offset + (uint32_t)scalar_size(host_value.key.type);
            rewritten->push_bytes = MAX_OF(rewritten->push_bytes, (end + 3) / 4 * 4);
        }
    }
    return true;
}

bool spirv_rewrite(Arena *arena, const Rewrite *rewrite, Rewritten *rewritten, Error *error) {
    Arena scratch = {0};
    *rewritten = (Rewritten){.code = rewrite->shader.code};
    Rewriter rewriter = {arena, &scratch, rewrite, rewritten, error, .shader = rewrite->shader};
    bool done = rewrite_module(&rewriter);
    arena_free(&scratch);
    return done;
}
