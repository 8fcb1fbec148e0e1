#include "report/case_key.h"

#include "base/text.h"

// For one value, and for several.
static const char *const form_meanings[FORM_COUNT][2] = {
    [FORM_SPEC] = {"is a specialization constant", "are specialization constants"},
    [FORM_PUSH] = {"is a push constant", "are push constants"},
    [FORM_UBO] = {"is read from a uniform buffer", "are read from a uniform buffer"},
    [FORM_BAKED] = {"is a plain constant in the module", "are plain constants in the module"},
    [FORM_HOISTED] =
        {"is read at run time, and one switch at the start picks a copy of the shader for its value",
         "are read at run time, and one switch at the start picks a copy of the shader for their values"},
};

static bool has_form(const Result *result, Form form) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant->origin.has_form && variant->origin.form == form) {
                return true;
            }
        }
    }
    return false;
}

void case_key_add(Arena *arena, Result *result, const StringList *varied, bool asks_spec_or_push) {
    enum { MOST_NAMED = 6 }; // each line of the key repeats them
    const char *names = varied->count > MOST_NAMED
                            ? arena_format(arena, "the %zu varied values", varied->count)
                            : text_list(arena, varied, "and");
    bool several = varied->count > 1;
    StudyKey key = {.question = asks_spec_or_push
                                    ? arena_format(arena, "Is the shader faster when %s %s?", names,
                                                   form_meanings[FORM_SPEC][several])
                                    : arena_format(arena, "Which form of %s is the fastest?", names)};
    for (Form form = 0; form < FORM_COUNT; form++) {
        if (has_form(result, form)) {
            LIST_ADD(
                arena, &key.variants,
                (Term){form_name(form), arena_format(arena, "%s %s", names, form_meanings[form][several])});
        }
    }
    LIST_ADD(arena, &result->studies, key);
    if (result->findings.count) {
        Finding *first = result->findings.items;
        *first = (Finding){.text = arena_format(arena, "%s %s", key.question, first->text),
                           .question = key.question,
                           .answer = first->text};
    }
}
