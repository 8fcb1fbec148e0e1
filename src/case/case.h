// A user's case: flags and a case file, checked, and ready to become experiments.
//
//   Case         the merged options, and one entry for each shape
//   Shape        one experiment's inputs, typed: a CaseSpec (case/shape.h)
//   VariantPlan  one variant: a CasePoint, and the forms that some of its keys move to (case/variant_list.h)
#pragma once

#include "case/pass.h"
#include "options/case_yaml.h"
#include "options/command_line.h"

enum { MAX_VARIANTS = 1024, MAX_PASSES = 256, MAX_SHAPES = 1024, MAX_VARIANTS_IN_ALL_SHAPES = 16384 };

typedef struct {
    Params params; // `shape` for an entry of shapes:, and each swept key
    OptionList option_list;
    OptionList swept; // one value for each key of --sweep
} ShapeEntry;

typedef struct {
    Options options;    // the flags over the case file's: measure and write with these
    Overrides variants; // the shaders of the command line, or the entries of variants:. Each has its passes.
    LIST(ShapeEntry) shapes; // at least one
    bool names_shapes;       // it has `shapes`
    FileCache *files;
    const char *name;    // among several cases of one run; else null
    QueueKind own_queue; // these only where it differs from that run
    bool own_eviction;
    uint64_t own_other_work;
} Case;

// Reads the operands, of which at most one is a case file. `files` must last as long as the case.
bool case_load(Arena *arena, const Options *options, FileCache *files, Case *loaded, Error *error);

// For `rewrite`: each shape's pass, or of several those that have a varied key, with whatever values are
// given. Asks for no more.
bool case_bare_passes(Arena *arena, const Case *loaded, CasePasses *passes, Error *error);
