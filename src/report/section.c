#include "report/section.h"

#include "report/cells.h"

size_t names_find(const StringList *names, const char *name) {
    size_t index = 0;
    while (index < names->count && !text_equal(names->items[index], name)) {
        index++;
    }
    return index;
}

void names_add_once(Arena *arena, StringList *names, const char *name) {
    if (!text_list_has(names, name)) {
        LIST_ADD(arena, names, name);
    }
}

StringList section_studies(Arena *arena, const Result *results, size_t count) {
    StringList studies = {0};
    for (const Result *result = results; result < results + count; result++) {
        LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
            names_add_once(arena, &studies, experiment->study);
        }
        LIST_EACH (const Finding, finding, &result->findings) {
            names_add_once(arena, &studies, finding->study);
        }
        if (result->advice) {
            names_add_once(arena, &studies, NULL);
        }
    }
    return studies;
}

ReportSection section_of(Arena *arena, const Result *result, const char *study) {
    ReportSection section = {result, study};
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (text_equal(experiment->study, study) && experiment->variants.count) {
            LIST_ADD(arena, &section.experiments, experiment);
        }
    }
    return section;
}

const char *section_title(const ReportSection *section) {
    bool is_lone_case = !section->study && section->experiments.count == 1;
    return is_lone_case ? section->experiments.items[0]->id : section->study;
}

static bool any_variant(const ReportSection *section,
                        bool (*holds)(const ExperimentResult *, const VariantResult *)) {
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            if (holds(section->experiments.items[i], variant)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_timed(const ExperimentResult *experiment, const VariantResult *variant) {
    (void)experiment;
    return variant->median_ns > 0;
}

static bool has_ratio(const ExperimentResult *experiment, const VariantResult *variant) {
    (void)experiment;
    return variant->ratio.verdict != VERDICT_NONE;
}

bool section_is_timed(const ReportSection *section) {
    return any_variant(section, is_timed);
}

bool section_has_ratios(const ReportSection *section) {
    return any_variant(section, has_ratio);
}

bool section_has_noisy_ratios(const ReportSection *section) {
    return any_variant(section, ratio_is_noisy);
}

StringList section_variant_names(Arena *arena, const ReportSection *section) {
    StringList names = {0};
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            names_add_once(arena, &names, variant->name);
        }
    }
    return names;
}

static bool all_have(const ReportSection *section, Param param) {
    for (size_t i = 0; i < section->experiments.count; i++) {
        if (!params_match(&section->experiments.items[i]->params, &(Params){&param, 1})) {
            return false;
        }
    }
    return true;
}

static bool two_have_equal_params(const ReportSection *section) {
    for (size_t i = 0; i < section->experiments.count; i++) {
        const Params *params = &section->experiments.items[i]->params;
        for (size_t j = 0; j < i; j++) {
            const Params *other = &section->experiments.items[j]->params;
            if (other->count == params->count && params_match(params, other)) {
                return true;
            }
        }
    }
    return false;
}

SectionKeys section_keys(Arena *arena, const ReportSection *section) {
    SectionKeys keys = {.needs_id = two_have_equal_params(section)};
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const Param, param, &section->experiments.items[i]->params) {
            if (i == 0 && all_have(section, *param)) {
                LIST_ADD(arena, &keys.shared, *param);
            } else if (!params_find(&keys.shared, param->name)) {
                names_add_once(arena, &keys.varying, param->name);
            }
        }
    }
    return keys;
}

void section_add_shared(Document *document, const SectionKeys *keys) {
    StringList parts = {0};
    LIST_EACH (const Param, param, &keys->shared) {
        LIST_ADD(document->arena, &parts,
                 arena_format(document->arena, "%s=%s", format_key(document->arena, param->name),
                              param_format_value(document->arena, param)));
    }
    if (parts.count) {
        document_add_text(document, TONE_PLAIN, "With %s:", text_join(document->arena, &parts, ", "));
    }
}

void section_add_key_cells(Table *table, const SectionKeys *keys, const ExperimentResult *experiment) {
    table->rows.items[table->rows.count - 1].experiment = experiment ? experiment->id : NULL;
    table_add_text(table, "experiment", (Cell){experiment && keys->needs_id ? experiment->id : NULL});
    for (size_t i = 0; i < keys->varying.count; i++) {
        const Param *param = experiment ? params_find(&experiment->params, keys->varying.items[i]) : NULL;
        Cell cell = {param ? param_format_value(table->arena, param) : NULL};
        (param && !param->text ? table_add_number : table_add_text)(
            table, format_key(table->arena, keys->varying.items[i]), cell);
    }
}

bool variants_differ_in_size(const VariantResult *a, const VariantResult *b) {
    LIST_EACH (const OutputResult, first, &a->outputs) {
        LIST_EACH (const OutputResult, second, &b->outputs) {
            if (outputs_are_one(first, second) && first->count != second->count) {
                return true;
            }
        }
    }
    return false;
}
