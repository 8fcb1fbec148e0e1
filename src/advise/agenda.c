#include "advise/agenda.h"

#include <math.h>
#include <string.h>

#include "advise/exact_search.h"
#include "advise/program_advice.h"
#include "advise/weighing.h"
#include "base/path.h"

// For a kernel's pipelines of one round, one after another.
#define MOST_CONSTANTS_COMPILE_NS 20e9
#define MOST_ROLLED_COMPILE_NS 5e9 // unrolled, they take several times as long
#define MOST_SEARCH_COMPILE_NS 60e9

typedef struct KernelAgenda KernelAgenda;

// Takes up the answers to a kernel's latest weighings.
typedef void KernelStep(Agenda *agenda, KernelAgenda *each, const Result *result);
static KernelStep after_first_timing, after_inexact_timing, after_rounding, after_fused_sums,
    after_search_round;

struct KernelAgenda {
    KernelQuestion *kernel;
    KernelStep *next;  // null when no answer is awaited
    Weighings latest;  // one for each of its cases
    double compile_ns; // of the original
    bool *differing;   // for each of its first sets
    ExactSearch search;
    MemberSets unrolling; // the chosen twin, then unrolled ones
};

struct Agenda {
    Arena *arena;
    ProgramQuestion *question;
    double threshold_percent;
    LIST(KernelAgenda) kernels;
    bool has_settled_members;
};

static void add_weighings(Agenda *agenda, KernelAgenda *each, WeighingKind kind, const char *name,
                          MemberSets sets) {
    Arena *arena = agenda->arena;
    each->latest = (Weighings){0};
    LIST_EACH (const ProfileCase *const, saved, &each->kernel->cases) {
        Weighing weighing = {arena_format(arena, "%s/%s", path_stem(arena, (*saved)->file), name),
                             each->kernel, *saved, kind, sets};
        LIST_ADD(arena, &each->latest, weighing);
        LIST_ADD(arena, &agenda->question->weighings, weighing);
    }
}

Agenda *agenda_open(Arena *arena, ProgramQuestion *question, double threshold_percent) {
    Agenda *agenda = ARENA_NEW(arena, Agenda, 1);
    *agenda = (Agenda){arena, question, threshold_percent};
    LIST_EACH (KernelQuestion, kernel, &question->kernels) {
        KernelAgenda each = {kernel};
        if (kernel->sets.count) {
            each.next = after_first_timing;
            add_weighings(agenda, &each, WEIGH_MEMBERS, "members", kernel->sets);
        }
        LIST_ADD(arena, &agenda->kernels, each);
    }
    return agenda;
}

// Of the first variant from `first` to `last` that has one, in any of the latest weighings.
static const char *latest_fault(Arena *arena, const KernelAgenda *each, const Result *result, size_t first,
                                size_t last) {
    const char *fault = NULL;
    for (size_t i = first; i <= last; i++) {
        LIST_EACH (const Weighing, weighing, &each->latest) {
            fault =
                fault ? fault : weighing_fault(arena, weighing, result_experiment(result, weighing->id), i);
        }
    }
    return fault;
}

static void check_rounding(Agenda *agenda, KernelAgenda *each) {
    each->next = after_rounding;
    add_weighings(agenda, each, CHECK_ROUNDING, "rounding", each->kernel->sets);
}

static void after_first_timing(Agenda *agenda, KernelAgenda *each, const Result *result) {
    KernelQuestion *kernel = each->kernel;
    bool differs = false;
    bool has_sound_cases = !latest_fault(agenda->arena, each, result, 0, 0);
    LIST_EACH (const Weighing, weighing, &each->latest) {
        const ExperimentResult *experiment = result_experiment(result, weighing->id);
        each->compile_ns = fmax(each->compile_ns, experiment->variants.items[0].compile_ns);
        differs |= has_sound_cases && experiment_has_wrong_variant(experiment);
    }
    each->differing = ARENA_NEW(agenda->arena, bool, kernel->sets.count);
    for (size_t i = 0; i < kernel->sets.count; i++) {
        each->differing[i] = latest_fault(agenda->arena, each, result, 1 + i, 1 + i) != NULL;
    }
    if (!differs) {
        return;
    }
    if (question_allows_inexact(agenda->question)) {
        each->next = after_inexact_timing;
        add_weighings(agenda, each, WEIGH_INEXACT_MEMBERS, "inexact-members", kernel->sets);
    } else {
        check_rounding(agenda, each);
    }
}

static void after_inexact_timing(Agenda *agenda, KernelAgenda *each, const Result *result) {
    if (latest_fault(agenda->arena, each, result, 0, each->kernel->sets.count)) {
        check_rounding(agenda, each);
    } else {
        each->kernel->inexact = each->differing;
        each->kernel->deciding = WEIGH_INEXACT_MEMBERS;
    }
}

// Floats come last, as they are the likelier to change the rounding and the less likely to save time.
static ExactSearch start_search(Arena *arena, const KernelQuestion *kernel) {
    size_t count = kernel->kernel->push.count;
    ExactSearch search = {count, key_set_filled(arena, count, false)};
    for (int floats = 0; floats < 2; floats++) {
        for (size_t i = 0; i < count; i++) {
            if (kernel->sets.items[0].members[i] && scalar_is_float(kernel->keys[i].type) == floats) {
                LIST_ADD(arena, &search.open, i);
            }
        }
    }
    return search;
}

static void time_exact_twin(Agenda *agenda, KernelAgenda *each) {
    Arena *arena = agenda->arena;
    KernelQuestion *kernel = each->kernel;
    const ExactSearch *search = &each->search;
    if (!memchr(search->exact, true, search->count)) {
        kernel->fault = "specializing any push member changes the rounding of the output";
        return;
    }
    kernel->rounding = key_set_filled(arena, search->count, false);
    for (size_t i = 0; i < search->count; i++) {
        kernel->rounding[i] = kernel->sets.items[0].members[i] && !search->exact[i];
    }
    kernel->sets = (MemberSets){0};
    LIST_ADD(arena, &kernel->sets,
             (MemberSet){search->exact, members_pipelines(arena, kernel->kernel, search->exact).count});
    kernel->deciding = WEIGH_EXACT_MEMBERS;
    add_weighings(agenda, each, WEIGH_EXACT_MEMBERS, "exact-members", kernel->sets);
}

static void search_on(Agenda *agenda, KernelAgenda *each) {
    MemberSets sets = exact_search_sets(agenda->arena, &each->search);
    if (sets.count) {
        each->next = after_search_round;
        add_weighings(agenda, each, CHECK_BITS,
                      arena_format(agenda->arena, "bits-%zu", each->search.rounds + 1), sets);
    } else {
        time_exact_twin(agenda, each);
    }
}

static void seek_exact_members(Agenda *agenda, KernelAgenda *each) {
    Arena *arena = agenda->arena;
    KernelQuestion *kernel = each->kernel;
    each->search = start_search(arena, kernel);
    size_t pipelines = each->search.open.count * kernel->sets.items[0].pipelines;
    if (each->compile_ns * (double)pipelines > MOST_SEARCH_COMPILE_NS) {
        kernel->fault =
            arena_format(arena, "a twin rounds otherwise, and at %s a compile the cause is not sought",
                         text_duration(arena, each->compile_ns));
    } else {
        search_on(agenda, each);
    }
}

// Whether the set's `fused` and `unrolled` each find something to change.
static bool takes_effect(const KernelQuestion *kernel, MemberSet set) {
    Arena scratch = {0};
    KernelTwin twin;
    bool does = kernel_twin_make(&scratch, kernel, &set, &twin, &(Error){0}) &&
                (!set.fused || twin.rewritten.fused_sums) && (!set.unrolled || twin.has_short_loops);
    arena_free(&scratch);
    return does;
}

static void after_rounding(Agenda *agenda, KernelAgenda *each, const Result *result) {
    KernelQuestion *kernel = each->kernel;
    kernel->fault = latest_fault(agenda->arena, each, result, 0, kernel->sets.count);
    if (kernel->fault) {
        return;
    }
    kernel->rounds_otherwise = true;
    MemberSets fused = {0};
    LIST_EACH (const MemberSet, set, &kernel->sets) {
        LIST_ADD(agenda->arena, &fused, (MemberSet){set->members, set->pipelines, .fused = true});
    }
    if (fused.count && takes_effect(kernel, fused.items[0])) {
        each->next = after_fused_sums;
        add_weighings(agenda, each, WEIGH_FUSED_SUMS, "fused-sums", fused);
    } else {
        seek_exact_members(agenda, each);
    }
}

static void after_fused_sums(Agenda *agenda, KernelAgenda *each, const Result *result) {
    if (latest_fault(agenda->arena, each, result, 0, each->kernel->sets.count)) {
        seek_exact_members(agenda, each);
    } else {
        each->kernel->sets = each->latest.items[0].sets;
        each->kernel->deciding = WEIGH_FUSED_SUMS;
    }
}

static void after_search_round(Agenda *agenda, KernelAgenda *each, const Result *result) {
    each->kernel->fault = latest_fault(agenda->arena, each, result, 0, 0);
    if (each->kernel->fault) {
        return;
    }
    bool *passed = ARENA_NEW(agenda->arena, bool, each->search.open.count);
    for (size_t i = 0; i < each->search.open.count; i++) {
        passed[i] = !latest_fault(agenda->arena, each, result, 1 + i, 1 + i);
    }
    exact_search_take(&each->search, passed);
    search_on(agenda, each);
}

static KernelAdvice advice_so_far(const Agenda *agenda, const KernelAgenda *each, const Result *result) {
    return kernel_advise(agenda->arena, agenda->question, each->kernel, result, agenda->threshold_percent);
}

static void time_inexact_unrolled(Agenda *agenda, KernelAgenda *each, MemberSets sets) {
    sets.count = 2; // fusing serves only to keep the bits
    add_weighings(agenda, each, WEIGH_INEXACT_UNROLLED, "inexact-unrolled", sets);
}

static void after_unrolled(Agenda *agenda, KernelAgenda *each, const Result *result) {
    if (advice_so_far(agenda, each, result).unrolled_differs) {
        time_inexact_unrolled(agenda, each, each->unrolling);
    }
}

// Unrolling often changes the rounding, so a twin with its sums fused as well is timed at once.
static void add_unrolled(Agenda *agenda, KernelAgenda *each, const Result *result) {
    KernelAdvice advice = advice_so_far(agenda, each, result);
    if (!advice.timed.count || advice.compile_ns > MOST_ROLLED_COMPILE_NS) {
        return;
    }
    MemberSet set = *advised_set(&advice);
    MemberSets sets = {0};
    LIST_ADD(agenda->arena, &sets, set);
    set.unrolled = true;
    if (!takes_effect(each->kernel, set)) {
        return;
    }
    LIST_ADD(agenda->arena, &sets, set);
    if (advice.is_inexact) {
        time_inexact_unrolled(agenda, each, sets);
        return;
    }
    set.fused = true;
    if (!sets.items[0].fused && takes_effect(each->kernel, set)) {
        LIST_ADD(agenda->arena, &sets, set);
    }
    each->next = question_allows_inexact(agenda->question) ? after_unrolled : NULL;
    each->unrolling = sets;
    add_weighings(agenda, each, WEIGH_UNROLLED, "unrolled", sets);
}

static void add_constants(Agenda *agenda, KernelAgenda *each) {
    KernelQuestion *kernel = each->kernel;
    if (each->compile_ns * (double)kernel->movable.count > MOST_CONSTANTS_COMPILE_NS) {
        kernel->constants_fault =
            arena_format(agenda->arena, "each constant would take %s to compile; give advise the case's file",
                         text_duration(agenda->arena, each->compile_ns));
    } else if (kernel->movable.count) {
        add_weighings(agenda, each, WEIGH_CONSTANTS, "constants", (MemberSets){0});
    }
}

// Robust kernels come last, since they take another logical device.
static Weighings unanswered(const Agenda *agenda, const Result *result) {
    Weighings left = {0};
    for (int robust = 0; robust < 2; robust++) {
        LIST_EACH (const Weighing, weighing, &agenda->question->weighings) {
            if (weighing->kernel->kernel->robust == robust && !result_experiment(result, weighing->id)) {
                LIST_ADD(agenda->arena, &left, *weighing);
            }
        }
    }
    return left;
}

Weighings agenda_next(Agenda *agenda, const Result *result) {
    if (!unanswered(agenda, result).count) {
        LIST_EACH (KernelAgenda, each, &agenda->kernels) {
            KernelStep *step = each->next;
            each->next = NULL;
            if (step) {
                step(agenda, each, result);
            }
        }
    }
    if (!unanswered(agenda, result).count && !agenda->has_settled_members) {
        agenda->has_settled_members = true;
        LIST_EACH (KernelAgenda, each, &agenda->kernels) {
            add_unrolled(agenda, each, result);
            add_constants(agenda, each);
        }
    }
    return unanswered(agenda, result);
}
