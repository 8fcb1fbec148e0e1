// Which values are weighed. Shapes may differ in their defines, so a key's class is taken over all of them.
#pragma once

#include "case/case.h"

enum { MAX_CANDIDATES = 256 };

typedef struct {
    const char *name; // a key
    bool is_pushed;   // in the shader as it is: a push or uniform member
    size_t values;    // how many --values lists
    bool is_uniform;  // a member of a uniform buffer, where it stays unless it is specialized

    const char *
        *weighed_at; // its value in each shape, or a list where passes differ; null in a shape that lacks it
    // Of a constant, in every shape:
    bool is_default_zero; // it is a number that the user left at a default of 0
    bool is_placeholder;  // it is 0 beside a push member of its name, which is ncnn's way to leave it to run
                          // time
} Candidate;

typedef struct {
    const Case *loaded;
    LIST(Candidate) candidates;
    StringList pinned, unused;
    bool lacks_names;
} Question;

// Finds the candidate in one pass. A member counts only where --vary names it.
bool candidate_key(Arena *arena, const Candidate *candidate, const CasePass *pass, Key *key);

// The movable constants, or only those of --vary if it names any constant, and the members of --vary.
// Needs no device.
bool advise_prepare(Arena *arena, const Case *loaded, Question *question, Error *error);
