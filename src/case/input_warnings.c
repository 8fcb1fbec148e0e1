#include "case/input_warnings.h"

#include "base/text.h"
#include "case/resources.h"
#include "case/words.h"
#include "model/format.h"

PRINTF_LIKE(3) static void doubt(Arena *arena, StringList *doubts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    if (!text_list_has(doubts, sentence)) {
        LIST_ADD(arena, doubts, sentence);
    }
}

// Integers may hold packed or narrower floats, and a fill of zeros or of raw integers may mean anything.
static bool is_misread(const Binding *binding, const Buffer *buffer) {
    FillKind fill = buffer->fill.kind;
    if (!binding->read || !binding->has_type || fill == FILL_POISON || fill == FILL_ZERO) {
        return false;
    }
    if (scalar_is_float(binding->type)) {
        return buffer->type != binding->type && (scalar_is_float(buffer->type) || fill != FILL_BYTES);
    }
    return scalar_is_float(buffer->type) && scalar_size(buffer->type) == scalar_size(binding->type);
}

static void doubt_buffers(Arena *arena, const Shape *shape, const Setup *setup, StringList *doubts) {
    LIST_EACH (const Binding, binding, &setup->interface.bindings) {
        const Buffer *buffer = buffers_find(&shape->experiment.buffers, binding->slot);
        if (!buffer || !binding->used) {
            continue;
        }
        const char *label = word_binding(arena, binding->slot, binding->name);
        const char *held = scalar_type_name(binding->type);
        bool is_compared = binding->written && !buffer->ignored;
        if (is_misread(binding, buffer)) {
            doubt(arena, doubts,
                  "Binding %s holds %s, but is filled as %s, so the shader reads other numbers.", label, held,
                  scalar_type_name(buffer->type));
        }
        // Small integers are tiny floats, and all of those are equal within any tolerance.
        if (is_compared && binding->has_type && scalar_is_float(buffer->type) &&
            buffer->type != binding->type) {
            doubt(arena, doubts, "Binding %s holds %s, but is compared as %s, so a wrong value may pass.",
                  label, held, scalar_type_name(buffer->type));
        }
    }
}

static void doubt_workgroup(Arena *arena, const Setup *setup, StringList *doubts) {
    const uint32_t *size = setup->interface.workgroup_size;
    if (size[0] == 1 && size[1] == 1 && size[2] == 1 && !setup->tuning &&
        !recipe_last(&setup->program->recipe, OPTION_LOCAL)) {
        doubt(arena, doubts,
              "%s has workgroups of one thread. If your host sets their size, give it with --local.",
              words_file_name(setup->program->path));
    }
}

static void doubt_keys(Arena *arena, const Setup *setup, StringList *doubts) {
    LIST_EACH (const Given, given, &setup->program->recipe) {
        const char *key = given->option == OPTION_VARY ? given->value : given->key;
        Target target;
        Error ignored;
        if ((given->option == OPTION_VARY || given->option == OPTION_TUNE || given->option == OPTION_SWEEP) &&
            target_find(arena, &setup->interface, given->option, key, &target, &ignored) == KEY_FOUND &&
            (target.member ? !target.member->used : target.key.constant->class == CONSTANT_UNUSED)) {
            doubt(arena, doubts, "%s never uses %s, so its value and form change nothing there.",
                  words_file_name(setup->program->path), key);
        }
    }
}

StringList doubts_about(Arena *arena, const Shape *shape) {
    StringList doubts = {0};
    LIST_EACH (const Setup, setup, &shape->setups) {
        if (setup == shape->setups.items || setup->program != setup[-1].program) {
            doubt_workgroup(arena, setup, &doubts);
            doubt_buffers(arena, shape, setup, &doubts);
            doubt_keys(arena, setup, &doubts);
        }
    }
    return doubts;
}
