#include "case/writer.h"

#include <inttypes.h>
#include <yaml.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "base/utf8.h"
#include "case/buffer_syntax.h"
#include "data/npy.h"
#include "model/format.h"

typedef struct {
    Arena *arena;
    const char *folder, *stem;
    yaml_document_t document; // its nodes are numbers, of which 0 is none
    Error *error;
} CaseWriter;

// Values are quoted, so that none can read as null, or as YAML's own syntax.
static int text_node(CaseWriter *writer, const char *text, bool quoted) {
    yaml_char_t *bytes = (yaml_char_t *)arena_string(writer->arena, utf8_valid(writer->arena, text));
    return yaml_document_add_scalar(&writer->document, NULL, bytes, -1,
                                    quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static void put_node(CaseWriter *writer, int mapping, const char *key, int node) {
    if (node) {
        yaml_document_append_mapping_pair(&writer->document, mapping, text_node(writer, key, false), node);
    }
}

static void put(CaseWriter *writer, int mapping, const char *key, const char *text) {
    put_node(writer, mapping, key, text_node(writer, text, true));
}

static int new_mapping(CaseWriter *writer) {
    return yaml_document_add_mapping(&writer->document, NULL, YAML_BLOCK_MAPPING_STYLE);
}

// Makes the mapping with its first entry, so that none is left empty.
static void put_in(CaseWriter *writer, int *mapping, const char *key, const char *text) {
    *mapping = *mapping ? *mapping : new_mapping(writer);
    put(writer, *mapping, key, text);
}

static void put_list(CaseWriter *writer, int mapping, OptionId option, const StringList *words) {
    if (words->count) {
        put(writer, mapping, option_key(option), text_join(writer->arena, words, ","));
    }
}

static const char *beside(const CaseWriter *writer, const char *name) {
    return arena_format(writer->arena, "%s%s", writer->folder, name);
}

// Returns the file's name, or null.
static const char *write_data(CaseWriter *writer, const Resource *resource, const char *role,
                              Bytes elements) {
    const char *name = arena_format(writer->arena, "%s.%s.%s.npy", writer->stem,
                                    format_slot(writer->arena, resource->id.slot), role);
    return npy_write(beside(writer, name), resource->type, elements, writer->error) ? name : NULL;
}

// As --buffer takes it; null on failure.
static const char *contents_of(CaseWriter *writer, const Resource *resource) {
    Arena *arena = writer->arena;
    const Fill *fill = &resource->fill;
    const char *type = scalar_type_name(resource->type);
    if (fill->kind == FILL_BYTES) {
        const char *name = write_data(writer, resource, "in", fill->bytes);
        return name ? arena_format(arena, "%s:@%s", type, name) : NULL;
    }
    return arena_format(arena, "%s:%" PRIu64 "%s%s", type, resource->count,
                        fill->kind == FILL_POISON ? "" : ":", fill_syntax_format(arena, fill));
}

static void put_tolerance(CaseWriter *writer, int root, OptionId option, bool is_given, double value) {
    if (is_given) {
        put(writer, root, option_key(option),
            scalar_format(writer->arena, scalar_from_double(SCALAR_F64, value)));
    }
}

static bool put_resources(CaseWriter *writer, int root, const Resources *resources) {
    int buffers = 0;
    int expected = 0;
    StringList unordered = {0};
    StringList ignored = {0};
    Tolerance tolerance = {0}; // a case has one for all
    LIST_EACH (const Resource, resource, resources) {
        const char *slot = format_slot(writer->arena, resource->id.slot);
        const char *contents = contents_of(writer, resource);
        const char *file = contents && resource->expected.size
                               ? write_data(writer, resource, "expected", resource->expected)
                               : "";
        if (!contents || !file) {
            return false;
        }
        put_in(writer, &buffers, slot, contents);
        if (*file) {
            put_in(writer, &expected, slot, arena_format(writer->arena, "@%s", file));
        }
        if (resource->unordered) {
            LIST_ADD(writer->arena, &unordered, slot);
        }
        if (resource->ignored) {
            LIST_ADD(writer->arena, &ignored, slot);
        }
        tolerance = resource->tolerance;
    }
    put_node(writer, root, option_key(OPTION_BUFFER), buffers);
    put_node(writer, root, option_key(OPTION_EXPECT), expected);
    put_list(writer, root, OPTION_UNORDERED, &unordered);
    put_list(writer, root, OPTION_IGNORE, &ignored);
    put_tolerance(writer, root, OPTION_RTOL, tolerance.has_rtol, tolerance.rtol);
    put_tolerance(writer, root, OPTION_ATOL, tolerance.has_atol, tolerance.atol);
    return true;
}

static void put_values(CaseWriter *writer, int mapping, const CasePass *pass) {
    Arena *arena = writer->arena;
    int constants = 0;
    LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
        const SpecValue *given = spec_value_find(&pass->dispatch.shader.spec, constant->id);
        if (given) {
            put_in(writer, &constants, key_of_constant(arena, &pass->interface, constant).name,
                   scalar_format(arena, given->value));
        }
    }
    int pushed = 0;
    int uniforms = 0;
    LIST_EACH (const FilledBlock, block, &pass->blocks) {
        for (size_t i = 0; i < block->members->count; i++) {
            const BlockMember *member = &block->members->items[i];
            if (block->sources[i]) {
                put_in(writer, block->uniform ? &uniforms : &pushed,
                       pass_member_name(arena, pass, block, member),
                       scalar_format(arena, scalar_load(member->type, block->bytes + member->offset, 0)));
            }
        }
    }
    put_node(writer, mapping, option_key(OPTION_SPEC), constants);
    put_node(writer, mapping, option_key(OPTION_PUSH), pushed);
    put_node(writer, mapping, option_key(OPTION_UNIFORM), uniforms);
}

static bool put_pass(CaseWriter *writer, int mapping, const CasePass *pass, size_t index) {
    Arena *arena = writer->arena;
    const Dispatch *dispatch = &pass->dispatch;
    const char *module = arena_format(arena, "%s.%zu.spv", writer->stem, index);
    put(writer, mapping, option_key(OPTION_SHADER), module);
    put(writer, mapping, option_key(OPTION_ENTRY), pass->interface.entry);
    put_values(writer, mapping, pass);
    put(writer, mapping, option_key(OPTION_GROUPS),
        arena_format(arena, "%u,%u,%u", dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]));
    if (dispatch->subgroup_size || dispatch->any_subgroup_size) {
        put(writer, mapping, option_key(OPTION_SUBGROUP_SIZE),
            dispatch->any_subgroup_size ? "any" : arena_format(arena, "%u", dispatch->subgroup_size));
    }
    if (dispatch->full_subgroups) {
        put(writer, mapping, option_key(OPTION_FULL_SUBGROUPS), "true");
    }
    ShaderCode code = dispatch->shader.code;
    return os_write_file(beside(writer, module), code.words, code.count * sizeof *code.words, writer->error);
}

static bool put_passes(CaseWriter *writer, int root, const CaseSpec *spec) {
    if (spec->passes.count == 1) {
        return put_pass(writer, root, spec->passes.items, 0);
    }
    int variants = new_mapping(writer);
    put_node(writer, root, "variants", variants);
    for (size_t i = 0; i < spec->passes.count; i++) {
        const CasePass *pass = &spec->passes.items[i];
        if (pass->skip_reason) {
            continue;
        }
        const char *name = pass->shader->name ? pass->shader->name : "";
        int variant = new_mapping(writer);
        put_node(writer, variants,
                 pass->tuning ? arena_format(writer->arena, "%s%s%s", name, *name ? "," : "", pass->tuning)
                              : name,
                 variant);
        if (!put_pass(writer, variant, pass, i)) {
            return false;
        }
    }
    return true;
}

static void put_moves(CaseWriter *writer, int root, const CaseSpec *spec) {
    Arena *arena = writer->arena;
    StringList varied = {0};
    int values = 0;
    LIST_EACH (const CasePass, pass, &spec->passes) {
        LIST_EACH (const Move, move, &pass->moves) {
            if (text_list_has(&varied, move->key.name)) {
                continue;
            }
            LIST_ADD(arena, &varied, move->key.name);
            StringList hoisted = {0};
            LIST_EACH (const Scalar, value, &move->hoisted) {
                LIST_ADD(arena, &hoisted, scalar_format(arena, *value));
            }
            if (hoisted.count) {
                put_in(writer, &values, move->key.name, text_join(arena, &hoisted, ","));
            }
        }
    }
    StringList forms = {0};
    for (size_t i = 0; varied.count && i < spec->forms.count; i++) {
        LIST_ADD(arena, &forms, form_name(spec->forms.items[i]));
    }
    put_list(writer, root, OPTION_VARY, &varied);
    put_list(writer, root, OPTION_FORMS, &forms);
    put_node(writer, root, option_key(OPTION_VALUES), values);
}

static int add_to_text(void *text, unsigned char *bytes, size_t size) {
    text_add_bytes(text, (const char *)bytes, size);
    return 1;
}

// Releases the document.
static bool save(CaseWriter *writer, const char *path) {
    Text yaml = {.arena = writer->arena};
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, add_to_text, &yaml);
    yaml_emitter_set_unicode(&emitter, true);
    bool ok = yaml_emitter_dump(&emitter, &writer->document) ||
              FAIL(writer->error, EXIT_BAD_INPUT, "cannot write %s: %s", path, emitter.problem);
    yaml_emitter_delete(&emitter);
    return ok && os_write_file(path, yaml.data, yaml.length, writer->error);
}

bool case_write(const char *path, const CaseSpec *spec, Error *error) {
    Arena arena = {0};
    CaseWriter writer = {&arena, path_folder(&arena, path), path_stem(&arena, path), .error = error};
    yaml_document_initialize(&writer.document, NULL, NULL, NULL, true, true);
    int root = new_mapping(&writer);
    bool ok = put_passes(&writer, root, spec) && put_resources(&writer, root, &spec->resources);
    if (ok) {
        put_moves(&writer, root, spec);
        if (spec->robust) {
            put(&writer, root, option_key(OPTION_ROBUST), "true");
        }
        ok = save(&writer, path);
    } else {
        yaml_document_delete(&writer.document);
    }
    arena_free(&arena);
    return ok;
}
