// From what the search found to what may be said of each candidate. The search must guess where a ratio is
// unclear; the advice may not.
#pragma once

#include "advise/candidates.h"
#include "advise/search.h"
#include "model/advice.h"

typedef enum {
    DECISION_UNCLEAR,
    DECISION_PLACEHOLDER, // both forms may have done the same, so their times say nothing
    DECISION_SPECIALIZE,
    DECISION_PUSH,
    DECISION_PUSH_FASTER,
} Decision;

// Every ratio is over the time with all candidates specialized, in the shape where it is worst.
typedef struct {
    const Question *question;
    double threshold_percent;
    size_t shapes;
    Ratio control; // that shader against itself
    Ratio none_specialized;
    const Ratio *all_but;    // each candidate
    Found found;             // empty when the survey's control is off
    Ratio hoisted;           // none when it was not timed
    const char *not_hoisted; // why not, if it was tried
    const char *note;        // of the confirmed variant, when its values did not fit the push block
    Ratio original;          // the shader as it is; none unless a candidate is a push member
} Conclusion;

// Whether a shader's ratio to itself would, either way up, pass for a cost. Then no ratio beside it counts.
bool control_is_off(Ratio control, double threshold_percent);

// For a run whose control is off: the numbers stay, and claim nothing.
void worth_withdraw_verdicts(Worth *worth);

Decision decision_for(const Conclusion *conclusion, size_t key);

// Whether the decision is for another form than the shader has.
bool decision_changes_form(const Conclusion *conclusion, size_t key);

// The names of the candidates whose decision is either of the two.
StringList decision_keys(Arena *arena, const Conclusion *conclusion, Decision one, Decision other);
