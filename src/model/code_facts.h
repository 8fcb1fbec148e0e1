// What a compiler made of a shader, with one meaning on every driver. docs/compile.md has each driver's
// source.
#pragma once

#include "model/params.h"

// A number for which 0 is a value.
typedef struct {
    bool known;
    double value;
} KnownNumber;

// What the driver does not say is 0, unknown or null.
typedef struct {
    double registers;   // of 32 bits, for one thread
    KnownNumber spills; // values that were moved from registers to memory
    double occupancy;   // threads in flight, as a share of those of a trivial shader
    double code_bytes;
    const char *hash; // equal for the same machine code
    bool
        has_scratch; // a thread has memory of its own, for spills or for arrays; a file keeps only its source
} CodeFacts;

// Adds what `facts` lacks and a driver's statistics tell. That is never the occupancy, or the hash.
CodeFacts code_facts_completed(CodeFacts facts, const Params *statistics);

// How much fits on the chip at once, in a unit of the driver's own; 0 when it does not say.
double code_in_flight(const Params *statistics, bool has_shared_memory);

// Of two pipelines of one variant: the worse of each figure, and unknown what either does not know.
CodeFacts code_facts_join(Arena *arena, CodeFacts a, CodeFacts b);

// Of a pipeline's disassembly, which may be null, and its statistics. Null when neither identifies the code.
const char *code_hash(Arena *arena, const char *disassembly, const Params *statistics);

// By their counts; where neither counts any, by whether they have scratch memory. -1, 0 or 1, and 0 if
// unknown.
int code_compare_spills(CodeFacts a, CodeFacts b);

bool code_is_same(CodeFacts a, CodeFacts b); // false when that is not known

// The instructions of a disassembly that compare for equality or inequality.
size_t code_count_equality_tests(Arena *arena, const char *disassembly);

const char *code_format_occupancy(Arena *arena, double occupancy); // "75%"; null for 0
const char *code_format_spills(Arena *arena, CodeFacts facts);     // "12" or "scratch"; null when unknown
const char *code_format_bytes(Arena *arena, double bytes);         // "1204 B"; null for 0

// "204 registers against 12, and 19% occupancy against 100%": the figures that differ. Null when none does.
const char *code_contrast(Arena *arena, CodeFacts facts, CodeFacts other);
