#include "base/path.h"
#include "base/utf8.h"
#include "capture/launch.h"
#include "capture/plan_for_layer.h"
#include "capture/plan_outcome.h"
#include "cli/commands.h"
#include "model/scalar_parse.h"

enum { HIGHEST_MOST_TWINS = 65536 };

static bool read_most_twins(const Options *options, uint32_t *most_twins, Error *error) {
    const OptionValue *given = option_last(&options->option_list, OPTION_MAX_TWINS);
    uint64_t count = PLAN_USUAL_MOST_TWINS;
    if (given && !scalar_parse_count(given->value, HIGHEST_MOST_TWINS, &count, error)) {
        return FAIL_IN(error, given);
    }
    *most_twins = (uint32_t)count;
    return true;
}

// `counts` stays empty if the program removes the folder.
static bool run_planned(Arena *arena, const Options *options, const char *scratch, Bytes plan, OsExit *ending,
                        Bytes *counts, Error *error) {
    static const uint8_t zeros[sizeof(LayerApplied)];
    const char *counts_path = path_in(arena, scratch, LAYER_COUNTS_FILE);
    LaunchDesc launch = {options->program};
    LIST_ADD(arena, &launch.settings,
             arena_format(arena, LAYER_APPLY_FOLDER "=%s", os_real_path(arena, scratch)));
    bool ran = os_write_file(path_in(arena, scratch, LAYER_PLAN_FILE), plan.data, plan.size, error) &&
               os_write_file(counts_path, zeros, sizeof zeros, error) &&
               launch_program(arena, &launch, ending, error);
    *counts = os_read_head(arena, counts_path, sizeof zeros);
    return ran;
}

static void print_outcome(Arena *arena, const Plan *plan, Bytes counts, uint32_t most_twins) {
    if (counts.size != sizeof(LayerApplied)) {
        fputs("unswitch: What was replaced is unknown, as something removed the layer's temporary files.\n",
              stderr);
        return;
    }
    StringList sentences = plan_outcome(arena, plan, (const void *)counts.data, most_twins);
    LIST_EACH (const char *, sentence, &sentences) {
        fprintf(stderr, "unswitch: %s\n", utf8_printable(arena, *sentence));
    }
}

bool command_apply(Arena *arena, const Options *options, Error *error) {
    const char *folder = options->operands.items[0];
    uint32_t most_twins = 0;
    Plan plan;
    Bytes layer_plan;
    if (!read_most_twins(options, &most_twins, error) || !plan_load(arena, folder, &plan, error) ||
        !plan_for_layer(arena, folder, &plan, most_twins, &layer_plan, error)) {
        return false;
    }
    const char *scratch = os_make_temporary_folder(arena, error);
    if (!scratch) {
        return false;
    }
    OsExit ending = {0};
    Bytes counts;
    bool ran = run_planned(arena, options, scratch, layer_plan, &ending, &counts, error);
    if (ran) {
        print_outcome(arena, &plan, counts, most_twins);
    }
    os_remove_temporary_folder(scratch);
    if (ran && ending.status) {
        os_exit_as(ending);
    }
    return ran;
}
