// The advice in sentences that can be pasted into a pull request.
#pragma once

#include "advise/advise.h"
#include "advise/search.h"

typedef struct {
    const Question *question;
    double threshold_percent;
    size_t shapes;
    Ratio none_specialized;
    Found found;
    Ratio hoisted;           // none when it was not timed
    const char *not_hoisted; // why not, if it was tried
    const char *note;        // of the confirmed variant, when its values did not fit the push block
} Conclusion;

StringList advice_sentences(Arena *arena, const Conclusion *conclusion);
