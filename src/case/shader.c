#include "case/shader.h"

#include <string.h>

#include "base/text.h"
#include "case/words.h"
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
static bool check_same_meaning(Arena *arena, const Given *given, const char *key, const Program *owner,
                               const Target *target, const Program *other, Error *error) {
    Target theirs;
    KeyLookup lookup = target_find(arena, &other->interface, given->option, key, &theirs, error);
    if (lookup == KEY_AMBIGUOUS) {
        return FAIL_IN(error, given);
    }
    if (target->member && (!key || strchr(key, '@'))) {
        const BlockMembers *layout = target->uniform ? &target->uniform->members : &owner->interface.push;
        const BlockMembers *their_layout = lookup == KEY_FOUND && theirs.uniform ? &theirs.uniform->members
                                           : target->uniform                     ? layout
                                                                                 : &other->interface.push;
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

static bool check_key(Arena *arena, const Given *given, const char *key, const Program *programs,
                      size_t count, Error *error) {
    Target target = {0};
    const Program *owner = NULL;
    for (size_t i = count; i-- > 0;) { // backwards, to leave the first program's message
        Target found;
        KeyLookup lookup = target_find(arena, &programs[i].interface, given->option, key, &found, error);
        if (lookup == KEY_AMBIGUOUS) {
            return FAIL_AT(error, "%s: ", given->origin.place);
        }
        if (lookup == KEY_FOUND) {
            owner = &programs[i];
            target = found;
        }
    }
    if (!owner) {
        return FAIL_AT(error, "%s: ", given->origin.place);
    }
    for (const Program *other = programs; other < programs + count; other++) {
        if (other != owner && !check_same_meaning(arena, given, key, owner, &target, other, error)) {
            return false;
        }
    }
    return true;
}

static bool check_keys_of(Arena *arena, const Given *given, const Program *programs, size_t count,
                          Error *error) {
    if (given->option == OPTION_PER_THREAD) {
        StringList axes = words_split(arena, given->value, ',');
        LIST_EACH (const char *, axis, &axes) {
            if (target_is_key(*axis) && !check_key(arena, given, *axis, programs, count, error)) {
                return false;
            }
        }
    }
    if (given->option == OPTION_VARY) {
        return check_key(arena, given, given->value, programs, count, error);
    }
    return option_table[given->option].syntax != SYNTAX_PAIRS ||
           check_key(arena, given, given->key, programs, count, error);
}

// What a variant sets must be in its own shader; what all share, in any one.
static bool check_keys(Arena *arena, const Programs *programs, Error *error) {
    LIST_EACH (const Program, program, programs) {
        LIST_EACH (const Given, given, &program->recipe) {
            bool is_own = given->origin.layer == LAYER_VARIANT;
            if ((is_own || program == programs->items) &&
                !check_keys_of(arena, given, program, is_own ? 1 : programs->count, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool load(Arena *arena, Library *library, Program *program, Error *error) {
    const Given *file = recipe_last(&program->recipe, OPTION_SHADER);
    program->path = given_path(arena, file, file->value);
    program->shader.entry = recipe_text(&program->recipe, OPTION_ENTRY);
    if (!library_module(library, program->path, &program->recipe, &program->shader.code, error)) {
        given_explain_path(file, file->value, error);
        return file->origin.layer == LAYER_FLAGS ? false : FAIL_IN(error, file);
    }
    if (!spirv_interface(arena, &program->shader, &program->interface, error)) {
        return FAIL_AT(error, "%s: ", program->path);
    }
    program->shader.entry = program->interface.entry;
    return true;
}

bool programs_load(Arena *arena, Library *library, const Recipe *recipe, const Overrides *shaders,
                   Programs *programs, Error *error) {
    *programs = (Programs){0};
    StringList paths = {0};
    LIST_EACH (const Override, shader, shaders) {
        Program program = {.name = shader->name, .recipe = recipe_join(arena, recipe, &shader->recipe)};
        if (!load(arena, library, &program, error) ||
            !source_check_flags(&(StringList){&program.path, 1}, &shader->recipe, error)) {
            return false;
        }
        LIST_ADD(arena, programs, program);
        LIST_ADD(arena, &paths, program.path);
    }
    return source_check_flags(&paths, recipe, error) && check_keys(arena, programs, error);
}
