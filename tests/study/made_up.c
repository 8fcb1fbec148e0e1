#include "made_up.h"

#include <math.h>

#include "study/build.h"

enum { SAMPLES = 11, MADE_UP_COMPILE_NS = 100000 };

static VariantResult made_up_variant(Arena *arena, const char *name, size_t index, MadeUp made_up) {
    VariantResult variant = {
        .name = name, .status = made_up.ns > 0 ? STATUS_OK : STATUS_SKIPPED, .median_ns = made_up.ns};
    for (size_t i = 0; made_up.ns > 0 && i < SAMPLES; i++) {
        // Each variant meets the same noise in another order, so that pairing does not cancel it.
        double place = (double)(i * (index + 1) % SAMPLES) / (SAMPLES - 1);
        LIST_ADD(arena, &variant.samples_ns, made_up.ns * pow(1 + made_up.noise, 2 * place - 1));
    }
    if (made_up.registers > 0) {
        params_add_number(arena, &variant.driver_statistics, "Register Count", made_up.registers);
    }
    if (made_up.code_size > 0) {
        params_add_number(arena, &variant.driver_statistics, "Binary Size", made_up.code_size);
    }
    return variant;
}

StudyContext made_up_context(Arena *arena, const Study *study) {
    Result *result = ARENA_NEW(arena, Result, 1);
    *result = (Result){.device = {.name = "made up", .kind = DEVICE_DISCRETE, .subgroup_size = 32},
                       .settings = DEFAULT_SETTINGS};
    return (StudyContext){.name = study->name,
                          .device = &result->device,
                          .settings = &result->settings,
                          .items = 1U << 16,
                          .arena = arena,
                          .result = result};
}

Conclusions made_up_conclude(Arena *arena, const Study *study, MadeUpDevice device) {
    StudyContext context = made_up_context(arena, study);
    Result *result = context.result;
    StudyTable table = {0};
    study->plan(&context, &table);
    LIST_EACH (const Params, row, &table) {
        ExperimentResult experiment = {.id = params_format(arena, row), .study = study->name, .params = *row};
        for (size_t i = 0; i < study->key->variants.count; i++) {
            const char *name = study->key->variants.items[i].name;
            LIST_ADD(arena, &experiment.variants, made_up_variant(arena, name, i, device(row, name)));
        }
        for (size_t i = 1; i < experiment.variants.count; i++) {
            VariantResult *all = experiment.variants.items;
            all[i].ratio = bench_compare(&experiment, &all[i], &all[0], result->settings.threshold_percent);
            all[i].break_even = all[i].ratio.verdict == VERDICT_SLOWER
                                    ? MADE_UP_COMPILE_NS / (all[i].median_ns - all[0].median_ns)
                                    : 0;
        }
        LIST_ADD(arena, &result->experiments, experiment);
    }
    study->conclude(&context);

    Text text = {.arena = arena};
    LIST_EACH (const Finding, finding, &result->findings) {
        text_add(&text, "%s\n", finding->text);
    }
    assert_true(result->findings.count > 0);
    assert_string_equal(result->findings.items->question, study->key->question);
    return (Conclusions){result, text_string(&text), result->findings.items->answer};
}

double made_up_mark(const Conclusions *conclusions, const char *plot) {
    LIST_EACH (const Plot, candidate, &conclusions->result->plots) {
        if (text_equal(candidate->name, plot)) {
            return candidate->marks.count ? candidate->marks.items[0].x : 0;
        }
    }
    fail_msg("there is no plot %s", plot);
    return 0;
}

Experiment made_up_build(Arena *arena, const Study *study, Params row) {
    StudyContext context = made_up_context(arena, study);
    Experiment experiment = {.study = study->name, .params = params_copy(arena, &row)};
    study->build(&context, &experiment);
    return experiment;
}

static Bytes expected_in(const Resources *buffers, Bytes otherwise) {
    LIST_EACH (const Resource, buffer, buffers) {
        if (buffer->expected.size) {
            return buffer->expected;
        }
    }
    return otherwise;
}

static Bytes expected_of(const Experiment *experiment, const char *name) {
    LIST_EACH (const Variant, variant, &experiment->variants) {
        if (text_equal(variant->name, name)) {
            return expected_in(&variant->resources, expected_in(&experiment->resources, (Bytes){0}));
        }
    }
    return (Bytes){0};
}

double made_up_difference(const Experiment *a, const char *variant_a, const Experiment *b,
                          const char *variant_b) {
    Bytes first = expected_of(a, variant_a);
    Bytes second = expected_of(b, variant_b);
    size_t count = MIN_OF(first.size, second.size) / sizeof(uint32_t);
    assert_true(count > 0);
    size_t different = 0;
    for (size_t i = 0; i < count; i++) {
        different +=
            scalar_load(SCALAR_U32, first.data, i).bits != scalar_load(SCALAR_U32, second.data, i).bits;
    }
    return (double)different / (double)count;
}

MadeUp made_up_noise(const Params *params, const char *variant) {
    (void)params;
    (void)variant;
    return (MadeUp){.ns = 1000, .noise = 1};
}

MadeUp made_up_nothing(const Params *params, const char *variant) {
    (void)params;
    (void)variant;
    return (MadeUp){0};
}
