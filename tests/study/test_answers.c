// What holds for the key and the findings of every study, and the wording that they share.
#include "made_up.h"

#include "study/answers.h"

static void assert_defines(const Terms *terms, const StringList *used) {
    LIST_EACH (const Term, term, terms) {
        if (!text_list_has(used, term->name)) {
            fail_msg("the key defines %s, which no table has", term->name);
        }
    }
    LIST_EACH (const char *const, name, used) {
        size_t definitions = 0;
        LIST_EACH (const Term, term, terms) {
            definitions += text_equal(term->name, *name);
        }
        if (definitions != 1) {
            fail_msg("the key defines %s %zu times", *name, definitions);
        }
    }
}

static void a_key_defines_exactly_what_its_tables_show(void **state) {
    Studies studies = study_all(*state);
    LIST_EACH (const Study *const, study, &studies) {
        StudyContext context = made_up_context(*state, *study);
        context.items = 1U << 12;
        context.queue = QUEUE_GRAPHICS;
        StudyTable table = {0};
        (*study)->plan(&context, &table);
        StringList variants = {0};
        StringList params = {0};
        LIST_EACH (const Params, row, &table) {
            Arena scratch = {0};
            Experiment experiment = {.params = *row};
            context.arena = &scratch;
            (*study)->build(&context, &experiment);
            LIST_EACH (const Variant, variant, &experiment.variants) {
                LIST_ADD(*state, &variants, arena_string(*state, variant->name));
            }
            LIST_EACH (const Param, param, row) {
                LIST_ADD(*state, &params, param->name);
            }
            arena_free(&scratch);
        }
        assert_defines(&(*study)->key->variants, &variants);
        assert_defines(&(*study)->key->params, &params);
    }
}

static void noise_and_skipped_variants_decide_nothing(void **state) {
    Studies studies = study_all(*state);
    LIST_EACH (const Study *const, study, &studies) {
        Conclusions noisy = made_up_conclude(*state, *study, made_up_noise);
        assert_true(text_starts_with(noisy.answer, "Unclear: "));
        assert_lacks(noisy.findings, "? Yes");
        assert_lacks(noisy.findings, "? No:");
        Conclusions skipped = made_up_conclude(*state, *study, made_up_nothing);
        LIST_EACH (const Finding, finding, &skipped.result->findings) {
            assert_true(text_starts_with(finding->answer, "Not measured: "));
        }
    }
}

static const char *slow_variant;

static MadeUp with_one_slow_variant(const Params *params, const char *variant) {
    (void)params;
    return (MadeUp){text_equal(variant, slow_variant) ? 4000 : 1000};
}

static void a_large_effect_of_any_variant_has_its_finding(void **state) {
    Studies studies = study_all(*state);
    LIST_EACH (const Study *const, study, &studies) {
        LIST_EACH (const Term, variant, &(*study)->key->variants) {
            slow_variant = variant->name;
            const char *findings = made_up_conclude(*state, *study, with_one_slow_variant).findings;
            if (!strstr(findings, "4.00× as long") && !strstr(findings, "75% less time")) {
                fail_msg("%s says nothing of a slow %s", (*study)->name, slow_variant);
            }
        }
    }
}

static const char *worded(Arena *arena, const Ratio *ratios, size_t count) {
    StudyContext context = made_up_context(arena, study_all(arena).items[0]);
    ExperimentResult experiment = {.id = "one"};
    VariantPairs pairs = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, &pairs, (VariantPair){&experiment, .ratio = ratios[i]});
    }
    answer_compare(&context, pairs, (AnswerWords){"Is a slower?", "a", "b", &YES_IF_SLOWER});
    const Finding *finding = context.result->findings.items;
    assert_string_equal(finding->text, arena_format(arena, "%s %s", finding->question, finding->answer));
    return finding->answer;
}

#define WORDED(...) worded(*state, (Ratio[]){__VA_ARGS__}, sizeof((Ratio[]){__VA_ARGS__}) / sizeof(Ratio))

static void an_answer_claims_only_what_every_interval_bears_out(void **state) {
    Ratio twice = {VERDICT_SLOWER, 2, 1.9, 2.1};
    Ratio same = {VERDICT_SAME, 1, 0.995, 1.005};
    Ratio unclear = {VERDICT_UNCLEAR, 1.1, 0.8, 1.4};
    assert_string_equal(WORDED(twice), "Yes: a takes 2.00× as long as b.");
    assert_string_equal(WORDED({VERDICT_SLOWER, 2, 1.5, 3}), "Yes: a takes 1.50× to 3.00× as long as b.");
    assert_string_equal(WORDED({VERDICT_SLOWER, 1.12, 1.05, 1.2}), "A takes 1.12× as long as b.");
    assert_string_equal(WORDED({VERDICT_SLOWER, 1.04, 1.03, 1.05}), "Hardly: a takes 4.0% more time than b.");
    assert_string_equal(WORDED({VERDICT_UNCLEAR, 1.01, 0.98, 1.04}),
                        "Hardly: a takes about the same time as b.");
    assert_string_equal(WORDED(same), "No: a takes the same time as b.");
    assert_string_equal(WORDED(unclear), "Unclear: the ratio of the times is anywhere from 0.80× to 1.40×.");
    assert_string_equal(WORDED(twice, same), "A takes 1.00× to 2.00× as long as b.");
    assert_string_equal(WORDED(twice, twice, unclear), "A takes 2.00× as long as b (1 of 3 unclear).");
    assert_string_equal(WORDED(twice, unclear, unclear), "Unclear in 2 of 3 experiments.");
}

static void a_few_unpaired_samples_must_not_overlap_at_all(void **state) {
    StudyContext context = made_up_context(*state, study_all(*state).items[0]);
    double quick[] = {60, 68, 69, 70, 71, 85, 69, 69, 70, 70};
    double slow[] = {70, 83, 84, 85, 86, 90, 84, 84, 85, 85};
    VariantResult first = {.median_ns = 69.5, .samples_ns = {quick, 6}};
    VariantResult second = {.median_ns = 84.5, .samples_ns = {slow, 6}};
    assert_int_equal(evidence_across(&context, &first, &second).verdict, VERDICT_UNCLEAR);
    first.samples_ns.count = second.samples_ns.count = COUNT_OF(quick);
    assert_int_equal(evidence_across(&context, &first, &second).verdict, VERDICT_FASTER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_key_defines_exactly_what_its_tables_show),
        TEST(noise_and_skipped_variants_decide_nothing),
        TEST(a_few_unpaired_samples_must_not_overlap_at_all),
        TEST(a_large_effect_of_any_variant_has_its_finding),
        TEST(an_answer_claims_only_what_every_interval_bears_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
