// Which values are weighed. Shapes may differ in their defines, so a key's class is taken over all of them.
#pragma once

#include "case/case.h"

enum { MAX_CANDIDATES = 256 };

typedef struct {
    const char *name; // a key
    bool is_pushed;   // in the shader as it is
    size_t values;    // how many --values lists
} Candidate;

typedef struct {
    const Case *loaded;
    LIST(Candidate) candidates;
    StringList pinned, unused;
} Question;

// The movable constants, or only those of --vary if it names any constant, and the push members of --vary.
// Needs no device.
bool advise_prepare(Arena *arena, const Case *loaded, Question *question, Error *error);
