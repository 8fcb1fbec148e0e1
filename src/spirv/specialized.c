#include "spirv/specialized.h"

#include "spirv/block_layout.h"
#include "spirv/classify.h"

bool check_specialized(Arena *scratch, const SpirvEntry *entry, Error *error) {
    EACH_GLOBAL (global, &entry->module) {
        if (global->opcode == SpvOpTypeArray && !check_array_length(scratch, entry, global, error)) {
            return false;
        }
    }
    return check_block_overlaps(scratch, entry, error);
}
