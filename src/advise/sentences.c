#include "advise/sentences.h"

#include <math.h>

#include "model/format.h"

#define EVERYTHING "the fully specialized shader"
#define QUIET_DEVICE "a longer --max-time, or a device that nothing else is using"

enum { WIDEST_USEFUL_THRESHOLD_PERCENT = 25 };

// Each candidate is in one group, and is named in that group's sentence alone.
typedef enum {
    GROUP_TO_SPEC,
    GROUP_TO_PUSH_FASTER,
    GROUP_TO_PUSH,
    GROUP_STAYS_SPEC,
    GROUP_STAYS_PUSH_FASTER,
    GROUP_STAYS_PUSH,
    GROUP_UNCLEAR,
    GROUP_PLACEHOLDER,
    GROUP_COUNT,
} AdviceGroup;

typedef LIST(size_t) GroupMembers; // by their place among the candidates

typedef struct {
    Arena *arena;
    const Conclusion *conclusion;
    GroupMembers groups[GROUP_COUNT];
    bool has_starred; // a name was marked as weighed at its default of 0
    StringList sentences;
} Wording;

static AdviceGroup group_of(const Conclusion *conclusion, size_t key) {
    bool changes = decision_changes_form(conclusion, key);
    switch (decision_for(conclusion, key)) {
    case DECISION_SPECIALIZE:
        return changes ? GROUP_TO_SPEC : GROUP_STAYS_SPEC;
    case DECISION_PUSH_FASTER:
        return changes ? GROUP_TO_PUSH_FASTER : GROUP_STAYS_PUSH_FASTER;
    case DECISION_PUSH:
        return changes ? GROUP_TO_PUSH : GROUP_STAYS_PUSH;
    default:
        return conclusion->question->candidates.items[key].is_placeholder ? GROUP_PLACEHOLDER : GROUP_UNCLEAR;
    }
}

PRINTF_LIKE(2) static void say(Wording *wording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(wording->arena, &wording->sentences, arena_vformat(wording->arena, format, arguments));
    va_end(arguments);
}

static const char *worst_shape(Arena *arena, const Conclusion *conclusion) {
    return conclusion->shapes > 1 ? arena_format(arena, " in the worst of %zu shapes", conclusion->shapes)
                                  : "";
}

static const char *outcome(Arena *arena, const Conclusion *conclusion, Ratio ratio) {
    const char *where = worst_shape(arena, conclusion);
    const char *interval = arena_format(arena, "95%% interval %.3f× to %.3f×", ratio.low, ratio.high);
    switch (ratio.verdict) {
    case VERDICT_SAME:
        return arena_format(arena, "comes within %g%% of " EVERYTHING "%s (%s)",
                            conclusion->threshold_percent, where, interval);
    case VERDICT_UNCLEAR:
        return arena_format(arena,
                            "takes %.2f× the time of " EVERYTHING
                            "%s, but whether that is within %g%% is unclear (%s)",
                            ratio.value, where, conclusion->threshold_percent, interval);
    case VERDICT_NONE:
        return "gave wrong output or could not run";
    default:
        return arena_format(arena, "takes %s%s (%s)", ratio_phrase(arena, ratio, EVERYTHING), where,
                            ratio_is_rough(ratio) ? "95% interval" : interval);
    }
}

// ---- What to do with each group

// A value that proved worth specializing was no placeholder.
static const char *name_in_group(Wording *wording, AdviceGroup group, size_t key) {
    const Candidate *candidate = &wording->conclusion->question->candidates.items[key];
    bool is_starred = candidate->is_default_zero && group != GROUP_STAYS_SPEC && group != GROUP_PLACEHOLDER;
    wording->has_starred |= is_starred;
    return arena_format(wording->arena, "%s%s", format_key(wording->arena, candidate->name),
                        is_starred ? "*" : "");
}

static const char *group_names(Wording *wording, AdviceGroup group) {
    StringList names = {0};
    LIST_EACH (const size_t, key, &wording->groups[group]) {
        LIST_ADD(wording->arena, &names, name_in_group(wording, group, *key));
    }
    return text_list_whole(wording->arena, &names, "and");
}

// Some values show their cost only in the search's last step, where others may be pushed too.
static bool shows_cost_late(const Conclusion *conclusion, size_t key) {
    return conclusion->found.kept[key] && conclusion->all_but[key].verdict != VERDICT_SLOWER;
}

static Ratio deciding_ratio(const Conclusion *conclusion, size_t key) {
    return shows_cost_late(conclusion, key) ? conclusion->found.without[key] : conclusion->all_but[key];
}

static const char *company_of(const Conclusion *conclusion, size_t key) {
    return shows_cost_late(conclusion, key) &&
                   !key_set_is_full(conclusion->found.kept, conclusion->question->candidates.count)
               ? " along with the cheaper values"
               : "";
}

static bool uniforms_in(const Wording *wording, AdviceGroup group) {
    bool has = false;
    LIST_EACH (const size_t, key, &wording->groups[group]) {
        has |= wording->conclusion->question->candidates.items[*key].is_uniform;
    }
    return has;
}

static bool has_uniforms(const Wording *wording) {
    bool has = false;
    for (AdviceGroup group = 0; group < GROUP_COUNT; group++) {
        has |= uniforms_in(wording, group);
    }
    return has;
}

// A uniform member that is not specialized stays in its buffer, and is never pushed.
static const char *pushing(const Wording *wording, AdviceGroup group) {
    return uniforms_in(wording, group) ? "not specializing" : "pushing";
}

static const char *instruction(Wording *wording, AdviceGroup group, const char *names) {
    if ((group == GROUP_STAYS_PUSH || group == GROUP_STAYS_PUSH_FASTER) && uniforms_in(wording, group)) {
        return arena_format(wording->arena, "Leave %s unspecialized", names);
    }
    bool changes = group < GROUP_STAYS_SPEC;
    bool is_one = wording->groups[group].count == 1;
    return arena_format(wording->arena, "%s %s %s %s%s constant%s", changes ? "Turn" : "Keep", names,
                        changes ? "into" : "as", is_one ? "a " : "",
                        group == GROUP_TO_SPEC || group == GROUP_STAYS_SPEC ? "specialization" : "push",
                        is_one ? "" : "s");
}

// For values that were each shown to change the time.
static const char *each_matters(Wording *wording, AdviceGroup group) {
    Arena *arena = wording->arena;
    const Conclusion *conclusion = wording->conclusion;
    const GroupMembers *members = &wording->groups[group];
    if (members->count == 1) {
        return arena_format(arena, "%s: %s it%s %s.",
                            instruction(wording, group, group_names(wording, group)), pushing(wording, group),
                            company_of(conclusion, members->items[0]),
                            outcome(arena, conclusion, deciding_ratio(conclusion, members->items[0])));
    }
    StringList names = {0};
    LIST_EACH (const size_t, key, members) {
        Ratio ratio = deciding_ratio(conclusion, *key);
        LIST_ADD(arena, &names,
                 arena_format(arena, "%s (%s%s)", name_in_group(wording, group, *key),
                              ratio.verdict == VERDICT_NONE ? "a wrong or skipped run"
                                                            : format_ratio(arena, ratio),
                              company_of(conclusion, *key)));
    }
    return arena_format(arena, "%s. In brackets is the time with that one %s, over that of " EVERYTHING "%s.",
                        instruction(wording, group, text_list_whole(arena, &names, "and")),
                        uniforms_in(wording, group) ? "unspecialized" : "pushed",
                        worst_shape(arena, conclusion));
}

// For values that were pushed together at no cost.
static const char *none_matters(Wording *wording, AdviceGroup group) {
    Arena *arena = wording->arena;
    const Conclusion *conclusion = wording->conclusion;
    Ratio ratio = conclusion->found.ratio;
    const char *what = instruction(wording, group, group_names(wording, group));
    if (group == GROUP_STAYS_PUSH && wording->groups[GROUP_TO_PUSH].count) {
        return arena_format(arena, "%s.", what); // for the reason just given
    }
    bool is_one = wording->groups[group].count == 1;
    return arena_format(arena, "%s: %s %s costs less than %g%%%s (95%% interval %.3f× to %.3f×)%s.", what,
                        pushing(wording, group), is_one ? "it" : "them", conclusion->threshold_percent,
                        worst_shape(arena, conclusion), ratio.low, ratio.high,
                        group == GROUP_STAYS_PUSH ? ""
                        : is_one                  ? ", and one pipeline then serves all its values"
                                                  : ", and one pipeline then serves all their values");
}

static const char *unclear_sentence(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    bool is_one = wording->groups[GROUP_UNCLEAR].count == 1;
    const char *sentence =
        arena_format(wording->arena, "Undecided: this run does not show whether %s %s worth specializing.",
                     group_names(wording, GROUP_UNCLEAR), is_one ? "is" : "are");
    return conclusion->question->candidates.count > 1
               ? sentence
               : arena_format(wording->arena, "%s %s it %s.", sentence,
                              uniforms_in(wording, GROUP_UNCLEAR) ? "Not specializing" : "Pushing",
                              outcome(wording->arena, conclusion,
                                      conclusion->found.kept[0] ? conclusion->found.without[0]
                                                                : conclusion->found.ratio));
}

static const char *placeholder_sentence(Wording *wording) {
    bool is_one = wording->groups[GROUP_PLACEHOLDER].count == 1;
    return arena_format(
        wording->arena,
        "Undecided: %s %s weighed at 0 beside a push member of the same name. If 0 means \"read the push "
        "constant\", as in ncnn, both forms were in effect the same. Give the real value%s with --spec.",
        group_names(wording, GROUP_PLACEHOLDER), is_one ? "was" : "were each", is_one ? "" : "s");
}

static const char *group_sentence(Wording *wording, AdviceGroup group) {
    switch (group) {
    case GROUP_TO_PUSH:
    case GROUP_STAYS_PUSH:
        return none_matters(wording, group);
    case GROUP_UNCLEAR:
        return unclear_sentence(wording);
    case GROUP_PLACEHOLDER:
        return placeholder_sentence(wording);
    default:
        return each_matters(wording, group);
    }
}

// The first sentence has every change; without one, it says so and takes in the next group.
static void add_groups(Wording *wording) {
    StringList opening = {0};
    AdviceGroup group = 0;
    for (; group < GROUP_STAYS_SPEC; group++) {
        if (wording->groups[group].count) {
            LIST_ADD(wording->arena, &opening, group_sentence(wording, group));
        }
    }
    if (!opening.count) {
        bool is_open = wording->groups[GROUP_UNCLEAR].count || wording->groups[GROUP_PLACEHOLDER].count;
        LIST_ADD(wording->arena, &opening, is_open ? "Change nothing yet." : "Change nothing.");
        while (!wording->groups[group].count) {
            group++;
        }
        LIST_ADD(wording->arena, &opening, group_sentence(wording, group++));
    }
    say(wording, "%s", text_join(wording->arena, &opening, " "));
    for (; group < GROUP_COUNT; group++) {
        if (wording->groups[group].count) {
            say(wording, "%s", group_sentence(wording, group));
        }
    }
    if (wording->has_starred) {
        say(wording, "A value with * was weighed at its default of 0, which may be a placeholder. If your "
                     "program sets another, give it with --spec.");
    }
}

// ---- What names no candidate

static const char *control_sentence(Arena *arena, Ratio control) {
    if (control.verdict == VERDICT_NONE) {
        return "Undecided: a second run of " EVERYTHING
               " gave other output or could not run, so nothing can be "
               "compared with it. If its output varies by design, use --rtol, --unordered or --ignore.";
    }
    return arena_format(arena,
                        "Undecided: timed against itself, " EVERYTHING
                        " reads %.*f× (95%% interval %.3f× to %.3f×), so no "
                        "ratio of this run counts. To settle it, try " QUIET_DEVICE ".",
                        fabs(control.value - 1) < 0.1 ? 3 : 2, control.value, control.low, control.high);
}

static void add_way_to_settle(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    double highest = conclusion->found.ratio.high;
    LIST_EACH (const size_t, key, &wording->groups[GROUP_UNCLEAR]) {
        if (conclusion->found.kept[*key]) {
            highest = fmax(highest, conclusion->found.without[*key].high);
        }
    }
    double percent = ceil(100 * (highest - 1));
    bool is_small = percent > conclusion->threshold_percent && percent <= WIDEST_USEFUL_THRESHOLD_PERCENT;
    say(wording, "To settle it, try " QUIET_DEVICE ".%s",
        is_small
            ? arena_format(wording->arena, " If a cost of up to %g%% does not matter, try --threshold %g.",
                           percent, percent)
            : "");
}

static void add_pipeline_count(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    double all = 1;
    double needed = 1;
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        double values = (double)MAX_OF(conclusion->question->candidates.items[i].values, 1);
        all *= values;
        needed *= conclusion->found.kept[i] ? values : 1;
    }
    if (all > needed) {
        say(wording, "For the listed values that is %.0f pipeline%s instead of %.0f.", needed,
            needed > 1 ? "s" : "", all);
    } else if (all > 1) {
        say(wording, "For the listed values that is %.0f pipelines.", all);
    }
}

static void add_hoisting(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    Ratio ratio = conclusion->hoisted;
    if (conclusion->not_hoisted) {
        say(wording, "Hoisting was not timed: %s.", conclusion->not_hoisted);
    } else if (ratio.verdict != VERDICT_NONE) {
        const char *answer = ratio.verdict == VERDICT_SLOWER    ? "Hoisting has a price"
                             : ratio.verdict == VERDICT_UNCLEAR ? "Hoisting may do"
                                                                : "Hoisting would do";
        say(wording,
            "%s: one pipeline for all the listed values, which switches once to a body for each, %s.", answer,
            outcome(wording->arena, conclusion, ratio));
    }
}

// Each only where no group's sentence has given the same figure.
static void add_whole_shader(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    const GroupMembers *groups = wording->groups;
    size_t matter = groups[GROUP_TO_SPEC].count + groups[GROUP_STAYS_SPEC].count;
    if (groups[GROUP_TO_SPEC].count > 1 && conclusion->original.verdict != VERDICT_NONE) {
        say(wording, "As it is, the shader %s.", outcome(wording->arena, conclusion, conclusion->original));
    }
    if (matter > 1 || (groups[GROUP_UNCLEAR].count && conclusion->question->candidates.count > 1)) {
        say(wording, "%s %s.", has_uniforms(wording) ? "Specializing no value" : "Pushing every value",
            outcome(wording->arena, conclusion, conclusion->none_specialized));
    }
}

static void add_findings(Wording *wording) {
    const Conclusion *conclusion = wording->conclusion;
    bool is_unclear = wording->groups[GROUP_UNCLEAR].count;
    add_groups(wording);
    add_whole_shader(wording);
    if (conclusion->note) {
        say(wording, "As timed, the pushed values were %s.", conclusion->note);
    }
    if (!is_unclear && !wording->groups[GROUP_PLACEHOLDER].count) {
        add_pipeline_count(wording);
    }
    add_hoisting(wording);
    if (is_unclear) {
        add_way_to_settle(wording);
    }
}

static const char *key_names(Arena *arena, const StringList *keys) {
    StringList names = {0};
    LIST_EACH (const char *const, key, keys) {
        LIST_ADD(arena, &names, format_key(arena, *key));
    }
    return text_list_whole(arena, &names, "and");
}

// The code of a change has the hint on names itself.
static void add_values_not_weighed(Wording *wording) {
    const Question *question = wording->conclusion->question;
    const GroupMembers *groups = wording->groups;
    if (question->pinned.count) {
        say(wording, "The shader cannot read %s at run time; `unswitch run --tune` compares values.",
            key_names(wording->arena, &question->pinned));
    }
    if (question->unused.count) {
        say(wording, "The shader does not use %s.", key_names(wording->arena, &question->unused));
    }
    if (question->lacks_names && !groups[GROUP_TO_SPEC].count && !groups[GROUP_TO_PUSH].count &&
        !groups[GROUP_TO_PUSH_FASTER].count) {
        say(wording, "Some values have no name here: " LOST_NAMES_HINT ".");
    }
}

StringList advice_sentences(Arena *arena, const Conclusion *conclusion) {
    Wording wording = {arena, conclusion};
    size_t count = conclusion->question->candidates.count;
    for (size_t key = 0; key < count; key++) {
        GroupMembers *members = &wording.groups[group_of(conclusion, key)];
        LIST_ADD(arena, members, key);
    }
    if (count == 0) {
        say(&wording, "There is no movable constant to weigh. To weigh push or uniform members, name them "
                      "with --vary.");
    } else if (control_is_off(conclusion->control, conclusion->threshold_percent)) {
        say(&wording, "%s", control_sentence(arena, conclusion->control));
        if (wording.groups[GROUP_PLACEHOLDER].count) {
            say(&wording, "%s", placeholder_sentence(&wording));
        }
    } else {
        add_findings(&wording);
    }
    add_values_not_weighed(&wording);
    return wording.sentences;
}
