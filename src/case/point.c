#include "case/point.h"

#include "case/resources.h"

// Constants that are still to be given may be a flaw's cause, and are the better thing to report.
static bool awaits_constants(const MissingInputs *missing) {
    LIST_EACH (const MissingInput, input, missing) {
        if (input->option == OPTION_SPEC || input->option == OPTION_LOCAL) {
            return true;
        }
    }
    return false;
}

bool point_make(ResourceTable *table, const CaseVariants *variants, CasePoint *point, MissingInputs *missing,
                Error *error) {
    Arena *arena = table->arena;
    const CaseShaders *shaders = &point->variant->shaders;
    CaseNames names = {arena, point->variant, point->series, variants};
    point->passes = (CasePasses){ARENA_NEW(arena, CasePass, shaders->count), shaders->count, shaders->count};
    point->resources = (Resources){0};
    for (size_t i = 0; i < shaders->count; i++) {
        CasePass *pass = &point->passes.items[i];
        bool made = pass_make((PassMaker){arena, &names, table->is_bare ? NULL : table, missing, error},
                              &shaders->items[i], pass);
        point->has_flaw |= pass->interface.flaw != NULL;
        if (pass->interface.flaw && !awaits_constants(missing)) {
            return FAIL(error, EXIT_BAD_INPUT, "%s: %s", pass->shader->path, pass->interface.flaw);
        }
        if (!made) {
            return shaders->count > 1 ? FAIL_AT(error, "in the pass %s, ", pass->shader->pass_name) : false;
        }
    }
    return table->is_bare || resources_make(table, &names, &point->passes, &point->resources, missing, error);
}

void point_skip(Arena *arena, CasePoint *point, const char *reason) {
    point->skip_reason = arena_string(arena, reason);
    point->passes = (CasePasses){0};
    point->resources = (Resources){0};
    LIST_EACH (const CaseShader, shader, &point->variant->shaders) {
        LIST_ADD(arena, &point->passes, pass_unmade(arena, shader));
    }
}

size_t point_move_count(const CasePoint *point) {
    size_t count = 0;
    LIST_EACH (const CasePass, pass, &point->passes) {
        count += pass->moves.count;
    }
    return count;
}
