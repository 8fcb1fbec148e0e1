// What each study can answer from compiled code alone. Its first finding says so where only a run can tell.
#pragma once

#include "study/answers.h"

void uniform_read_code(const StudyContext *context);
void divergence_read_code(const StudyContext *context);
void loop_tail_read_code(const StudyContext *context);
void mixed_read_code(const StudyContext *context);
void calls_read_code(const StudyContext *context);
void cases_read_code(const StudyContext *context);
void dead_path_read_code(const StudyContext *context);
