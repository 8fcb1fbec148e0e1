// The memory that an entry point asks for: descriptors, its push block, shared variables.
#pragma once

#include "spirv/entry_point.h"

typedef struct {
    const Instruction *variable;
    Slot slot;
    bool is_buffer; // one storage or uniform buffer
    bool uniform;
    bool read_only, write_only; // as declared
} Resource;

typedef LIST(Resource) Resources;

// Every variable with a binding, used or not, by slot.
Resources entry_resources(Arena *arena, const SpirvEntry *entry);

Slot slot_after(const Resources *resources); // the last one of set 0

// As ShaderInterface has it.
StringList entry_unsupported(Arena *arena, const SpirvEntry *entry, const Resources *resources);

uint32_t entry_push_bytes(const SpirvEntry *entry);
uint64_t entry_shared_bytes(const SpirvEntry *entry);
