#include "case/key_lookup.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static KeyLookup find_scalar(Arena *arena, const ShaderInterface *interface, OptionId option, const char *key,
                             KeyTarget *target, Error *error) {
    KeyScope scope = option == OPTION_SPEC      ? KEYS_SPEC
                     : option == OPTION_PUSH    ? KEYS_PUSH
                     : option == OPTION_UNIFORM ? KEYS_UNIFORM
                                                : KEYS_ALL;
    Key found = {0};
    KeyLookup lookup = key_find(arena, interface, key, scope, &found, error);
    *target = (KeyTarget){found, found.uniform, found.member, 1, 1, found.type};
    return lookup;
}

static const BlockMembers *block_of(const ShaderInterface *interface, const KeyTarget *target) {
    return target->uniform ? &target->uniform->members : &interface->push;
}

// How many members, from the target's first on, have a path that starts with its first `length` letters.
static size_t count_members(const ShaderInterface *interface, const KeyTarget *target, size_t length) {
    const BlockMembers *block = block_of(interface, target);
    const BlockMember *end = target->member;
    while (end < block->items + block->count && end->path &&
           strncmp(end->path, target->member->path, length) == 0) {
        end++;
    }
    return (size_t)(end - target->member);
}

// A vector, matrix or array is found by its first number.
static bool find_aggregate(Arena *arena, const ShaderInterface *interface, OptionId option, const char *key,
                           KeyTarget *target) {
    static const char *const first_elements[] = {"[0]", "[0][0]", "[0][0][0]"};
    for (size_t i = 0; i < COUNT_OF(first_elements); i++) {
        const char *first = arena_format(arena, "%s%s", key, first_elements[i]);
        Error ignored;
        if (find_scalar(arena, interface, option, first, target, &ignored) == KEY_FOUND && target->member &&
            target->member->path && text_ends_with(target->member->path, first_elements[i])) {
            size_t through_bracket = strlen(target->member->path) - strlen(first_elements[i]) + 1;
            target->least = target->most = count_members(interface, target, through_bracket);
            return true;
        }
    }
    return false;
}

KeyLookup target_find(Arena *arena, const ShaderInterface *interface, OptionId option, const char *key,
                      KeyTarget *target, Error *error) {
    if (!key) {
        if (!interface->push.count) {
            error_set(error, EXIT_BAD_INPUT, "the shader has no push constants");
            return KEY_UNKNOWN;
        }
        const BlockMember *first = interface->push.items;
        *target = (KeyTarget){
            key_of_member(arena, interface, first), NULL, first, 1, interface->push.count, first->type};
        return KEY_FOUND;
    }
    KeyLookup lookup = find_scalar(arena, interface, option, key, target, error);
    if (option != OPTION_PUSH && option != OPTION_UNIFORM) {
        return lookup;
    }
    if (lookup == KEY_FOUND && strchr(key, '@')) {
        target->by_offset = true;
        target->most = block_of(interface, target)->count;
    }
    return lookup != KEY_FOUND && find_aggregate(arena, interface, option, key, target) ? KEY_FOUND : lookup;
}

static int compare_offsets(const void *left, const void *right) {
    const BlockMember *a = *(const BlockMember *const *)left;
    const BlockMember *b = *(const BlockMember *const *)right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset) : (a > b) - (a < b);
}

typedef LIST(const BlockMember *) MemberRow;

// The members that `count` values fill; fewer when the target does not take as many.
static MemberRow target_row(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                            size_t count) {
    MemberRow row = {0};
    if (!target->by_offset || count == 1) {
        for (size_t i = 0; target->member && i < MIN_OF(count, target->most); i++) {
            LIST_ADD(arena, &row, target->member + i);
        }
        return row;
    }
    const BlockMembers *block = block_of(interface, target);
    const BlockMember **sorted = ARENA_NEW(arena, const BlockMember *, block->count);
    for (size_t i = 0; i < block->count; i++) {
        sorted[i] = &block->items[i];
    }
    qsort(sorted, block->count, sizeof(const BlockMember *), compare_offsets);
    uint64_t free_from = target->member->offset;
    for (size_t i = 0; i < block->count && row.count < count; i++) {
        if (sorted[i]->offset >= free_from) {
            LIST_ADD(arena, &row, sorted[i]);
            free_from = sorted[i]->offset + scalar_size(sorted[i]->type);
        }
    }
    return row;
}

bool target_is_address(const char *text) {
    return text_starts_with(text, "address") &&
           text[strlen("address") + strspn(text + strlen("address"), " ")] == '(';
}

MemberValues target_deal(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                         const char *list) {
    StringList texts = text_split_list(arena, list);
    MemberRow row =
        target_row(arena, interface, target, strstr(list, "address") ? 2 * texts.count : texts.count);
    MemberValues values = {0};
    LIST_EACH (const char *, text, &texts) {
        const BlockMember *member = values.count < row.count ? row.items[values.count] : NULL;
        LIST_ADD(arena, &values, (MemberValue){member, *text});
        if (member && member->address == ADDRESS_POSSIBLE && scalar_size(member->type) == 4 &&
            target_is_address(*text)) {
            LIST_ADD(arena, &values, (MemberValue){member + 1, *text, true});
        }
    }
    return values;
}

const char *target_text_in(Arena *arena, const ShaderInterface *interface, const KeyTarget *target,
                           const OptionValue *given) {
    KeyTarget set;
    Error ignored;
    if (target_find(arena, interface, given->option, given->key, &set, &ignored) != KEY_FOUND) {
        return NULL;
    }
    if (set.key.constant || target->key.constant) {
        return set.key.constant == target->key.constant ? given->value : NULL;
    }
    MemberValues values = target_deal(arena, interface, &set, given->value);
    LIST_EACH (const MemberValue, value, &values) {
        if (value->member && key_equal((Key){.member = value->member, .uniform = set.uniform},
                                       (Key){.member = target->member, .uniform = target->uniform})) {
            return value->text;
        }
    }
    return NULL;
}

bool target_is_key(const char *text) {
    return strchr(text, '@') || (!strchr("0123456789", *text) && !strpbrk(text, "()+-*/%<>=!&|"));
}

bool target_is_wildcard(const char *word) {
    return text_equal(word, "push:*") || text_equal(word, "spec:*");
}

VariedKeys target_varied_keys(Arena *arena, const ShaderInterface *interface, const char *word) {
    VariedKeys keys = {0};
    Key key;
    if (text_equal(word, "push:*")) {
        LIST_EACH (const BlockMember, member, &interface->push) {
            if (member->used && member->address != ADDRESS_POINTER) {
                LIST_ADD(arena, &keys, key_of_member(arena, interface, member));
            }
        }
    } else if (text_equal(word, "spec:*")) {
        LIST_EACH (const SpecConstant, constant, &interface->constants) {
            if (constant->class == CONSTANT_MOVABLE) {
                LIST_ADD(arena, &keys, key_of_constant(arena, interface, constant));
            }
        }
    } else if (key_find(arena, interface, word, KEYS_ALL, &key, &(Error){0}) == KEY_FOUND) {
        LIST_ADD(arena, &keys, key);
    }
    return keys;
}
