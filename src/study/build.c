#include "study/build.h"

void study_add_row(const StudyContext *context, StudyTable *table, Params row) {
    LIST_ADD(context->arena, table, params_copy(context->arena, &row));
}

void study_specialize(const StudyContext *context, Shader *shader, uint32_t id, uint32_t value) {
    spec_value_set(context->arena, &shader->spec, (SpecValue){id, {SCALAR_U32, value}});
}

Resource study_input(const char *name, uint32_t binding, ScalarType type, uint64_t count, const void *values,
                     size_t period) {
    return (Resource){.id.slot.binding = binding,
                      .label = name,
                      .type = type,
                      .count = count,
                      .fill = {.kind = FILL_BYTES, .bytes = {values, period * scalar_size(type)}}};
}

Resource study_output(const char *name, uint32_t binding, ScalarType type, uint64_t count,
                      const void *expected, size_t period) {
    return (Resource){.id.slot.binding = binding,
                      .label = name,
                      .type = type,
                      .count = count,
                      .expected = {expected, period * scalar_size(type)}};
}

Variant *study_add_variant(const StudyContext *context, Experiment *experiment, const char *name,
                           Dispatch dispatch) {
    Variant variant = {.name = name};
    variant_add_dispatch(context->arena, &variant, dispatch);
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

Dispatch grid_dispatch(Shader shader, Bytes push, uint32_t items, uint32_t items_per_group) {
    const uint32_t longest_row = 65535;
    uint32_t groups = (items - 1) / items_per_group + 1;
    uint32_t rows = (groups - 1) / longest_row + 1;
    return (Dispatch){.shader = shader, .push = push, .groups = {(groups - 1) / rows + 1, rows}};
}
