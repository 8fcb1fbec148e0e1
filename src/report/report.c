#include "report/report.h"

#include "model/format.h"
#include "report/finding_blocks.h"
#include "report/overview.h"
#include "report/provenance.h"
#include "report/tables.h"

static void add_section(Document *document, const ReportSection *section, const char *label, bool details) {
    bool has_advice = section->result->advice && !section->study;
    bool is_tuned = !section->study && result_is_tuned(section->result);
    bool by_variant = details || (!section->study && !has_advice && !is_tuned);
    if (label && (section->experiments.count || has_advice)) {
        const char *title = section->study ? NULL : section_title(section);
        document_add_text(document, TONE_PLAIN, "%s: %s%s%s", label, format_device(&section->result->device),
                          title ? ", " : "", title ? title : "");
    }
    if (section->result->settings.compile_only) {
        add_code_table(document, section);
        add_notes(document, section, NULL);
        add_remarks(document, section, NULL, details);
        if (details) {
            add_driver_statistics(document, section);
        }
        return;
    }
    if (is_tuned) {
        add_tuning(document, section);
        add_tuning_failures(document, section->result, details);
    }
    if (is_tuned && !details) {
        add_remarks(document, section, NULL, true);
        return;
    }
    if (by_variant) {
        add_variant_table(document, section, false);
    } else if (!has_advice) {
        add_matrices(document, section);
    }
    if (by_variant || !has_advice) {
        add_floor(document, section, NULL);
    }
    if (!by_variant && !has_advice) {
        add_notes(document, section, NULL);
    }
    add_remarks(document, section, NULL, by_variant);
    if (details) {
        add_pass_shares(document, section);
        add_driver_statistics(document, section);
    }
    if (has_advice) {
        add_advice(document, section->result);
    } else if (!by_variant && section_is_timed(section)) {
        add_pipeline_summary(document, section);
    }
}

void report_add_tables(Document *document, const Report *report, const char *study) {
    Arena *arena = document->arena;
    ReportSection *sections = ARENA_NEW(arena, ReportSection, report->count);
    const char **labels = ARENA_NEW(arena, const char *, report->count);
    bool has_advice = false;
    bool lacks_times = false;
    for (size_t i = 0; i < report->count; i++) {
        sections[i] = section_of(arena, &report->results[i], study);
        labels[i] = report_label(arena, report, i);
        has_advice |= !study && (report->results[i].advice || result_is_tuned(&report->results[i]));
        lacks_times |= report->results[i].settings.compile_only;
    }
    bool side_by_side = !has_advice && !lacks_times && sections_overlap(arena, sections, report->count);
    if (side_by_side) {
        add_side_by_side(document, report, sections);
    }
    if (!side_by_side || report->details) {
        for (size_t i = 0; i < report->count; i++) {
            add_section(document, &sections[i], labels[i], report->details);
        }
        return;
    }
    for (size_t i = 0; i < report->count; i++) {
        add_floor(document, &sections[i], labels[i]);
    }
    for (size_t i = 0; i < report->count; i++) {
        add_notes(document, &sections[i], labels[i]);
        add_remarks(document, &sections[i], labels[i], false);
    }
}

static bool has_variant(const ExperimentResult *experiment, const char *name) {
    return result_variant(experiment, name) != NULL;
}

static bool has_param(const ExperimentResult *experiment, const char *name) {
    return params_find(&experiment->params, name) != NULL;
}

// Those that the section shows. In a user's case a term may be only part of a name, so there all count.
static void add_terms(Document *document, const ReportSection *section, const Terms *terms,
                      bool (*has)(const ExperimentResult *, const char *), StringList *defined) {
    LIST_EACH (const Term, term, terms) {
        bool is_shown = !section->study;
        LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
            is_shown = is_shown || has(*experiment, term->name);
        }
        if (is_shown && !text_list_has(defined, term->name)) {
            LIST_ADD(document->arena, defined, term->name);
            document_add(document, (Block){BLOCK_TERM, TONE_PLAIN, term->name, term->meaning});
        }
    }
}

void report_add_key(Document *document, const Report *report, const char *study) {
    StringList variants = {0};
    StringList params = {0};
    for (size_t i = 0; i < report->count; i++) {
        const StudyKey *key = result_study(&report->results[i], study);
        if (key) {
            ReportSection section = section_of(document->arena, &report->results[i], study);
            add_terms(document, &section, &key->variants, has_variant, &variants);
            add_terms(document, &section, &key->params, has_param, &params);
        }
    }
}

Document report_document(Arena *arena, const Report *report) {
    Document document = {arena};
    report_add_devices(&document, report);
    StringList studies = section_studies(arena, report->results, report->count);
    if (studies.count > 1 && !text_list_has(&studies, NULL) && !report->full && !report->details) {
        overview_add(&document, report, &studies);
        return document;
    }
    LIST_EACH (const char *const, study, &studies) {
        if (*study || studies.count > 1) {
            document_add(&document, (Block){BLOCK_HEADING, TONE_PLAIN, format_study_heading(arena, *study)});
        }
        findings_add_answer(&document, report, *study, false);
        report_add_key(&document, report, *study);
        report_add_tables(&document, report, *study);
        findings_add_rest(&document, report, *study);
    }
    return document;
}
