// The search for the members that can be specialized without changing a bit of the output. It knows no shader
// and no device, only which sets passed.
//
// A compiler rounds otherwise once it knows some value, or some few together. Each round tries the members
// that are known to be harmless with the first one of the others, the first two, and so on. The member after
// the longest run that passes stays pushed. So there is a round for each of those, and one more.
#pragma once

#include "advise/push_members.h"

enum { MOST_EXACT_ROUNDS = 12 };

typedef struct {
    size_t count;      // of the kernel's members
    bool *exact;       // these passed together
    LIST(size_t) open; // those still to be placed; of two that differ only together, the later stays pushed
    size_t rounds;
} ExactSearch;

// One for each open member; none when the search is over.
MemberSets exact_search_sets(Arena *arena, const ExactSearch *search);

// For each of those sets, whether its output was the original's.
void exact_search_take(ExactSearch *search, const bool *passed);
