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

static const char *first_fault(Arena *arena, const WeighedCases *cases) {
    const char *fault = cases->count ? NULL : "it was not measured";
    LIST_EACH (const Weighed, each, cases) {
        for (size_t i = 0; !fault && i < each->result->variants.count; i++) {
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

static void choose_members(Arena *arena, const ProgramAdvice *advice, const WeighedCases *cases,
                           KernelAdvice *kernel) {
    const MemberSets *sets = &kernel->question->sets;
    TimeSaved *over_first = ARENA_NEW(arena, TimeSaved, sets->count);
    kernel->saved = ARENA_NEW(arena, TimeSaved, sets->count);
    for (size_t i = 0; i < sets->count; i++) {
        kernel->saved[i] = saved_by(advice, cases, 1 + i, 0);
        over_first[i] = i ? saved_by(advice, cases, 1 + i, 1) : (TimeSaved){0};
    }
    uint64_t dispatches = 0;
    LIST_EACH (const Weighed, each, cases) {
        kernel->weighed_ns += each->weighing->saved->gpu_ns;
        kernel->cold_cases += each->result->other_work_bytes > 0;
        dispatches += each->weighing->saved->dispatches;
    }
    kernel->chosen = saving_choose(sets, over_first, kernel->weighed_ns, advice->threshold_percent);
    kernel->each_ns = advised_saving(kernel).ns / (double)MAX_OF(dispatches, 1);
    LIST_EACH (const Weighed, each, cases) {
        kernel->compile_ns += each->result->variants.items[1 + kernel->chosen].compile_ns *
                              (double)advised_set(kernel)->pipelines / (double)cases->count;
    }
    if (saving_is_none(advised_saving(kernel), kernel->weighed_ns, advice->threshold_percent)) {
        kernel->reason = "no faster with the push members specialized";
    }
    for (size_t i = 0; i < sets->count; i++) {
        kernel->saved[i] =
            saving_of_kernel(kernel->question->kernel, dispatches, kernel->weighed_ns, kernel->saved[i]);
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
    kernel->reason = question->fault ? question->fault : first_fault(arena, &cases);
    kernel->is_in_doubt = kernel->reason != NULL;
    if (!kernel->reason) {
        choose_members(arena, advice, &cases, kernel);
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

ProgramAdvice program_advise(Arena *arena, const ProgramQuestion *question, const Result *result,
                             double threshold_percent) {
    ProgramAdvice advice = {question, &result->device, threshold_percent};
    LIST_EACH (const KernelQuestion, asked, &question->kernels) {
        KernelAdvice kernel = {asked};
        weigh_members(arena, &advice, result, &kernel);
        weigh_constants(arena, &advice, result, &kernel);
        if (!kernel.reason) {
            advice.cold_cases += kernel.cold_cases;
            advice.planned++;
            advice.saved = saving_add(advice.saved, advised_saving(&kernel));
        }
        LIST_ADD(arena, &advice.kernels, kernel);
    }
    advice.kept_part = saving_kept_part(&question->profile);
    advice.saved = saving_scale(advice.saved, advice.kept_part);
    LIST_EACH (KernelAdvice, kernel, &advice.kernels) {
        for (size_t i = 0; kernel->saved && i < kernel->question->sets.count; i++) {
            kernel->saved[i] = saving_scale(kernel->saved[i], advice.kept_part);
        }
    }
    if (advice.kernels.count) {
        qsort(advice.kernels.items, advice.kernels.count, sizeof(KernelAdvice), by_saving);
    }
    return advice;
}
