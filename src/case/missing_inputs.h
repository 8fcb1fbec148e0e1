// What the user has yet to give. Nothing is guessed, and one error lists it all, as flags to add.
#pragma once

#include "options/table.h"

typedef struct {
    OptionId option;
    const char *argument; // "n=<u32>"
    const char *reason;   // may be null
} MissingInput;

typedef LIST(MissingInput) MissingInputs;

// Passes over what is listed already.
void missing_add(Arena *arena, MissingInputs *missing, OptionId option, const char *argument,
                 const char *reason);

// Whether there is enough to show, so that a caller with a long list can stop.
bool missing_is_full(const MissingInputs *missing);

// Fails unless the list is empty.
bool missing_check(Arena *arena, const MissingInputs *missing, Error *error);
