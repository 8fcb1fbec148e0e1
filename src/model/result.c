#include "model/result.h"

#include "base/text.h"

const char *status_name(Status status) {
    static const char *const names[] = {
        [STATUS_OK] = "ok", [STATUS_WRONG] = "wrong", [STATUS_SKIPPED] = "skipped"};
    return names[status];
}

const ExperimentResult *result_experiment(const Result *result, const char *id) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (text_equal(experiment->id, id)) {
            return experiment;
        }
    }
    return NULL;
}

const VariantResult *result_variant(const ExperimentResult *experiment, const char *name) {
    for (size_t i = 0; experiment && i < experiment->variants.count; i++) {
        if (text_equal(experiment->variants.items[i].name, name)) {
            return &experiment->variants.items[i];
        }
    }
    return NULL;
}

const StudyKey *result_study(const Result *result, const char *name) {
    LIST_EACH (const StudyKey, study, &result->studies) {
        if (text_equal(study->name, name)) {
            return study;
        }
    }
    return NULL;
}

CodeFacts result_code(const VariantResult *variant) {
    return variant ? code_facts_completed(variant->code, &variant->driver_statistics) : (CodeFacts){0};
}

const DeviceInfo *experiment_device(const Result *result, const ExperimentResult *experiment) {
    LIST_EACH (const CompileTarget, target, &result->targets) {
        if (text_equal(target->name, params_text(&experiment->params, PARAM_TARGET))) {
            return &target->device;
        }
    }
    return &result->device;
}

double result_registers(const VariantResult *variant) {
    return result_code(variant).registers;
}

double result_code_size(const VariantResult *variant) {
    return result_code(variant).code_bytes;
}

bool result_is_tuned(const Result *result) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (!experiment->tuning) {
            return false;
        }
    }
    return result->experiments.count > 0;
}

ExperimentResult result_of_refusal(Arena *arena, const char *id, const char *reason) {
    ExperimentResult result = {arena_string(arena, id)};
    LIST_ADD(arena, &result.variants,
             (VariantResult){"original", STATUS_SKIPPED, arena_string(arena, reason)});
    return result;
}

bool experiment_has_wrong_variant(const ExperimentResult *experiment) {
    LIST_EACH (const VariantResult, variant, &experiment->variants) {
        if (variant->status == STATUS_WRONG) {
            return true;
        }
    }
    return false;
}

bool result_has_wrong_variant(const Result *result) {
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (experiment_has_wrong_variant(experiment)) {
            return true;
        }
    }
    return false;
}

bool variant_lacks_reference(const VariantResult *variant) {
    size_t ignored = 0;
    LIST_EACH (const OutputResult, output, &variant->outputs) {
        if (output->reference == REFERENCE_NONE) {
            return true;
        }
        ignored += output->reference == REFERENCE_IGNORED;
    }
    return ignored && ignored == variant->outputs.count;
}

const VariantResult *experiment_baseline(const ExperimentResult *experiment) {
    const VariantResult *first = experiment->variants.items;
    return experiment->variants.count && first->ratio.verdict == VERDICT_NONE ? first : NULL;
}

bool outputs_are_one(const OutputResult *a, const OutputResult *b) {
    return a->named || b->named ? text_equal(a->name, b->name) : slot_equal(a->slot, b->slot);
}
