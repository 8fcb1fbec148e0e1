#include "advise/sentences.h"

#include <math.h>

#include "base/text.h"

#define EVERYTHING "the fully specialized shader"
#define QUIET_DEVICE "a longer --max-time, or a device that nothing else is using"

enum { WIDEST_USEFUL_THRESHOLD_PERCENT = 25 };

static StringList names_of(Arena *arena, const Conclusion *conclusion, bool kept) {
    StringList names = {0};
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        if (conclusion->found.kept[i] == kept) {
            LIST_ADD(arena, &names, conclusion->question->candidates.items[i].name);
        }
    }
    return names;
}

static const char *outcome(Arena *arena, const Conclusion *conclusion, Ratio ratio) {
    const char *where =
        conclusion->shapes > 1 ? arena_format(arena, " in the worst of %zu shapes", conclusion->shapes) : "";
    const char *interval = arena_format(arena, "95%% interval %.3f× to %.3f×", ratio.low, ratio.high);
    switch (ratio.verdict) {
    case VERDICT_SAME:
        return arena_format(arena, "makes no measurable difference from " EVERYTHING "%s (%s)", where,
                            interval);
    case VERDICT_UNCLEAR:
        return arena_format(arena,
                            "takes %.2f× the time of " EVERYTHING
                            "%s, but whether that is within %g%% is unclear (%s)",
                            ratio.value, where, conclusion->threshold_percent, interval);
    case VERDICT_NONE:
        return "gave wrong output or could not run";
    default:
        return arena_format(arena, "takes %s%s (%s)", ratio_phrase(arena, ratio, EVERYTHING), where,
                            interval);
    }
}

static const char *listed(Arena *arena, const StringList *names) {
    return text_list_whole(arena, names, "and");
}

static StringList undecided_keys(Arena *arena, const Conclusion *conclusion) {
    return decision_keys(arena, conclusion, DECISION_UNCLEAR, DECISION_PLACEHOLDER);
}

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

static const char *decided_sentence(Arena *arena, const Conclusion *conclusion) {
    StringList kept = names_of(arena, conclusion, true);
    StringList pushed = names_of(arena, conclusion, false);
    if (kept.count == 0) {
        return arena_format(arena, "Specialize nothing: pushing %s %s.", listed(arena, &pushed),
                            outcome(arena, conclusion, conclusion->found.ratio));
    }
    const char *instead = outcome(arena, conclusion, conclusion->none_specialized);
    if (pushed.count == 0) {
        return arena_format(arena, "Specialize %s: pushing %s %s.", listed(arena, &kept),
                            kept.count > 1 ? "them all" : "it", instead);
    }
    return arena_format(arena, "Specialize %s, and push %s: that %s. Pushing them all %s.",
                        listed(arena, &kept), listed(arena, &pushed),
                        outcome(arena, conclusion, conclusion->found.ratio), instead);
}

// Says what is known first, and then what was timed, which is not the same as what is advised.
static const char *undecided_sentence(Arena *arena, const Conclusion *conclusion) {
    StringList specialize = decision_keys(arena, conclusion, DECISION_SPECIALIZE, DECISION_SPECIALIZE);
    StringList push = decision_keys(arena, conclusion, DECISION_PUSH, DECISION_PUSH_FASTER);
    StringList undecided = undecided_keys(arena, conclusion);
    StringList kept = names_of(arena, conclusion, true);
    size_t count = conclusion->question->candidates.count;
    Text text = {.arena = arena};
    if (specialize.count) {
        text_add(&text, "Specialize %s%s", listed(arena, &specialize), push.count ? ", and " : ". ");
    }
    if (push.count) {
        text_add(&text, "%s %s. ", specialize.count ? "push" : "Push", listed(arena, &push));
    }
    text_add(&text, "Undecided: this run does not show whether %s %s worth specializing.",
             listed(arena, &undecided), undecided.count > 1 ? "are" : "is");
    if (kept.count && kept.count < count) {
        text_add(&text, " Pushing all but %s %s.", listed(arena, &kept),
                 outcome(arena, conclusion, conclusion->found.ratio));
    }
    text_add(&text, " Pushing %s %s.", count > 1 ? "every value" : "it",
             outcome(arena, conclusion, kept.count ? conclusion->none_specialized : conclusion->found.ratio));
    return text_string(&text);
}

static void add_gains(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        if (decision_for(conclusion, i) == DECISION_PUSH_FASTER) {
            LIST_ADD(arena, sentences,
                     arena_format(arena, "Push %s for speed: with only that pushed, a dispatch %s.",
                                  conclusion->question->candidates.items[i].name,
                                  outcome(arena, conclusion, conclusion->all_but[i])));
        }
    }
}

static void add_way_to_settle(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    StringList unclear = decision_keys(arena, conclusion, DECISION_UNCLEAR, DECISION_UNCLEAR);
    if (!unclear.count) {
        return;
    }
    double highest = conclusion->found.ratio.high;
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        if (conclusion->found.kept[i] && decision_for(conclusion, i) == DECISION_UNCLEAR) {
            highest = fmax(highest, conclusion->found.without[i].high);
        }
    }
    double percent = ceil(100 * (highest - 1));
    bool is_small = percent > conclusion->threshold_percent && percent <= WIDEST_USEFUL_THRESHOLD_PERCENT;
    LIST_ADD(arena, sentences,
             arena_format(arena, "To settle it, try " QUIET_DEVICE ".%s",
                          is_small
                              ? arena_format(arena,
                                             " If a cost of up to %g%% does not matter, try --threshold %g.",
                                             percent, percent)
                              : ""));
}

// A value that proved worth specializing was no placeholder.
static void add_placeholders(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    StringList placeholders = {0};
    StringList zeros = {0};
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        const Candidate *candidate = &conclusion->question->candidates.items[i];
        if ((candidate->is_placeholder || candidate->is_default_zero) &&
            decision_for(conclusion, i) != DECISION_SPECIALIZE) {
            StringList *list = candidate->is_placeholder ? &placeholders : &zeros;
            LIST_ADD(arena, list, candidate->name);
        }
    }
    if (placeholders.count) {
        LIST_ADD(
            arena, sentences,
            arena_format(arena,
                         "%s weighed at 0 beside a push member of the same name. If 0 means \"read the push "
                         "constant\", as in ncnn, both forms were in effect the same. Give the real value%s "
                         "with --spec.",
                         arena_format(arena, "%s %s", listed(arena, &placeholders),
                                      placeholders.count > 1 ? "were each" : "was"),
                         placeholders.count > 1 ? "s" : ""));
    }
    if (zeros.count) {
        LIST_ADD(arena, sentences,
                 arena_format(
                     arena,
                     "%s %s weighed at the default of 0, which may be a placeholder. If your program sets "
                     "another value, give it with --spec.",
                     listed(arena, &zeros), zeros.count > 1 ? "were" : "was"));
    }
}

// With one key kept, the main sentence has said what it is worth.
static void add_reasons(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    StringList clauses = {0};
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        Ratio ratio = conclusion->found.without[i];
        if (conclusion->found.kept[i]) {
            const char *time =
                ratio.verdict == VERDICT_NONE
                    ? "a wrong or skipped run"
                    : arena_format(arena, "%s%.*f×", ratio.verdict == VERDICT_UNCLEAR ? "an unclear " : "",
                                   ratio.value < 1.1 ? 3 : 2, ratio.value);
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s for %s", time, conclusion->question->candidates.items[i].name));
        }
    }
    if (clauses.count > 1) {
        LIST_ADD(arena, sentences,
                 arena_format(arena, "Pushing one more of them gives %s.", listed(arena, &clauses)));
    }
}

// Beside undecided keys, only what the table does not show.
static void add_late_reasons(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        if (decision_for(conclusion, i) == DECISION_SPECIALIZE &&
            conclusion->all_but[i].verdict != VERDICT_SLOWER) {
            LIST_ADD(arena, sentences,
                     arena_format(arena, "In the search's last step, pushing %s %s.",
                                  conclusion->question->candidates.items[i].name,
                                  outcome(arena, conclusion, conclusion->found.without[i])));
        }
    }
}

static void add_pipeline_count(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    double all = 1;
    double needed = 1;
    for (size_t i = 0; i < conclusion->question->candidates.count; i++) {
        double values = (double)MAX_OF(conclusion->question->candidates.items[i].values, 1);
        all *= values;
        needed *= conclusion->found.kept[i] ? values : 1;
    }
    if (all > needed) {
        LIST_ADD(
            arena, sentences,
            arena_format(arena,
                         "For the listed values that is %.0f pipeline%s instead of %.0f, which avoids %.0f.",
                         needed, needed > 1 ? "s" : "", all, all - needed));
    } else if (all > 1) {
        LIST_ADD(arena, sentences,
                 arena_format(arena, "For the listed values that is %.0f pipelines, and avoids none.", all));
    }
}

static void add_hoisting(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    Ratio ratio = conclusion->hoisted;
    if (conclusion->not_hoisted) {
        LIST_ADD(arena, sentences,
                 arena_format(arena, "Hoisting was not timed: %s.", conclusion->not_hoisted));
    } else if (ratio.verdict != VERDICT_NONE) {
        const char *answer = ratio.verdict == VERDICT_SLOWER    ? "Hoisting has a price"
                             : ratio.verdict == VERDICT_UNCLEAR ? "Hoisting may do"
                                                                : "Hoisting would do";
        LIST_ADD(arena, sentences,
                 arena_format(arena, "%s: one pipeline for all the listed values %s.", answer,
                              outcome(arena, conclusion, ratio)));
    }
}

static void add_findings(Arena *arena, const Conclusion *conclusion, StringList *sentences) {
    bool is_decided = undecided_keys(arena, conclusion).count == 0;
    LIST_ADD(arena, sentences, (is_decided ? decided_sentence : undecided_sentence)(arena, conclusion));
    if (conclusion->note) {
        LIST_ADD(arena, sentences,
                 arena_format(arena, "As timed, the pushed values were %s.", conclusion->note));
    }
    (is_decided ? add_reasons : add_late_reasons)(arena, conclusion, sentences);
    add_gains(arena, conclusion, sentences);
    if (is_decided) {
        add_pipeline_count(arena, conclusion, sentences);
    }
    add_hoisting(arena, conclusion, sentences);
    add_way_to_settle(arena, conclusion, sentences);
}

StringList advice_sentences(Arena *arena, const Conclusion *conclusion) {
    const Question *question = conclusion->question;
    StringList sentences = {0};
    if (question->candidates.count == 0) {
        LIST_ADD(arena, &sentences,
                 "There is no movable constant to weigh. To weigh push members, name them with --vary.");
    } else if (control_is_off(conclusion->control, conclusion->threshold_percent)) {
        LIST_ADD(arena, &sentences, control_sentence(arena, conclusion->control));
    } else {
        add_findings(arena, conclusion, &sentences);
    }
    add_placeholders(arena, conclusion, &sentences);
    if (question->pinned.count) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena, "%s cannot be read at run time; `unswitch run --tune` compares values.",
                              listed(arena, &question->pinned)));
    }
    if (question->unused.count) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena, "The shader does not use %s.", listed(arena, &question->unused)));
    }
    return sentences;
}
