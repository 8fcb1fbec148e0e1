#include "case/shader.h"

#include <string.h>

#include "base/text.h"
#include "case/widest_interface.h"
#include "source/glsl.h"

// Whether an offset means the same in both. A member may have been renamed, but not moved.
static bool same_layout(const BlockMembers *a, const BlockMembers *b) {
    if (a->count != b->count) {
        return false;
    }
    for (size_t i = 0; i < a->count; i++) {
        if (a->items[i].offset != b->items[i].offset || a->items[i].type != b->items[i].type) {
            return false;
        }
        bool renamed =
            a->items[i].path && b->items[i].path && !text_equal(a->items[i].path, b->items[i].path);
        for (size_t j = 0; renamed && j < b->count; j++) {
            if (text_equal(a->items[i].path, b->items[j].path)) {
                return false;
            }
        }
    }
    return true;
}

// `key` names `target` in `owner`. Refuses it where it would silently mean something else in `other`.
static bool check_same_meaning(Arena *arena, const OptionValue *given, const char *key,
                               const CaseShader *owner, const KeyTarget *target, const CaseShader *other,
                               Error *error) {
    KeyTarget theirs;
    KeyLookup lookup = target_find(arena, &other->widest, given->option, key, &theirs, error);
    if (lookup == KEY_AMBIGUOUS) {
        return FAIL_IN(error, given);
    }
    if (target->member && (!key || strchr(key, '@'))) {
        const BlockMembers *layout = target->uniform ? &target->uniform->members : &owner->widest.push;
        const BlockMembers *their_layout = lookup == KEY_FOUND && theirs.uniform ? &theirs.uniform->members
                                           : target->uniform                     ? layout
                                                                                 : &other->widest.push;
        return !their_layout->count || same_layout(layout, their_layout) ||
               REFUSE(error, given, "%s and %s lay the block out differently, so give its values by name",
                      owner->path, other->path);
    }
    LIST_EACH (const SpecConstant, constant, &other->interface.constants) {
        if (lookup == KEY_UNKNOWN && !constant->name && target->key.constant &&
            constant->id == target->key.constant->id) {
            return REFUSE(error, given, "%s has no names, so write the SpecId %u in place of %s", other->path,
                          constant->id, key);
        }
    }
    return true;
}

static bool check_key(Arena *arena, const OptionValue *given, const char *key, const CaseShader *shaders,
                      size_t count, Error *error) {
    KeyTarget target = {0};
    const CaseShader *owner = NULL;
    for (size_t i = count; i-- > 0;) { // backwards, to leave the first shader's message
        KeyTarget found;
        KeyLookup lookup = target_find(arena, &shaders[i].widest, given->option, key, &found, error);
        if (lookup == KEY_AMBIGUOUS) {
            return FAIL_AT(error, "%s: ", given->origin.place);
        }
        if (lookup == KEY_FOUND) {
            owner = &shaders[i];
            target = found;
        }
    }
    if (!owner) {
        return FAIL_AT(error, "%s: ", given->origin.place);
    }
    for (const CaseShader *other = shaders; other < shaders + count; other++) {
        if (other != owner && !check_same_meaning(arena, given, key, owner, &target, other, error)) {
            return false;
        }
    }
    return true;
}

static bool check_keys_of(Arena *arena, const OptionValue *given, const CaseShader *shaders, size_t count,
                          Error *error) {
    if (given->option == OPTION_PER_THREAD) {
        StringList axes = text_split(arena, given->value, ',');
        LIST_EACH (const char *, axis, &axes) {
            if (target_is_key(*axis) && !check_key(arena, given, *axis, shaders, count, error)) {
                return false;
            }
        }
    }
    if (given->option == OPTION_VARY) {
        return check_key(arena, given, given->value, shaders, count, error);
    }
    return option_table[given->option].syntax != SYNTAX_PAIRS ||
           check_key(arena, given, given->key, shaders, count, error);
}

// What a variant sets must be in its own shader; what all share, in any one.
static bool check_keys(Arena *arena, const CaseShaders *shaders, Error *error) {
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const OptionValue, given, &shader->option_list) {
            bool is_own = given->origin.layer == LAYER_VARIANT;
            if ((is_own || shader == shaders->items) &&
                !check_keys_of(arena, given, shader, is_own ? 1 : shaders->count, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool load(Arena *arena, FileCache *files, CaseShader *shader, Error *error) {
    const OptionValue *file = option_last(&shader->option_list, OPTION_SHADER);
    shader->path = option_value_path(arena, file, file->value);
    shader->compiled.entry = option_text(&shader->option_list, OPTION_ENTRY);
    if (!file_cache_module(files, shader->path, &shader->option_list, &shader->compiled.code, error)) {
        option_value_explain_path(file, file->value, error);
        return file->origin.layer == LAYER_FLAGS ? false : FAIL_IN(error, file);
    }
    if (!spirv_interface(arena, &shader->compiled, &shader->interface, error)) {
        return FAIL_AT(error, "%s: ", shader->path);
    }
    shader->compiled.entry = shader->interface.entry;
    shader->widest = widest_interface(arena, &shader->compiled, &shader->interface, &shader->option_list);
    return true;
}

bool case_shaders_load(Arena *arena, FileCache *files, const OptionList *option_list,
                       const Overrides *entries, CaseShaders *shaders, Error *error) {
    *shaders = (CaseShaders){0};
    StringList paths = {0};
    LIST_EACH (const Override, entry, entries) {
        CaseShader shader = {.name = entry->name,
                             .option_list = option_list_join(arena, option_list, &entry->option_list)};
        if (!load(arena, files, &shader, error) ||
            !source_check_flags(&(StringList){&shader.path, 1}, &entry->option_list, error)) {
            return false;
        }
        LIST_ADD(arena, shaders, shader);
        LIST_ADD(arena, &paths, shader.path);
    }
    return source_check_flags(&paths, option_list, error) && check_keys(arena, shaders, error);
}
