#include "advise/changes.h"

#include "base/path.h"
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
            candidate_key(finder->scratch, candidate, pass, &key) &&
            (key.constant != NULL) == (form == FORM_PUSH)) {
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

void change_leave_room_before_ids(SourceChange *change) {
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
    change_leave_room_before_ids(change);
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

// The change of one module, and the shapes that have it.
typedef struct {
    const char *path;
    Shader shader; // the last that was seen to have it; shapes that have one module share its words
    SourceChange change;
    StringList shapes;
} ShaderChange;

typedef LIST(ShaderChange) ShaderChanges;

static bool add_change(const ChangeFinder *finder, const CasePass *pass, const char *shape,
                       ShaderChanges *all) {
    Arena *arena = finder->arena;
    Shader shader = pass->shader->compiled;
    ShaderChange *found = NULL;
    LIST_EACH (ShaderChange, known, all) {
        found = known->shader.code.words == shader.code.words && text_equal(known->shader.entry, shader.entry)
                    ? known
                    : found;
    }
    if (!found) {
        ShaderChange fresh = {arena_string(arena, pass->shader->path)};
        if (!change_of(finder, pass, &fresh.change)) {
            return false;
        }
        LIST_EACH (ShaderChange, known, all) {
            found = text_equal(known->path, fresh.path) && same_change(&known->change, &fresh.change) ? known
                                                                                                      : found;
        }
        if (!found) {
            LIST_ADD(arena, all, fresh);
            found = &all->items[all->count - 1];
        }
        found->shader = (Shader){shader.code, arena_string(arena, shader.entry)};
    }
    if (shape && !text_list_has(&found->shapes, shape)) {
        LIST_ADD(arena, &found->shapes, arena_string(arena, shape));
    }
    return true;
}

// Names the file where there are several, and the shapes where one file has several changes.
static const char *whom_it_is_for(Arena *arena, const ShaderChanges *all, const ShaderChange *change) {
    size_t of_its_file = 0;
    LIST_EACH (const ShaderChange, other, all) {
        of_its_file += text_equal(other->path, change->path);
    }
    StringList parts = {0};
    if (of_its_file < all->count) {
        LIST_ADD(arena, &parts, path_file_name(change->path));
    }
    if (of_its_file > 1 && change->shapes.count) {
        LIST_ADD(arena, &parts, text_join(arena, &change->shapes, "; "));
    }
    return parts.count ? text_join(arena, &parts, " at ") : NULL;
}

bool advice_changes(Arena *arena, const Conclusion *conclusion, uint32_t push_limit, SourceChanges *changes,
                    Error *error) {
    const Case *loaded = conclusion->question->loaded;
    ShaderChanges all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        ChangeFinder finder = {arena, &scratch, conclusion, push_limit, error};
        Shape shape;
        ok = case_open_shape(&scratch, loaded, i, &shape, error);
        for (size_t j = 0; ok && j < shape.spec.points.items[0].passes.count; j++) {
            const CasePass *pass = &shape.spec.points.items[0].passes.items[j];
            ok = !pass->shader->path || add_change(&finder, pass, shape.name, &all);
        }
        arena_free(&scratch);
    }
    *changes = (SourceChanges){0};
    LIST_EACH (ShaderChange, each, &all) {
        each->change.shapes = whom_it_is_for(arena, &all, each);
        if (each->change.values.count) {
            LIST_ADD(arena, changes, each->change);
        }
    }
    return ok;
}
