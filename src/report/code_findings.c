#include "report/code_findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/format.h"
#include "report/section.h"

enum { MOST_SENTENCES = 6 };

// One variant beside its baseline, on one target.
typedef struct {
    const char *target;
    CodeFacts code, baseline;
    const char *twin;
} CodeSight;

typedef LIST(CodeSight) CodeSights;

typedef struct {
    const char *text;
    double weight;
    size_t order;
} CodeSentence;

typedef LIST(CodeSentence) CodeSentences;
typedef LIST(const ExperimentResult *) SubjectExperiments; // one for each target

typedef struct {
    bool any;
    double low, high;
} CodeSpan;

const VariantResult *code_twin(const ExperimentResult *experiment, const VariantResult *variant) {
    for (const VariantResult *earlier = experiment->variants.items; earlier < variant; earlier++) {
        if (code_is_same(earlier->code, variant->code)) {
            return earlier;
        }
    }
    return NULL;
}

const char *code_subject(Arena *arena, const ExperimentResult *experiment) {
    const char *ending =
        arena_format(arena, PARAM_TARGET "=%s", params_text(&experiment->params, PARAM_TARGET));
    size_t length = strlen(experiment->id);
    return text_ends_with(experiment->id, ending) && length > strlen(ending)
               ? arena_copy(arena, experiment->id, length - strlen(ending) - 1)
               : experiment->id;
}

static void widen(CodeSpan *span, bool known, double value) {
    if (known) {
        *span = (CodeSpan){true, span->any ? fmin(span->low, value) : value,
                           span->any ? fmax(span->high, value) : value};
    }
}

static const char *word_number(Arena *arena, double number) {
    return arena_format(arena, "%.0f", number);
}

static const char *word_factor(Arena *arena, double factor) {
    return arena_format(arena, "%.*f×", factor < 3 ? 2 : factor < 30 ? 1 : 0, factor);
}

static const char *word_span(Arena *arena, CodeSpan span, const char *(*word)(Arena *, double)) {
    const char *low = word(arena, span.low);
    const char *high = word(arena, span.high);
    return text_equal(low, high) ? low : arena_format(arena, "%s to %s", low, high);
}

static const char *register_words(Arena *arena, CodeSpan more) {
    if (more.low == 0 && more.high == 0) {
        return "as many registers";
    }
    if (more.low < 0 && more.high > 0) {
        return arena_format(arena, "a change of -%.0f to +%.0f registers", -more.low, more.high);
    }
    CodeSpan size = more.high > 0 ? more : (CodeSpan){true, fabs(more.high), -more.low};
    return arena_format(arena, "%s %s register%s",
                        size.low == 0 ? arena_format(arena, "up to %.0f", size.high)
                                      : word_span(arena, size, word_number),
                        more.high > 0 ? "more" : "fewer", size.high == 1 ? "" : "s");
}

// Nothing where it holds on every target that was asked.
static const char *where(Arena *arena, const StringList *targets, size_t of) {
    return targets->count == of ? "" : arena_format(arena, " on %s", text_list_whole(arena, targets, "and"));
}

static void add_clause(Arena *arena, StringList *clauses, const char *words, const StringList *targets,
                       size_t of) {
    if (targets->count) {
        LIST_ADD(arena, clauses,
                 targets->count == of
                     ? words
                     : arena_format(arena, "%s (on %s)", words, text_list_whole(arena, targets, "and")));
    }
}

// Adds to `weight` by how much the change matters: spills, then occupancy, then registers, then size.
static const char *change_words(Arena *arena, const CodeSights *sights, double *weight) {
    CodeSpan registers = {0};
    CodeSpan size = {0};
    StringList occupancy[3] = {0}; // the targets where it is lower, the same and higher
    StringList spills[3] = {0};
    StringList scratch[3] = {0};
    LIST_EACH (const CodeSight, sight, sights) {
        CodeFacts own = sight->code;
        CodeFacts base = sight->baseline;
        widen(&registers, own.registers > 0 && base.registers > 0, own.registers - base.registers);
        widen(&size, own.code_bytes > 0 && base.code_bytes > 0, own.code_bytes / fmax(base.code_bytes, 1));
        if (own.occupancy > 0 && base.occupancy > 0) {
            StringList *side =
                &occupancy[(own.occupancy >= base.occupancy) + (own.occupancy > base.occupancy)];
            LIST_ADD(arena, side, sight->target);
            *weight += 1e4 * fabs(own.occupancy - base.occupancy);
        }
        int more = code_compare_spills(own, base);
        StringList *side = own.spills.value == base.spills.value ? &scratch[more + 1] : &spills[more + 1];
        LIST_ADD(arena, side, sight->target);
        *weight += 1e5 * abs(more);
    }
    StringList clauses = {0};
    add_clause(arena, &clauses, "more spills", &spills[2], sights->count);
    add_clause(arena, &clauses, "fewer spills", &spills[0], sights->count);
    add_clause(arena, &clauses, "values in scratch memory", &scratch[2], sights->count);
    add_clause(arena, &clauses, "no scratch memory", &scratch[0], sights->count);
    if (registers.any) {
        LIST_ADD(arena, &clauses, register_words(arena, registers));
        *weight += fmax(-registers.low, registers.high);
    }
    add_clause(arena, &clauses, "lower occupancy", &occupancy[0], sights->count);
    add_clause(arena, &clauses, "higher occupancy", &occupancy[2], sights->count);
    if (occupancy[1].count == sights->count) {
        LIST_ADD(arena, &clauses, "the same occupancy");
    }
    if (size.any) {
        LIST_ADD(arena, &clauses,
                 arena_format(arena, "%s the code size", word_span(arena, size, word_factor)));
        *weight += fmax(-log(size.low), log(size.high));
    }
    return clauses.count ? text_list_whole(arena, &clauses, "and") : "no figure to compare";
}

static CodeSentence compare(Arena *arena, const char *name, const char *baseline, const CodeSights *sights,
                            size_t targets) {
    const char *twin = NULL;
    StringList twinned = {0};
    StringList seen = {0};
    LIST_EACH (const CodeSight, sight, sights) {
        twin = twin ? twin : sight->twin;
        LIST_ADD(arena, &seen, sight->target);
        if (twin && text_equal(twin, sight->twin)) {
            LIST_ADD(arena, &twinned, sight->target);
        }
    }
    const char *same = twin ? arena_format(arena, "compiles to the same code as %s%s.", twin,
                                           where(arena, &twinned, targets))
                            : NULL;
    if (twinned.count == sights->count) {
        return (CodeSentence){arena_format(arena, "%s %s", name, same)};
    }
    CodeSentence sentence = {0};
    const char *change = change_words(arena, sights, &sentence.weight);
    sentence.text =
        arena_format(arena, "Against %s%s, %s has %s.%s%s", baseline, where(arena, &seen, targets), name,
                     change, same ? " It " : "", same ? same : "");
    return sentence;
}

static CodeSentence describe(Arena *arena, const char *name, const CodeSights *sights) {
    CodeSpan registers = {0};
    CodeSpan occupancy = {0};
    StringList spilling = {0};
    size_t clean = 0;
    LIST_EACH (const CodeSight, sight, sights) {
        widen(&registers, sight->code.registers > 0, sight->code.registers);
        widen(&occupancy, sight->code.occupancy > 0, sight->code.occupancy);
        clean += sight->code.spills.known && sight->code.spills.value == 0 && !sight->code.has_scratch;
        if (sight->code.spills.value > 0 || sight->code.has_scratch) {
            LIST_ADD(arena, &spilling, sight->target);
        }
    }
    StringList clauses = {0};
    if (registers.any) {
        LIST_ADD(arena, &clauses,
                 arena_format(arena, "%s registers", word_span(arena, registers, word_number)));
    }
    if (occupancy.any) {
        LIST_ADD(arena, &clauses,
                 arena_format(arena, "%s occupancy", word_span(arena, occupancy, code_format_occupancy)));
    }
    add_clause(arena, &clauses, "values in scratch memory", &spilling, sights->count);
    if (clean == sights->count) {
        LIST_ADD(arena, &clauses, "no spills");
    }
    return (CodeSentence){
        arena_format(arena, "%s has %s.", name,
                     clauses.count ? text_list_whole(arena, &clauses, "and") : "no figure that is known"),
        1e5 * (double)spilling.count + registers.high};
}

static CodeSights sights_of(Arena *arena, const SubjectExperiments *experiments, const char *name) {
    CodeSights sights = {0};
    LIST_EACH (const ExperimentResult *const, experiment, experiments) {
        const VariantResult *variant = result_variant(*experiment, name);
        if (variant && variant->status == STATUS_OK) {
            const VariantResult *twin = code_twin(*experiment, variant);
            LIST_ADD(arena, &sights,
                     (CodeSight){params_text(&(*experiment)->params, PARAM_TARGET), result_code(variant),
                                 result_code((*experiment)->variants.items), twin ? twin->name : NULL});
        }
    }
    return sights;
}

static void add_subject(Arena *arena, const SubjectExperiments *experiments, const char *label,
                        CodeSentences *sentences) {
    const ExperimentResult *first = experiments->items[0];
    bool is_alone = first->variants.count == 1;
    for (size_t i = is_alone ? 0 : 1; i < first->variants.count; i++) {
        const char *name = first->variants.items[i].name;
        CodeSights sights = sights_of(arena, experiments, name);
        if (!sights.count) {
            continue;
        }
        CodeSentence sentence =
            is_alone ? describe(arena, label ? label : code_subject(arena, first), &sights)
                     : compare(arena, name, first->variants.items[0].name, &sights, experiments->count);
        sentence.text = format_labelled(arena, is_alone ? NULL : label, sentence.text);
        sentence.order = sentences->count;
        LIST_ADD(arena, sentences, sentence);
    }
}

static int heaviest_first(const void *left, const void *right) {
    const CodeSentence *a = left;
    const CodeSentence *b = right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1)
                                  : (a->order > b->order) - (a->order < b->order);
}

static void add_case_findings(Arena *arena, Result *result) {
    ReportSection section = section_of(arena, result, NULL);
    const char **own = ARENA_NEW(arena, const char *, section.experiments.count);
    StringList subjects = {0};
    for (size_t i = 0; i < section.experiments.count; i++) {
        own[i] = code_subject(arena, section.experiments.items[i]);
        names_add_once(arena, &subjects, own[i]);
    }
    CodeSentences sentences = {0};
    LIST_EACH (const char *, subject, &subjects) {
        SubjectExperiments experiments = {0};
        for (size_t i = 0; i < section.experiments.count; i++) {
            if (text_equal(own[i], *subject)) {
                LIST_ADD(arena, &experiments, section.experiments.items[i]);
            }
        }
        if (experiments.count) {
            const char *name = params_text(&experiments.items[0]->params, PARAM_CASE);
            bool is_only_name = *name && experiments.items[0]->params.count == 2;
            add_subject(arena, &experiments,
                        subjects.count == 1 ? NULL
                        : is_only_name      ? name
                                            : *subject,
                        &sentences);
        }
    }
    if (sentences.count) {
        qsort(sentences.items, sentences.count, sizeof *sentences.items, heaviest_first);
    }
    for (size_t i = 0; i < MIN_OF(sentences.count, MOST_SENTENCES); i++) {
        const char *text = sentences.items[i].text;
        LIST_ADD(arena, &result->findings, (Finding){NULL, text, .answer = text});
    }
    if (sentences.count > MOST_SENTENCES) {
        const char *text = arena_format(arena, "Those stand out most; the table has the other %zu.",
                                        sentences.count - MOST_SENTENCES);
        LIST_ADD(arena, &result->findings, (Finding){NULL, text, .answer = text});
    }
}

// The answers of all targets to one question become one, and what several say alike is said once.
static void join_study_findings(Arena *arena, Result *result) {
    Result joined = {0};
    LIST_EACH (const Finding, finding, &result->findings) {
        StringList answers = {0};
        LIST(StringList) targets = {0};
        bool is_first = true;
        LIST_EACH (const Finding, other, &result->findings) {
            const ExperimentResult *source = result_experiment(result, other->experiment);
            if (!text_equal(other->study, finding->study) ||
                !text_equal(other->question, finding->question)) {
                continue;
            }
            is_first &= other >= finding;
            if (!text_list_has(&answers, other->answer)) {
                LIST_ADD(arena, &answers, other->answer);
                LIST_ADD(arena, &targets, (StringList){0});
            }
            if (source && targets.count) {
                StringList *saying = &targets.items[names_find(&answers, other->answer)];
                LIST_ADD(arena, saying, params_text(&source->params, PARAM_TARGET));
            }
        }
        for (size_t i = 0; i < targets.count; i++) {
            if (targets.items[i].count < result->targets.count) {
                answers.items[i] =
                    format_labelled(arena, text_join(arena, &targets.items[i], ", "), answers.items[i]);
            }
        }
        Finding whole = *finding;
        whole.answer = text_join(arena, &answers, " ");
        whole.text = arena_format(arena, "%s %s", whole.question, whole.answer);
        if (is_first) {
            LIST_ADD(arena, &joined.findings, whole);
        }
    }
    result->findings = joined.findings;
}

void code_findings_add(Arena *arena, Result *result) {
    join_study_findings(arena, result);
    add_case_findings(arena, result);
}
