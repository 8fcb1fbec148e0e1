#include "case/resources.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "case/buffer_syntax.h"
#include "model/format.h"
#include "model/scalar_parse.h"

bool binding_is_asked_by_member(const Binding *binding) {
    enum { MOST_MEMBERS = 64 };
    return binding_is_uniform(binding) && binding->members.count <= MOST_MEMBERS;
}

const char *binding_role(const Binding *binding) {
    return !binding->written ? "an input" : binding->read ? "read and written" : "an output";
}

static bool parse_slot(Arena *arena, const char *text, Slot *slot) {
    StringList parts = text_split(arena, text, '.');
    Scalar set = {0};
    Scalar binding = {0};
    Error ignored;
    bool ok = parts.count <= 2 &&
              scalar_parse(parts.items[parts.count - 1], SCALAR_U32, &binding, &ignored) &&
              (parts.count == 1 || scalar_parse(parts.items[0], SCALAR_U32, &set, &ignored));
    *slot = (Slot){(uint32_t)set.bits, (uint32_t)binding.bits};
    return ok;
}

static bool refuse_binding(Arena *arena, const CaseShaders *shaders, const OptionValue *given,
                           const char *text, Error *error) {
    StringList names = {0};
    StringList labels = {0};
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            const char *label = format_binding(arena, binding->slot, binding->name);
            if (binding_is_buffer(binding) && !text_list_has(&labels, label)) {
                LIST_ADD(arena, &labels, label);
                LIST_ADD(arena, &names, binding->name ? binding->name : label);
            }
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s: there is no binding %s%s\nThe bindings are: %s.",
                given->origin.place, text,
                isdigit((unsigned char)*text) ? "" : text_suggest(arena, text, &names),
                labels.count ? text_list(arena, &labels, "and") : "none");
}

// What the shaders together do with the binding that is given as [SET.]BINDING or by its name.
static bool find_binding(Arena *arena, const CaseShaders *shaders, const OptionValue *given, Binding *found,
                         Error *error) {
    const char *text = given->key ? given->key : given->value;
    Slot slot;
    bool is_slot = parse_slot(arena, text, &slot);
    size_t matches = 0;
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            if (!binding_is_buffer(binding) ||
                (is_slot ? !slot_equal(binding->slot, slot) : !text_equal(binding->name, text))) {
                continue;
            }
            if (matches++ == 0) {
                *found = *binding;
            } else if (!slot_equal(found->slot, binding->slot)) {
                return REFUSE(error, given, "bindings %s and %s both have that name; give the number",
                              format_slot(arena, found->slot), format_slot(arena, binding->slot));
            }
            found->declared = found->declared.count ? found->declared : binding->declared;
            found->written |= binding->written;
        }
    }
    return matches || refuse_binding(arena, shaders, given, text, error);
}

bool resources_are_one(Arena *arena, const CaseShaders *shaders, const OptionValue *a, const OptionValue *b) {
    Binding first = {0};
    Binding second = {0};
    Error ignored;
    return find_binding(arena, shaders, a, &first, &ignored) &&
           find_binding(arena, shaders, b, &second, &ignored) && slot_equal(first.slot, second.slot);
}

typedef struct {
    const OptionValue *given;
    Binding binding;
} Mention;

typedef LIST(Mention) Mentions;

// For each binding that the list names, the entry that counts. One that is overridden is never read.
static bool find_mentions(Arena *arena, const CaseShaders *shaders, OptionList list, Mentions *mentions,
                          Error *error) {
    *mentions = (Mentions){0};
    LIST_EACH (const OptionValue, given, &list) {
        Mention mention = {given};
        if (!find_binding(arena, shaders, given, &mention.binding, error)) {
            return false;
        }
        Mention *earlier = NULL;
        LIST_EACH (Mention, other, mentions) {
            earlier = slot_equal(other->binding.slot, mention.binding.slot) ? other : earlier;
        }
        if (earlier && given->key && option_value_repeats(given, earlier->given)) {
            return REFUSE(error, given, "that binding is given twice, first as %s", earlier->given->key);
        }
        if (earlier) {
            *earlier = mention;
        } else {
            LIST_ADD(arena, mentions, mention);
        }
    }
    return true;
}

static bool read_check(Arena *arena, FileCache *files, const Mention *mention, Resource *buffer,
                       Error *error) {
    const OptionValue *given = mention->given;
    buffer->unordered |= given->option == OPTION_UNORDERED;
    buffer->ignored |= given->option == OPTION_IGNORE;
    if (given->option != OPTION_EXPECT) {
        return true;
    }
    if (buffer->ignored || !mention->binding.written) {
        return REFUSE(error, given, "%s, so there is nothing to compare",
                      buffer->ignored ? "the binding is under --ignore" : "no shader writes that binding");
    }
    const char *path = given->value + (*given->value == '@');
    if (!buffer_syntax_load(arena, files, given, path, buffer->type, &buffer->expected, error)) {
        return FAIL_IN(error, given);
    }
    return buffer->expected.size == resource_size(buffer) ||
           REFUSE(error, given, "%s holds %zu elements of %s, but the buffer has %" PRIu64, path,
                  buffer->expected.size / scalar_size(buffer->type), scalar_type_name(buffer->type),
                  buffer->count);
}

static bool read_checks(Arena *arena, FileCache *files, const CaseShaders *shaders, OptionList list,
                        const Resources *buffers, Error *error) {
    Mentions mentions;
    if (!find_mentions(arena, shaders, list, &mentions, error)) {
        return false;
    }
    LIST_EACH (const Mention, mention, &mentions) {
        // A binding without a buffer is reported as missing.
        Resource *buffer = resources_find(buffers, (ResourceId){.slot = mention->binding.slot});
        if (buffer && !read_check(arena, files, mention, buffer, error)) {
            return false;
        }
    }
    return true;
}

static bool read_tolerance(const OptionValue *given, bool *is_given, double *tolerance, Error *error) {
    Scalar value = {SCALAR_F64};
    if (given && !scalar_parse(given->value, SCALAR_F64, &value, error)) {
        return FAIL_IN(error, given);
    }
    *is_given = given != NULL;
    *tolerance = scalar_to_double(value);
    return !given || (*tolerance >= 0 && isfinite(*tolerance)) ||
           REFUSE(error, given, "a tolerance is finite and at least 0, unlike %s", given->value);
}

bool resources_read(Arena *arena, FileCache *files, const OptionList *option_list, const CaseShaders *shaders,
                    Resources *buffers, Error *error) {
    Tolerance tolerance;
    Mentions mentions;
    if (!read_tolerance(option_last(option_list, OPTION_RTOL), &tolerance.has_rtol, &tolerance.rtol, error) ||
        !read_tolerance(option_last(option_list, OPTION_ATOL), &tolerance.has_atol, &tolerance.atol, error) ||
        !find_mentions(arena, shaders, option_all(arena, option_list, OPTION_BUFFER), &mentions, error)) {
        return false;
    }
    LIST_EACH (const Mention, mention, &mentions) {
        Resource buffer = {{.slot = mention->binding.slot}, mention->binding.name, .tolerance = tolerance};
        if (!buffer_syntax_parse(arena, files, mention->given, NULL, &mention->binding.declared, &buffer,
                                 error)) {
            return FAIL_IN(error, mention->given);
        }
        LIST_ADD(arena, buffers, buffer);
    }
    return read_checks(arena, files, shaders, option_top(arena, option_list, OPTION_UNORDERED), buffers,
                       error) &&
           read_checks(arena, files, shaders, option_top(arena, option_list, OPTION_IGNORE), buffers,
                       error) &&
           read_checks(arena, files, shaders, option_all(arena, option_list, OPTION_EXPECT), buffers, error);
}

void binding_list_missing(Arena *arena, const Binding *binding, MissingInputs *missing) {
    const char *use = binding_role(binding);
    const char *argument = arena_format(arena, "%s=%s:COUNT%s", format_slot(arena, binding->slot),
                                        binding->has_type ? scalar_type_name(binding->type) : "TYPE",
                                        binding->read ? ":FILL" : "");
    missing_add(arena, missing, OPTION_BUFFER, argument,
                binding->name ? arena_format(arena, "%s, %s", binding->name, use) : use);
}

bool resources_check(Arena *arena, const Resources *buffers, const ShaderInterface *interface,
                     const char *path, MissingInputs *missing, Error *error) {
    LIST_EACH (const Binding, binding, &interface->bindings) {
        const Resource *buffer = resources_find(buffers, (ResourceId){.slot = binding->slot});
        if (binding->used && !buffer && !binding_is_uniform(binding)) {
            binding_list_missing(arena, binding, missing);
        }
        if (!binding->used || !buffer) {
            continue;
        }
        const char *label = format_binding(arena, binding->slot, binding->name);
        if (resource_size(buffer) < binding->least_bytes) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the buffer of binding %s is too small: it has %" PRIu64
                        " bytes, and its block in %s takes %" PRIu64,
                        label, resource_size(buffer), path, binding->least_bytes);
        }
        if (buffer->fill.kind == FILL_POISON && binding->read && !binding->written) {
            missing_add(arena, missing, OPTION_BUFFER,
                        arena_format(arena, "%s=%s:%" PRIu64 ":FILL", format_slot(arena, binding->slot),
                                     scalar_type_name(buffer->type), buffer->count),
                        arena_format(arena, "%s is an input, so it needs a fill",
                                     binding->name ? binding->name : "it"));
        }
    }
    return true;
}

Resources resources_in_use(Arena *arena, const Resources *buffers, const CaseShaders *shaders) {
    Resources in_use = {0};
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            const Resource *buffer = resources_find(buffers, (ResourceId){.slot = binding->slot});
            if (buffer && binding->used && !resources_find(&in_use, (ResourceId){.slot = binding->slot})) {
                LIST_ADD(arena, &in_use, *buffer);
            }
        }
    }
    return in_use;
}
