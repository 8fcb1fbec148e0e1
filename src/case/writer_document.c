#include "case/writer_document.h"

#include <inttypes.h>

#include "base/os.h"
#include "base/text.h"
#include "base/utf8.h"
#include "model/format.h"

// The emitter quotes what would read as YAML's own syntax, but knows nothing of null.
static int text_node(CaseWriter *writer, const char *text) {
    bool quoted = !*text || text_equal(text, "~") || text_equal_any_case(text, "null");
    yaml_char_t *bytes = (yaml_char_t *)arena_string(writer->arena, utf8_valid(writer->arena, text));
    return yaml_document_add_scalar(&writer->document, NULL, bytes, -1,
                                    quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

void writer_put_node(CaseWriter *writer, int mapping, const char *key, int node) {
    if (node) {
        yaml_document_append_mapping_pair(&writer->document, mapping, text_node(writer, key), node);
    }
}

void writer_put(CaseWriter *writer, int mapping, const char *key, const char *text) {
    writer_put_node(writer, mapping, key, text_node(writer, text));
}

int writer_mapping(CaseWriter *writer) {
    return yaml_document_add_mapping(&writer->document, NULL, YAML_BLOCK_MAPPING_STYLE);
}

void writer_put_in(CaseWriter *writer, int *mapping, const char *key, const char *text) {
    *mapping = *mapping ? *mapping : writer_mapping(writer);
    writer_put(writer, *mapping, key, text);
}

void writer_put_list(CaseWriter *writer, int mapping, OptionId option, const StringList *words) {
    if (words->count) {
        writer_put(writer, mapping, option_key(option), text_join(writer->arena, words, ","));
    }
}

const char *writer_beside(const CaseWriter *writer, const char *name) {
    return arena_format(writer->arena, "%s%s", writer->folder, name);
}

const char *writer_stored(const CaseWriter *writer, const void *contents) {
    LIST_EACH (const StoredFile, file, &writer->stored) {
        if (file->contents == contents) {
            return file->path;
        }
    }
    return NULL;
}

const char *writer_key_of(const CaseWriter *writer, ResourceId id) {
    return id.name ? id.name : format_slot(writer->arena, id.slot);
}

const char *writer_address(const CaseWriter *writer, const AddressPatch *patch) {
    return arena_format(writer->arena, "address(%s)%s", writer_key_of(writer, patch->target),
                        patch->offset ? arena_format(writer->arena, " + %" PRIu64, patch->offset) : "");
}

static int add_to_text(void *text, unsigned char *bytes, size_t size) {
    text_add_bytes(text, (const char *)bytes, size);
    return 1;
}

bool writer_save(CaseWriter *writer, const char *path, const StringList *comments) {
    Text yaml = {.arena = writer->arena};
    LIST_EACH (const char *, line, comments) {
        text_add(&yaml, "# %s\n", *line);
    }
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, add_to_text, &yaml);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    bool ok = yaml_emitter_dump(&emitter, &writer->document) ||
              FAIL(writer->error, EXIT_BAD_INPUT, "cannot write %s: %s", path, emitter.problem);
    yaml_emitter_delete(&emitter);
    return ok && os_write_file(path, yaml.data, yaml.length, writer->error);
}
