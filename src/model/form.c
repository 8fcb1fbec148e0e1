#include "model/form.h"

#include "base/text.h"

static const char *const form_names[FORM_COUNT] = {
    [FORM_SPEC] = "spec",   [FORM_PUSH] = "push",       [FORM_UBO] = "ubo",
    [FORM_BAKED] = "baked", [FORM_HOISTED] = "hoisted",
};

const char *form_name(Form form) {
    return form_names[form];
}

bool form_parse(const char *name, Form *form, Error *error) {
    for (*form = 0; *form < FORM_COUNT; ++*form) {
        if (text_equal(name, form_names[*form])) {
            return true;
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "there is no form %s; the forms are spec, push, ubo, baked and hoisted", name);
}
