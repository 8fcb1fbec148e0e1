#include "capture/profile_tables.h"

#include <inttypes.h>
#include <math.h>

#include "base/number_map.h"
#include "base/path.h"
#include "capture/replay_verdict.h"
#include "model/format.h"

const char *profile_share(Arena *arena, const Profile *profile, double gpu_ns) {
    if (!(gpu_ns > 0 && profile->gpu_ns > 0)) {
        return NULL;
    }
    double percent = 100 * gpu_ns / profile->gpu_ns;
    bool is_all = percent > 100 - 1e-9;
    return percent < 0.05 ? "<0.1%" : is_all ? "100%" : arena_format(arena, "%.1f%%", fmin(percent, 99.9));
}

static Cell count_cell(Arena *arena, uint64_t count) {
    return (Cell){arena_format(arena, "%" PRIu64, count)};
}

static const char *values_of(Arena *arena, const ProfileMember *member) {
    return arena_format(arena, "%" PRIu64 "%s", member->distinct, member->or_more ? "+" : "");
}

// "12 fixed; 2, 2, 5"
static const char *push_summary(Arena *arena, const ProfileKernel *kernel) {
    enum { MOST_LISTED = 4 };
    StringList varying = {0};
    const ProfileMember *least = NULL;
    const ProfileMember *most = NULL;
    LIST_EACH (const ProfileMember, member, &kernel->push) {
        if (member->distinct > 1) {
            LIST_ADD(arena, &varying, values_of(arena, member));
            least = !least || member->distinct < least->distinct ? member : least;
            most = !most || member->distinct > most->distinct ? member : most;
        }
    }
    StringList parts = {0};
    if (varying.count < kernel->push.count) {
        LIST_ADD(arena, &parts, arena_format(arena, "%zu fixed", kernel->push.count - varying.count));
    }
    if (most && varying.count > MOST_LISTED) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "%zu with %s%s", varying.count,
                              least->distinct < most->distinct ? "≤" : "", values_of(arena, most)));
    } else if (most) {
        LIST_ADD(arena, &parts, text_join(arena, &varying, ", "));
    }
    return parts.count ? text_join(arena, &parts, "; ") : NULL;
}

static Cell outcome_cell(ReplayOutcome outcome) {
    return (Cell[]){[REPLAY_NOT_RUN] = {"not replayed", TONE_FAINT},
                    [REPLAY_MATCHES] = {"matches", TONE_GOOD},
                    [REPLAY_DIFFERS] = {"differs", TONE_BAD},
                    [REPLAY_FAILED] = {"failed", TONE_BAD}}[outcome];
}

static Cell ratio_cell(Arena *arena, double ratio, bool is_off, bool is_cold) {
    return ratio > 0 ? (Cell){arena_format(arena, "%.2f×", ratio), is_off ? TONE_DOUBT : TONE_PLAIN,
                              is_cold  ? is_off ? "cold " OFF_MARK : "cold"
                              : is_off ? OFF_MARK
                                       : NULL}
                     : (Cell){0};
}

// Its cases' outcomes, and their times over the program's, weighted as in the program.
static void add_replay_cells(Table *table, const Profile *profile, const ProfileKernel *kernel) {
    Arena *arena = table->arena;
    size_t count = 0;
    size_t matching = 0;
    ReplayOutcome worst = REPLAY_NOT_RUN;
    bool is_off = false;
    bool is_cold = false;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if (!text_equal(saved->kernel, kernel->name)) {
            continue;
        }
        count++;
        matching += saved->replay == REPLAY_MATCHES;
        worst = MAX_OF(worst, saved->replay);
        is_off |= replay_is_off(saved);
        is_cold |= saved->cold;
    }
    Cell cell = outcome_cell(worst);
    if (!count) {
        cell = kernel->not_saved ? (Cell){"not saved", TONE_DOUBT} : (Cell){0};
    } else if (count > 1 && matching) {
        cell.text = matching == count ? arena_format(arena, "%zu match", count)
                                      : arena_format(arena, "%zu of %zu match", matching, count);
    }
    table_add_text(table, "cases", cell);
    table_add_number(table, "replay",
                     ratio_cell(arena, replay_ratio(profile, kernel->name), is_off, is_cold));
}

// A uint64_t for each module's hash.
static NumberMap count_pipelines(Arena *arena, const Profile *profile) {
    NumberMap counts = {0};
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        uint64_t *count = number_map_find(&counts, kernel->module_hash);
        count = count ? count : ARENA_NEW(arena, uint64_t, 1);
        *count += kernel->pipelines;
        number_map_put(arena, &counts, kernel->module_hash, count);
    }
    return counts;
}

static void add_kernel_row(Table *table, const Profile *profile, const ProfileKernel *kernel,
                           const uint64_t *pipelines) {
    Arena *arena = table->arena;
    table_start_row(table, false);
    table_add_text(table, "kernel", (Cell){kernel->name});
    table_end_keys(table);
    table_add_text(table, "device", (Cell){kernel->device});
    table_add_number(table, "share", (Cell){profile_share(arena, profile, kernel->gpu_ns)});
    table_add_number(table, "dispatches", count_cell(arena, kernel->dispatches));
    table_add_number(table, "median", (Cell){format_time(arena, kernel->median_ns)});
    table_add_number(table, "compile", (Cell){format_time(arena, kernel->compile_ns)});
    table_add_number(table, "pipelines", pipelines ? count_cell(arena, *pipelines) : (Cell){0});
    table_add_text(table, "push values", (Cell){push_summary(arena, kernel)});
    add_replay_cells(table, profile, kernel);
}

Table profile_kernel_table(Arena *arena, const Profile *profile, size_t most) {
    Table table = {arena};
    NumberMap pipelines = count_pipelines(arena, profile);
    ProfileKernel rest = {0};
    size_t left_out = 0;
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        if (kernel->dispatches && table.rows.count < most) {
            add_kernel_row(&table, profile, kernel,
                           kernel->module_hash ? number_map_find(&pipelines, kernel->module_hash) : NULL);
        } else if (kernel->dispatches) {
            left_out++;
            rest.dispatches += kernel->dispatches;
            rest.gpu_ns += kernel->gpu_ns;
        }
    }
    if (left_out) {
        rest.name = arena_format(arena, "%zu more", left_out);
        add_kernel_row(&table, profile, &rest, NULL);
    }
    return table;
}

static const char *grid_of(Arena *arena, const ProfileShape *shape) {
    return shape->indirect
               ? "indirect"
               : arena_format(arena, "%u,%u,%u", shape->groups[0], shape->groups[1], shape->groups[2]);
}

Table profile_case_table(Arena *arena, const Profile *profile) {
    Table table = {arena};
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        const ProfileShape *shape = profile_saved_shape(profile_kernel(profile, saved->kernel), saved);
        table_start_row(&table, false);
        table_add_text(&table, "case", (Cell){path_stem(arena, saved->file)});
        table_end_keys(&table);
        table_add_text(&table, "groups", (Cell){shape ? grid_of(arena, shape) : NULL});
        table_add_number(&table, "share", (Cell){profile_share(arena, profile, saved->gpu_ns)});
        table_add_number(&table, "dispatches", count_cell(arena, saved->dispatches));
        table_add_text(&table, "output", outcome_cell(saved->replay));
        table_add_number(&table, "in program", (Cell){format_time(arena, saved->program_ns)});
        table_add_number(&table, "samples", shape ? count_cell(arena, shape->samples) : (Cell){0});
        table_add_number(&table, "warm", (Cell){format_time(arena, saved->warm_ns)});
        table_add_number(&table, "cold", (Cell){format_time(arena, saved->cold_ns)});
        table_add_number(
            &table, "other work",
            (Cell){saved->other_work_bytes ? format_other_work(arena, saved->other_work_bytes) : NULL});
        table_add_number(&table, "replay",
                         ratio_cell(arena, saved->program_ns > 0 ? saved->replay_ns / saved->program_ns : 0,
                                    replay_is_off(saved), saved->cold));
    }
    return table;
}

Table profile_member_table(Arena *arena, const Profile *profile) {
    Table table = {arena};
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        bool is_first = true;
        LIST_EACH (const ProfileMember, member, &kernel->push) {
            if (member->distinct > 1) {
                table_start_row(&table, false);
                table_add_text(&table, "kernel", (Cell){is_first ? kernel->name : NULL});
                table_end_keys(&table);
                table_add_text(&table, "member", (Cell){member->name});
                table_add_number(&table, "offset", count_cell(arena, member->offset));
                table_add_number(&table, "values", (Cell){values_of(arena, member)});
                is_first = false;
            }
        }
    }
    return table;
}

Table profile_unused_table(Arena *arena, const Profile *profile) {
    Table table = {arena};
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        if (!kernel->dispatches) {
            table_start_row(&table, false);
            table_add_text(&table, "kernel", (Cell){kernel->name});
            table_end_keys(&table);
            table_add_number(&table, "built", count_cell(arena, kernel->pipelines));
            table_add_number(&table, "compile", (Cell){format_time(arena, kernel->compile_ns)});
        }
    }
    return table;
}
