// The memory that an entry point asks for: descriptors, its push block, shared variables.
#pragma once

#include "spirv/binding.h"
#include "spirv/entry_point.h"

// Used or not, by slot.
Bindings entry_bindings(Arena *arena, const SpirvEntry *entry);

Slot slot_after(const Bindings *bindings); // the last one of set 0

bool entry_uses_addresses(const SpirvEntry *entry);
bool entry_loads_stored_addresses(const SpirvEntry *entry); // buffer references, from a storage buffer

uint32_t entry_push_bytes(const SpirvEntry *entry);
uint64_t entry_shared_bytes(const SpirvEntry *entry);
