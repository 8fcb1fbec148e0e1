#include "advise/sentences.h"

#include "base/text.h"

#define EVERYTHING "the fully specialized shader"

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

static const char *main_sentence(Arena *arena, const Conclusion *conclusion) {
    StringList kept = names_of(arena, conclusion, true);
    StringList pushed = names_of(arena, conclusion, false);
    if (kept.count == 0) {
        return arena_format(
            arena, "%s: pushing %s %s.",
            conclusion->found.ratio.verdict == VERDICT_UNCLEAR ? "Nothing is shown to be worth specializing"
                                                               : "Specialize nothing",
            text_list_whole(arena, &pushed, "and"), outcome(arena, conclusion, conclusion->found.ratio));
    }
    const char *instead = outcome(arena, conclusion, conclusion->none_specialized);
    if (pushed.count == 0) {
        return arena_format(arena, "Specialize %s: pushing %s %s.", text_list_whole(arena, &kept, "and"),
                            kept.count > 1 ? "them all" : "it", instead);
    }
    return arena_format(arena, "Specialize %s, and push %s: that %s. Pushing them all %s.",
                        text_list_whole(arena, &kept, "and"), text_list_whole(arena, &pushed, "and"),
                        outcome(arena, conclusion, conclusion->found.ratio), instead);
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
                 arena_format(arena, "Pushing one more of them gives %s.",
                              text_list_whole(arena, &clauses, "and")));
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

StringList advice_sentences(Arena *arena, const Conclusion *conclusion) {
    const Question *question = conclusion->question;
    StringList sentences = {0};
    if (question->candidates.count == 0) {
        LIST_ADD(arena, &sentences,
                 "There is no movable constant to weigh. To weigh push members, name them with --vary.");
    } else {
        LIST_ADD(arena, &sentences, main_sentence(arena, conclusion));
        if (conclusion->note) {
            LIST_ADD(arena, &sentences,
                     arena_format(arena, "As timed, the pushed values were %s.", conclusion->note));
        }
        add_reasons(arena, conclusion, &sentences);
        add_pipeline_count(arena, conclusion, &sentences);
        add_hoisting(arena, conclusion, &sentences);
        if (conclusion->found.ratio.verdict == VERDICT_UNCLEAR) {
            LIST_ADD(arena, &sentences, "A longer --max-time or a wider --threshold may settle it.");
        }
    }
    if (question->pinned.count) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena, "%s cannot be read at run time; `unswitch run --tune` compares values.",
                              text_list_whole(arena, &question->pinned, "and")));
    }
    if (question->unused.count) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena, "The shader does not use %s.",
                              text_list_whole(arena, &question->unused, "and")));
    }
    return sentences;
}
