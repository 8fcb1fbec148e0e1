// The parts of a report, each added to a document.
#pragma once

#include "report/report.h"
#include "report/section.h"

// A row for each variant: time, ratio, price, and what it wrote.
void add_variant_table(Document *document, const ReportSection *section, bool with_samples);

// Of a result that was only compiled, a row for each variant on each target.
void add_code_table(Document *document, const ReportSection *section);

// A row for each pass of the variants that have several.
void add_pass_shares(Document *document, const ReportSection *section);

void add_driver_statistics(Document *document, const ReportSection *section);

// A row for each experiment and a column for each variant, in as few tables as stay narrow.
void add_matrices(Document *document, const ReportSection *section);

// Compile time, registers and break-even of each variant, over all of the section's experiments.
void add_pipeline_summary(Document *document, const ReportSection *section);

// Whether two of the sections have an experiment in common.
bool sections_overlap(Arena *arena, const ReportSection *sections, size_t count);

// One study from several results: a row for each variant, and columns for each result.
void add_side_by_side(Document *document, const Report *report, const ReportSection *sections);

// The code to paste into the shader and into its host. The label may be null.
void add_change_steps(Document *document, const SourceChange *change, const char *label);

// Of a result that has advice: the code to paste, and the table on which it rests.
void add_advice_steps(Document *document, const Result *result, const char *label);
void add_advice(Document *document, const Result *result);

// Of a result of `tune`: the best values to paste; the finalists and the keys; and why points failed, which
// is cut short unless `all`.
void add_tuning_paste(Document *document, const Result *result);
void add_tuning(Document *document, const ReportSection *section);
void add_tuning_failures(Document *document, const Result *result, bool all);

// Why variants are wrong or skipped, and every warning; what repeats is said once. Unless `all`, a long list
// is cut short. `label` is put in front of each, and may be null.
void add_remarks(Document *document, const ReportSection *section, const char *label, bool all);

// The variants' notes, for tables that have no column for them.
void add_notes(Document *document, const ReportSection *section, const char *label);

// The floor, and what its mark means.
void add_floor(Document *document, const ReportSection *section, const char *label);
