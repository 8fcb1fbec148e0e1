// What a name means is left to case/names.h, which is slow. So its answers are remembered for each
// combination of the axes that it reads, and a let of several axes is parsed like a condition.
#include "tune/conditions.h"

#include <math.h>

#include "base/text.h"

enum { MOST_REMEMBERED = 1 << 16, MOST_NESTED_LETS = 4 };

// An expression with a term for each of its inputs, or else a name.
typedef struct ConditionTerm {
    const ConditionScope *scope;
    uint32_t axes; // of the grid
    ParsedExpression *parsed;
    struct ConditionTerm *inputs;
    const char *name;
    LIST(size_t) read; // the scope's axes that the name depends on
    double *remembered;
    bool *is_remembered;
} ConditionTerm;

static bool look_up(CaseNames *names, const char *name, Number *number, Error *error) {
    const Scope *scope = names_scope(names, NULL);
    return scope->find(scope->context, name, number, error);
}

static CaseNames names_afresh(Arena *arena, const ConditionScope *scope) {
    return (CaseNames){arena, scope->names.variant,
                       option_list_join(arena, &scope->names.series, &(OptionList){0}), scope->names.others};
}

static double work_out(const ConditionTerm *term, const GridPoint *point) {
    Arena scratch = {0};
    const ConditionScope *scope = term->scope;
    CaseNames names = names_afresh(&scratch, scope);
    LIST_EACH (const size_t, axis, &term->read) {
        names.series.items[*axis].value =
            scope->axes->items[*axis].values.items[point->at[scope->grid_axes[*axis]]];
    }
    Number number;
    Error ignored;
    bool ok = look_up(&names, term->name, &number, &ignored);
    arena_free(&scratch);
    return ok ? number.value : (double)NAN;
}

static double value_at(const ConditionTerm *term, const GridPoint *point) {
    if (term->parsed) {
        for (size_t i = 0; i < term->parsed->inputs.count; i++) {
            *term->parsed->inputs.items[i].value = value_at(&term->inputs[i], point);
        }
        return expression_value(term->parsed);
    }
    if (!term->remembered) {
        return work_out(term, point);
    }
    size_t index = 0;
    LIST_EACH (const size_t, axis, &term->read) {
        index =
            index * term->scope->axes->items[*axis].values.count + point->at[term->scope->grid_axes[*axis]];
    }
    if (!term->is_remembered[index]) {
        term->remembered[index] = work_out(term, point);
        term->is_remembered[index] = true;
    }
    return term->remembered[index];
}

static bool condition_holds(void *context, const GridPoint *point) {
    const ConditionTerm *term = context;
    bool is_about_another = term->scope->names.others->count > 1 && point->at[0] != term->scope->variant;
    return is_about_another || fabs(value_at(term, point)) > 0;
}

typedef struct {
    Conditions *conditions;
    const ConditionScope *scope;
    bool has_borrowed;
    Error *error;
} TermMaker;

// A name depends on an axis if it cannot be worked out when that has no number.
static bool find_axes(TermMaker *maker, ConditionTerm *term) {
    Arena scratch = {0};
    Number number;
    CaseNames names = names_afresh(&scratch, maker->scope);
    bool ok = look_up(&names, term->name, &number, maker->error);
    maker->has_borrowed |= names.has_borrowed;
    for (size_t axis = 0; ok && axis < maker->scope->axes->count; axis++) {
        names = names_afresh(&scratch, maker->scope);
        names.series.items[axis].value = "?";
        if (!look_up(&names, term->name, &number, &(Error){0})) {
            LIST_ADD(maker->conditions->arena, &term->read, axis);
            term->axes |= 1U << maker->scope->grid_axes[axis];
        }
    }
    arena_free(&scratch);
    return ok;
}

static bool parse_term(TermMaker *maker, const char *text, int depth, ConditionTerm *term);

static bool name_term(TermMaker *maker, const char *name, int depth, ConditionTerm *term) {
    const ConditionScope *scope = maker->scope;
    *term = (ConditionTerm){scope, .name = name};
    if (!find_axes(maker, term)) {
        return false;
    }
    const OptionValue *let = option_named(&scope->names.variant->option_list, OPTION_LET, name);
    if (let && term->read.count > 1 && depth < MOST_NESTED_LETS) {
        return parse_term(maker, let->value, depth + 1, term);
    }
    double combinations = 1;
    LIST_EACH (const size_t, axis, &term->read) {
        combinations *= (double)scope->axes->items[*axis].values.count;
    }
    if (combinations <= MOST_REMEMBERED) {
        term->remembered = ARENA_NEW(maker->conditions->arena, double, (size_t)combinations);
        term->is_remembered = ARENA_NEW(maker->conditions->arena, bool, (size_t)combinations);
    }
    return true;
}

static bool parse_term(TermMaker *maker, const char *text, int depth, ConditionTerm *term) {
    Arena *arena = maker->conditions->arena;
    *term = (ConditionTerm){maker->scope, .parsed = ARENA_NEW(arena, ParsedExpression, 1)};
    LIST_ADD(arena, &maker->conditions->parsed, term->parsed);
    if (!expression_parse(text, term->parsed, maker->error)) {
        return false;
    }
    term->inputs = ARENA_NEW(arena, ConditionTerm, term->parsed->inputs.count);
    for (size_t i = 0; i < term->parsed->inputs.count; i++) {
        if (!name_term(maker, term->parsed->inputs.items[i].name, depth, &term->inputs[i])) {
            return false;
        }
        term->axes |= term->inputs[i].axes;
    }
    return true;
}

// The text is well formed.
static StringList parts_of(Arena *arena, const char *text) {
    StringList parts = {0};
    const char *start = text;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && *at == '|') {
            parts.count = 0;
            start = text;
            break;
        }
        if (depth == 0 && text_starts_with(at, "&&")) {
            LIST_ADD(arena, &parts, text_trim(arena, start, (size_t)(at - start)));
            start = at + 2;
        }
    }
    LIST_ADD(arena, &parts, start);
    return parts;
}

static void add_rule(Conditions *conditions, GridRule rule, const OptionValue *source) {
    LIST_ADD(conditions->arena, &conditions->grid->rules, rule);
    LIST_ADD(conditions->arena, &conditions->sources, source);
}

bool conditions_add(Conditions *conditions, const ConditionScope *scope, const OptionValue *condition,
                    Error *error) {
    Arena *arena = conditions->arena;
    TermMaker maker = {conditions, scope, .error = error};
    if (!parse_term(&maker, condition->value, 0, &(ConditionTerm){0})) {
        return FAIL_IN(error, condition);
    }
    StringList parts = maker.has_borrowed ? (StringList){0} : parts_of(arena, condition->value);
    LIST_EACH (const char *, part, &parts) {
        ConditionTerm *term = ARENA_NEW(arena, ConditionTerm, 1);
        if (!parse_term(&maker, *part, 0, term)) {
            return FAIL_IN(error, condition);
        }
        uint32_t variant_axis = scope->names.others->count > 1;
        add_rule(conditions, (GridRule){term->axes | variant_axis, condition_holds, term}, condition);
    }
    return true;
}

typedef struct {
    size_t variant, axis;
} PinnedAxis;

static bool pin_holds(void *context, const GridPoint *point) {
    const PinnedAxis *pin = context;
    return point->at[0] != pin->variant || point->at[pin->axis] == 0;
}

void conditions_pin(Conditions *conditions, size_t variant, size_t axis) {
    PinnedAxis *pin = arena_copy(conditions->arena, &(PinnedAxis){variant, axis}, sizeof *pin);
    add_rule(conditions, (GridRule){1U | 1U << axis, pin_holds, pin}, NULL);
}

void conditions_release(Conditions *conditions) {
    LIST_EACH (ParsedExpression *, parsed, &conditions->parsed) {
        expression_release(*parsed);
    }
}
