#include "spirv/key.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/format.h"

#define MAX_LISTED 12

static const struct {
    const char *option; // also the prefix of a key
    const char *noun;
} kinds[] = {
    [KEYS_ALL] = {NULL, "specialization constant or push member"},
    [KEYS_SPEC] = {"spec", "specialization constant"},
    [KEYS_PUSH] = {"push", "push member"},
    [KEYS_UNIFORM] = {"uniform", "uniform member"},
};

// A closer kind of match hides all looser ones.
typedef enum { MATCH_NONE, MATCH_END_OF_PATH, MATCH_WITH_BLOCK, MATCH_WHOLE } Match;

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_number_or_offset(const char *text) {
    return text[0] == '@' || (text[0] >= '0' && text[0] <= '9');
}

// Decimal or hexadecimal, up to `ending`.
static bool read_number(const char *text, char ending, uint32_t *number) {
    if (*text < '0' || *text > '9') {
        return false;
    }
    char *end;
    unsigned long long value = strtoull(text, &end, after_prefix(text, "0x") ? 16 : 10);
    *number = (uint32_t)value;
    return *end == ending && value <= UINT32_MAX;
}

// "size.y" as "size[1]"; null when the text does not end in a component's letter.
static const char *with_component_as_index(Arena *arena, const char *text) {
    static const char letters[] = "xyzwrgba";
    size_t length = strlen(text);
    const char *letter = length > 2 && text[length - 2] == '.' ? strchr(letters, text[length - 1]) : NULL;
    return letter ? arena_format(arena, "%.*s[%d]", (int)(length - 2), text, (int)(letter - letters) % 4)
                  : NULL;
}

static Match match_path(const char *text, const char *block, const char *path) {
    if (!text || !path) {
        return MATCH_NONE;
    }
    if (strcmp(text, path) == 0) {
        return MATCH_WHOLE;
    }
    const char *in_block = block ? after_prefix(text, block) : NULL;
    if (in_block && *in_block == '.' && strcmp(in_block + 1, path) == 0) {
        return MATCH_WITH_BLOCK;
    }
    size_t length = strlen(path);
    bool ends_so =
        length > strlen(text) && text_ends_with(path, text) && path[length - strlen(text) - 1] == '.';
    return ends_so ? MATCH_END_OF_PATH : MATCH_NONE;
}

typedef struct {
    const char *text;
    const char *indexed; // the same with a component as an index; may be null
} Spelling;

static Match match_member(Spelling spelling, const char *block, const BlockMember *member) {
    uint32_t offset;
    if (spelling.text[0] == '@') {
        return read_number(spelling.text + 1, '\0', &offset) && offset == member->offset ? MATCH_WHOLE
                                                                                         : MATCH_NONE;
    }
    Match plain = match_path(spelling.text, block, member->path);
    Match indexed = match_path(spelling.indexed, block, member->path);
    return MAX_OF(plain, indexed);
}

static Match match_constant(const char *text, const SpecConstant *constant) {
    uint32_t id;
    if (read_number(text, '\0', &id)) {
        return id == constant->id ? MATCH_WHOLE : MATCH_NONE;
    }
    LIST_EACH (const char *, name, &constant->names) {
        if (strcmp(*name, text) == 0) {
            return MATCH_WHOLE;
        }
    }
    return MATCH_NONE;
}

typedef struct {
    const SpecConstant *constant;
    const Binding *binding;
    const BlockMember *member;
} KeyCandidate;

// The closest matches so far.
typedef struct {
    Match match;
    size_t count;
    KeyCandidate found[MAX_LISTED];
} KeySearch;

static void offer(KeySearch *search, Match match, KeyCandidate found) {
    if (match > search->match) {
        search->match = match;
        search->count = 0;
    }
    if (match == search->match && match != MATCH_NONE && search->count < MAX_LISTED) {
        search->found[search->count++] = found;
    }
}

static bool in_scope(KeyScope scope, KeyScope kind) {
    return scope == KEYS_ALL || scope == kind;
}

// What stands before the @ is nothing, a binding of set 0, or a set and a binding.
static bool names_slot(const char *text, Slot slot) {
    Slot named = {0};
    if (read_number(text, '.', &named.set)) {
        text = strchr(text, '.') + 1;
    } else {
        named.set = 0;
    }
    return text[0] == '@' || (read_number(text, '@', &named.binding) && slot_equal(named, slot));
}

static void search_uniforms(const ShaderInterface *interface, Spelling spelling, KeySearch *search) {
    const char *text = spelling.text;
    const char *offset = strchr(text, '@');
    spelling.text = offset ? offset : text;
    LIST_EACH (const Binding, binding, &interface->bindings) {
        for (size_t i = 0; (!offset || names_slot(text, binding->slot)) && i < binding->members.count; i++) {
            const BlockMember *member = &binding->members.items[i];
            const KeyCandidate *last = search->count ? &search->found[search->count - 1] : NULL;
            bool is_alias = last && last->binding == binding && last->member->offset == member->offset;
            if (!is_alias) {
                Match by_binding = match_member(spelling, binding->name, member);
                Match by_variable = match_member(spelling, member->block, member);
                offer(search, MAX_OF(by_binding, by_variable), (KeyCandidate){NULL, binding, member});
            }
        }
    }
}

static KeySearch search_keys(Arena *arena, const ShaderInterface *interface, const char *text,
                             KeyScope scope) {
    KeySearch search = {0};
    Spelling spelling = {text, with_component_as_index(arena, text)};
    for (size_t i = 0; in_scope(scope, KEYS_SPEC) && i < interface->constants.count; i++) {
        const SpecConstant *constant = &interface->constants.items[i];
        offer(&search, match_constant(text, constant), (KeyCandidate){.constant = constant});
    }
    for (size_t i = 0; in_scope(scope, KEYS_PUSH) && i < interface->push.count; i++) {
        const BlockMember *member = &interface->push.items[i];
        offer(&search, match_member(spelling, interface->push_name, member),
              (KeyCandidate){.member = member});
    }
    if (in_scope(scope, KEYS_UNIFORM) && search.count == 0) {
        search_uniforms(interface, spelling, &search);
    }
    return search;
}

static bool can_be_typed(const char *name) {
    return !is_number_or_offset(name) && !strpbrk(name, ",=: ");
}

static int compare_to_name(const void *text, const void *name) {
    return strcmp(text, *(const char *const *)name);
}

// `number` where the name would not find this key again, and with a prefix where it also names the other
// kind.
static const char *spell(Arena *arena, const ShaderInterface *interface, const char *name, KeyScope scope,
                         const char *number) {
    if (!name || !can_be_typed(name)) {
        return number;
    }
    const StringList *both = &interface->names_of_both;
    bool may_be_component = scope == KEYS_SPEC && with_component_as_index(arena, name); // "size.y"
    bool is_both = may_be_component || (both->count && bsearch(name, both->items, both->count,
                                                               sizeof *both->items, compare_to_name));
    return is_both ? arena_format(arena, "%s:%s", kinds[scope].option, name) : name;
}

Key key_of_constant(Arena *arena, const ShaderInterface *interface, const SpecConstant *constant) {
    const char *name = constant->shares_name ? NULL : constant->name;
    name = spell(arena, interface, name, KEYS_SPEC, arena_format(arena, "%u", constant->id));
    return (Key){.constant = constant, .name = name, .type = constant->type};
}

Key key_of_member(Arena *arena, const ShaderInterface *interface, const BlockMember *member) {
    const char *name = member->shares_path ? NULL : member->path;
    name = spell(arena, interface, name, KEYS_PUSH, arena_format(arena, "@%u", member->offset));
    return (Key){.member = member, .name = name, .type = member->type};
}

// Null where no name finds it among the uniform members.
static const char *uniform_path(Arena *arena, const ShaderInterface *interface, const Binding *binding,
                                const BlockMember *member) {
    if (!member->path || !member->shares_path) {
        return member->path;
    }
    bool has_own_name = binding->name != NULL;
    LIST_EACH (const Binding, other, &interface->bindings) {
        has_own_name &= other == binding || !text_equal(other->name, binding->name);
    }
    for (size_t i = 0; binding->variables.count > 1 && i < binding->members.count; i++) {
        const BlockMember *other = &binding->members.items[i];
        has_own_name &= other->offset == member->offset || !text_equal(other->path, member->path);
    }
    return has_own_name ? arena_format(arena, "%s.%s", binding->name, member->path) : NULL;
}

Key key_of_uniform(Arena *arena, const ShaderInterface *interface, const Binding *binding,
                   const BlockMember *member) {
    Key key = {.member = member, binding, uniform_path(arena, interface, binding, member), member->type};
    if (!key.name || !can_be_typed(key.name)) {
        key.name = key_by_number(arena, key);
    } else if (search_keys(arena, interface, key.name, KEYS_SPEC).count ||
               search_keys(arena, interface, key.name, KEYS_PUSH).count) {
        key.name = arena_format(arena, "%s:%s", kinds[KEYS_UNIFORM].option, key.name);
    }
    return key;
}

const char *key_by_number(Arena *arena, Key key) {
    if (key.uniform) {
        Slot slot = key.uniform->slot;
        return arena_format(arena, "%u.%u@%u", slot.set, slot.binding, key.member->offset);
    }
    return key.constant ? arena_format(arena, "spec:%u", key.constant->id)
                        : arena_format(arena, "@%u", key.member->offset);
}

static KeyScope kind_of(Key key) {
    return key.constant ? KEYS_SPEC : key.uniform ? KEYS_UNIFORM : KEYS_PUSH;
}

const char *key_option(Key key) {
    return kinds[kind_of(key)].option;
}

bool keys_lack_names(const ShaderInterface *interface) {
    const SpecConstant *const *sizes = interface->workgroup_constants;
    bool lacks = false;
    LIST_EACH (const SpecConstant, constant, &interface->constants) {
        lacks |= !constant->name && constant != sizes[0] && constant != sizes[1] && constant != sizes[2];
    }
    LIST_EACH (const BlockMember, member, &interface->push) {
        lacks |= !member->path;
    }
    return lacks;
}

static Key key_of_found(Arena *arena, const ShaderInterface *interface, KeyCandidate found) {
    return found.binding  ? key_of_uniform(arena, interface, found.binding, found.member)
           : found.member ? key_of_member(arena, interface, found.member)
                          : key_of_constant(arena, interface, found.constant);
}

static const char *list_some(Arena *arena, const StringList *names) {
    StringList some = *names;
    some.count = MIN_OF(some.count, MAX_LISTED);
    return arena_format(arena, "%s%s", text_join(arena, &some, ", "),
                        names->count > some.count ? " and more, which `unswitch inspect` lists" : "");
}

static KeyLookup refuse_ambiguous(Arena *arena, const char *text, const StringList *choices, Error *error) {
    error_set(error, EXIT_BAD_INPUT, "%s names more than one value; write one of: %s", text,
              list_some(arena, choices));
    return KEY_AMBIGUOUS;
}

static KeyLookup refuse_unknown(Arena *arena, const char *kind, const char *text, const StringList *names,
                                Error *error) {
    StringList parts = {0};
    LIST_EACH (const char *, name, names) {
        const char *rest = after_prefix(*name, text);
        if (rest && (*rest == '[' || *rest == '.')) {
            LIST_ADD(arena, &parts, *name);
        }
    }
    const char *nearest = is_number_or_offset(text) ? NULL : text_nearest(text, names);
    if (parts.count) {
        error_set(error, EXIT_BAD_INPUT, "%s is not one number; name its parts: %s", text,
                  list_some(arena, &parts));
    } else if (nearest) {
        error_set(error, EXIT_BAD_INPUT, "there is no %s %s; did you mean %s?", kind, text, nearest);
    } else {
        error_set(error, EXIT_BAD_INPUT, "there is no %s %s; the shader has %s", kind, text,
                  names->count ? list_some(arena, names) : "none");
    }
    return KEY_UNKNOWN;
}

static void add_member_names(Arena *arena, const BlockMembers *members, const char *slot, StringList *names) {
    LIST_EACH (const BlockMember, member, members) {
        LIST_ADD(arena, names,
                 member->path ? member->path : arena_format(arena, "%s@%u", slot, member->offset));
    }
}

static KeyLookup refuse_key(Arena *arena, const ShaderInterface *interface, const char *text, KeyScope scope,
                            Error *error) {
    KeySearch elsewhere = search_keys(arena, interface, text, KEYS_ALL);
    if (elsewhere.count && !strchr(text, '@')) {
        Key other = key_of_found(arena, interface, elsewhere.found[0]);
        error_set(error, EXIT_BAD_INPUT, "%s is a %s, not a %s; its value goes in --%s", text,
                  kinds[kind_of(other)].noun, kinds[scope].noun, key_option(other));
        return KEY_UNKNOWN;
    }
    StringList names = {0};
    for (size_t i = 0; in_scope(scope, KEYS_SPEC) && i < interface->constants.count; i++) {
        const SpecConstant *constant = &interface->constants.items[i];
        LIST_ADD(arena, &names, constant->name ? constant->name : arena_format(arena, "%u", constant->id));
    }
    if (in_scope(scope, KEYS_PUSH)) {
        add_member_names(arena, &interface->push, "", &names);
    }
    size_t without_uniforms = names.count;
    for (size_t i = 0; in_scope(scope, KEYS_UNIFORM) && i < interface->bindings.count; i++) {
        const Binding *binding = &interface->bindings.items[i];
        const char *slot = arena_format(arena, "%u.%u", binding->slot.set, binding->slot.binding);
        add_member_names(arena, &binding->members, slot, &names);
    }
    bool may_be_any = scope == KEYS_ALL && names.count > without_uniforms;
    refuse_unknown(arena, may_be_any ? "specialization constant, push or uniform member" : kinds[scope].noun,
                   text, &names, error);
    if (!is_number_or_offset(text) && keys_lack_names(interface)) {
        error_set(error, EXIT_BAD_INPUT, "%s\n" LOST_NAMES_HINT, arena_string(arena, error->message));
    }
    return KEY_UNKNOWN;
}

KeyLookup key_find(Arena *arena, const ShaderInterface *interface, const char *text, KeyScope scope, Key *key,
                   Error *error) {
    for (KeyScope kind = KEYS_SPEC; kind <= KEYS_UNIFORM; kind++) {
        const char *rest = after_prefix(text, kinds[kind].option);
        if (in_scope(scope, kind) && rest && *rest == ':') {
            scope = kind;
            text = rest + 1;
            break;
        }
    }
    KeySearch search = search_keys(arena, interface, text, scope);
    if (search.count == 0) {
        return refuse_key(arena, interface, text, scope, error);
    }
    StringList choices = {0};
    for (size_t i = 0; i < search.count; i++) {
        *key = key_of_found(arena, interface, search.found[i]);
        LIST_ADD(arena, &choices, key->name);
    }
    return search.count == 1 ? KEY_FOUND : refuse_ambiguous(arena, text, &choices, error);
}
