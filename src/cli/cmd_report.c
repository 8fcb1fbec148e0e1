#include "cli/commands.h"

#include "cli/output.h"
#include "json/result.h"

bool command_report(Arena *arena, const Options *options, Error *error) {
    Result *results = ARENA_NEW(arena, Result, options->operands.count);
    for (size_t i = 0; i < options->operands.count; i++) {
        if (!result_load(arena, options->operands.items[i], &results[i], error)) {
            return false;
        }
    }
    return output_check(options, error) && output_results(options, results, options->operands.count, error);
}
