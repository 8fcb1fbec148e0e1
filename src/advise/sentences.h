// The advice in sentences that can be pasted into a pull request.
#pragma once

#include "advise/decision.h"

StringList advice_sentences(Arena *arena, const Conclusion *conclusion);
