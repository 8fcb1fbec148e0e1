#include "advise/program_changes.h"

#include "model/format.h"
#include "report/tables.h"
#include "rewrite/unroll_loops.h"

// "mode is 0, 1 or 2"; those that never change have their value as the constant's default.
static void add_varying_values(Document *document, const PlanKernel *kernel, const SourceChange *change) {
    Arena *arena = document->arena;
    StringList clauses = {0};
    for (size_t i = 0; i < kernel->members.count; i++) {
        StringList values = {0};
        LIST_EACH (const char *const, twin, &kernel->values) {
            const char *value = text_split(arena, *twin, ',').items[i];
            if (!text_list_has(&values, value)) {
                LIST_ADD(arena, &values, value);
            }
        }
        if (values.count > 1) {
            LIST_ADD(arena, &clauses,
                     arena_format(arena, "%s is %s", change->values.items[i].name,
                                  text_list_whole(arena, &values, "or")));
        }
    }
    document_add_text(document, TONE_PLAIN, "In the capture, %s%s.", text_join(arena, &clauses, "; "),
                      !clauses.count                          ? "each value was always its default above"
                      : clauses.count < kernel->members.count ? "; the others keep their defaults above"
                                                              : "");
}

static void add_unrolling(Document *document, const PlanKernel *kernel) {
    if (kernel->unrolled_file) {
        document_add_text(document, TONE_PLAIN,
                          "In the shader, also write [[unroll]] (GL_EXT_control_flow_attributes) before each "
                          "loop that now counts up to a constant, "
                          "has no break and calls no function. Start with inner loops, and stop at %d turns "
                          "in all. With a value that makes such a loop long, "
                          "the compile may never end.",
                          MOST_UNROLLED_TURNS);
    }
}

static void add_shared_module(Document *document, const Plan *plan, const PlanKernel *kernel) {
    for (const PlanKernel *other = plan->kernels.items; other < kernel; other++) {
        if (text_equal(other->original, kernel->original)) {
            document_add_text(
                document, TONE_DOUBT,
                "This is also the module of %s above: give a member one constant, and set it in both.",
                other->name);
            return;
        }
    }
}

// The steps are the same for each kernel, so after the first their code speaks for itself.
static void drop_repeated_steps(Document *document, size_t first, StringList *said) {
    size_t kept = first;
    for (size_t i = first; i < document->blocks.count; i++) {
        Block block = document->blocks.items[i];
        if (block.kind != BLOCK_TEXT || !text_list_has(said, block.text)) {
            document->blocks.items[kept++] = block;
            LIST_ADD(document->arena, said, block.text);
        }
    }
    document->blocks.count = kept;
}

void add_plan_changes(Document *document, const AdvisedPlan *advised, bool details) {
    size_t gaining = 0;
    StringList said = {0};
    for (size_t i = 0; i < advised->plan.kernels.count; i++) {
        const PlanKernel *kernel = &advised->plan.kernels.items[i];
        if (kernel->saved.ns > 0 && (gaining++ == 0 || details)) {
            SourceChange change = advised->changes.items[i];
            change.shapes = kernel->name;
            size_t first = document->blocks.count;
            add_change_steps(document, &change, NULL);
            drop_repeated_steps(document, first, &said);
            add_varying_values(document, kernel, &change);
            add_unrolling(document, kernel);
            add_shared_module(document, &advised->plan, kernel);
        }
    }
    if (gaining > 1 && !details) {
        document_add_text(document, TONE_PLAIN, "--details, or a file of -o, has the same for %s.",
                          format_count(document->arena, gaining - 1, "more kernel"));
    }
}
