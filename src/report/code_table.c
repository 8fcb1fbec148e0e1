// The table of a result that was only compiled.
#include "report/tables.h"

#include "report/cells.h"
#include "report/code_findings.h"

static void add_row(Table *table, const SectionKeys *keys, const ExperimentResult *experiment,
                    const VariantResult *variant) {
    Arena *arena = table->arena;
    const VariantResult *baseline = experiment->variants.items;
    const VariantResult *twin = code_twin(experiment, variant);
    CodeFacts code = result_code(variant);
    table_start_row(table, variant == baseline && experiment->variants.count > 1);
    table->rows.items[table->rows.count - 1].experiment = experiment->id;
    section_add_key_cells(table, keys, variant == baseline ? experiment : NULL);
    table_add_text(table, "variant", (Cell){variant->name});
    table_end_keys(table);
    table_add_number(table, "registers", (Cell){format_whole(arena, code.registers)});
    table_add_number(table, "occupancy",
                     (Cell){code_format_occupancy(arena, code.occupancy),
                            code.occupancy < result_code(baseline).occupancy ? TONE_DOUBT : TONE_PLAIN});
    table_add_number(table, "spills",
                     (Cell){code_format_spills(arena, code),
                            code.spills.value > 0 || code.has_scratch ? TONE_DOUBT : TONE_PLAIN});
    table_add_number(table, "code size", (Cell){code_format_bytes(arena, code.code_bytes)});
    table_add_text(table, "same code as", (Cell){twin ? twin->name : NULL});
    table_add_text(table, "status", variant->status == STATUS_OK ? (Cell){0} : status_cell(variant->status));
}

static void add_blind_targets(Document *document, const ReportSection *section) {
    StringList targets = {0};
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        const VariantResult *first = (*experiment)->variants.items;
        if ((*experiment)->variants.count > 1 && first->status == STATUS_OK && !first->code.hash) {
            names_add_once(document->arena, &targets, params_text(&(*experiment)->params, PARAM_TARGET));
        }
    }
    if (targets.count) {
        document_add_text(document, TONE_FAINT,
                          "For %s the driver shows no code, so forms with equal figures may still differ.",
                          text_list(document->arena, &targets, "and"));
    }
}

void add_code_table(Document *document, const ReportSection *section) {
    SectionKeys keys = section_keys(document->arena, section);
    Table table = {document->arena};
    LIST_EACH (const ExperimentResult *const, experiment, &section->experiments) {
        LIST_EACH (const VariantResult, variant, &(*experiment)->variants) {
            add_row(&table, &keys, *experiment, variant);
        }
    }
    section_add_shared(document, &keys);
    document_add_table(document, &table);
    if (table_shows(&table, "registers")) {
        document_add_text(document, TONE_FAINT,
                          "Registers: of one thread. " OCCUPANCY_LEGEND " " SPILLS_LEGEND
                          " An empty cell: the driver does not say.");
    }
    add_blind_targets(document, section);
}
