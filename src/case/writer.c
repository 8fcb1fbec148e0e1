#include "case/writer.h"

#include <inttypes.h>
#include <yaml.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "base/utf8.h"
#include "case/block_values.h"
#include "case/buffer_syntax.h"
#include "case/image_fill.h"
#include "case/image_syntax.h"
#include "data/fill.h"
#include "data/npy.h"
#include "model/format.h"

typedef struct {
    Arena *arena;
    const char *folder, *stem;
    const CaseSpec *spec;
    LIST(ShaderCode) modules; // that are written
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

static const char *key_of(const CaseWriter *writer, ResourceId id) {
    return id.name ? id.name : format_slot(writer->arena, id.slot);
}

// The let that holds a buffer's count, where that differs between points; else null.
static const char *count_name(const CaseWriter *writer, const Resource *resource) {
    LIST_EACH (const CasePoint, point, &writer->spec->points) {
        if (resources_find(&point->resources, resource->id)) {
            return arena_format(writer->arena, "count_%td", resource - writer->spec->resources.items);
        }
    }
    return NULL;
}

// Returns the file's name, or null.
static const char *write_data(CaseWriter *writer, const Resource *resource, const char *role,
                              Bytes elements) {
    bool is_image = resource->kind == RESOURCE_IMAGE;
    size_t index = (size_t)(resource - writer->spec->resources.items); // a name may be no file's
    const char *name = arena_format(writer->arena, "%s.%s.%s.%s", writer->stem,
                                    resource->id.name ? arena_format(writer->arena, "r%zu", index)
                                                      : key_of(writer, resource->id),
                                    role, is_image ? "bin" : "npy");
    const char *path = beside(writer, name);
    if (elements.size < resource_size(resource)) { // a pattern
        uint8_t *whole = arena_alloc(writer->arena, resource_size(resource), 1);
        fill_repeat(elements, 0, whole, resource_size(resource));
        elements = (Bytes){whole, resource_size(resource)};
    }
    return (is_image ? os_write_file(path, elements.data, elements.size, writer->error)
                     : npy_write(path, resource->type, elements, writer->error))
               ? name
               : NULL;
}

// As its flag takes it; null on failure.
static const char *contents_of(CaseWriter *writer, const Resource *resource) {
    Arena *arena = writer->arena;
    const Fill *fill = &resource->fill;
    if (resource->kind == RESOURCE_SAMPLER) {
        return sampler_syntax_format(arena, resource->sampler);
    }
    bool is_image = resource->kind == RESOURCE_IMAGE;
    const char *type =
        is_image ? image_syntax_format(arena, &resource->image) : scalar_type_name(resource->type);
    if (fill->kind == FILL_BYTES) {
        const char *name = write_data(writer, resource, "in", fill->bytes);
        return name ? arena_format(arena, "%s:@%s", type, name) : NULL;
    }
    if (is_image && fill->kind == FILL_RANDOM) {
        return arena_format(arena, "%s:%s", type,
                            image_fill_format_random(arena, resource->image.format, fill));
    }
    const char *count = count_name(writer, resource);
    count = count ? count : arena_format(arena, "%" PRIu64, resource->count);
    Text addresses = {.arena = arena};
    LIST_EACH (const AddressPatch, patch, &resource->addresses) {
        text_add(&addresses, ",@%" PRIu64 "=address(%s) + %" PRIu64, patch->at, key_of(writer, patch->target),
                 patch->offset);
    }
    return arena_format(arena, "%s%s%s%s%s%s", type, is_image ? "" : ":", is_image ? "" : count,
                        fill->kind == FILL_POISON ? "" : ":", fill_syntax_format(arena, fill),
                        text_string(&addresses));
}

static void put_tolerance(CaseWriter *writer, int root, OptionId option, bool is_given, double value) {
    if (is_given) {
        put(writer, root, option_key(option),
            scalar_format(writer->arena, scalar_from_double(SCALAR_F64, value)));
    }
}

static bool put_resources(CaseWriter *writer, int root, const Resources *resources) {
    static const OptionId options[] = {[RESOURCE_BUFFER] = OPTION_BUFFER,
                                       [RESOURCE_IMAGE] = OPTION_IMAGE,
                                       [RESOURCE_SAMPLER] = OPTION_SAMPLER};
    int declared[COUNT_OF(options)] = {0};
    int expected = 0;
    StringList unordered = {0};
    StringList ignored = {0};
    Tolerance tolerance = {0}; // a case has one for all
    LIST_EACH (const Resource, resource, resources) {
        const char *key = key_of(writer, resource->id);
        const char *contents = contents_of(writer, resource);
        const char *file = contents && resource->expected.size
                               ? write_data(writer, resource, "expected", resource->expected)
                               : "";
        if (!contents || !file) {
            return false;
        }
        put_in(writer, &declared[resource->kind], key, contents);
        if (*file) {
            put_in(writer, &expected, key, arena_format(writer->arena, "@%s", file));
        }
        if (resource->unordered) {
            LIST_ADD(writer->arena, &unordered, key);
        }
        if (resource->ignored) {
            LIST_ADD(writer->arena, &ignored, key);
        }
        tolerance = resource->tolerance;
    }
    for (size_t kind = 0; kind < COUNT_OF(options); kind++) {
        put_node(writer, root, option_key(options[kind]), declared[kind]);
    }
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
            const AddressPatch *address = block_address_at(block, member);
            int *values = block->uniform ? &uniforms : &pushed;
            if (address &&
                address->at == member->offset) { // by offset, which lets it fill both halves of a uvec2
                put_in(writer, values,
                       key_by_number(arena, (Key){.member = member, .uniform = block->uniform}),
                       arena_format(arena, "address(%s) + %" PRIu64, key_of(writer, address->target),
                                    address->offset));
            } else if (block->sources[i] && !address) {
                put_in(writer, values, block_member_name(arena, pass, block, member),
                       scalar_format(arena, scalar_load(member->type, block->bytes + member->offset, 0)));
            }
        }
    }
    put_node(writer, mapping, option_key(OPTION_SPEC), constants);
    put_node(writer, mapping, option_key(OPTION_PUSH), pushed);
    put_node(writer, mapping, option_key(OPTION_UNIFORM), uniforms);
}

static const char *bind_text(const CaseWriter *writer, const Binding *binding, const Bind *bind) {
    if (binding->kind == BINDING_SAMPLER) {
        return key_of(writer, bind->sampler);
    }
    Text text = {.arena = writer->arena};
    uint64_t first = bind->offset + bind->level; // a descriptor has bytes or levels
    uint64_t count = bind->range + bind->levels;
    text_add(&text, "%s", key_of(writer, bind->resource));
    if (first || count) {
        text_add(&text, "@%" PRIu64, first);
    }
    if (count) {
        text_add(&text, "+%" PRIu64, count);
    }
    if (binding_takes_sampler(binding)) {
        text_add(&text, ":%s", key_of(writer, bind->sampler));
    }
    return text_string(&text);
}

static void put_binds(CaseWriter *writer, int mapping, const CasePass *pass) {
    int binds = 0;
    LIST_EACH (const Binding, binding, &pass->interface.bindings) {
        StringList items = {0};
        LIST_EACH (const Bind, bind, &pass->dispatch.binds) {
            if (binding->used && slot_equal(bind->slot, binding->slot)) {
                LIST_ADD(writer->arena, &items, bind_text(writer, binding, bind));
            }
        }
        if (items.count) {
            put_in(writer, &binds, format_slot(writer->arena, binding->slot),
                   text_join(writer->arena, &items, ","));
        }
    }
    put_node(writer, mapping, option_key(OPTION_BIND), binds);
}

// Passes that share a module share its file. Returns the file's name, or null.
static const char *write_module(CaseWriter *writer, ShaderCode code) {
    size_t index = 0;
    while (index < writer->modules.count && writer->modules.items[index].words != code.words) {
        index++;
    }
    const char *name = arena_format(writer->arena, "%s.%zu.spv", writer->stem, index);
    if (index < writer->modules.count) {
        return name;
    }
    LIST_ADD(writer->arena, &writer->modules, code);
    return os_write_file(beside(writer, name), code.words, code.count * sizeof *code.words, writer->error)
               ? name
               : NULL;
}

static bool put_dispatch(CaseWriter *writer, int mapping, const CasePass *pass) {
    Arena *arena = writer->arena;
    const Dispatch *dispatch = &pass->dispatch;
    const char *module = write_module(writer, dispatch->shader.code);
    if (!module) {
        return false;
    }
    put(writer, mapping, option_key(OPTION_SHADER), module);
    put(writer, mapping, option_key(OPTION_ENTRY), pass->interface.entry);
    put_values(writer, mapping, pass);
    put_binds(writer, mapping, pass);
    put(writer, mapping, option_key(OPTION_GROUPS),
        dispatch->indirect
            ? arena_format(arena, "indirect:%s@%" PRIu64, key_of(writer, dispatch->grid),
                           dispatch->grid_offset)
            : arena_format(arena, "%u,%u,%u", dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]));
    if (dispatch->subgroup_size || dispatch->any_subgroup_size) {
        put(writer, mapping, option_key(OPTION_SUBGROUP_SIZE),
            dispatch->any_subgroup_size ? "any" : arena_format(arena, "%u", dispatch->subgroup_size));
    }
    if (dispatch->full_subgroups) {
        put(writer, mapping, option_key(OPTION_FULL_SUBGROUPS), "true");
    }
    return true;
}

static bool put_passes(CaseWriter *writer, int mapping, const CasePasses *passes) {
    if (passes->count == 1 && passes->items[0].repeat <= 1) {
        return put_dispatch(writer, mapping, passes->items);
    }
    int list = yaml_document_add_sequence(&writer->document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    put_node(writer, mapping, "passes", list);
    LIST_EACH (const CasePass, pass, passes) {
        int entry = new_mapping(writer);
        yaml_document_append_sequence_item(&writer->document, list, entry);
        put(writer, entry, "name", pass->shader->pass_name);
        if (pass->repeat > 1) {
            put(writer, entry, option_key(OPTION_REPEAT), arena_format(writer->arena, "%u", pass->repeat));
        }
        if (!pass->shader->path) {
            put(writer, entry, option_key(OPTION_CLEAR), key_of(writer, pass->cleared));
        } else if (!put_dispatch(writer, entry, pass)) {
            return false;
        }
    }
    return true;
}

// A variant has no resources of its own, but it has lets.
static bool put_counts(CaseWriter *writer, int mapping, const CasePoint *point) {
    int lets = 0;
    LIST_EACH (const Resource, shared, &writer->spec->resources) {
        const Resource *own = resources_find(&point->resources, shared->id);
        if (own && (own->kind != RESOURCE_BUFFER || own->fill.kind == FILL_BYTES ||
                    !text_equal(fill_syntax_format(writer->arena, &own->fill),
                                fill_syntax_format(writer->arena, &shared->fill)))) {
            return FAIL(writer->error, EXIT_BAD_INPUT,
                        "%s differs between variants in more than a buffer's count, which cannot be written",
                        resource_describe(writer->arena, own));
        }
        const char *name = count_name(writer, shared);
        if (name) {
            put_in(writer, &lets, name, arena_format(writer->arena, "%" PRIu64, (own ? own : shared)->count));
        }
    }
    put_node(writer, mapping, option_key(OPTION_LET), lets);
    return true;
}

static bool put_points(CaseWriter *writer, int root, const CasePoints *points) {
    if (points->count == 1) {
        return put_passes(writer, root, &points->items[0].passes);
    }
    int variants = new_mapping(writer);
    put_node(writer, root, "variants", variants);
    LIST_EACH (const CasePoint, point, points) {
        if (point->skip_reason) {
            continue;
        }
        const char *name = point->variant->entry->name ? point->variant->entry->name : "";
        int variant = new_mapping(writer);
        put_node(writer, variants,
                 point->tuning ? arena_format(writer->arena, "%s%s%s", name, *name ? "," : "", point->tuning)
                               : name,
                 variant);
        if (!put_counts(writer, variant, point) || !put_passes(writer, variant, &point->passes)) {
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
            put_in(writer, &values, move->key.name, text_join(arena, &hoisted, ","));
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
    CaseWriter writer = {&arena, path_folder(&arena, path), path_stem(&arena, path), spec, .error = error};
    yaml_document_initialize(&writer.document, NULL, NULL, NULL, true, true);
    int root = new_mapping(&writer);
    bool ok = put_points(&writer, root, &spec->points) && put_resources(&writer, root, &spec->resources);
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
