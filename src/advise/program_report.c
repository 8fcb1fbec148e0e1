#include "advise/program_report.h"

#include <string.h>

#include "advise/program_changes.h"
#include "advise/program_tables.h"
#include "base/path.h"
#include "capture/profile_report.h"
#include "capture/profile_tables.h"
#include "model/format.h"

#define WELL_COVERED 0.9 // of a kernel's time, by its cases

typedef struct {
    Document document;
    const ProgramAdvice *advice;
    const AdvisedPlan *advised;
    bool details;
} AdviceReport;

static size_t count_twins(const Plan *plan) {
    size_t twins = 0;
    LIST_EACH (const PlanKernel, kernel, &plan->kernels) {
        twins += kernel->values.count;
    }
    return twins;
}

static Block answer(Arena *arena, const ProgramAdvice *advice, const Plan *plan) {
    if (!plan->kernels.count) {
        return (Block){BLOCK_FINDING,
                       .text = "No push member is worth specializing, among those that could be weighed."};
    }
    size_t members = 0;
    size_t unrolled = 0;
    double compile_ns = 0;
    LIST_EACH (const PlanKernel, kernel, &plan->kernels) {
        members += kernel->members.count;
        unrolled += kernel->unrolled_file != NULL;
        compile_ns += kernel->compile_ns;
    }
    const char *change = arena_format(arena, "%s of %s, in %s", format_count(arena, members, "push member"),
                                      format_count(arena, plan->kernels.count, "kernel"),
                                      format_count(arena, count_twins(plan), "pipeline"));
    if (unrolled) {
        change = arena_format(arena, "%s, and unrolling loops in %s", change,
                              format_count(arena, unrolled, "kernel"));
    }
    const char *interval = advice_interval(arena, advice, plan->saved);
    if (plan->saved.low_ns <= 0) {
        return (Block){BLOCK_FINDING, TONE_DOUBT,
                       arena_format(arena,
                                    "No gain is clear: specializing %s, would save %s of the GPU's time.",
                                    change, interval),
                       "A longer --max-time on a quiet device narrows that."};
    }
    Text more = {.arena = arena};
    // A speed follows from what is left of the time, so that must be well known.
    if (plan->saved.high_ns - plan->saved.low_ns < (plan->busy_ns - plan->saved.ns) / 4) {
        double speed = plan->busy_ns / (plan->busy_ns - plan->saved.ns);
        text_add(&more,
                 "A program that waits only for these dispatches would be %s; one that also waits for its "
                 "host gains less. ",
                 speed < 2 ? arena_format(arena, "%.1f%% faster", 100 * (speed - 1))
                           : arena_format(arena, "%.*f times as fast", speed < 10, speed));
    }
    if (compile_ns > 0) {
        text_add(&more, "The pipelines take %s to compile, which is repaid after %s of GPU time.",
                 format_time(arena, compile_ns), advice_repaid_after(arena, advice, plan->saved, compile_ns));
    }
    return (Block){BLOCK_FINDING,
                   .text = arena_format(arena, "Specializing %s, should save %s of the GPU's time (%s).",
                                        change, advice_percent(arena, advice, plan->saved.ns), interval),
                   .more = text_trim(arena, text_string(&more), more.length)};
}

static void add_warnings(AdviceReport *report) {
    Arena *arena = report->document.arena;
    const ProfileDevice *captured = &report->advice->question->profile.device;
    const char *inexactness = plan_inexactness(arena, &report->advised->plan);
    if (inexactness) {
        document_add(&report->document, (Block){BLOCK_REMARK, TONE_DOUBT, "Not bit for bit", inexactness});
    }
    const char *warning = NULL;
    if (advice_is_abroad(report->advice)) {
        warning = arena_format(
            arena,
            "The capture is from another device, %s. The shares are from there, and the ratios and "
            "the plan are for %s. Capture the program here for a prediction to rely on.",
            format_device(&(DeviceInfo){captured->name}), format_device(report->advice->device));
    } else if (captured->ids.driver_version != report->advised->plan.ids.driver_version) {
        warning = "The capture is from another version of the driver, so the shares may have changed.";
    }
    LIST_EACH (const char *const, earlier, &report->advice->question->profile.warnings) {
        document_add(&report->document, (Block){BLOCK_REMARK, TONE_DOUBT, "Of the capture", *earlier});
    }
    if (warning) {
        document_add(&report->document, (Block){BLOCK_REMARK, TONE_DOUBT, "Warning", warning});
    }
}

static void add_ranking(AdviceReport *report) {
    Document *document = &report->document;
    const ProgramAdvice *advice = report->advice;
    Table table = advice_ranking_table(document->arena, advice);
    if (!table.rows.count) {
        return;
    }
    document_add_table(document, &table);
    document_add_text(
        document, TONE_FAINT,
        "Share: of all dispatches, timed alone. Pipelines: one for each set of values that the members took. "
        "Saves: of the %s that the GPU spent; ? is unclear. A dispatch: what one saves alone.%s",
        format_time(document->arena, report->advised->plan.busy_ns),
        table_shows(&table, "repaid after")
            ? " Repaid after: the program's GPU time that saves the compile time."
            : "");
    if (advice->kept_part < 0.995) {
        document_add_text(
            document, TONE_FAINT,
            "The program's dispatches overlap, so only %.0f%% of what they save alone is counted.",
            100 * advice->kept_part);
    }
    if (advice->cold_cases) {
        document_add_text(document, TONE_FAINT, "Caches were cooled by --other-work for %s.",
                          format_count(document->arena, advice->cold_cases, "case"));
    }
}

static const char *with_share(const AdviceReport *report, const char *heading, double gpu_ns) {
    const char *share = profile_share(report->document.arena, &report->advice->question->profile, gpu_ns);
    return share ? arena_format(report->document.arena, "%s (%s)", heading, share) : heading;
}

static void add_remark(AdviceReport *report, Tone tone, const char *heading, const StringList *names,
                       const char *reason) {
    Arena *arena = report->document.arena;
    int length = (int)(report->details ? strlen(reason) : strcspn(reason, "\n"));
    const char *listed = (report->details ? text_list_whole : text_list)(arena, names, "and");
    document_add(&report->document, (Block){BLOCK_REMARK, tone, heading,
                                            arena_format(arena, "%s: %.*s", listed, length, reason)});
}

static void add_rounding_members(AdviceReport *report) {
    Arena *arena = report->document.arena;
    StringList lines = {0};
    LIST_EACH (const KernelAdvice, kernel, &report->advice->kernels) {
        const KernelQuestion *question = kernel->question;
        StringList names = question->rounding
                               ? member_names(arena, question->kernel, question->rounding, true)
                               : (StringList){0};
        if (names.count) {
            LIST_ADD(arena, &lines,
                     arena_format(arena, "%s of %s", text_list_whole(arena, &names, "and"),
                                  question->kernel->name));
        }
    }
    if (lines.count) {
        document_add(&report->document,
                     (Block){BLOCK_REMARK, TONE_PLAIN, "Left pushed, to keep the output's rounding",
                             text_join(arena, &lines, "\n")});
    }
}

static void add_unrolled_kernels(AdviceReport *report) {
    Arena *arena = report->document.arena;
    StringList names = {0};
    double rolled_ns = report->advice->saved.ns;
    LIST_EACH (const KernelAdvice, kernel, &report->advice->kernels) {
        const char *name = kernel->question->kernel->name;
        if (!kernel->reason && advised_set(kernel)->unrolled) {
            LIST_ADD(arena, &names, name);
            rolled_ns += MAX_OF(kernel->timed.items[kernel->rolled].saved.ns, 0) - advised_saving(kernel).ns;
        } else if (kernel->unrolling_failure) {
            add_remark(report, TONE_PLAIN, "Not unrolled", &(StringList){&name, 1},
                       kernel->unrolling_failure);
        }
    }
    if (names.count) {
        add_remark(
            report, TONE_PLAIN, "Unrolled", &names,
            arena_format(arena,
                         "the twins mark their short loops with [[unroll]], so that the compiler "
                         "writes out each turn. Without that the plan would save %s",
                         rolled_ns > 0 ? advice_percent(arena, report->advice, rolled_ns) : "nothing"));
    }
}

static void add_fused_kernels(AdviceReport *report) {
    StringList names = {0};
    LIST_EACH (const KernelAdvice, kernel, &report->advice->kernels) {
        if (!kernel->reason && advised_set(kernel)->fused) {
            LIST_ADD(report->document.arena, &names, kernel->question->kernel->name);
        }
    }
    if (names.count) {
        add_remark(report, TONE_PLAIN, "Fused, to keep the output's rounding", &names,
                   "the twins compute sum + a * b as fma(a, b, sum). The code to paste does not, so compare "
                   "the output if you use it");
    }
}

static void add_tolerance_hint(AdviceReport *report) {
    const ProgramAdvice *advice = report->advice;
    double gpu_ns = 0;
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        const KernelQuestion *question = kernel->question;
        bool is_mended = !kernel->reason && question->deciding == WEIGH_FUSED_SUMS;
        bool is_held_back = (question->rounds_otherwise && !is_mended) || kernel->unrolled_differs;
        gpu_ns += is_held_back ? question->kernel->gpu_ns : 0;
    }
    const char *share = profile_share(report->document.arena, &advice->question->profile, gpu_ns);
    if (share) {
        document_add_text(
            &report->document, TONE_PLAIN,
            "Kernels with %s of the time may gain more if the last bits of their floats may change: %s "
            "allows that.",
            share, question_allows_inexact(advice->question) ? "a larger --rtol or --atol" : "--rtol 1e-3");
    }
}

static void add_partly_weighed(AdviceReport *report) {
    const ProgramAdvice *advice = report->advice;
    StringList names = {0};
    double unweighed_ns = 0;
    for (size_t i = 0; i < advice->planned; i++) {
        const KernelAdvice *kernel = &advice->kernels.items[i];
        const ProfileKernel *profiled = kernel->question->kernel;
        if (kernel->weighed_ns < WELL_COVERED * profiled->gpu_ns) {
            LIST_ADD(report->document.arena, &names, profiled->name);
            unweighed_ns += profiled->gpu_ns - kernel->weighed_ns;
        }
    }
    if (names.count) {
        add_remark(report, TONE_DOUBT, with_share(report, "Guessed", unweighed_ns), &names,
                   "some dispatches have no case, and are taken to gain as the others do");
    }
}

// Kernels with the same reason share a remark.
static void add_unplanned(AdviceReport *report) {
    Arena *arena = report->document.arena;
    const ProgramAdvice *advice = report->advice;
    StringList said = {0};
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        if (!kernel->reason || text_list_has(&said, kernel->reason)) {
            continue;
        }
        StringList names = {0};
        double gpu_ns = 0;
        LIST_EACH (const KernelAdvice, other, &advice->kernels) {
            if (text_equal(other->reason, kernel->reason)) {
                LIST_ADD(arena, &names, other->question->kernel->name);
                gpu_ns += other->question->kernel->gpu_ns;
            }
        }
        add_remark(report, kernel->is_in_doubt ? TONE_DOUBT : TONE_PLAIN,
                   with_share(report, "Not planned", gpu_ns), &names, kernel->reason);
        LIST_ADD(arena, &said, kernel->reason);
    }
}

static void add_next(AdviceReport *report) {
    Arena *arena = report->document.arena;
    const ProgramQuestion *question = report->advice->question;
    const Plan *plan = &report->advised->plan;
    if (!plan->kernels.count) {
        return;
    }
    StringList rest = {0};
    if (count_twins(plan) > PLAN_USUAL_MOST_TWINS) {
        LIST_ADD(arena, &rest,
                 arena_format(arena, "--max-twins=%zu", count_twins(plan) + PLAN_USUAL_MOST_TWINS));
    }
    LIST_ADD(arena, &rest, "--");
    LIST_EACH (const char *const, word, &question->profile.command) {
        LIST_ADD(arena, &rest, *word);
    }
    document_add_text(&report->document, TONE_PLAIN,
                      "The plan is in %s. This runs the program with it, unchanged:",
                      path_in(arena, question->folder, PLAN_FILE));
    document_add(&report->document, (Block){BLOCK_COMMAND, .text = capture_command_line(
                                                               arena, "apply", question->folder, &rest)});
}

static void add_idle_constants(AdviceReport *report) {
    Document *document = &report->document;
    const ProgramAdvice *advice = report->advice;
    size_t weighed = 0;
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        weighed += kernel->constants_failure ? 0 : kernel->question->movable.count;
    }
    Table table = advice_idle_table(document->arena, &report->advised->plan);
    document_add(document, (Block){BLOCK_HEADING, .text = "The program's constants that buy nothing"});
    document_add_table(document, &table);
    if (table.rows.count) {
        document_add_text(
            document, TONE_FAINT,
            "Each is never read, or costs under %g%% in every case when it alone is pushed. Pushing one "
            "with several values spares pipelines. Given a case's file, advise weighs them together.",
            advice->threshold_percent);
    } else if (weighed) {
        document_add_text(document, TONE_PLAIN, "None clearly does, of %s that could be pushed.",
                          format_count(document->arena, weighed, "constant"));
    } else {
        document_add_text(document, TONE_PLAIN,
                          "The kernels that were weighed have none that could be pushed.");
    }
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        const char *name = kernel->question->kernel->name;
        if (kernel->constants_failure && !text_equal(kernel->constants_failure, kernel->reason)) {
            add_remark(report, TONE_DOUBT, "Not weighed", &(StringList){&name, 1}, kernel->constants_failure);
        }
    }
}

Document program_advice_document(Arena *arena, const ProgramAdvice *advice, const AdvisedPlan *advised,
                                 bool details) {
    AdviceReport report = {{arena}, advice, advised, details};
    const StringList *command = &advice->question->profile.command;
    const char *program = command->count ? path_file_name(command->items[0]) : "a program";
    document_add(&report.document, (Block){BLOCK_TITLE, .text = arena_format(arena, "Advice for %s", program),
                                           .more = format_device(advice->device)});
    document_add(&report.document, answer(arena, advice, &advised->plan));
    add_warnings(&report);
    add_ranking(&report);
    add_unrolled_kernels(&report);
    add_fused_kernels(&report);
    add_rounding_members(&report);
    add_partly_weighed(&report);
    add_unplanned(&report);
    add_tolerance_hint(&report);
    add_next(&report);
    add_idle_constants(&report);
    Table trials = advice_trial_table(arena, advice);
    if (details && trials.rows.count) {
        document_add(&report.document, (Block){BLOCK_HEADING, .text = "The sets of members that were timed"});
        document_add_table(&report.document, &trials);
    }
    add_plan_changes(&report.document, advised, details);
    return report.document;
}
