// The experiments that a report shows together: those of one study, or of the user's case.
#pragma once

#include "model/result.h"
#include "render/document.h"

typedef struct {
    const Result *result;
    const char *study; // null for a user's case
    LIST(const ExperimentResult *) experiments;
} ReportSection;

// The studies that have experiments or findings, in their order. Null stands for a user's case.
StringList section_studies(Arena *arena, const Result *results, size_t count);

ReportSection section_of(Arena *arena, const Result *result, const char *study);

// The study's name, or the id of a case's only experiment; null for a case with several.
const char *section_title(const ReportSection *section);

bool section_is_timed(const ReportSection *section);
bool section_has_ratios(const ReportSection *section);
bool section_has_noisy_ratios(const ReportSection *section);

// In the order in which they first appear.
StringList section_variant_names(Arena *arena, const ReportSection *section);

// How the rows of a table tell a section's experiments apart.
typedef struct {
    Params shared;      // the same in all, and so said once, above the table
    StringList varying; // a column each
    bool needs_id;      // the parameters are not enough
} SectionKeys;

SectionKeys section_keys(Arena *arena, const ReportSection *section);
void section_add_shared(Document *document, const SectionKeys *keys);

// The cells that name `experiment`; empty ones when it is null.
void section_add_key_cells(Table *table, const SectionKeys *keys, const ExperimentResult *experiment);

// Whether an output that both have differs in its number of elements.
bool variants_differ_in_size(const VariantResult *a, const VariantResult *b);

// Where `name` stands in the list; its count when it is not there.
size_t names_find(const StringList *names, const char *name);
void names_add_once(Arena *arena, StringList *names, const char *name);
