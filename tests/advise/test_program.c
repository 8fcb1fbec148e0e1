// The choice and the prediction for a capture, from made-up profiles and times.
#include "support/testing.h"

#include <string.h>

#include "advise/exact_search.h"
#include "advise/program_report.h"
#include "render/terminal.h"
#include "stats/stats.h"

enum { MEMBERS = 3 };

typedef uint32_t Pushed[MEMBERS];

static ProfileKernel kernel_pushing(Arena *arena, Pushed *shapes, size_t count, uint64_t dispatches_each) {
    ProfileKernel kernel = {"kernel", .dispatches = count * dispatches_each};
    for (uint32_t i = 0; i < MEMBERS; i++) {
        LIST_ADD(arena, &kernel.push, (ProfileMember){4 * i, 4});
    }
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, &kernel.shapes, (ProfileShape){{(const uint8_t *)shapes[i], sizeof(Pushed)}});
    }
    return kernel;
}

// "ab:2 a:1" is the members a and b with 2 pipelines, then a with one.
static const char *sets_of(Arena *arena, const ProfileKernel *kernel, KeySet allowed) {
    MemberSets sets =
        member_sets_to_try(arena, kernel, allowed ? allowed : key_set_filled(arena, MEMBERS, true));
    Text text = {.arena = arena};
    LIST_EACH (const MemberSet, set, &sets) {
        text_add(&text, "%s%s%s%s:%zu", text.length ? " " : "", set->members[0] ? "a" : "",
                 set->members[1] ? "b" : "", set->members[2] ? "c" : "", set->pipelines);
    }
    return text_string(&text);
}

static void members_that_vary_together_cost_one_pipeline_for_each_combination(void **state) {
    Pushed together[] = {{7, 1, 10}, {7, 2, 20}};
    ProfileKernel kernel = kernel_pushing(*state, together, COUNT_OF(together), 10);
    assert_string_equal(sets_of(*state, &kernel, NULL), "abc:2 a:1");
    assert_string_equal(sets_of(*state, &kernel, (bool[]){false, true, false}), "b:2");

    Pushed apart[] = {{7, 1, 10}, {7, 2, 10}, {7, 1, 20}, {7, 2, 50}};
    kernel = kernel_pushing(*state, apart, COUNT_OF(apart), 10);
    assert_string_equal(sets_of(*state, &kernel, NULL), "abc:4 a:1 ab:2 ac:3");

    Pushed implied[] = {{7, 1, 10}, {7, 1, 20}, {7, 2, 50}}; // without b there would be as many
    kernel = kernel_pushing(*state, implied, COUNT_OF(implied), 10);
    assert_string_equal(sets_of(*state, &kernel, NULL), "abc:3 a:1 ab:2");
}

static void a_member_whose_values_never_come_again_is_left_out(void **state) {
    Pushed shapes[] = {{7, 1, 10}, {7, 1, 25}, {7, 1, 31}};
    ProfileKernel kernel = kernel_pushing(*state, shapes, COUNT_OF(shapes), 1);
    assert_string_equal(sets_of(*state, &kernel, NULL), "ab:1");
    kernel.dispatches = 1000;
    kernel.push.items[2].distinct = 4; // one of them in shapes that are not listed
    kernel.push.items[1].or_more = true;
    assert_string_equal(sets_of(*state, &kernel, NULL), "a:1");
}

static void what_may_be_a_counter_is_tried_last(void **state) {
    Pushed shapes[] = {{7, 1, 2}, {7, 1, 0}, {7, 1, 3}, {7, 1, 1}};
    ProfileKernel kernel = kernel_pushing(*state, shapes, COUNT_OF(shapes), 10);
    assert_string_equal(sets_of(*state, &kernel, NULL), "ab:1 abc:4");
}

static void the_member_with_most_values_goes_when_there_are_too_many_pipelines(void **state) {
    Pushed shapes[2 * 5 * 7];
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        memcpy(shapes[i], (Pushed){i % 2, 1U << i % 7, 1U << i % 5}, sizeof(Pushed));
    }
    ProfileKernel kernel = kernel_pushing(*state, shapes, COUNT_OF(shapes), 10);
    assert_string_equal(sets_of(*state, &kernel, NULL), "ac:10 a:2 c:5");
}

// Of a kernel that takes 10000 ns, at a threshold of 1%. The sets have 4, 1 and 8 pipelines.
static size_t choice(TimeSaved fewer, TimeSaved more) {
    MemberSet items[] = {{NULL, 4}, {NULL, 1}, {NULL, 8}};
    return saving_choose(&(MemberSets){items, COUNT_OF(items)}, (TimeSaved[]){{0}, fewer, more}, 10000, 1);
}

static void members_are_dropped_only_when_they_clearly_buy_nothing(void **state) {
    (void)state;
    const TimeSaved none = {0, -50, 50};
    assert_int_equal(choice(none, none), 1);
    assert_int_equal(choice((TimeSaved){-50, -90, -10}, none), 0); // under the threshold, and real
    assert_int_equal(choice((TimeSaved){0, -500, 500}, none), 0);  // too noisy to tell
    assert_int_equal(choice((TimeSaved){600, 100, 1100}, none), 1);
}

static void more_pipelines_must_gain_more_than_the_threshold(void **state) {
    (void)state;
    const TimeSaved costly = {-500, -600, -400};
    assert_int_equal(choice(costly, (TimeSaved){80, 30, 130}), 0);
    assert_int_equal(choice(costly, (TimeSaved){300, 200, 400}), 2);
}

static void a_small_or_unclear_saving_is_kept(void **state) {
    (void)state;
    assert_false(saving_is_none((TimeSaved){50, 30, 70}, 6000, 1));
    assert_false(saving_is_none((TimeSaved){-5, -80, 70}, 6000, 1));
    assert_true(saving_is_none((TimeSaved){0, -10, 10}, 6000, 1));
    assert_true(saving_is_none((TimeSaved){-300, -900, 300}, 6000, 1));
}

static void dispatches_with_no_case_are_guessed_at_modestly(void **state) {
    (void)state;
    const TimeSaved saved = {100, 80, 120};
    TimeSaved all = saving_of_kernel(&(ProfileKernel){.dispatches = 20, .gpu_ns = 9000}, 10, 1000, saved);
    assert_near(all.ns, 200, 1e-9);
    assert_near(all.low_ns, 80, 1e-9);
    assert_near(all.high_ns, 240, 1e-9);
    all = saving_of_kernel(&(ProfileKernel){.dispatches = 90, .gpu_ns = 1500}, 10, 1000, saved);
    assert_near(all.ns, 150, 1e-9);
}

static uint32_t bits_of(KeySet set, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= (uint32_t)set[i] << i;
    }
    return bits;
}

// Of 20 members, with a bit for each. The output differs when all members of a spoiler are specialized.
static uint32_t exact_members(Arena *arena, const uint32_t *spoilers, size_t *rounds) {
    enum { COUNT = 20 };
    ExactSearch search = {COUNT, key_set_filled(arena, COUNT, false)};
    for (size_t i = 0; i < COUNT; i++) {
        LIST_ADD(arena, &search.open, i);
    }
    for (MemberSets sets; (sets = exact_search_sets(arena, &search)).count;) {
        bool *passed = key_set_filled(arena, sets.count, true);
        for (size_t i = 0; i < sets.count; i++) {
            for (const uint32_t *spoiler = spoilers; *spoiler; spoiler++) {
                passed[i] = passed[i] && (*spoiler & ~bits_of(sets.items[i].members, COUNT));
            }
        }
        exact_search_take(&search, passed);
    }
    *rounds = search.rounds;
    return bits_of(search.exact, COUNT);
}

static void only_the_members_that_change_the_output_stay_pushed(void **state) {
    size_t rounds = 0;
    assert_int_equal(exact_members(*state, (uint32_t[]){0}, &rounds), 0xfffff);
    assert_int_equal(rounds, 1);
    assert_int_equal(exact_members(*state, (uint32_t[]){0x1, 0x100, 0x80000, 0}, &rounds), 0x7fefe);
    assert_int_equal(rounds, 3);
    assert_int_equal(exact_members(*state, (uint32_t[]){0x104, 0}, &rounds), 0xffeff); // only together
    uint32_t most[20] = {0};
    for (uint32_t i = 0; i < 18; i++) {
        most[i] = 2U << i;
    }
    assert_int_equal(exact_members(*state, most, &rounds), 0x1); // the last is never reached
    assert_int_equal(rounds, MOST_EXACT_ROUNDS);
}

// ---- A whole program: the kernels "hot" and "small", each with one case, one set and one constant

typedef struct {
    ProgramQuestion question;
    Result result;
} MadeUpProgram;

// A negative ratio stands for other output.
static VariantResult made_up_variant(Arena *arena, double ratio, double compile_ns) {
    VariantResult variant = {"variant", .median_ns = 1234 * ratio, .compile_ns = compile_ns};
    variant.ratio =
        (Ratio){stats_verdict(ratio - 0.002, ratio + 0.002, 1), ratio, ratio - 0.002, ratio + 0.002};
    for (int i = 0; i < 40; i++) {
        LIST_ADD(arena, &variant.samples_ns, variant.median_ns);
    }
    if (ratio < 0) {
        LIST_ADD(arena, &variant.outputs, (OutputResult){.written = 1, .max_error = 1e-9});
    }
    return variant;
}

static void add_weighing(Arena *arena, MadeUpProgram *program, size_t index, bool of_constants,
                         double ratio) {
    const ProfileCase *saved = &program->question.profile.cases.items[index];
    const char *id = arena_format(arena, "%s/%d", saved->kernel, of_constants);
    LIST_ADD(arena, &program->question.weighings,
             (Weighing){id, &program->question.kernels.items[index], saved,
                        of_constants ? WEIGH_CONSTANTS : WEIGH_MEMBERS});
    ExperimentResult experiment = {id};
    LIST_ADD(arena, &experiment.variants, made_up_variant(arena, 1, 0));
    LIST_ADD(arena, &experiment.variants, made_up_variant(arena, ratio, 50e6));
    LIST_ADD(arena, &program->result.experiments, experiment);
}

// Alone, 1000 dispatches of 6 µs and 1000 of 26 µs take 32 ms.
static MadeUpProgram *make_program(Arena *arena, double busy_ns, double small_ratio, double hot_ratio) {
    static const SpecConstant constant = {3, "TILE"};
    MadeUpProgram *program = ARENA_NEW(arena, MadeUpProgram, 1);
    ProgramQuestion *question = &program->question;
    *question = (ProgramQuestion){
        "dir", {.device.name = "GPU", .dispatches = 2000, .gpu_ns = 32e6, .busy_ns = busy_ns}};
    program->result.device.name = "GPU";
    for (size_t i = 0; i < 2; i++) {
        ProfileKernel *kernel = ARENA_NEW(arena, ProfileKernel, 1);
        *kernel = (ProfileKernel){i ? "hot" : "small", .dispatches = 1000, .gpu_ns = i ? 26e6 : 6e6};
        LIST_ADD(arena, &kernel->push, (ProfileMember){0, 4, "mode"});
        KernelQuestion asked = {kernel};
        LIST_ADD(arena, &asked.sets, (MemberSet){key_set_filled(arena, 1, true), 1 + i});
        LIST_ADD(arena, &asked.movable, &constant);
        LIST_ADD(arena, &question->kernels, asked);
        LIST_ADD(arena, &question->profile.cases, (ProfileCase){"case", kernel->name, 1000, kernel->gpu_ns});
    }
    add_weighing(arena, program, 0, false, small_ratio);
    add_weighing(arena, program, 1, false, hot_ratio);
    add_weighing(arena, program, 0, true, 1.001);
    add_weighing(arena, program, 1, true, 1.05);
    return program;
}

static ProgramAdvice advise(Arena *arena, const MadeUpProgram *program) {
    return program_advise(arena, &program->question, &program->result, 1);
}

static void kernels_are_ranked_by_the_programs_time_that_they_save(void **state) {
    ProgramAdvice advice = advise(*state, make_program(*state, 32e6, 0.99, 0.9));
    assert_int_equal(advice.planned, 2);
    assert_string_equal(advice.kernels.items[0].question->kernel->name, "hot");
    assert_near(advice.kernels.items[0].each_ns, 2600, 1e-6);
    assert_near(advice.kernels.items[0].compile_ns, 100e6, 1);
    assert_near(advice.kernels.items[1].each_ns, 60, 1e-6);
    assert_near(advice.saved.ns, 2.66e6, 1);
    assert_near(advice.saved.low_ns, 2.66e6 - 64e3, 1);
    assert_int_equal(advice.kernels.items[0].idle.count, 0);
    assert_int_equal(advice.kernels.items[1].idle.count, 1);
}

static void overlapping_dispatches_save_less(void **state) {
    assert_near(advise(*state, make_program(*state, 8e6, 0.99, 0.9)).saved.ns, 2.66e6 / 4, 1);
    ProgramAdvice advice = advise(*state, make_program(*state, 1e6, 0.01, 0.01));
    assert_true(advice.saved.ns <= 1e6 + 1);
}

static void a_kernel_is_not_planned_if_its_twin_is_slower_or_gives_other_output(void **state) {
    MadeUpProgram *program = make_program(*state, 32e6, 1.05, 0.9);
    assert_int_equal(advise(*state, program).planned, 1);
    VariantResult *twin = &program->result.experiments.items[1].variants.items[1];
    LIST_ADD(*state, &twin->outputs, (OutputResult){.written = 1, .max_error = 1e-9});
    ProgramAdvice advice = advise(*state, program);
    assert_int_equal(advice.planned, 0);
    assert_near(advice.saved.ns, 0, 0);
    assert_contains(advice.kernels.items[0].reason, "no faster");
    assert_contains(advice.kernels.items[1].reason, "a twin gave other output");
}

// For "hot", whose rolled twin takes 0.9 of the time.
static void add_unrolled(Arena *arena, MadeUpProgram *program, double plain_ratio, double fused_ratio) {
    const KernelQuestion *kernel = &program->question.kernels.items[1];
    Weighing weighing = {"unrolled", kernel, &program->question.profile.cases.items[1], WEIGH_UNROLLED};
    ExperimentResult experiment = {weighing.id};
    const double ratios[] = {1, 0.9, plain_ratio, fused_ratio};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        LIST_ADD(arena, &experiment.variants, made_up_variant(arena, ratios[i], (double)i * 1e9));
        if (i) {
            LIST_ADD(arena, &weighing.sets, (MemberSet){kernel->sets.items[0].members, 2, i == 3, i >= 2});
        }
    }
    LIST_ADD(arena, &program->question.weighings, weighing);
    LIST_ADD(arena, &program->result.experiments, experiment);
}

static KernelAdvice advise_unrolled(Arena *arena, double plain_ratio, double fused_ratio) {
    MadeUpProgram *program = make_program(arena, 16e6, 0.99, 0.9);
    add_unrolled(arena, program, plain_ratio, fused_ratio);
    return advise(arena, program).kernels.items[0];
}

static void an_unrolled_twin_is_planned_if_it_is_exact_and_clearly_faster(void **state) {
    KernelAdvice kernel = advise_unrolled(*state, 0.8, 0.7);
    assert_true(advised_set(&kernel)->unrolled && !advised_set(&kernel)->fused);
    assert_near(advised_saving(&kernel).ns, 0.2 * 26e6 / 2, 1);
    assert_near(kernel.timed.items[kernel.rolled].saved.ns, 0.1 * 26e6 / 2, 1);
    assert_near(kernel.compile_ns, 4e9, 1);

    kernel = advise_unrolled(*state, -1, 0.7);
    assert_true(advised_set(&kernel)->unrolled && advised_set(&kernel)->fused);
    assert_near(kernel.each_ns, 0.3 * 26e3, 1e-6);
    assert_false(kernel.timed.items[kernel.rolled].set.fused);

    kernel = advise_unrolled(*state, 0.895, 0.895);
    assert_false(advised_set(&kernel)->unrolled);
    assert_int_equal(kernel.timed.count, 2);

    kernel = advise_unrolled(*state, -1, -1);
    assert_true(!kernel.reason && !advised_set(&kernel)->unrolled);
    assert_contains(kernel.unrolling_failure, "other output");
}

static const char *report_of(Arena *arena, const MadeUpProgram *program) {
    ProgramAdvice advice = advise(arena, program);
    AdvisedPlan advised = {{.busy_ns = program->question.profile.busy_ns, .saved = advice.saved}};
    for (size_t i = 0; i < advice.planned; i++) {
        PlanKernel kernel = {"planned", .compile_ns = advice.kernels.items[i].compile_ns};
        LIST_ADD(arena, &kernel.members, (PlanMember){0});
        LIST_ADD(arena, &kernel.values, "1");
        LIST_ADD(arena, &advised.plan.kernels, kernel);
    }
    Document document = program_advice_document(arena, &advice, &advised, false);
    Text text = {.arena = arena};
    document_to_terminal(&text, &document, (TerminalStyle){.columns = 500});
    return text_string(&text);
}

static void without_unrolling_a_kernel_that_loses_time_counts_as_left_out(void **state) {
    MadeUpProgram *program = make_program(*state, 32e6, 0.5, 1.1);
    add_unrolled(*state, program, 0.8, 0.8);
    assert_contains(report_of(*state, program), "the plan would save 9.4%");
}

static void the_answer_is_a_part_of_the_time_that_the_gpu_was_busy(void **state) {
    const char *report = report_of(*state, make_program(*state, 32e6, 0.99, 0.9));
    assert_contains(report, "should save 8.3% of the GPU's time (8.1% to 8.5%)");
    assert_contains(report, "9.1% faster");
    assert_contains(report, "repaid after 1.80 s");
    assert_null(strstr(report_of(*state, make_program(*state, 32e6, 0.005, 0.005)), "A program that"));
    assert_contains(report_of(*state, make_program(*state, 32e6, 0.2, 0.2)), "5.0 times as fast");
    assert_contains(report_of(*state, make_program(*state, 32e6, 0.999, 0.999)), "No gain is clear");
    assert_contains(report_of(*state, make_program(*state, 32e6, 1.1, 1.1)), "No push member is worth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(members_that_vary_together_cost_one_pipeline_for_each_combination),
        TEST(a_member_whose_values_never_come_again_is_left_out),
        TEST(what_may_be_a_counter_is_tried_last),
        TEST(the_member_with_most_values_goes_when_there_are_too_many_pipelines),
        TEST(members_are_dropped_only_when_they_clearly_buy_nothing),
        TEST(more_pipelines_must_gain_more_than_the_threshold),
        TEST(a_small_or_unclear_saving_is_kept),
        TEST(dispatches_with_no_case_are_guessed_at_modestly),
        TEST(only_the_members_that_change_the_output_stay_pushed),
        TEST(kernels_are_ranked_by_the_programs_time_that_they_save),
        TEST(overlapping_dispatches_save_less),
        TEST(a_kernel_is_not_planned_if_its_twin_is_slower_or_gives_other_output),
        TEST(an_unrolled_twin_is_planned_if_it_is_exact_and_clearly_faster),
        TEST(without_unrolling_a_kernel_that_loses_time_counts_as_left_out),
        TEST(the_answer_is_a_part_of_the_time_that_the_gpu_was_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
