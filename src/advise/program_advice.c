#include "advise/program_advice.h"

#include <math.h>
#include <stdlib.h>

#include "advise/weighing.h"
#include "measure/bench.h"

typedef struct {
    const Weighing *weighing;
    const ExperimentResult *result;
} Weighed;

typedef LIST(Weighed) WeighedCases;

static WeighedCases weighed_cases(Arena *arena, const ProgramQuestion *question, const Result *result,
                                  const KernelQuestion *kernel, WeighingKind kind) {
    WeighedCases cases = {0};
    LIST_EACH (const Weighing, weighing, &question->weighings) {
        bool is_wanted = weighing->kernel == kernel && weighing->kind == kind;
        const ExperimentResult *experiment = is_wanted ? result_experiment(result, weighing->id) : NULL;
        if (experiment) {
            LIST_ADD(arena, &cases, (Weighed){weighing, experiment});
        }
    }
    return cases;
}

// Among the variants from `first` to `last`.
static const char *first_fault(Arena *arena, const WeighedCases *cases, size_t first, size_t last) {
    const char *fault = cases->count ? NULL : "it was not measured";
    LIST_EACH (const Weighed, each, cases) {
        for (size_t i = first; !fault && i <= last; i++) {
            fault = weighing_fault(arena, each->weighing, each->result, i);
        }
    }
    return fault;
}

static TimeSaved saved_by(const ProgramAdvice *advice, const WeighedCases *cases, size_t variant,
                          size_t over) {
    TimeSaved sum = {0};
    LIST_EACH (const Weighed, each, cases) {
        const VariantResult *variants = each->result->variants.items;
        Ratio ratio =
            over ? bench_compare(each->result, &variants[variant], &variants[over], advice->threshold_percent)
                 : variants[variant].ratio;
        sum = saving_add(sum, saving_of_case(each->weighing->saved, ratio));
    }
    return sum;
}

// From the dispatches that the kernel's cases stand for, timed alone.
static TimeSaved in_program(const ProgramAdvice *advice, const KernelAdvice *kernel, TimeSaved saved) {
    return saving_scale(
        saving_of_kernel(kernel->question->kernel, kernel->weighed_dispatches, kernel->weighed_ns, saved),
        advice->kept_part);
}

// Plans the twin of that variant, which is `timed` among the kernel's.
static void choose(const ProgramAdvice *advice, const WeighedCases *cases, size_t variant, size_t timed,
                   KernelAdvice *kernel) {
    TimeSaved saved = saved_by(advice, cases, variant, 0);
    kernel->chosen = timed;
    kernel->each_ns = saved.ns / (double)MAX_OF(kernel->weighed_dispatches, 1);
    kernel->compile_ns = 0;
    LIST_EACH (const Weighed, each, cases) {
        kernel->compile_ns += each->result->variants.items[variant].compile_ns *
                              (double)advised_set(kernel)->pipelines / (double)cases->count;
    }
    kernel->reason = saving_is_none(saved, kernel->weighed_ns, advice->threshold_percent)
                         ? "no faster with the push members specialized"
                         : NULL;
}

static void choose_members(Arena *arena, const ProgramAdvice *advice, const WeighedCases *cases,
                           KernelAdvice *kernel) {
    LIST_EACH (const Weighed, each, cases) {
        kernel->weighed_dispatches += each->weighing->saved->dispatches;
        kernel->weighed_ns += each->weighing->saved->gpu_ns;
        kernel->cold_cases += each->result->other_work_bytes > 0;
    }
    const MemberSets *sets = &kernel->question->sets;
    TimeSaved *over_first = ARENA_NEW(arena, TimeSaved, sets->count);
    for (size_t i = 0; i < sets->count; i++) {
        LIST_ADD(arena, &kernel->timed,
                 (TimedSet){sets->items[i], in_program(advice, kernel, saved_by(advice, cases, 1 + i, 0))});
        over_first[i] = i ? saved_by(advice, cases, 1 + i, 1) : (TimeSaved){0};
    }
    kernel->rolled = saving_choose(sets, over_first, kernel->weighed_ns, advice->threshold_percent);
    choose(advice, cases, 1 + kernel->rolled, kernel->rolled, kernel);
    kernel->is_inexact = kernel->question->inexact && kernel->question->inexact[kernel->rolled];
}

// Variant 1 is the rolled twin again. The first after it that gives the output must beat it by the threshold.
static void weigh_unrolling(Arena *arena, const ProgramAdvice *advice, const Result *result,
                            KernelAdvice *kernel) {
    WeighedCases inexact =
        weighed_cases(arena, advice->question, result, kernel->question, WEIGH_INEXACT_UNROLLED);
    WeighedCases cases =
        inexact.count ? inexact
                      : weighed_cases(arena, advice->question, result, kernel->question, WEIGH_UNROLLED);
    if (!cases.count) {
        return;
    }
    const MemberSets *sets = &cases.items[0].weighing->sets;
    size_t variant = 2;
    while (variant < sets->count && first_fault(arena, &cases, variant, variant)) {
        variant++;
    }
    const char *fault = first_fault(arena, &cases, 0, 1);
    kernel->unrolling_failure = fault ? fault : first_fault(arena, &cases, variant, variant);
    if (kernel->unrolling_failure) {
        LIST_EACH (const Weighed, each, &cases) {
            kernel->unrolled_differs |= !fault && experiment_has_wrong_variant(each->result);
        }
        return;
    }
    LIST_ADD(arena, &kernel->timed,
             (TimedSet){sets->items[variant - 1],
                        in_program(advice, kernel, saved_by(advice, &cases, variant, 0))});
    TimeSaved over_rolled = saved_by(advice, &cases, variant, 1);
    if (over_rolled.low_ns > kernel->weighed_ns * advice->threshold_percent / 100) {
        choose(advice, &cases, variant, kernel->timed.count - 1, kernel);
        kernel->is_inexact = inexact.count > 0;
    }
}

static void weigh_members(Arena *arena, const ProgramAdvice *advice, const Result *result,
                          KernelAdvice *kernel) {
    const KernelQuestion *question = kernel->question;
    if (question->obstacle || !question->sets.count) {
        kernel->reason = question->obstacle             ? question->obstacle
                         : question->kernel->push.count ? "the push members keep changing, or cannot move"
                                                        : "no push members are read";
        return;
    }
    WeighedCases cases = weighed_cases(arena, advice->question, result, question, question->deciding);
    kernel->reason = question->fault ? question->fault : first_fault(arena, &cases, 0, question->sets.count);
    kernel->is_in_doubt = kernel->reason != NULL;
    if (!kernel->reason) {
        choose_members(arena, advice, &cases, kernel);
        weigh_unrolling(arena, advice, result, kernel);
    }
}

static void weigh_constants(Arena *arena, const ProgramAdvice *advice, const Result *result,
                            KernelAdvice *kernel) {
    WeighedCases cases = weighed_cases(arena, advice->question, result, kernel->question, WEIGH_CONSTANTS);
    kernel->constants_failure = kernel->question->constants_fault;
    LIST_EACH (const Weighed, each, &cases) {
        const char *fault = weighing_fault(arena, each->weighing, each->result, 0);
        kernel->constants_failure = kernel->constants_failure ? kernel->constants_failure : fault;
    }
    for (size_t i = 0; cases.count && !kernel->constants_failure && i < kernel->question->movable.count;
         i++) {
        bool is_idle = true;
        LIST_EACH (const Weighed, each, &cases) {
            is_idle = is_idle && !weighing_fault(arena, each->weighing, each->result, 1 + i) &&
                      search_is_free(each->result->variants.items[1 + i].ratio, advice->threshold_percent);
        }
        if (is_idle) {
            LIST_ADD(arena, &kernel->idle, kernel->question->movable.items[i]);
        }
    }
}

static int by_saving(const void *first, const void *second) {
    const KernelAdvice *a = first;
    const KernelAdvice *b = second;
    double a_ns = a->reason ? -HUGE_VAL : advised_saving(a).ns;
    double b_ns = b->reason ? -HUGE_VAL : advised_saving(b).ns;
    return a_ns != b_ns ? (a_ns < b_ns) - (a_ns > b_ns)
                        : (a->question > b->question) - (a->question < b->question);
}

bool advice_is_abroad(const ProgramAdvice *advice) {
    return !text_equal(advice->device->name, advice->question->profile.device.name);
}

static ProgramAdvice empty_advice(const ProgramQuestion *question, const Result *result,
                                  double threshold_percent) {
    return (ProgramAdvice){question, &result->device, threshold_percent,
                           .kept_part = saving_kept_part(&question->profile)};
}

KernelAdvice kernel_advise(Arena *arena, const ProgramQuestion *question, const KernelQuestion *kernel,
                           const Result *result, double threshold_percent) {
    ProgramAdvice program = empty_advice(question, result, threshold_percent);
    KernelAdvice advice = {kernel};
    weigh_members(arena, &program, result, &advice);
    return advice;
}

ProgramAdvice program_advise(Arena *arena, const ProgramQuestion *question, const Result *result,
                             double threshold_percent) {
    ProgramAdvice advice = empty_advice(question, result, threshold_percent);
    LIST_EACH (const KernelQuestion, asked, &question->kernels) {
        KernelAdvice kernel = kernel_advise(arena, question, asked, result, threshold_percent);
        weigh_constants(arena, &advice, result, &kernel);
        if (!kernel.reason) {
            advice.cold_cases += kernel.cold_cases;
            advice.planned++;
            advice.saved = saving_add(advice.saved, advised_saving(&kernel));
        }
        LIST_ADD(arena, &advice.kernels, kernel);
    }
    if (advice.kernels.count) {
        qsort(advice.kernels.items, advice.kernels.count, sizeof(KernelAdvice), by_saving);
    }
    return advice;
}
