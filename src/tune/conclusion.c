#include "tune/conclusion.h"

#include <math.h>

#include "model/format.h"
#include "report/tuning_findings.h"
#include "tune/finalists.h"

// ---- What to paste

static const char *yaml_word(Arena *arena, const char *text) {
    if (*text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-")]) {
        return text;
    }
    Text quoted = {.arena = arena};
    for (; *text; text++) {
        text_add(&quoted, *text == '\'' ? "%c'" : "%c", *text);
    }
    return arena_format(arena, "'%s'", text_string(&quoted));
}

static void add_option(Text *lines, StringList *flags, const TuneSpace *space, const Params *values,
                       OptionId option) {
    Arena *arena = lines->arena;
    StringList entries = {0};
    StringList pairs = {0};
    LIST_EACH (const TuneAxis, axis, &space->axes) {
        const Param *param = axis->fixed_by == option ? params_find(values, axis->name) : NULL;
        const char *value = param ? param_format_value(arena, param) : NULL;
        if (value && option == OPTION_SUBGROUP_SIZE) {
            text_add(lines, "%s: %s\n", option_key(option), yaml_word(arena, value));
            LIST_ADD(arena, &pairs, value);
        } else if (value) {
            LIST_ADD(arena, &entries,
                     arena_format(arena, "%s: %s", yaml_word(arena, axis->key), yaml_word(arena, value)));
            LIST_ADD(arena, &pairs, arena_format(arena, "%s=%s", axis->key, value));
        }
    }
    if (entries.count) {
        text_add(lines, "%s: {%s}\n", option_key(option), text_join(arena, &entries, ", "));
    }
    if (pairs.count && option_table[option].syntax == SYNTAX_PAIRS) {
        pairs.items[0] = text_join(arena, &pairs, ",");
        pairs.count = 1;
    }
    LIST_EACH (const char *, pair, &pairs) {
        LIST_ADD(arena, flags, option_table[option].flag);
        LIST_ADD(arena, flags, *pair);
    }
}

// Null when only the variant or the form was chosen.
static const char *paste_of(Arena *arena, const TuneSpace *space, const Params *values) {
    Text lines = {.arena = arena};
    StringList flags = {0};
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        add_option(&lines, &flags, space, values, option);
    }
    bool has_case_file = false;
    LIST_EACH (const char *const, operand, &space->loaded->options.operands) {
        has_case_file |= case_file_is_named(*operand);
    }
    return !flags.count    ? NULL
           : has_case_file ? arena_copy(arena, lines.data, lines.length - 1)
                           : format_command(arena, &flags);
}

// ---- The best

static Tuning *tuning_of(Arena *arena, const TuneSpace *space, const Journal *journal, size_t shape) {
    Tuning *tuning = ARENA_NEW(arena, Tuning, 1);
    *tuning = (Tuning){space->shapes.items[shape].present, .space = space->grid.size,
                       .space_is_estimate = !space->grid.is_exact, .combinations = space->grid.combinations};
    LIST_EACH (const JournalEntry, entry, &journal->trials) {
        if (entry->phase == PHASE_DONE && tune_space_find(space, &entry->values, &(GridPoint){0})) {
            LIST_ADD(arena, &tuning->points,
                     (TunedPoint){entry->values, entry->outcome, entry->reason,
                                  entry->ratios.count ? entry->ratios.items[shape] : 0});
        }
    }
    tuning->tried = tuning->points.count;
    tuning->space = fmax(tuning->space, (double)tuning->tried);
    return tuning;
}

static void choose_best(Arena *arena, const ExperimentResult *experiment, double threshold_percent,
                        Tuning *tuning) {
    const char *winner = finalists_winner(experiment, threshold_percent)->name;
    double least = 1;
    LIST_EACH (const TunedPoint, point, &tuning->points) {
        if (tuning->is_confirmed ? text_equal(params_format(arena, &point->values), winner)
                                 : point->ratio > 0 && point->ratio < least) {
            tuning->best = point->values;
            least = point->ratio;
        }
    }
}

// The sum of the logarithms of its ratios, in the last rounds or else in the search.
static double cost_everywhere(Arena *arena, const Result *result, size_t index) {
    double sum = 0;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const TunedPoint *point = &experiment->tuning->points.items[index];
        sum += log(
            experiment->tuning->is_confirmed
                ? finalist_ratio(experiment, result_variant(experiment, params_format(arena, &point->values)))
            : point->ratio > 0 ? point->ratio
                               : (double)INFINITY);
    }
    return sum;
}

// A point that is each shape's winner is the best single choice, whatever a rival gains by chance.
static Params best_overall(Arena *arena, const Result *result) {
    const Tuning *first = result->experiments.items[0].tuning;
    bool all_agree = true;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        all_agree &= experiment->tuning->best.count == first->best.count &&
                     params_match(&experiment->tuning->best, &first->best);
    }
    Params best = all_agree ? first->best : (Params){0};
    double least = (double)INFINITY;
    for (size_t i = 0; !all_agree && i < first->points.count; i++) {
        double cost = cost_everywhere(arena, result, i);
        best = cost < least ? first->points.items[i].values : best;
        least = fmin(least, cost);
    }
    return best;
}

void tune_conclude(Arena *arena, const TuneSpace *space, const Journal *journal, Result *result) {
    size_t count = space->shapes.count;
    bool can_answer = result->experiments.count == count;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        can_answer &= variant_has_time(experiment->variants.items);
    }
    if (!can_answer) {
        return;
    }
    Tuning *tunings[MAX_TUNED_SHAPES];
    for (size_t i = 0; i < count; i++) {
        ExperimentResult *experiment = &result->experiments.items[i];
        experiment->tuning = tunings[i] = tuning_of(arena, space, journal, i);
        tunings[i]->is_confirmed = !result->incomplete || experiment->variants.count > 1;
        choose_best(arena, experiment, result->settings.threshold_percent, tunings[i]);
        tunings[i]->paste = paste_of(arena, space, &tunings[i]->best);
    }
    Params overall = count > 1 ? best_overall(arena, result) : (Params){0};
    for (size_t i = 0; i < count; i++) {
        tunings[i]->best_overall = overall;
        tunings[i]->paste_overall = paste_of(arena, space, &overall);
    }
    tuning_findings_add(arena, result);
}
