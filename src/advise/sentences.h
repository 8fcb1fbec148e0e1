// The advice in sentences that can be pasted into a pull request. The first says what to change, and each
// value is named once in all of them.
#pragma once

#include "advise/decision.h"

StringList advice_sentences(Arena *arena, const Conclusion *conclusion);
