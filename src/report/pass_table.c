#include "report/tables.h"

#include "model/format.h"

void add_pass_shares(Document *document, const ReportSection *section) {
    Arena *arena = document->arena;
    SectionKeys keys = section_keys(arena, section);
    Table table = {arena};
    bool has_rows = false;
    for (size_t i = 0; i < section->experiments.count; i++) {
        LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
            LIST_EACH (const PassResult, pass, &variant->passes) {
                bool is_first = pass == variant->passes.items;
                table_start_row(&table, is_first && has_rows);
                section_add_key_cells(&table, &keys, is_first ? section->experiments.items[i] : NULL);
                table_add_text(&table, "variant", (Cell){is_first ? variant->name : NULL});
                table_add_text(&table, "pass", (Cell){pass->name});
                table_end_keys(&table);
                table_add_number(&table, "repeats",
                                 (Cell){pass->repeat > 1 ? format_whole(arena, pass->repeat) : NULL});
                table_add_number(&table, "time", (Cell){format_time(arena, pass->median_ns)});
                table_add_number(
                    &table, "share",
                    (Cell){pass->share < 0.01 ? "<1%" : arena_format(arena, "%.0f%%", 100 * pass->share)});
                has_rows = true;
            }
        }
    }
    if (has_rows) {
        document_add_text(document, TONE_PLAIN, "Where the time goes:");
        document_add_table(document, &table);
        document_add_text(
            document, TONE_FAINT,
            "Passes are timed one by one in further runs, so their sum can exceed the variant's time.");
    }
}
