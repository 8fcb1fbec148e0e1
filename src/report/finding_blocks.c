#include "report/finding_blocks.h"

#include "model/format.h"
#include "report/provenance.h"
#include "report/tables.h"

const Finding *finding_first(const Result *result, const char *study) {
    LIST_EACH (const Finding, finding, &result->findings) {
        if (text_equal(finding->study, study)) {
            return finding;
        }
    }
    return NULL;
}

static bool answers(const Finding *finding, const char *question) {
    return question && finding->answer && text_equal(finding->question, question);
}

// A run of several cases opens with the answer of each.
static bool opens(const Result *result, const Finding *finding, const char *study) {
    return finding == finding_first(result, study) || (!study && !finding->study && finding->answer);
}

// The names of the section's variants that have the status somewhere.
static StringList variants_that_are(Arena *arena, const ReportSection *section, Status status) {
    StringList names = {0};
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        LIST_EACH (const VariantResult, variant, &(*experiment)->variants) {
            if (variant->status == status) {
                names_add_once(arena, &names, variant->name);
            }
        }
    }
    return names;
}

// Null when no variant is wrong.
static const char *wrong_words(Arena *arena, const ReportSection *section) {
    StringList names = variants_that_are(arena, section, STATUS_WRONG);
    size_t places = 0;
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        places += experiment_has_wrong_variant(*experiment);
    }
    size_t total = section->experiments.count;
    return !names.count
               ? NULL
               : arena_format(arena, "%s gave wrong output%s.", text_list(arena, &names, "and"),
                              total > 1 ? arena_format(arena, " in %zu of %zu experiments", places, total)
                                        : "");
}

static const char *why_unanswered(Arena *arena, const ReportSection *section) {
    const Result *result = section->result;
    if (!section->experiments.count) {
        return "Not run.";
    }
    if (result->settings.check_only) {
        StringList skipped = variants_that_are(arena, section, STATUS_SKIPPED);
        if (!variants_that_are(arena, section, STATUS_OK).count) {
            return "Not checked: every variant was skipped.";
        }
        return arena_format(arena, "Not timed. The outputs of %s are right%s.",
                            format_count(arena, section->experiments.count, "experiment"),
                            skipped.count ? arena_format(arena, "; some runs of %s were skipped",
                                                         text_list(arena, &skipped, "and"))
                                          : "");
    }
    return result->incomplete ? "No answer: the run ended before this study did."
                              : "This result has no answer.";
}

// Null for a user's case that varies nothing, and in an old file.
static const char *question_of(const Report *report, const char *study) {
    for (size_t i = 0; i < report->count; i++) {
        const StudyKey *key = result_study(&report->results[i], study);
        if (key && (study || finding_first(&report->results[i], study))) {
            return key->question;
        }
    }
    return NULL;
}

// The answers to one question, which stands above the first of them.
typedef struct {
    Document *document;
    const Report *report;
    const char *question; // null: each answer stands alone
    bool is_asked;
} AnswerList;

static void add_answer(AnswerList *list, size_t result, Tone tone, const char *answer) {
    Arena *arena = list->document->arena;
    answer = format_labelled(arena, report_label(arena, list->report, result), answer);
    document_add(list->document,
                 list->question ? (Block){BLOCK_FINDING, tone, list->is_asked ? NULL : list->question, answer}
                                : (Block){BLOCK_FINDING, tone, answer});
    list->is_asked = true;
}

static bool gives_advice(const Result *result) {
    return result->advice || result_is_tuned(result);
}

// What is to be done belongs with the answer, before the tables.
static void add_rest_of_advice(Document *document, const Result *result, const char *label) {
    if (result_is_tuned(result)) {
        add_tuning_paste(document, result);
    }
    LIST_EACH (const Finding, finding, &result->findings) {
        if (!finding->study && finding != finding_first(result, NULL)) {
            document_add_text(document, TONE_PLAIN, "%s",
                              format_labelled(document->arena, label, finding->text));
        }
    }
    if (result->advice) {
        add_advice_steps(document, result, label);
    }
}

void findings_add_answer(Document *document, const Report *report, const char *study, bool with_name) {
    Arena *arena = document->arena;
    const char *question = question_of(report, study);
    AnswerList list = {document, report, question};
    if (with_name) {
        list.question =
            question ? arena_format(arena, "%s (%s)", question, study) : format_study_heading(arena, study);
    }
    for (size_t i = 0; i < report->count; i++) {
        ReportSection section = section_of(arena, &report->results[i], study);
        const Finding *first = finding_first(section.result, study);
        const char *wrong = wrong_words(arena, &section);
        if (wrong) {
            add_answer(&list, i, TONE_BAD,
                       study && !first ? arena_format(arena, "No answer: %s", wrong) : wrong);
        }
        LIST_EACH (const Finding, finding, &section.result->findings) {
            if (opens(section.result, finding, study)) {
                add_answer(&list, i, TONE_PLAIN,
                           answers(finding, question) ? finding->answer : finding->text);
            }
        }
        if (!first && study && !wrong) {
            add_answer(&list, i, TONE_PLAIN, why_unanswered(arena, &section));
        }
        if (!study && gives_advice(section.result)) {
            add_rest_of_advice(document, section.result, report_label(arena, report, i));
        }
    }
}

static bool is_further(const Result *result, const Finding *finding, const char *study) {
    return text_equal(finding->study, study) && !opens(result, finding, study) &&
           (study || !gives_advice(result));
}

static void add_answers_to(Document *document, const Report *report, const char *study,
                           const char *question) {
    AnswerList list = {document, report, question};
    for (size_t i = 0; i < report->count; i++) {
        LIST_EACH (const Finding, finding, &report->results[i].findings) {
            if (answers(finding, question) && is_further(&report->results[i], finding, study)) {
                add_answer(&list, i, TONE_PLAIN, finding->answer);
            }
        }
    }
}

void findings_add_rest(Document *document, const Report *report, const char *study) {
    Arena *arena = document->arena;
    StringList asked = {0};
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = &report->results[i];
        LIST_EACH (const Finding, finding, &result->findings) {
            if (!is_further(result, finding, study)) {
                continue;
            }
            if (!answers(finding, finding->question)) {
                // A run's findings are single sentences, and others' are paragraphs.
                document_add(document,
                             (Block){study ? BLOCK_FINDING : BLOCK_TEXT, TONE_PLAIN,
                                     format_labelled(arena, report_label(arena, report, i), finding->text)});
            } else if (!text_list_has(&asked, finding->question)) {
                LIST_ADD(arena, &asked, finding->question);
                add_answers_to(document, report, study, finding->question);
            }
        }
    }
}
