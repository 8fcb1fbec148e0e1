// What `compile --list` prints.
#pragma once

#include "model/chips.h"
#include "model/result.h"
#include "render/document.h"

typedef struct {
    const Chip *chip;           // null for this machine's device
    const CompileTarget *found; // null when it does not work here
} TargetProbe;

typedef LIST(TargetProbe) TargetProbes;

Document target_list_document(Arena *arena, const TargetProbes *probes);
void target_list_json(Text *out, const TargetProbes *probes);
