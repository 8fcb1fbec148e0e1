#include "case/writer.h"

#include "base/path.h"
#include "base/text.h"
#include "case/writer_passes.h"
#include "case/writer_resources.h"
#include "model/format.h"

static bool put_points(CaseWriter *writer, int root, const CasePoints *points) {
    if (points->count == 1) {
        return writer_put_passes(writer, root, &points->items[0].passes);
    }
    int variants = writer_mapping(writer);
    writer_put_node(writer, root, "variants", variants);
    LIST_EACH (const CasePoint, point, points) {
        if (point->skip_reason) {
            continue;
        }
        const char *name = point->variant->entry->name ? point->variant->entry->name : "";
        int variant = writer_mapping(writer);
        writer_put_node(writer, variants,
                        point->tuning
                            ? arena_format(writer->arena, "%s%s%s", name, *name ? "," : "", point->tuning)
                            : name,
                        variant);
        if (!writer_put_counts(writer, variant, point) ||
            !writer_put_passes(writer, variant, &point->passes)) {
            return false;
        }
    }
    return true;
}

static void put_moves(CaseWriter *writer, int root, const CaseSpec *spec) {
    Arena *arena = writer->arena;
    StringList varied = {0};
    int values = 0;
    Moves moves = case_spec_moves(arena, spec);
    LIST_EACH (const Move, move, &moves) {
        LIST_ADD(arena, &varied, move->key.name);
        StringList hoisted = {0};
        LIST_EACH (const Scalar, value, &move->hoisted) {
            LIST_ADD(arena, &hoisted, scalar_format(arena, *value));
        }
        if (hoisted.count) {
            writer_put_in(writer, &values, move->key.name, text_join(arena, &hoisted, ","));
        }
    }
    StringList forms = {0};
    for (size_t i = 0; varied.count && i < spec->forms.count; i++) {
        LIST_ADD(arena, &forms, form_name(spec->forms.items[i]));
    }
    writer_put_list(writer, root, OPTION_VARY, &varied);
    writer_put_list(writer, root, OPTION_FORMS, &forms);
    writer_put_node(writer, root, option_key(OPTION_VALUES), values);
}

static void put_settings(CaseWriter *writer, int root, const CaseExtras *extras) {
    if (writer->spec->robust) {
        writer_put(writer, root, option_key(OPTION_ROBUST), "true");
    }
    if (extras->queue) {
        writer_put(writer, root, option_key(OPTION_QUEUE), queue_name(extras->queue));
    }
    if (extras->other_work_bytes) {
        writer_put(writer, root, option_key(OPTION_OTHER_WORK),
                   format_other_work(writer->arena, extras->other_work_bytes));
    }
}

bool case_write(const char *path, const CaseSpec *spec, CaseExtras extras, Error *error) {
    Arena arena = {0};
    CaseWriter writer = {&arena, path_folder(&arena, path), path_stem(&arena, path), spec, .error = error};
    LIST_EACH (const StoredFile, file, &extras.stored) {
        LIST_ADD(&arena, &writer.stored, *file);
    }
    yaml_document_initialize(&writer.document, NULL, NULL, NULL, true, true);
    int root = writer_mapping(&writer);
    bool ok =
        put_points(&writer, root, &spec->points) && writer_put_resources(&writer, root, &spec->resources);
    if (ok) {
        put_moves(&writer, root, spec);
        put_settings(&writer, root, &extras);
        ok = writer_save(&writer, path, &extras.comments);
    } else {
        yaml_document_delete(&writer.document);
    }
    arena_free(&arena);
    return ok;
}
