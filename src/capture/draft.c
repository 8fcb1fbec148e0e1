#include "capture/draft.h"

#include "base/os.h"
#include "base/path.h"
#include "capture/case_choice.h"
#include "capture/profiling.h"
#include "capture/snapshot_case.h"

static const char *module_file(Arena *arena, const RecordedKernel *kernel) {
    return arena_format(arena, MODULES_FOLDER "/%016" PRIx64 ".spv", kernel->facts.module);
}

static void write_module(Arena *arena, const CaptureFolder *folder, const RecordedKernel *kernel) {
    Arena scratch = {0};
    Bytes words = recording_fetch(&scratch, kernel->module->words);
    const char *path = arena_format(&scratch, "%s/%s", folder->draft, module_file(&scratch, kernel));
    if (words.size && os_write_file(path, words.data, words.size, &(Error){0})) {
        kernel->module->file = module_file(arena, kernel);
    }
    arena_free(&scratch);
}

static SnapshotOutcome write_case(const CaptureFolder *folder, const RecordedShape *shape, const char *file,
                                  uint64_t other_work_bytes, Error *why_not) {
    Arena arena = {0};
    const RecordedKernel *kernel = shape->kernel;
    SnapshotOrigin origin = {
        .layer_folder = folder->scratch,
        .folder = folder->draft,
        .name = path_stem(&arena, file),
        .module_file = kernel->module ? kernel->module->file : NULL,
        .about =
            arena_format(&arena, "A dispatch of %s. Inside the program it took %s%s.", kernel->name,
                         shape->median_ns > 0 ? text_duration(&arena, shape->median_ns) : "an unknown time",
                         other_work_bytes ? ", and `other-work` was chosen to come near that" : ""),
        .shader = recording_shader(&arena, kernel),
        .kernel = kernel->facts,
        .device = kernel->device,
        .push = shape->push,
        .other_work_bytes = other_work_bytes,
    };
    Snapshot snapshot;
    SnapshotOutcome outcome = origin.shader.code.count ? SNAPSHOT_LOST : SNAPSHOT_UNFIT;
    error_set(why_not, EXIT_BAD_INPUT, "its module or its snapshot could not be kept");
    if (origin.module_file && origin.shader.code.count &&
        snapshot_parse(&arena, recording_fetch(&arena, shape->snapshot), &snapshot)) {
        outcome = snapshot_write_case(&snapshot, &origin, why_not);
    }
    const char *draft = arena_format(&arena, "%s/", folder->draft); // which is about to get its real name
    error_set(why_not, why_not->status, "%s", text_without(&arena, why_not->message, draft));
    arena_free(&arena);
    return outcome;
}

typedef struct {
    const CaptureFolder *folder;
    Recording *recording;
} DraftWriting;

static bool write_chosen(void *context, const RecordedShape *shape, const char *file, Error *why_not) {
    const DraftWriting *writing = context;
    SnapshotOutcome outcome = write_case(writing->folder, shape, file, 0, why_not);
    if (outcome == SNAPSHOT_LOST) {
        recording_note_lost_data(writing->recording);
    }
    return outcome == SNAPSHOT_WRITTEN;
}

void draft_write(CaptureDraft *draft, Recording *recording, Profile *profile) {
    CaseChoice choice = {draft->top, draft->only, &(DraftWriting){draft->folder, recording}, write_chosen};
    bool takes_any = false;
    LIST_EACH (RecordedKernel *, each, &recording->kernels) {
        const RecordedKernel *kernel = *each;
        if (kernel->shapes.count && kernel->module && !kernel->module->file) {
            write_module(recording->arena, draft->folder, kernel);
        }
        takes_any |= kernel->shapes.count && case_choice_takes(&choice, kernel);
    }
    draft->saved = draft->saves_nothing ? (RecordedShapes){0} : cases_choose(recording, &choice);
    profile_of_recording(recording, &draft->saved, profile);
    if (!takes_any && draft->only) {
        LIST_ADD(recording->arena, &profile->warnings,
                 arena_format(recording->arena, "--only %s matches no kernel that ran.", draft->only));
    }
}

void draft_mark_cold(const CaptureDraft *draft, Profile *profile) {
    for (size_t i = 0; i < profile->cases.count; i++) {
        ProfileCase *saved = &profile->cases.items[i];
        if (saved->cold && write_case(draft->folder, draft->saved.items[i], saved->file,
                                      saved->other_work_bytes, &(Error){0}) != SNAPSHOT_WRITTEN) {
            saved->cold = false;
            saved->replay_ns = saved->warm_ns;
        }
    }
}
