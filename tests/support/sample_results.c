#include "support/sample_results.h"

VariantResult sample_variant(Arena *arena, const char *name, double median_ns, double spread) {
    VariantResult variant = {.name = name, .median_ns = median_ns, .compile_ns = 15e6};
    for (int i = 0; i < 21; i++) {
        LIST_ADD(arena, &variant.samples_ns, median_ns + median_ns * spread * (i * 8 % 21 - 10) / 10);
    }
    LIST_ADD(arena, &variant.outputs,
             (OutputResult){.name = "out", .slot = {0, 1}, .count = 4096, .written = 4096, .compared = true});
    return variant;
}

VariantResult *sample_add_variant(Arena *arena, ExperimentResult *experiment, const char *name,
                                  double median_ns) {
    VariantResult variant = sample_variant(arena, name, median_ns, 0.002);
    if (experiment->variants.count) {
        double value = median_ns / experiment->variants.items[0].median_ns;
        Verdict verdict = value > 1.02 ? VERDICT_SLOWER : value < 0.98 ? VERDICT_FASTER : VERDICT_SAME;
        variant.ratio = (Ratio){verdict, value, value * 0.996, value * 1.004};
        variant.break_even = verdict == VERDICT_SAME ? 0 : 61;
    }
    LIST_ADD(arena, &experiment->variants, variant);
    return &experiment->variants.items[experiment->variants.count - 1];
}

static Result empty_result(Arena *arena) {
    Result result = {
        .version = "0.1.0",
        .device = {.name = "Example GPU",
                   .driver = "Example 1.2",
                   .vulkan = "1.3.0",
                   .kind = DEVICE_DISCRETE},
        .settings = DEFAULT_SETTINGS,
    };
    LIST_ADD(arena, &result.settings.command, "unswitch");
    return result;
}

static ExperimentResult spec_and_push(Arena *arena, const char *id, double push_ns) {
    ExperimentResult experiment = {.id = id, .floor_ns = 2000, .host_clock_ratio = 0.97};
    params_add_number(arena, &sample_add_variant(arena, &experiment, "spec", 123000)->driver_statistics,
                      "Register Count", 16);
    params_add_number(arena, &sample_add_variant(arena, &experiment, "push", push_ns)->driver_statistics,
                      "Register Count", 24);
    return experiment;
}

Result sample_case(Arena *arena) {
    Result result = empty_result(arena);
    LIST_ADD(arena, &result.settings.command, "run");
    LIST_ADD(arena, &result.settings.command, "my blur.comp");
    LIST_ADD(arena, &result.experiments, spec_and_push(arena, "blur", 370000));
    return result;
}

Result sample_study(Arena *arena) {
    Result result = empty_result(arena);
    for (int depth = 1; depth <= 64; depth *= 8) {
        ExperimentResult experiment =
            spec_and_push(arena, arena_format(arena, "demo/depth=%d", depth), 119000 + 4000 * depth);
        experiment.study = "demo";
        params_add_number(arena, &experiment.params, "depth", depth);
        params_add_typed(arena, &experiment.params, "precision", "f32");
        LIST_ADD(arena, &result.experiments, experiment);
    }
    Plot plot = {
        .name = "demo-depth", .study = "demo", .title = "Cost by depth", .x = "depth", .log_x = true};
    LIST_ADD(arena, &plot.marks, (PlotMark){4, "crossover"});
    LIST_ADD(arena, &result.plots, plot);
    LIST_ADD(arena, &result.findings, (Finding){"demo", "Pushing costs more at depth."});
    return result;
}

Result sample_advice(Arena *arena) {
    Result result = sample_case(arena);
    Advice *advice = ARENA_NEW(arena, Advice, 1);
    LIST_ADD(arena, &advice->specialize, "RADIUS");
    LIST_ADD(arena, &advice->push, "GAIN");
    LIST_ADD(arena, &advice->pinned, "WG");
    LIST_ADD(arena, &advice->worths,
             (Worth){"RADIUS",
                     NULL,
                     NULL,
                     {VERDICT_SLOWER, 3, 2.9, 3.1},
                     {VERDICT_UNCLEAR, 1.5, 1, 2},
                     246e3,
                     234e3,
                     258e3,
                     16,
                     24,
                     15e6,
                     61});
    LIST_ADD(
        arena, &advice->worths,
        (Worth){"GAIN", NULL, NULL, {VERDICT_SAME, 0.999, 0.995, 1.002}, {VERDICT_NONE}, -120, -600, 250});
    SourceChange change = {.push_name = "p", .push_bytes_before = 4, .push_bytes = 8};
    LIST_ADD(arena, &change.values,
             (ValueChange){"GAIN", SCALAR_F32, "0.5", {FORM_SPEC, 1}, {FORM_PUSH, 4}, "GAIN", "GAIN"});
    LIST_ADD(arena, &advice->changes, change);
    LIST_ADD(arena, &result.findings, (Finding){NULL, "Turn GAIN into a push constant."});
    result.advice = advice;
    return result;
}
