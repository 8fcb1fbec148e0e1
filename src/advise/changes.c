#include "advise/changes.h"

#include "base/text.h"
#include "case/shape.h"
#include "inspect/change_names.h"

enum { SPEC_ID_STEP = 100, HIGHEST_GLSL_SPEC_ID = 2046 }; // glslang's limit

typedef struct {
    Arena *arena, *scratch;
    const Conclusion *conclusion;
    uint32_t push_limit;
    Error *error;
} ChangeFinder;

static bool add_moves(const ChangeFinder *finder, const CasePass *pass, Form form, SourceChange *change) {
    const Question *question = finder->conclusion->question;
    Rewrite rewrite = {pass->dispatch.shader, form, .push_limit = finder->push_limit};
    for (size_t i = 0; i < question->candidates.count; i++) {
        const Candidate *candidate = &question->candidates.items[i];
        Key key;
        if (decision_changes_form(finder->conclusion, i) && candidate->is_pushed == (form == FORM_SPEC) &&
            key_find(finder->scratch, &pass->interface, candidate->name, KEYS_ALL, &key, &(Error){0}) ==
                KEY_FOUND) {
            LIST_ADD(finder->scratch, &rewrite.moves, pass_move(pass, key));
        }
    }
    if (!rewrite.moves.count) {
        return true;
    }
    Rewritten rewritten;
    if (!spirv_rewrite(finder->scratch, &rewrite, &rewritten, finder->error)) {
        return false;
    }
    source_change_add(finder->arena, change, &pass->interface, &rewrite, &rewritten);
    return true;
}

// The next ids may belong to constants that the source has and an optimizer dropped, so this skips to a round
// one.
static void leave_room_before_ids(SourceChange *change) {
    if (!change->values.count) {
        return;
    }
    uint32_t first = change->values.items[0].to.at;
    uint64_t gap = SPEC_ID_STEP - first % SPEC_ID_STEP;
    if (first + gap + change->values.count - 1 <= HIGHEST_GLSL_SPEC_ID) {
        LIST_EACH (ValueChange, value, &change->values) {
            value->to.at += (uint32_t)gap;
        }
    }
}

static bool change_of(const ChangeFinder *finder, const CasePass *pass, SourceChange *change) {
    *change = source_change_start(finder->arena, &pass->interface);
    if (!add_moves(finder, pass, FORM_SPEC, change)) {
        return false;
    }
    leave_room_before_ids(change);
    return add_moves(finder, pass, FORM_PUSH, change);
}

static bool same_place(ValuePlace a, ValuePlace b) {
    return a.form == b.form && a.at == b.at;
}

// But for the defaults of new constants, which the host sets anyway.
static bool same_change(const SourceChange *a, const SourceChange *b) {
    bool same = a->values.count == b->values.count && a->push_bytes_before == b->push_bytes_before &&
                text_equal(a->push_name, b->push_name) && a->uniform_binding == b->uniform_binding;
    for (size_t i = 0; same && i < a->values.count; i++) {
        const ValueChange *ours = &a->values.items[i];
        const ValueChange *theirs = &b->values.items[i];
        same = text_equal(ours->declared, theirs->declared) && ours->type == theirs->type &&
               same_place(ours->from, theirs->from) && same_place(ours->to, theirs->to);
    }
    return same;
}

static void add_change(Arena *arena, SourceChanges *changes, SourceChange change, const char *shape) {
    LIST_EACH (SourceChange, known, changes) {
        if (same_change(known, &change)) {
            known->shapes = arena_format(arena, "%s; %s", known->shapes, shape);
            return;
        }
    }
    change.shapes = arena_string(arena, shape);
    LIST_ADD(arena, changes, change);
}

bool advice_changes(Arena *arena, const Conclusion *conclusion, uint32_t push_limit, SourceChanges *changes,
                    Error *error) {
    const Case *loaded = conclusion->question->loaded;
    SourceChanges all = {0};
    SourceChange change = {0};
    Shader last = {0}; // which `change` is of; shapes that have one module share its words
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        Shape shape;
        ok = case_open_shape(&scratch, loaded, i, &shape, error);
        if (ok) {
            const CasePass *pass = shape.spec.passes.items;
            Shader shader = pass->shader->compiled;
            if (shader.code.words != last.code.words || !text_equal(shader.entry, last.entry)) {
                ok =
                    change_of(&(ChangeFinder){arena, &scratch, conclusion, push_limit, error}, pass, &change);
                last = (Shader){.code = shader.code, .entry = arena_string(arena, shader.entry)};
            }
            add_change(arena, &all, change, shape.name);
        }
        arena_free(&scratch);
    }
    *changes = (SourceChanges){0};
    LIST_EACH (SourceChange, each, &all) {
        each->shapes = all.count > 1 ? each->shapes : NULL;
        if (each->values.count) {
            LIST_ADD(arena, changes, *each);
        }
    }
    return ok;
}
