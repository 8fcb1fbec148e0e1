#include "advise/decision.h"

bool control_is_off(Ratio control, double threshold_percent) {
    if (control.verdict != VERDICT_UNCLEAR) {
        return control.verdict != VERDICT_SAME;
    }
    Ratio inverse = {VERDICT_UNCLEAR, 1 / control.value, 1 / control.high, 1 / control.low};
    return search_costs(control, threshold_percent) || search_costs(inverse, threshold_percent);
}

void worth_withdraw_verdicts(Worth *worth) {
    worth->in_company.verdict = worth->in_company.verdict == VERDICT_NONE ? VERDICT_NONE : VERDICT_UNCLEAR;
    worth->alone.verdict = worth->alone.verdict == VERDICT_NONE ? VERDICT_NONE : VERDICT_UNCLEAR;
    worth->break_even = 0;
}

// The set without the key has other keys pushed too, and a slow time must not be their doing.
static bool is_shown_to_pay(const Conclusion *conclusion, size_t key) {
    double threshold = conclusion->threshold_percent;
    Ratio with = conclusion->found.ratio;
    Ratio without = conclusion->found.without[key];
    if (without.verdict == VERDICT_NONE) {
        return with.verdict != VERDICT_NONE; // pushing it gives wrong output
    }
    return search_is_above(without, with, threshold) ||
           (without.verdict == VERDICT_SLOWER && search_is_free(with, threshold)) ||
           (conclusion->all_but[key].verdict == VERDICT_SLOWER && search_costs(without, threshold));
}

Decision decision_for(const Conclusion *conclusion, size_t key) {
    double threshold = conclusion->threshold_percent;
    const Found *found = &conclusion->found;
    if (control_is_off(conclusion->control, threshold)) {
        return DECISION_UNCLEAR;
    }
    if (found->kept[key] && is_shown_to_pay(conclusion, key)) {
        return DECISION_SPECIALIZE;
    }
    if (!found->kept[key] && conclusion->all_but[key].verdict == VERDICT_FASTER &&
        !search_costs(found->ratio, threshold)) {
        return DECISION_PUSH_FASTER;
    }
    if (conclusion->question->candidates.items[key].is_placeholder) {
        return DECISION_PLACEHOLDER;
    }
    return !found->kept[key] && search_is_free(found->ratio, threshold) ? DECISION_PUSH : DECISION_UNCLEAR;
}

bool decision_changes_form(const Conclusion *conclusion, size_t key) {
    Decision decision = decision_for(conclusion, key);
    return conclusion->question->candidates.items[key].is_pushed
               ? decision == DECISION_SPECIALIZE
               : decision == DECISION_PUSH || decision == DECISION_PUSH_FASTER;
}

StringList decision_keys(Arena *arena, const Conclusion *conclusion, Decision one, Decision other) {
    StringList names = {0};
    for (size_t key = 0; key < conclusion->question->candidates.count; key++) {
        Decision decision = decision_for(conclusion, key);
        if (decision == one || decision == other) {
            LIST_ADD(arena, &names, conclusion->question->candidates.items[key].name);
        }
    }
    return names;
}
