#include "advise/program_tables.h"

#include <math.h>

#include "capture/profile_tables.h"
#include "model/format.h"

enum { MOST_NAMES_IN_A_CELL = 3 };

const char *advice_percent(Arena *arena, const ProgramAdvice *advice, double ns) {
    double percent = fmin(100 * ns / saving_whole_ns(&advice->question->profile), 100);
    return arena_format(arena, "%.*f%%", fabs(percent) < 0.995 ? 2 : 1, fabs(percent) < 0.005 ? 0 : percent);
}

const char *advice_interval(Arena *arena, const ProgramAdvice *advice, TimeSaved saved) {
    return arena_format(arena, "%s to %s", advice_percent(arena, advice, saved.low_ns),
                        advice_percent(arena, advice, saved.high_ns));
}

const char *advice_repaid_after(Arena *arena, const ProgramAdvice *advice, TimeSaved saved,
                                double compile_ns) {
    return saved.low_ns > 0
               ? format_time(arena, compile_ns * saving_whole_ns(&advice->question->profile) / saved.ns)
               : NULL;
}

StringList member_names(Arena *arena, const ProfileKernel *kernel, KeySet members, bool in_set) {
    StringList names = {0};
    for (size_t i = 0; i < kernel->push.count; i++) {
        const ProfileMember *member = &kernel->push.items[i];
        if (members[i] == in_set) {
            LIST_ADD(arena, &names, member->name ? member->name : arena_format(arena, "@%u", member->offset));
        }
    }
    return names;
}

// "mode, steps", "all 13", "12, not @16", "7 of 13"
static const char *name_members(Arena *arena, const ProfileKernel *kernel, KeySet members) {
    StringList names[2] = {member_names(arena, kernel, members, false),
                           member_names(arena, kernel, members, true)};
    if (names[true].count <= MOST_NAMES_IN_A_CELL) {
        return text_join(arena, &names[true], ", ");
    }
    return !names[false].count ? arena_format(arena, "all %zu", names[true].count)
           : names[false].count <= MOST_NAMES_IN_A_CELL
               ? arena_format(arena, "%zu, not %s", names[true].count, text_join(arena, &names[false], ", "))
               : arena_format(arena, "%zu of %zu", names[true].count, kernel->push.count);
}

static void add_set(Table *table, const ProgramAdvice *advice, const KernelAdvice *kernel, size_t index) {
    Arena *arena = table->arena;
    const MemberSet *set = &kernel->timed.items[index].set;
    TimeSaved saved = kernel->timed.items[index].saved;
    bool is_unclear = saved.low_ns <= 0 && saved.high_ns >= 0;
    Tone tone = is_unclear ? TONE_DOUBT : saved.ns > 0 ? TONE_GOOD : TONE_BAD;
    table_add_text(
        table, "push members",
        (Cell){arena_format(arena, "%s%s", name_members(arena, kernel->question->kernel, set->members),
                            set->unrolled ? "; unrolled" : "")});
    table_add_number(table, "pipelines", (Cell){arena_format(arena, "%zu", set->pipelines)});
    table_add_number(table, "saves",
                     (Cell){advice_percent(arena, advice, saved.ns), tone, is_unclear ? "?" : NULL});
    table_add_number(table, "95% interval", (Cell){advice_interval(arena, advice, saved)});
}

Table advice_ranking_table(Arena *arena, const ProgramAdvice *advice) {
    Table table = {arena};
    for (const KernelAdvice *kernel = advice->kernels.items; kernel < advice->kernels.items + advice->planned;
         kernel++) {
        const ProfileKernel *profiled = kernel->question->kernel;
        table_start_row(&table, false);
        table_add_text(&table, "kernel", (Cell){profiled->name});
        table_end_keys(&table);
        table_add_number(&table, "share",
                         (Cell){profile_share(arena, &advice->question->profile, profiled->gpu_ns)});
        add_set(&table, advice, kernel, kernel->chosen);
        table_add_number(&table, "a dispatch", (Cell){text_duration(arena, kernel->each_ns)});
        table_add_number(
            &table, "repaid after",
            (Cell){advice_repaid_after(arena, advice, advised_saving(kernel), kernel->compile_ns)});
    }
    return table;
}

Table advice_trial_table(Arena *arena, const ProgramAdvice *advice) {
    Table table = {arena};
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        for (size_t i = 0; i < kernel->timed.count; i++) {
            table_start_row(&table, i == 0);
            table_add_text(&table, "kernel", (Cell){kernel->question->kernel->name});
            table_end_keys(&table);
            add_set(&table, advice, kernel, i);
            table_add_text(&table, "plan", (Cell){!kernel->reason && i == kernel->chosen ? "chosen" : NULL});
        }
    }
    return table;
}

Table advice_idle_table(Arena *arena, const Plan *plan) {
    Table table = {arena};
    const IdleConstant *idle = plan->idle_constants.items;
    for (size_t first = 0, end = 0; first < plan->idle_constants.count; first = end) {
        StringList names = {0};
        for (; end < plan->idle_constants.count && text_equal(idle[end].kernel, idle[first].kernel); end++) {
            const char *name = idle[end].name ? idle[end].name : arena_format(arena, "id %u", idle[end].id);
            LIST_ADD(arena, &names,
                     idle[end].values > 1 ? arena_format(arena, "%s (%u values)", name, idle[end].values)
                                          : name);
        }
        table_start_row(&table, false);
        table_add_text(&table, "kernel", (Cell){idle[first].kernel});
        table_end_keys(&table);
        table_add_text(&table, "constants", (Cell){text_join(arena, &names, ", ")});
    }
    return table;
}
