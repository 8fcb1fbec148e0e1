// What the study `uniform` says to its reader, and the facts of its table that this rests on.
#pragma once

#include "study/study.h"

enum { TYPICAL_DEPTH = 64 };

extern const StudyKey uniform_key;

void uniform_conclude(const StudyContext *context);
