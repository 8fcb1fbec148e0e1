#include "inspect/change_names.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    Arena *arena;
    const ShaderInterface *interface;
    SourceChange *change;
    Form form;
} Namer;

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

// A module may call a thing anything. `punctuation` may stand in it after the first letter.
static bool is_glsl_name(const char *name, const char *punctuation) {
    bool fits =
        name && is_word_letter(*name) && !isdigit((unsigned char)*name) && !text_starts_with(name, "gl_");
    for (const char *letter = name; fits && *letter; letter++) {
        fits = is_word_letter(*letter) || strchr(punctuation, *letter);
    }
    return fits;
}

// "lights[2].count" as "lights_2_count".
static const char *path_as_word(Arena *arena, const char *path) {
    Text word = {.arena = arena};
    for (const char *letter = path; *letter; letter++) {
        if (*letter != ']') {
            text_add(&word, "%c", is_word_letter(*letter) ? *letter : '_');
        }
    }
    return text_string(&word);
}

static bool is_member(const BlockMembers *members, const char *name) {
    LIST_EACH (const BlockMember, member, members) {
        if (member->path && text_starts_with(member->path, name) &&
            !is_word_letter(member->path[strlen(name)])) {
            return true;
        }
    }
    return false;
}

static bool is_taken(const Namer *namer, const char *name) {
    bool taken = is_member(&namer->interface->push, name);
    LIST_EACH (const Binding, binding, &namer->interface->bindings) {
        taken |= is_member(&binding->members, name);
    }
    LIST_EACH (const SpecConstant, constant, &namer->interface->constants) {
        taken |= text_list_has(&constant->names, name);
    }
    LIST_EACH (const ValueChange, value, &namer->change->values) {
        taken |= text_equal(value->name, name) || text_equal(value->declared, name);
    }
    return taken;
}

static const char *fresh_name(const Namer *namer, const char *stem, const char *ending) {
    const char *name = arena_format(namer->arena, "%s_%s", stem, ending);
    for (size_t repeat = 2; is_taken(namer, name); repeat++) {
        name = arena_format(namer->arena, "%s_%s%zu", stem, ending, repeat);
    }
    return name;
}

static void name_constant(const Namer *namer, const SpecConstant *constant, ValueChange *value) {
    Arena *arena = namer->arena;
    for (size_t axis = 0; axis < 3; axis++) {
        if (namer->interface->workgroup_constants[axis] == constant) {
            value->workgroup_axes =
                arena_format(arena, "%s%c", value->workgroup_axes ? value->workgroup_axes : "", "xyz"[axis]);
        }
    }
    bool has_name = is_glsl_name(constant->name, "") && !constant->shares_name;
    value->is_only_size = value->workgroup_axes && !constant->name && !keys_lack_names(namer->interface);
    namer->change->lacks_names |= !has_name && !value->is_only_size;
    value->from = (ValuePlace){FORM_SPEC, constant->id};
    value->name = has_name ? arena_string(arena, constant->name)
                           : fresh_name(namer, "constant", arena_format(arena, "%u", constant->id));
}

// The new name differs from the member's, which stays in its block, and which many shaders give to a local.
static void name_member(const Namer *namer, Key key, ValueChange *value) {
    Arena *arena = namer->arena;
    const BlockMember *member = key.member;
    bool has_name = is_glsl_name(member->path, ".[]") && (key.uniform || !member->shares_path);
    const char *path = has_name ? member->path : arena_format(arena, "member_at_%u", member->offset);
    const char *block = is_glsl_name(member->block, "") ? member->block : NULL;
    namer->change->lacks_names |= !has_name;
    value->from = (ValuePlace){key_form(key), member->offset};
    value->replaces = block ? arena_format(arena, "%s.%s", block, path) : arena_string(arena, path);
    value->name = fresh_name(namer, path_as_word(arena, path), form_name(namer->form));
}

static const char *name_in_block(const Namer *namer, const ValueChange *value) {
    bool is_pushed = value_moves_to(value, FORM_PUSH);
    if ((is_pushed || value_moves_to(value, FORM_UBO)) && value_is_narrow(value)) {
        return fresh_name(namer, value->name, "word");
    }
    return is_pushed && is_member(&namer->interface->push, value->name)
               ? fresh_name(namer, value->name, "moved")
               : value->name;
}

static ValueChange value_change(const Namer *namer, const Move *move, const HostValue *host) {
    Arena *arena = namer->arena;
    Key key = move->key;
    ValueChange value = {
        .key = arena_string(arena, key.name),
        .type = key.type,
        .value = scalar_format(arena, move->value),
        .to = {host->form, host->form == FORM_SPEC ? host->spec_id : host->offset},
    };
    if (key.constant) {
        name_constant(namer, key.constant, &value);
    } else {
        name_member(namer, key, &value);
    }
    value.declared = name_in_block(namer, &value);
    if (key.uniform && key.uniform->variables.count > 1 && host->form != FORM_UBO) {
        LIST_ADD(arena, &namer->change->notes,
                 arena_format(
                     arena, "other blocks share the binding of %s, so replace what they read at byte %u too",
                     value.replaces, key.member->offset));
    }
    for (size_t i = 0; namer->form == FORM_HOISTED && i < move->hoisted.count; i++) {
        const char *listed = scalar_format(arena, move->hoisted.items[i]);
        if (!text_list_has(&value.hoisted, listed)) {
            LIST_ADD(arena, &value.hoisted, listed);
        }
    }
    return value;
}

SourceChange source_change_start(Arena *arena, const ShaderInterface *interface) {
    return (SourceChange){
        .push_name =
            is_glsl_name(interface->push_name, "") ? arena_string(arena, interface->push_name) : NULL,
        .push_bytes_before = interface->push_bytes,
        .push_bytes = interface->push_bytes,
    };
}

void source_change_add(Arena *arena, SourceChange *change, const ShaderInterface *interface,
                       const Rewrite *rewrite, const Rewritten *rewritten) {
    Namer namer = {arena, interface, change, rewrite->form};
    for (size_t i = 0; i < rewrite->moves.count; i++) {
        ValueChange value = value_change(&namer, &rewrite->moves.items[i], &rewritten->host_values.items[i]);
        LIST_ADD(arena, &change->values, value);
    }
    change->push_bytes = MAX_OF(change->push_bytes, rewritten->push_bytes);
    if (rewritten->uniform_bytes) {
        change->uniform_bytes = rewritten->uniform_bytes;
        change->uniform_set = rewritten->uniform_slot.set;
        change->uniform_binding = rewritten->uniform_slot.binding;
    }
    if (rewritten->note) {
        LIST_ADD(arena, &change->notes,
                 arena_format(arena, "%s%s", rewrite->form == FORM_PUSH ? "the values are " : "",
                              rewritten->note));
    }
    LIST_EACH (const char *const, duty, &rewritten->duties) {
        LIST_ADD(arena, &change->notes, arena_string(arena, *duty));
    }
}
