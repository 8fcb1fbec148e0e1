#include "report/target_list.h"

#include "model/format.h"
#include "report/section.h"
#include "json/values.h"

static const char *name_of(const TargetProbe *probe) {
    return probe->chip ? probe->chip->name : LOCAL_TARGET;
}

static const char *chip_of(const TargetProbe *probe) {
    return probe->chip ? probe->chip->products : probe->found ? probe->found->device.name : NULL;
}

static const char *needs_of(const TargetProbe *probe) {
    return probe->found  ? NULL
           : probe->chip ? chip_packages(probe->chip)
                         : "a GPU whose driver reports on the code that it compiles";
}

static void add_missing(Document *document, const TargetProbes *probes) {
    Arena *arena = document->arena;
    StringList needs = {0};
    LIST_EACH (const TargetProbe, probe, probes) {
        if (!probe->found) {
            names_add_once(arena, &needs, needs_of(probe));
        }
    }
    LIST_EACH (const char *, need, &needs) {
        StringList names = {0};
        LIST_EACH (const TargetProbe, probe, probes) {
            if (text_equal(needs_of(probe), *need)) {
                LIST_ADD(arena, &names, name_of(probe));
            }
        }
        document_add_text(document, TONE_PLAIN, "Not here: %s. That takes %s.",
                          text_join(arena, &names, ", "), *need);
    }
}

Document target_list_document(Arena *arena, const TargetProbes *probes) {
    Table table = {arena};
    LIST_EACH (const TargetProbe, probe, probes) {
        if (probe->found) {
            table_start_row(&table, false);
            table_add_text(&table, "target", (Cell){name_of(probe)});
            table_end_keys(&table);
            table_add_text(&table, "chip", (Cell){chip_of(probe)});
            table_add_text(&table, "driver", (Cell){format_driver(&probe->found->device)});
            table_add_text(&table, "through", (Cell){probe->found->route});
        }
    }
    Document document = {arena};
    document_add(&document, (Block){BLOCK_TITLE, TONE_PLAIN,
                                    arena_format(arena, "%s work%s on this machine",
                                                 format_count(arena, table.rows.count, "target"),
                                                 table.rows.count == 1 ? "s" : "")});
    document_add_table(&document, &table);
    add_missing(&document, probes);
    return document;
}

void target_list_json(Text *out, const TargetProbes *probes) {
    Arena *arena = out->arena;
    json_t *targets = json_array();
    LIST_EACH (const TargetProbe, probe, probes) {
        const CompileTarget *found = probe->found ? probe->found : &(CompileTarget){0};
        json_array_append_new(targets,
                              json_pack("{s:s, s:b, s:o, s:o, s:s?, s:s?}", "name", name_of(probe), "works",
                                        probe->found != NULL, "chip", json_of_text(arena, chip_of(probe)),
                                        "driver", json_of_text(arena, found->device.driver), "route",
                                        found->route, "needs", needs_of(probe)));
    }
    json_print(out, json_pack("{s:o}", "targets", targets));
}
