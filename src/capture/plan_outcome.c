#include "capture/plan_outcome.h"

#include <inttypes.h>

#include "capture/launch.h"
#include "model/format.h"

#define UNCHANGED "Nothing was replaced, and the program ran as it is: "

static const char *dispatches(Arena *arena, uint64_t count) {
    return arena_format(arena, "%" PRIu64 " dispatch%s", count, count == 1 ? "" : "es");
}

// Null when the plan met its program.
static const char *why_unused(Arena *arena, const Plan *plan, const LayerApplied *counts) {
    if (!counts->planned_devices && !counts->other_devices) {
        return arena_format(arena, UNCHANGED "it opened no device under the layer. %s",
                            launch_why_not_loaded());
    }
    if (!plan->kernels.count) {
        return UNCHANGED "the plan has no kernels.";
    }
    if (!counts->planned_devices) {
        return arena_format(arena,
                            UNCHANGED
                            "the plan is for another device or driver version%s%s%s, which is harmless. "
                            "Run `unswitch advise` again on this one.",
                            plan->device_name ? " (" : "", plan->device_name ? plan->device_name : "",
                            plan->device_name ? ")" : "");
    }
    return counts->planned_pipelines ? NULL
                                     : UNCHANGED
               "it built none of the plan's kernels. The plan is for another program, or for "
               "other shaders or settings, which is harmless. Run `unswitch capture` again.";
}

static const char *answer(Arena *arena, const LayerApplied *counts) {
    Text text = {.arena = arena};
    text_add(&text, "Replaced %" PRIu64 " of %s", (uint64_t)counts->replaced_dispatches,
             dispatches(arena, counts->dispatches));
    if (counts->dispatches) {
        uint64_t percent = 100 * counts->replaced_dispatches / counts->dispatches; // 100 only for all
        text_add(&text, " (%" PRIu64 "%%)", percent);
    }
    text_add(&text, ", with %s", format_count(arena, counts->twins, "twin"));
    if (counts->twins) {
        text_add(&text, " (specialized pipelines) that took %s to compile",
                 text_duration(arena, (double)counts->compile_ns));
    }
    if (counts->learned_twins) {
        text_add(&text, "; %" PRIu64 " for new values", (uint64_t)counts->learned_twins);
    }
    text_add(&text, ".");
    return text_string(&text);
}

StringList plan_outcome(Arena *arena, const Plan *plan, const LayerApplied *counts, uint32_t most_twins) {
    StringList sentences = {0};
    const char *unused = why_unused(arena, plan, counts);
    LIST_ADD(arena, &sentences, unused ? unused : answer(arena, counts));
    if (unused) {
        return sentences;
    }
    if (counts->planned_dispatches > counts->replaced_dispatches) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena, "%s of planned kernels had no twin when recorded, and ran the original.",
                              dispatches(arena, counts->planned_dispatches - counts->replaced_dispatches)));
    }
    if (counts->capped_dispatches) {
        LIST_ADD(arena, &sentences,
                 arena_format(arena,
                              "The cap was met: %u twins in a process (--max-twins), the plan's own first, "
                              "or %d for new values of one pipeline. If a planned member keeps changing, "
                              "capture a longer run.",
                              most_twins, LAYER_MOST_LEARNED_TWINS));
    }
    if (counts->failed_twins) {
        LIST_ADD(
            arena, &sentences,
            arena_format(arena, "%s failed to build.", format_count(arena, counts->failed_twins, "twin")));
    }
    if (counts->other_devices) {
        LIST_ADD(arena, &sentences, "The program also opened another device, whose work is not counted.");
    }
    if (counts->learned_twins) {
        LIST_ADD(arena, &sentences,
                 "No check has seen the twins for new values, and a compiler may round otherwise for some. "
                 "Compare the program's output.");
    }
    const char *inexactness = plan_inexactness(arena, plan);
    if (inexactness && counts->replaced_dispatches) {
        LIST_ADD(arena, &sentences, inexactness);
    }
    return sentences;
}
