#include <inttypes.h>
#include <string.h>

#include "capture/draft.h"
#include "capture/launch.h"
#include "capture/ranking.h"
#include "cli/commands.h"
#include "cli/measurement.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "model/scalar_parse.h"
#include "worker/replay_job.h"

#define DEFAULT_DATA_BUDGET ((uint64_t)2 << 30)

static bool read_limits(const OptionList *option_list, CaptureDraft *draft, uint64_t *budget, Error *error) {
    const OptionValue *top = option_last(option_list, OPTION_TOP);
    const OptionValue *data = option_last(option_list, OPTION_MAX_DATA);
    uint64_t count = 0;
    if (top && !scalar_parse_count(top->value, UINT32_MAX, &count, error)) {
        return FAIL_IN(error, top);
    }
    *budget = DEFAULT_DATA_BUDGET;
    if (data && !text_to_size(data->value, budget)) {
        return REFUSE(error, data, "expected a size such as 500M or 4G, not '%s'", data->value);
    }
    draft->top = count;
    draft->only = option_text(option_list, OPTION_ONLY);
    draft->saves_nothing = *budget == 0;
    return true;
}

static bool run_program(Arena *arena, const Options *options, const CaptureDraft *draft, uint64_t budget,
                        OsExit *ending, Error *error) {
    LaunchDesc desc = {options->program};
    LIST_ADD(arena, &desc.settings, arena_format(arena, LAYER_CAPTURE_FOLDER "=%s", draft->folder->scratch));
    LIST_ADD(arena, &desc.settings, arena_format(arena, LAYER_DATA_BUDGET "=%" PRIu64, budget));
    if (draft->only) {
        LIST_ADD(arena, &desc.settings, arena_format(arena, LAYER_ONLY "=%s", draft->only));
    }
    return launch_program(arena, &desc, ending, error);
}

static bool check_recorded(const Recording *recording, const char *program, OsExit ending, Error *error) {
    Arena *arena = recording->arena;
    if (recording->kernels.count && recording->kernels.items[0]->shapes.count) {
        return true;
    }
    const char *who =
        ending.status ? arena_format(arena, "%s %s, and", program, os_exit_text(arena, ending)) : program;
    if (recording->warnings.count) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing was captured. %s",
                    text_join(arena, &recording->warnings, " "));
    }
    if (!recording->logs) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing was captured: %s opened no device under the layer.%s%s",
                    who, ending.status ? "" : "\n", ending.status ? "" : launch_why_not_loaded());
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "nothing was captured: %s submitted no compute dispatch%s%s.\nDraws, copies and rays are not "
                "captured.",
                who, recording->devices.count ? " to " : "",
                recording->devices.count ? recording->devices.items[0]->name : "");
}

static bool has_usable_case(const Profile *profile) {
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if (saved->replay != REPLAY_FAILED) {
            return true;
        }
    }
    return false;
}

static bool make_capture(Arena *arena, const Options *options, CaptureFolder *folder, CaptureDraft *draft,
                         OsExit ending, Error *error) {
    uint64_t start_ns = os_now_ns();
    Recording recording = {arena};
    recording_add_folder(&recording, folder->scratch);
    recording_rank(&recording);
    if (!check_recorded(&recording, options->program.items[0], ending, error)) {
        return false;
    }
    Profile profile = {UNSWITCH_VERSION, measurement_date(arena), .command = options->program,
                       .exit_status = (uint32_t)ending.status, .wall_ns = (double)ending.wall_ns};
    bool was_cut_short = ending.status || ending.was_interrupted;
    if (was_cut_short) {
        LIST_ADD(arena, &profile.warnings,
                 arena_format(arena, "The program %s; this is what it did until then.",
                              ending.status ? os_exit_text(arena, ending) : "was interrupted"));
    }
    draft_write(draft, &recording, &profile);
    Progress progress = progress_start();
    replay_cases(arena, folder->draft, &options->settings, (ProgressSink){&progress, progress_show},
                 &profile);
    draft_mark_cold(draft, &profile);
    profile.after_ns = (double)(os_now_ns() - start_ns);

    const char *asked = folder->name;
    Error failure;
    bool is_whole =
        !was_cut_short && !recording.warnings.count && (has_usable_case(&profile) || draft->saves_nothing);
    bool is_kept = capture_folder_commit(arena, folder, &profile, is_whole, &failure);
    if (is_kept && !text_equal(asked, folder->name)) {
        LIST_ADD(arena, &profile.warnings,
                 arena_format(arena, "%s keeps its earlier capture. This one is incomplete, and is in %s.",
                              asked, folder->name));
    }
    if (!output_profile(options, &profile, is_kept ? folder->name : NULL, error) && is_kept) {
        return false;
    }
    return (is_kept || FAIL(error, failure.status, "the capture could not be kept: %s", failure.message)) &&
           (!os_interrupted() ||
            FAIL(error, EXIT_INTERRUPTED, "interrupted; the capture is in %s", folder->name));
}

bool command_capture(Arena *arena, const Options *options, Error *error) {
    CaptureFolder folder = {0};
    CaptureDraft draft = {&folder};
    uint64_t budget = 0;
    OsExit ending = {0};
    os_catch_interrupts(true); // so that the folder is always cleared up
    bool ok = read_limits(&options->option_list, &draft, &budget, error) &&
              capture_folder_open(arena, options->operands.items[0], &folder, error) &&
              output_check(options, error) && run_program(arena, options, &draft, budget, &ending, error) &&
              make_capture(arena, options, &folder, &draft, ending, error);
    capture_folder_close(&folder);
    if (ending.status) {
        if (!ok) {
            print_error(error);
        }
        os_exit_as(ending);
    }
    return ok;
}
