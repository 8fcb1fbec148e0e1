// What the study `loop-tail` says to its reader.
#pragma once

#include "study/study.h"

extern const StudyKey loop_tail_key;

void loop_tail_conclude(const StudyContext *context);
