#include "case/resources.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "case/buffer_syntax.h"
#include "case/words.h"
#include "model/format.h"
#include "model/scalar_parse.h"

bool buffers_is_asked_by_member(const Binding *binding) {
    enum { MOST_MEMBERS = 64 };
    return binding->uniform && binding->members.count <= MOST_MEMBERS;
}

const char *buffers_role(const Binding *binding) {
    return !binding->written ? "an input" : binding->read ? "read and written" : "an output";
}

Buffer *buffers_find(const Buffers *buffers, Slot slot) {
    LIST_EACH (Buffer, buffer, buffers) {
        if (slot_equal(buffer->slot, slot)) {
            return buffer;
        }
    }
    return NULL;
}

static bool parse_slot(Arena *arena, const char *text, Slot *slot) {
    StringList parts = words_split(arena, text, '.');
    Scalar set = {0};
    Scalar binding = {0};
    Error ignored;
    bool ok = parts.count <= 2 && value_parse(parts.items[parts.count - 1], SCALAR_U32, &binding, &ignored) &&
              (parts.count == 1 || value_parse(parts.items[0], SCALAR_U32, &set, &ignored));
    *slot = (Slot){(uint32_t)set.bits, (uint32_t)binding.bits};
    return ok;
}

static bool refuse_binding(Arena *arena, const Programs *programs, const Given *given, const char *text,
                           Error *error) {
    StringList names = {0};
    StringList labels = {0};
    LIST_EACH (const Program, program, programs) {
        LIST_EACH (const Binding, binding, &program->interface.bindings) {
            const char *label = word_binding(arena, binding->slot, binding->name);
            if (!text_list_has(&labels, label)) {
                LIST_ADD(arena, &labels, label);
                LIST_ADD(arena, &names, binding->name ? binding->name : label);
            }
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s: there is no binding %s%s\nThe bindings are: %s.",
                given->origin.place, text,
                isdigit((unsigned char)*text) ? "" : words_suggest(arena, text, &names),
                labels.count ? words_list(arena, &labels, "and") : "none");
}

// What the programs together do with the binding that is given as [SET.]BINDING or by its name.
static bool find_binding(Arena *arena, const Programs *programs, const Given *given, Binding *found,
                         Error *error) {
    const char *text = given->key ? given->key : given->value;
    Slot slot;
    bool is_slot = parse_slot(arena, text, &slot);
    size_t matches = 0;
    LIST_EACH (const Program, program, programs) {
        LIST_EACH (const Binding, binding, &program->interface.bindings) {
            if (is_slot ? !slot_equal(binding->slot, slot) : !text_equal(binding->name, text)) {
                continue;
            }
            if (matches++ == 0) {
                *found = *binding;
            } else if (!slot_equal(found->slot, binding->slot)) {
                return REFUSE(error, given, "bindings %s and %s both have that name; give the number",
                              word_slot(arena, found->slot), word_slot(arena, binding->slot));
            }
            found->written |= binding->written;
        }
    }
    return matches || refuse_binding(arena, programs, given, text, error);
}

bool buffers_are_one(Arena *arena, const Programs *programs, const Given *a, const Given *b) {
    Binding first = {0};
    Binding second = {0};
    Error ignored;
    return find_binding(arena, programs, a, &first, &ignored) &&
           find_binding(arena, programs, b, &second, &ignored) && slot_equal(first.slot, second.slot);
}

typedef struct {
    const Given *given;
    Binding binding;
} Mention;

typedef LIST(Mention) Mentions;

// For each binding that the list names, the entry that counts. One that is overridden is never read.
static bool find_mentions(Arena *arena, const Programs *programs, Recipe list, Mentions *mentions,
                          Error *error) {
    *mentions = (Mentions){0};
    LIST_EACH (const Given, given, &list) {
        Mention mention = {given};
        if (!find_binding(arena, programs, given, &mention.binding, error)) {
            return false;
        }
        Mention *earlier = NULL;
        LIST_EACH (Mention, other, mentions) {
            earlier = slot_equal(other->binding.slot, mention.binding.slot) ? other : earlier;
        }
        if (earlier && given->key && given_repeats(given, earlier->given)) {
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

static bool read_check(Arena *arena, Library *library, const Mention *mention, Buffer *buffer, Error *error) {
    const Given *given = mention->given;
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
    if (!contents_load(arena, library, given, path, buffer->type, &buffer->expected, error)) {
        return FAIL_IN(error, given);
    }
    return buffer->expected.size == buffer_size(buffer) ||
           REFUSE(error, given, "%s holds %zu elements of %s, but the buffer has %" PRIu64, path,
                  buffer->expected.size / scalar_size(buffer->type), scalar_type_name(buffer->type),
                  buffer->count);
}

static bool read_checks(Arena *arena, Library *library, const Programs *programs, Recipe list,
                        const Buffers *buffers, Error *error) {
    Mentions mentions;
    if (!find_mentions(arena, programs, list, &mentions, error)) {
        return false;
    }
    LIST_EACH (const Mention, mention, &mentions) {
        // A binding without a buffer is reported as missing.
        Buffer *buffer = buffers_find(buffers, mention->binding.slot);
        if (buffer && !read_check(arena, library, mention, buffer, error)) {
            return false;
        }
    }
    return true;
}

static bool read_tolerance(const Given *given, bool *is_given, double *tolerance, Error *error) {
    Scalar value = {SCALAR_F64};
    if (given && !value_parse(given->value, SCALAR_F64, &value, error)) {
        return FAIL_IN(error, given);
    }
    *is_given = given != NULL;
    *tolerance = scalar_to_double(value);
    return !given || (*tolerance >= 0 && isfinite(*tolerance)) ||
           REFUSE(error, given, "a tolerance is finite and at least 0, unlike %s", given->value);
}

bool buffers_read(Arena *arena, Library *library, const Recipe *recipe, const Programs *programs,
                  Buffers *buffers, Error *error) {
    Tolerance tolerance;
    Mentions mentions;
    if (!read_tolerance(recipe_last(recipe, OPTION_RTOL), &tolerance.has_rtol, &tolerance.rtol, error) ||
        !read_tolerance(recipe_last(recipe, OPTION_ATOL), &tolerance.has_atol, &tolerance.atol, error) ||
        !find_mentions(arena, programs, recipe_all(arena, recipe, OPTION_BUFFER), &mentions, error)) {
        return false;
    }
    LIST_EACH (const Mention, mention, &mentions) {
        Buffer buffer = {mention->binding.name, mention->binding.slot, .tolerance = tolerance};
        if (!contents_parse(arena, library, mention->given, &buffer, error)) {
            return FAIL_IN(error, mention->given);
        }
        LIST_ADD(arena, buffers, buffer);
    }
    return read_checks(arena, library, programs, recipe_top(arena, recipe, OPTION_UNORDERED), buffers,
                       error) &&
           read_checks(arena, library, programs, recipe_top(arena, recipe, OPTION_IGNORE), buffers, error) &&
           read_checks(arena, library, programs, recipe_all(arena, recipe, OPTION_EXPECT), buffers, error);
}

void buffers_list_missing(Arena *arena, const Binding *binding, Missing *missing) {
    const char *use = buffers_role(binding);
    const char *argument = arena_format(arena, "%s=%s:COUNT%s", word_slot(arena, binding->slot),
                                        binding->has_type ? scalar_type_name(binding->type) : "TYPE",
                                        binding->read ? ":FILL" : "");
    missing_add(arena, missing, OPTION_BUFFER, argument,
                binding->name ? arena_format(arena, "%s, %s", binding->name, use) : use);
}

bool buffers_check(Arena *arena, const Buffers *buffers, const ShaderInterface *interface, const char *path,
                   Missing *missing, Error *error) {
    LIST_EACH (const Binding, binding, &interface->bindings) {
        const Buffer *buffer = buffers_find(buffers, binding->slot);
        if (binding->used && !buffer && !binding->uniform) {
            buffers_list_missing(arena, binding, missing);
        }
        if (!binding->used || !buffer) {
            continue;
        }
        const char *label = word_binding(arena, binding->slot, binding->name);
        if (buffer_size(buffer) < binding->least_bytes) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the buffer of binding %s is too small: it has %" PRIu64
                        " bytes, and its block in %s takes %" PRIu64,
                        label, buffer_size(buffer), path, binding->least_bytes);
        }
        if (buffer->fill.kind == FILL_POISON && binding->read && !binding->written) {
            missing_add(arena, missing, OPTION_BUFFER,
                        arena_format(arena, "%s=%s:%" PRIu64 ":FILL", word_slot(arena, binding->slot),
                                     scalar_type_name(buffer->type), buffer->count),
                        arena_format(arena, "%s is an input, so it needs a fill",
                                     binding->name ? binding->name : "it"));
        }
    }
    return true;
}

Buffers buffers_in_use(Arena *arena, const Buffers *buffers, const Programs *programs) {
    Buffers in_use = {0};
    LIST_EACH (const Program, program, programs) {
        LIST_EACH (const Binding, binding, &program->interface.bindings) {
            const Buffer *buffer = buffers_find(buffers, binding->slot);
            if (buffer && binding->used && !buffers_find(&in_use, binding->slot)) {
                LIST_ADD(arena, &in_use, *buffer);
            }
        }
    }
    return in_use;
}
