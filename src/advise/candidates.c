#include "advise/candidates.h"

#include <string.h>

#include "base/text.h"
#include "case/shape.h"

typedef struct {
    Candidate candidate;
    const char *full_name; // with its kind in front: "push:n"
    bool varied, pinned, used;
} SeenKey;

typedef LIST(SeenKey) SeenKeys;

static bool has_pushed_namesake(const CasePass *pass, const SpecConstant *constant) {
    LIST_EACH (const BlockMember, member, &pass->interface.push) {
        if (member->used && member->path && text_list_has(&constant->names, member->path)) {
            return true;
        }
    }
    return false;
}

static void see_value(Arena *arena, const CasePass *pass, size_t shape, Key key, Candidate *candidate) {
    Scalar value = pass_value(pass, key);
    bool is_zero = key.constant && value.type != SCALAR_BOOL && value.bits == 0;
    const char *text = scalar_format(arena, value);
    const char *before = candidate->weighed_at[shape]; // in an earlier pass
    StringList earlier = text_split(arena, before ? before : "", ',');
    if (!text_list_has(&earlier, text)) {
        candidate->weighed_at[shape] = before ? arena_format(arena, "%s, %s", before, text) : text;
    }
    candidate->is_default_zero &= is_zero && !spec_value_find(&pass->dispatch.shader.spec, key.constant->id);
    candidate->is_placeholder &= is_zero && has_pushed_namesake(pass, key.constant);
}

static void see_key(Arena *arena, const Case *loaded, size_t shape, const CasePass *pass, Key key,
                    SeenKeys *keys) {
    const char *kind = arena_format(arena, "%s:", key_option(key));
    const char *full_name =
        arena_format(arena, "%s%s", text_starts_with(key.name, kind) ? "" : kind, key.name);
    size_t index = 0;
    while (index < keys->count && !text_equal(keys->items[index].full_name, full_name)) {
        index++;
    }
    if (index == keys->count) {
        Candidate candidate = {arena_string(arena, key.name),
                               !key.constant,
                               pass_move(pass, key).hoisted.count,
                               key.uniform != NULL,
                               ARENA_NEW(arena, const char *, loaded->shapes.count),
                               .is_default_zero = true,
                               .is_placeholder = true};
        LIST_ADD(arena, keys, (SeenKey){candidate, full_name});
    }
    SeenKey *seen = &keys->items[index];
    // A constant of one pass and a member of another may share a name. They are two values.
    LIST_EACH (SeenKey, other, keys) {
        if (text_equal(other->full_name + strcspn(other->full_name, ":"), full_name + strlen(kind) - 1) &&
            (other != seen || text_equal(key.name, full_name))) {
            other->candidate.name = other->full_name;
            seen->candidate.name = seen->full_name;
        }
    }
    see_value(arena, pass, shape, key, &seen->candidate);
    seen->varied |= pass_is_varied(pass, key);
    seen->pinned |= key.constant && key.constant->class == CONSTANT_PINNED;
    seen->used |= key.constant ? key.constant->class != CONSTANT_UNUSED : key.member && key.member->used;
}

static bool see_shape(Arena *arena, Question *question, size_t index, SeenKeys *keys, Error *error) {
    const Case *loaded = question->loaded;
    Arena scratch = {0};
    Shape shape;
    bool ok = case_open_shape(&scratch, loaded, index, &shape, error);
    if (ok) {
        LIST_EACH (const CasePass, pass, &shape.spec.points.items[0].passes) {
            question->lacks_names |= keys_lack_names(&pass->interface);
            LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
                see_key(arena, loaded, index, pass, key_of_constant(&scratch, &pass->interface, constant),
                        keys);
            }
            LIST_EACH (const Move, move, &pass->moves) {
                see_key(arena, loaded, index, pass, move->key, keys);
            }
        }
    }
    arena_free(&scratch);
    return ok;
}

bool advise_prepare(Arena *arena, const Case *loaded, Question *question, Error *error) {
    *question = (Question){.loaded = loaded};
    if (loaded->variants.count > 1) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "advise takes one shader or one list of passes, but the case has %zu variants",
                    loaded->variants.count);
    }
    if (!case_try_shapes(loaded, NULL, error)) {
        return false;
    }
    SeenKeys keys = {0};
    for (size_t i = 0; i < loaded->shapes.count; i++) {
        if (!see_shape(arena, question, i, &keys, error)) {
            return false;
        }
    }
    bool names_constants = false;
    LIST_EACH (const SeenKey, key, &keys) {
        names_constants |= key->varied && !key->candidate.is_pushed;
    }
    LIST_EACH (const SeenKey, key, &keys) {
        if (key->pinned || !key->used) {
            StringList *list = key->pinned ? &question->pinned : &question->unused;
            LIST_ADD(arena, list, key->candidate.name);
        } else if (key->varied || !names_constants) {
            LIST_ADD(arena, &question->candidates, key->candidate);
        }
    }
    return question->candidates.count <= MAX_CANDIDATES ||
           FAIL(error, EXIT_BAD_INPUT,
                "there are %zu values to weigh, and the limit is %d; name fewer with --vary",
                question->candidates.count, MAX_CANDIDATES);
}

bool candidate_key(Arena *arena, const Candidate *candidate, const CasePass *pass, Key *key) {
    return key_find(arena, &pass->interface, candidate->name, KEYS_ALL, key, &(Error){0}) == KEY_FOUND &&
           (key->constant || pass_is_varied(pass, *key));
}
