#include "case/writer_resources.h"

#include <inttypes.h>

#include "base/os.h"
#include "base/text.h"
#include "case/buffer_syntax.h"
#include "case/image_fill.h"
#include "case/image_syntax.h"
#include "data/fill.h"
#include "data/npy.h"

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
    const char *stored = writer_stored(writer, elements.data);
    if (stored) {
        return stored;
    }
    bool is_image = resource->kind == RESOURCE_IMAGE;
    size_t index = (size_t)(resource - writer->spec->resources.items); // a name may be no file's
    const char *name = arena_format(writer->arena, "%s.%s.%s.%s", writer->stem,
                                    resource->id.name ? arena_format(writer->arena, "r%zu", index)
                                                      : writer_key_of(writer, resource->id),
                                    role, is_image ? "bin" : "npy");
    const char *path = writer_beside(writer, name);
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
        return sampler_format(arena, resource->sampler);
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
        text_add(&addresses, ",@%" PRIu64 "=%s", patch->at, writer_address(writer, patch));
    }
    return arena_format(arena, "%s%s%s%s%s%s", type, is_image ? "" : ":", is_image ? "" : count,
                        fill->kind == FILL_POISON ? "" : ":", fill_syntax_format(arena, fill),
                        text_string(&addresses));
}

static void put_tolerance(CaseWriter *writer, int root, OptionId option, bool is_given, double value) {
    if (is_given) {
        writer_put(writer, root, option_key(option),
                   scalar_format(writer->arena, scalar_from_double(SCALAR_F64, value)));
    }
}

bool writer_put_resources(CaseWriter *writer, int root, const Resources *resources) {
    static const OptionId options[] = {[RESOURCE_BUFFER] = OPTION_BUFFER,
                                       [RESOURCE_IMAGE] = OPTION_IMAGE,
                                       [RESOURCE_SAMPLER] = OPTION_SAMPLER};
    int declared[COUNT_OF(options)] = {0};
    int expected = 0;
    StringList unordered = {0};
    StringList ignored = {0};
    Tolerance tolerance = {0}; // a case has one for all
    LIST_EACH (const Resource, resource, resources) {
        const char *key = writer_key_of(writer, resource->id);
        const char *contents = contents_of(writer, resource);
        const char *file = contents && resource->expected.size
                               ? write_data(writer, resource, "expected", resource->expected)
                               : "";
        if (!contents || !file) {
            return false;
        }
        writer_put_in(writer, &declared[resource->kind], key, contents);
        if (*file) {
            writer_put_in(writer, &expected, key, arena_format(writer->arena, "@%s", file));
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
        writer_put_node(writer, root, option_key(options[kind]), declared[kind]);
    }
    writer_put_node(writer, root, option_key(OPTION_EXPECT), expected);
    writer_put_list(writer, root, OPTION_UNORDERED, &unordered);
    writer_put_list(writer, root, OPTION_IGNORE, &ignored);
    put_tolerance(writer, root, OPTION_RTOL, tolerance.has_rtol, tolerance.rtol);
    put_tolerance(writer, root, OPTION_ATOL, tolerance.has_atol, tolerance.atol);
    return true;
}

bool writer_put_counts(CaseWriter *writer, int mapping, const CasePoint *point) {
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
            writer_put_in(writer, &lets, name,
                          arena_format(writer->arena, "%" PRIu64, (own ? own : shared)->count));
        }
    }
    writer_put_node(writer, mapping, option_key(OPTION_LET), lets);
    return true;
}
