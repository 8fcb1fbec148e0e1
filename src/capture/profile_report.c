#include "capture/profile_report.h"

#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "capture/profile_tables.h"
#include "capture/replay_verdict.h"
#include "model/format.h"

enum { KERNELS_ON_A_SCREEN = 12, REMARKS_ON_A_SCREEN = 4 };

static const char *count_dispatches(Arena *arena, uint64_t count) {
    return arena_format(arena, "%" PRIu64 " dispatch%s", count, count == 1 ? "" : "es");
}

static const char *where_time_goes(Arena *arena, const Profile *profile) {
    size_t used = 0;
    size_t leading = 0; // that take most of the time
    double leading_ns = 0;
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        used += kernel->dispatches > 0;
        if (leading_ns < 0.8 * profile->gpu_ns) {
            leading++;
            leading_ns += kernel->gpu_ns;
        }
    }
    const char *work = arena_format(arena, "%s of %s", count_dispatches(arena, profile->dispatches),
                                    format_count(arena, used, "kernel"));
    const ProfileKernel *first = profile->kernels.items;
    if (!first || !(first->gpu_ns > 0 && profile->gpu_ns > 0)) {
        return arena_format(arena, "The program made %s, and none was timed.", work);
    }
    return arena_format(arena, "The GPU spent %s in %s: %s in %s%s.",
                        format_time(arena, profile->busy_ns > 0 ? profile->busy_ns : profile->gpu_ns), work,
                        profile_share(arena, profile, first->gpu_ns), first->name,
                        leading > 1 && leading < used
                            ? arena_format(arena, ", and %s in the first %zu",
                                           profile_share(arena, profile, leading_ns), leading)
                            : "");
}

static const char *what_cases_cover(Arena *arena, const Profile *profile) {
    size_t matching = 0;
    size_t not_run = 0;
    size_t timed = 0;
    size_t off = 0;
    size_t cold = 0;
    double covered_ns = 0;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        matching += saved->replay == REPLAY_MATCHES;
        not_run += saved->replay == REPLAY_NOT_RUN;
        covered_ns += saved->replay == REPLAY_MATCHES ? saved->gpu_ns : 0;
        timed += saved->replay_ns > 0 && saved->program_ns > 0;
        off += replay_is_off(saved);
        cold += saved->cold;
    }
    size_t count = profile->cases.count;
    if (!count) {
        return "No dispatch was saved as a case.";
    }
    Text text = {.arena = arena};
    const char *share = profile_share(arena, profile, covered_ns);
    if (matching < count) {
        text_add(&text, "%zu of ", matching);
    }
    text_add(&text, "%s replay%s bit for bit", format_count(arena, count, "saved case"),
             matching == 1 ? "s" : "");
    if (share) {
        text_add(&text, ", and cover%s %s of that time", matching == 1 ? "s" : "", share);
    }
    if (not_run) {
        text_add(&text, "; the replay was interrupted with %zu to go", not_run);
    }
    text_add(&text, ".");
    if (off) {
        text_add(&text, " %s more than 10%% faster or slower than in the program (" OFF_MARK ").",
                 timed == 1 ? "It is" : arena_format(arena, "%zu of them %s", off, off == 1 ? "is" : "are"));
    } else if (timed) {
        text_add(&text, " %s within 10%% or 1.5 µs of that in the program.",
                 timed == 1 ? "Its time is" : "Each one's time is");
    }
    if (cold) {
        text_add(&text, " %s had the caches cooled to bring the time nearer.",
                 format_count(arena, cold, "case"));
    }
    return text_string(&text);
}

static double unsaved_ns(const Profile *profile, const ProfileKernel *kernel) {
    double ns = kernel->gpu_ns;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        ns -= text_equal(saved->kernel, kernel->name) ? saved->gpu_ns : 0;
    }
    return ns;
}

// What shares a heading and a reason is one remark.
typedef struct {
    const char *heading, *reason;
    StringList names;
    double gpu_ns;
} ProfileTrouble;

typedef LIST(ProfileTrouble) ProfileTroubles;

static void note_trouble(Arena *arena, ProfileTroubles *troubles, ProfileTrouble news, const char *name) {
    ProfileTrouble *trouble = NULL;
    LIST_EACH (ProfileTrouble, known, troubles) {
        trouble = text_equal(known->heading, news.heading) && text_equal(known->reason, news.reason)
                      ? known
                      : trouble;
    }
    if (!trouble) {
        LIST_ADD(arena, troubles, (ProfileTrouble){news.heading, news.reason});
        trouble = &troubles->items[troubles->count - 1];
    }
    trouble->gpu_ns += news.gpu_ns;
    LIST_ADD(arena, &trouble->names, name);
}

static ProfileTroubles find_troubles(Arena *arena, const Profile *profile) {
    ProfileTroubles troubles = {0};
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        if (kernel->not_saved) {
            note_trouble(
                arena, &troubles,
                (ProfileTrouble){"Not saved", kernel->not_saved, .gpu_ns = unsaved_ns(profile, kernel)},
                kernel->cases.count ? arena_format(arena, "part of %s", kernel->name) : kernel->name);
        }
    }
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if (saved->replay == REPLAY_DIFFERS || saved->replay == REPLAY_FAILED) {
            note_trouble(arena, &troubles,
                         (ProfileTrouble){saved->replay == REPLAY_DIFFERS ? "Other output" : "No replay",
                                          saved->reason ? saved->reason : "no reason is recorded",
                                          .gpu_ns = saved->gpu_ns},
                         path_stem(arena, saved->file));
        }
    }
    return troubles;
}

static void add_troubles(Document *document, const ProfileView *view) {
    Arena *arena = document->arena;
    ProfileTroubles troubles = find_troubles(arena, view->profile);
    size_t shown = view->details ? troubles.count : MIN_OF(troubles.count, REMARKS_ON_A_SCREEN);
    for (size_t i = 0; i < shown; i++) {
        const ProfileTrouble *trouble = &troubles.items[i];
        const char *share = profile_share(arena, view->profile, trouble->gpu_ns);
        const char *names = (view->details ? text_list_whole : text_list)(arena, &trouble->names, "and");
        int length = (int)(view->details ? strlen(trouble->reason) : strcspn(trouble->reason, "\n"));
        document_add(document, (Block){BLOCK_REMARK, TONE_DOUBT,
                                       share ? arena_format(arena, "%s (%s)", trouble->heading, share)
                                             : trouble->heading,
                                       arena_format(arena, "%s: %.*s", names, length, trouble->reason)});
    }
    if (shown < troubles.count) {
        document_add(document, (Block){BLOCK_REMARK, TONE_DOUBT, "More",
                                       arena_format(arena, "--details has %zu more like these",
                                                    troubles.count - shown)});
    }
}

static void add_unused(Document *document, const Profile *profile) {
    uint64_t built = 0;
    uint64_t unused = 0;
    double compile_ns = 0;
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        built += kernel->pipelines;
        unused += kernel->dispatches ? 0 : kernel->pipelines;
        compile_ns += kernel->dispatches ? 0 : kernel->compile_ns;
    }
    if (unused) {
        const char *time = format_time(document->arena, compile_ns);
        document_add_text(document, TONE_PLAIN, "%" PRIu64 " of %s %s built and never used%s%s.", unused,
                          format_count(document->arena, built, "pipeline"), unused == 1 ? "was" : "were",
                          time ? ", which took " : "", time ? time : "");
    }
}

static void add_cost(Document *document, const Profile *profile) {
    Arena *arena = document->arena;
    const struct {
        double ns;
        const char *what;
    } parts[] = {{profile->layer_host_ns, "on its threads"},
                 {profile->layer_copy_ns, "of copies on the GPU"},
                 {profile->after_ns, "afterwards"}};
    StringList costs = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].ns > 0) {
            LIST_ADD(arena, &costs,
                     arena_format(arena, "%s %s", format_time(arena, parts[i].ns), parts[i].what));
        }
    }
    if (profile->busy_ns > 0 && profile->gpu_ns > 1.1 * profile->busy_ns) {
        document_add_text(document, TONE_PLAIN,
                          "Times and shares are of dispatches timed alone, which add up to %s: short ones "
                          "take less in a row, so their shares are too large.",
                          format_time(arena, profile->gpu_ns));
    }
    if (costs.count && profile->wall_ns > 0) {
        document_add_text(
            document, TONE_PLAIN,
            "The program ran for %s. Capturing took %s. To be timed, %s ran alone between barriers.",
            format_time(arena, profile->wall_ns), text_list_whole(arena, &costs, "and"),
            count_dispatches(arena, profile->timed_dispatches));
    }
}

static void add_legend(Document *document, const Table *kernels, const Profile *profile) {
    bool has_cold = false;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        has_cold |= saved->cold;
    }
    document_add_text(
        document, TONE_FAINT,
        "A kernel is a module with its constants. Compile: the program's wait, which is short where a "
        "driver's cache has the kernel. Pipelines: all those of its module.%s%s%s",
        table_shows(kernels, "push values")
            ? " Push values: how many members never change; how many values each other one takes."
            : "",
        table_shows(kernels, "replay") ? " Replay: the cases' time over that in the program; " OFF_MARK
                                         " when one is off by both 10% and 1.5 µs."
                                       : "",
        has_cold ? " Cold: timed with the caches cooled as far as came nearest to the program, so that ratio "
                   "is a fit."
                 : "");
}

static void add_section(Document *document, const char *heading, Table table) {
    if (table.rows.count) {
        document_add(document, (Block){BLOCK_HEADING, .text = heading});
        document_add_table(document, &table);
    }
}

const char *capture_command_line(Arena *arena, const char *command, const char *folder,
                                 const StringList *rest) {
    StringList words = {0};
    LIST_ADD(arena, &words, "unswitch");
    LIST_ADD(arena, &words, command);
    LIST_ADD(arena, &words, folder[0] == '-' ? arena_format(arena, "./%s", folder) : folder);
    LIST_EACH (const char *const, word, rest) {
        LIST_ADD(arena, &words, *word);
    }
    return format_command(arena, &words);
}

static void add_next(Document *document, const ProfileView *view) {
    Arena *arena = document->arena;
    const Profile *profile = view->profile;
    if (profile->data_bytes) {
        document_add_text(document, TONE_PLAIN,
                          "%s holds %s of the program's own data; mind that if you share it.", view->folder,
                          text_size(arena, profile->data_bytes));
    }
    bool can_advise = false;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        can_advise |= saved->replay == REPLAY_MATCHES || saved->replay == REPLAY_NOT_RUN;
    }
    if (can_advise) {
        document_add_text(document, TONE_PLAIN, "Next: `%s` finds the values that are worth specializing.",
                          capture_command_line(arena, "advise", view->folder, &(StringList){0}));
    }
    if (!view->details) {
        document_add_text(document, TONE_PLAIN, "`%s` shows every kernel and case.",
                          capture_command_line(arena, "report", view->folder,
                                               &(StringList){(const char *[]){"--details"}, 1}));
    }
}

static void add_cases(Document *document, const Profile *profile) {
    Table cases = profile_case_table(document->arena, profile);
    add_section(document, "Cases", cases);
    if (cases.rows.count) {
        document_add_text(
            document, TONE_FAINT,
            "Share and dispatches: of all that the case stands for. In program: its own time there, "
            "the median of so many samples.%s%s",
            table_shows(&cases, "warm") ? " Warm: the replay's time with all in the caches." : "",
            table_shows(&cases, "other work")
                ? " Cold: the nearest time that it took after other work, which read that much."
                : "");
    }
}

Document profile_document(Arena *arena, const ProfileView *view) {
    const Profile *profile = view->profile;
    Document document = {arena};
    const char *program = profile->command.count ? path_file_name(profile->command.items[0]) : "a program";
    document_add(&document, (Block){BLOCK_TITLE, .text = arena_format(arena, "Capture of %s", program),
                                    .more = format_device(&(DeviceInfo){profile->device.name})});
    document_add(&document, (Block){BLOCK_FINDING, .text = where_time_goes(arena, profile),
                                    .more = what_cases_cover(arena, profile)});
    LIST_EACH (const char *const, warning, &profile->warnings) {
        document_add(&document, (Block){BLOCK_REMARK, TONE_DOUBT, "Warning", *warning});
    }
    Table kernels = profile_kernel_table(arena, profile, view->details ? SIZE_MAX : KERNELS_ON_A_SCREEN);
    document_add_table(&document, &kernels);
    add_legend(&document, &kernels, profile);
    add_troubles(&document, view);
    add_unused(&document, profile);
    add_cost(&document, profile);
    if (view->folder) {
        add_next(&document, view);
    }
    if (view->details) {
        add_cases(&document, profile);
        add_section(&document, "Push members that change", profile_member_table(arena, profile));
        add_section(&document, "Built and never used", profile_unused_table(arena, profile));
        document_add(&document, (Block){BLOCK_HEADING, .text = "The program"});
        document_add(&document, (Block){BLOCK_COMMAND, .text = format_command(arena, &profile->command)});
        document_add_text(&document, TONE_FAINT, "%s; %s under the layer; exit status %u.",
                          profile->device.driver ? profile->device.driver : "Unknown driver",
                          profile->processes == 1 ? "1 process"
                                                  : arena_format(arena, "%u processes", profile->processes),
                          profile->exit_status);
    }
    return document;
}
