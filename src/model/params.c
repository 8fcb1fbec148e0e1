#include "model/params.h"

#include "base/text.h"
#include "model/scalar.h"

#include <math.h>
#include <stdlib.h>

void params_add_number(Arena *arena, Params *params, const char *name, double number) {
    LIST_ADD(arena, params, (Param){.name = name, .number = number});
}

void params_add_typed(Arena *arena, Params *params, const char *name, const char *text) {
    Param number = {name, .number = strtod(text, NULL)};
    bool is_number = isfinite(number.number) && text_equal(param_format_value(arena, &number), text);
    LIST_ADD(arena, params, is_number ? number : (Param){name, text});
}

void params_keep_largest(Arena *arena, Params *params, const char *name, double number) {
    LIST_EACH (Param, param, params) {
        if (text_equal(param->name, name)) {
            param->number = MAX_OF(param->number, number);
            return;
        }
    }
    params_add_number(arena, params, arena_string(arena, name), number);
}

Params params_copy(Arena *arena, const Params *params) {
    Params copy = {0};
    LIST_EACH (const Param, param, params) {
        LIST_ADD(arena, &copy,
                 (Param){arena_string(arena, param->name), arena_string(arena, param->text), param->number});
    }
    return copy;
}

const Param *params_find(const Params *params, const char *name) {
    LIST_EACH (const Param, param, params) {
        if (text_equal(param->name, name)) {
            return param;
        }
    }
    return NULL;
}

double params_number(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    return param && !param->text ? param->number : 0;
}

const char *params_text(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    return param && param->text ? param->text : "";
}

bool params_match(const Params *params, const Params *wanted) {
    LIST_EACH (const Param, want, wanted) {
        const Param *have = params_find(params, want->name);
        if (!have || !text_equal(have->text, want->text) || (!want->text && have->number != want->number)) {
            return false;
        }
    }
    return true;
}

bool params_equal(const Params *a, const Params *b) {
    return a->count == b->count && params_match(a, b);
}

const char *param_format_value(Arena *arena, const Param *param) {
    return param->text ? param->text : scalar_format(arena, scalar_from_double(SCALAR_F64, param->number));
}

const char *params_format(Arena *arena, const Params *params) {
    Text text = {.arena = arena};
    LIST_EACH (const Param, param, params) {
        text_add(&text, "%s%s=%s", text.length ? "," : "", param->name, param_format_value(arena, param));
    }
    return text_string(&text);
}
