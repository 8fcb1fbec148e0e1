#include "study/build.h"

#include "base/text.h"
#include "measure/embedded_spirv.h"

void study_add_row(const StudyContext *context, StudyTable *table, Params row) {
    LIST_ADD(context->arena, table, params_copy(context->arena, &row));
}

Shader study_shader(const char *name) {
    return built_in_shader(name);
}

void study_specialize(const StudyContext *context, Shader *shader, uint32_t id, uint32_t value) {
    // A new list, because shaders are passed around by value and a copy must not change with this one.
    SpecValues values = {0};
    LIST_EACH (const SpecValue, earlier, &shader->spec) {
        if (earlier->id != id) {
            LIST_ADD(context->arena, &values, *earlier);
        }
    }
    LIST_ADD(context->arena, &values, (SpecValue){id, {SCALAR_U32, value}});
    shader->spec = values;
}

Buffer study_input(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *values,
                   size_t period) {
    return (Buffer){.name = name,
                    .slot = {.binding = binding},
                    .type = type,
                    .count = count,
                    .fill = {.kind = FILL_BYTES, .bytes = {values, period * scalar_size(type)}}};
}

Buffer study_output(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *expected,
                    size_t period) {
    return (Buffer){.name = name,
                    .slot = {.binding = binding},
                    .type = type,
                    .count = count,
                    .expected = {expected, period * scalar_size(type)}};
}

Variant *study_add_variant(const StudyContext *context, Experiment *experiment, const char *name,
                           Dispatch dispatch) {
    Variant variant = {.name = name};
    LIST_ADD(context->arena, &variant.dispatches, dispatch);
    LIST_ADD(context->arena, &experiment->variants, variant);
    return &experiment->variants.items[experiment->variants.count - 1];
}

Experiment *study_add_probe(const StudyContext *context, Experiment *experiment) {
    Experiment *probe = ARENA_NEW(context->arena, Experiment, 1);
    *probe = (Experiment){.study = experiment->study,
                          .params = params_copy(context->arena, &experiment->params),
                          .probe = experiment->probe};
    experiment->probe = probe;
    return probe;
}

StudyResults study_select(const StudyContext *context, Params where) {
    StudyResults found = {0};
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        if (text_equal(experiment->study, context->name) && params_match(&experiment->params, &where)) {
            LIST_ADD(context->arena, &found, experiment);
        }
    }
    return found;
}

const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant) {
    StudyResults found = study_select(context, where);
    const VariantResult *result = found.count ? result_variant(found.items[0], variant) : NULL;
    return result && result->median_ns > 0 ? result : NULL;
}

Ratio study_compare(const StudyContext *context, const VariantResult *variant, const VariantResult *over) {
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        if (variant && over && result_variant(experiment, variant->name) == variant) {
            return bench_compare(experiment, variant, over, context->settings->threshold_percent);
        }
    }
    return (Ratio){0};
}

const char *study_phrase(const StudyContext *context, Ratio ratio, const char *other) {
    return ratio_phrase(context->arena, ratio, other);
}

void study_add_finding(const StudyContext *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding finding = {context->name, arena_vformat(context->arena, format, arguments)};
    va_end(arguments);
    LIST_ADD(context->arena, &context->result->findings, finding);
}

void study_add_plot(const StudyContext *context, Plot plot) {
    plot.study = context->name;
    plot.where = params_copy(context->arena, &plot.where);
    if (study_select(context, plot.where).count >= 2) {
        LIST_ADD(context->arena, &context->result->plots, plot);
    }
}
