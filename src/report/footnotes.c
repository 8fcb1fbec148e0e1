// What stands under a table: reasons, warnings, notes and the floor.
#include "report/tables.h"

#include <math.h>

#include "model/format.h"
#include "report/cells.h"

enum { MOST_OF_A_KIND = 5 };

// One text, and everywhere that it was said.
typedef struct {
    const char *text;
    StringList variants;
    const ExperimentResult *latest;
    size_t experiments;
} Remark;

typedef struct {
    const char *before, *after; // around the names of the variants
    Tone tone;
    LIST(Remark) list;
} Remarks;

static void record(Arena *arena, Remarks *remarks, const ExperimentResult *experiment, const char *variant,
                   const char *text) {
    size_t index = 0;
    while (index < remarks->list.count && !text_equal(remarks->list.items[index].text, text)) {
        index++;
    }
    if (index == remarks->list.count) {
        LIST_ADD(arena, &remarks->list, (Remark){text});
    }
    Remark *remark = &remarks->list.items[index];
    remark->experiments += remark->latest != experiment;
    remark->latest = experiment;
    if (variant) {
        names_add_once(arena, &remark->variants, variant);
    }
}

// "push, ubo skipped in 12 experiments", "Warning in uniform/depth=1"; no place when it holds everywhere.
static const char *subject(Arena *arena, const ReportSection *section, const Remarks *kind,
                           const Remark *remark) {
    Text text = {.arena = arena};
    text_add(&text, "%s%s%s", kind->before, text_join(arena, &remark->variants, ", "), kind->after);
    if (remark->experiments < section->experiments.count) {
        text_add(&text, " in %s",
                 remark->experiments == 1 ? remark->latest->id
                                          : format_count(arena, remark->experiments, "experiment"));
    }
    return text_string(&text);
}

static void add_list(Document *document, const ReportSection *section, const Remarks *remarks,
                     const char *label, bool all) {
    size_t shown = all || remarks->list.count <= MOST_OF_A_KIND + 1 ? remarks->list.count : MOST_OF_A_KIND;
    for (size_t i = 0; i < shown; i++) {
        const char *about = subject(document->arena, section, remarks, &remarks->list.items[i]);
        document_add(document,
                     (Block){BLOCK_REMARK, remarks->tone, format_labelled(document->arena, label, about),
                             remarks->list.items[i].text});
    }
    if (shown < remarks->list.count) {
        const char *more =
            arena_format(document->arena, "%zu more of this kind", remarks->list.count - shown);
        const char *where = arena_format(document->arena, "%s lists them all",
                                         document->details_name ? document->details_name : "--details");
        document_add(document, (Block){BLOCK_REMARK, remarks->tone, more, where});
    }
}

void add_remarks(Document *document, const ReportSection *section, const char *label, bool all) {
    Remarks wrong = {"", " wrong", TONE_BAD};
    Remarks skipped = {"", " skipped", TONE_DOUBT};
    Remarks warnings = {"Warning", "", TONE_DOUBT};
    for (size_t i = 0; i < section->experiments.count; i++) {
        const ExperimentResult *experiment = section->experiments.items[i];
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant->status != STATUS_OK) {
                record(document->arena, variant->status == STATUS_WRONG ? &wrong : &skipped, experiment,
                       variant->name, format_reason(variant));
            }
        }
        for (size_t j = 0; j < experiment->warnings.count; j++) {
            record(document->arena, &warnings, experiment, NULL, experiment->warnings.items[j]);
        }
    }
    add_list(document, section, &wrong, label, all);
    add_list(document, section, &skipped, label, all);
    add_list(document, section, &warnings, label, all);
}

void add_notes(Document *document, const ReportSection *section, const char *label) {
    Remarks notes = {"Note on ", "", TONE_PLAIN};
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            if (variant->note) {
                record(document->arena, &notes, section->experiments.items[i], variant->name, variant->note);
            }
        }
    }
    add_list(document, section, &notes, label, true);
}

void add_floor(Document *document, const ReportSection *section, const char *label) {
    double lowest = (double)INFINITY;
    double highest = 0;
    bool is_near = false;
    for (size_t i = 0; i < section->experiments.count; i++) {
        const ExperimentResult *experiment = section->experiments.items[i];
        lowest = experiment->floor_ns > 0 ? fmin(lowest, experiment->floor_ns) : lowest;
        highest = fmax(highest, experiment->floor_ns);
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            is_near |= variant->near_floor;
        }
    }
    if (highest > 0) {
        document_add_text(document, TONE_FAINT, "%s: an empty dispatch takes %s.%s",
                          label ? arena_format(document->arena, "Floor of %s", label) : "Floor",
                          format_range(document->arena, lowest, highest, format_time),
                          is_near ? " " NEAR_FLOOR_LEGEND : "");
    }
}
