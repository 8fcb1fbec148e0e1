#include "case/same_shaders.h"

#include <string.h>

#include "base/text.h"
#include "spirv/module.h"

// A compiler records file names and macros in these.
static bool only_describes(uint32_t opcode) {
    return (opcode >= SpvOpSourceContinued && opcode <= SpvOpLine) || opcode == SpvOpNoLine ||
           opcode == SpvOpModuleProcessed;
}

static size_t next_that_matters(ShaderCode code, size_t at) {
    while (at < code.count && only_describes(code.words[at] & SpvOpCodeMask)) {
        at += code.words[at] >> SpvWordCountShift;
    }
    return at;
}

// Both have been parsed, so every instruction is whole.
static bool same_instructions(ShaderCode a, ShaderCode b) {
    size_t in_a = next_that_matters(a, SPIRV_HEADER_WORDS);
    size_t in_b = next_that_matters(b, SPIRV_HEADER_WORDS);
    while (in_a < a.count && in_b < b.count && a.words[in_a] == b.words[in_b]) {
        size_t length = a.words[in_a] >> SpvWordCountShift;
        if (memcmp(a.words + in_a, b.words + in_b, length * sizeof *a.words) != 0) {
            return false;
        }
        in_a = next_that_matters(a, in_a + length);
        in_b = next_that_matters(b, in_b + length);
    }
    return in_a == a.count && in_b == b.count && a.words[1] == b.words[1];
}

// Of passes with the same instructions, whose constants and blocks so correspond.
static bool same_values(const CasePass *a, const CasePass *b) {
    bool same = a->blocks.count == b->blocks.count;
    for (size_t i = 0; same && i < a->interface.constants.count; i++) {
        Key in_a = {.constant = &a->interface.constants.items[i]};
        Key in_b = {.constant = &b->interface.constants.items[i]};
        same =
            in_a.constant->class == CONSTANT_UNUSED || pass_value(a, in_a).bits == pass_value(b, in_b).bits;
    }
    for (size_t i = 0; same && i < a->blocks.count; i++) {
        const FilledBlock *block = &a->blocks.items[i];
        same = block->size == b->blocks.items[i].size &&
               memcmp(block->bytes, b->blocks.items[i].bytes, block->size) == 0;
    }
    return same;
}

static bool same_launch(const Dispatch *a, const Dispatch *b) {
    return memcmp(a->groups, b->groups, sizeof a->groups) == 0 && a->subgroup_size == b->subgroup_size &&
           a->any_subgroup_size == b->any_subgroup_size && a->full_subgroups == b->full_subgroups;
}

static bool same_uses(const CasePass *a, const CasePass *b) {
    bool same = a->uses.count == b->uses.count;
    for (size_t i = 0; same && i < a->uses.count; i++) {
        const ResourceUse *ours = &a->uses.items[i];
        const ResourceUse *theirs = &b->uses.items[i];
        same = ours->kind == theirs->kind && ours->entry == theirs->entry && ours->offset == theirs->offset &&
               ours->range == theirs->range;
    }
    return same;
}

static bool same_pass(const CasePass *a, const CasePass *b) {
    return a->repeat == b->repeat && same_launch(&a->dispatch, &b->dispatch) && same_uses(a, b) &&
           text_equal(a->interface.entry, b->interface.entry) && a->moves.count == b->moves.count &&
           (!a->shader->path ||
            (same_instructions(a->dispatch.shader.code, b->dispatch.shader.code) && same_values(a, b)));
}

static bool same_point(const CasePoint *a, const CasePoint *b) {
    bool same = a->passes.count == b->passes.count && !a->skip_reason && !b->skip_reason &&
                !a->resources.count && !b->resources.count;
    for (size_t i = 0; same && i < a->passes.count; i++) {
        same = same_pass(&a->passes.items[i], &b->passes.items[i]);
    }
    return same;
}

static bool same_options(const CaseShader *a, const CaseShader *b) {
    bool same = text_equal(a->path, b->path) && a->option_list.count == b->option_list.count;
    for (size_t i = 0; same && i < a->option_list.count; i++) {
        const OptionValue *in_a = &a->option_list.items[i];
        const OptionValue *in_b = &b->option_list.items[i];
        same = in_a->option == in_b->option && text_equal(in_a->key, in_b->key) &&
               text_equal(in_a->value, in_b->value);
    }
    return same;
}

// Files that are named twice with nothing changed are a control, whose purpose is to be the same.
static bool is_named_twice(const CaseVariant *a, const CaseVariant *b) {
    bool same = true;
    for (size_t i = 0; same && i < a->shaders.count; i++) {
        same = same_options(&a->shaders.items[i], &b->shaders.items[i]);
    }
    return same;
}

static bool has_macros(const CaseVariant *variant) {
    LIST_EACH (const CaseShader, shader, &variant->shaders) {
        if (option_last(&shader->option_list, OPTION_DEFINE)) {
            return true;
        }
    }
    return false;
}

// Another variant at the same tuned values; or the one before it, where they differ in a macro or a let
// alone.
static const CasePoint *find_twin(const Shape *shape, const CasePoint *point) {
    const CasePoint *earlier = shape->spec.points.items;
    for (; earlier->variant->entry != point->variant->entry; earlier++) {
        if (text_equal(earlier->tuning, point->tuning) && same_point(earlier, point)) {
            return is_named_twice(earlier->variant, point->variant) ? NULL : earlier;
        }
    }
    // The points of a search come in any order, and one comes again for each of its forms.
    if (earlier == point || point[-1].variant->entry != point->variant->entry ||
        text_equal(point[-1].tuning, point->tuning)) {
        return NULL;
    }
    for (size_t i = 0; i < point->series.count; i++) {
        const OptionValue *given = &point->series.items[i];
        if (option_value_sets_a_key(given) && !text_equal(given->value, point[-1].series.items[i].value)) {
            return NULL;
        }
    }
    return same_point(&point[-1], point) ? &point[-1] : NULL;
}

void warn_of_same_shaders(Arena *arena, const Shape *shape, StringList *warnings) {
    const Override *reported = NULL;
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        const Override *entry = point->variant->entry;
        const CasePoint *twin = entry == reported ? NULL : find_twin(shape, point);
        if (!twin) {
            continue;
        }
        bool is_tuned_apart = twin->variant->entry == entry;
        const char *at = point->tuning && !is_tuned_apart ? point->tuning : NULL;
        LIST_ADD(arena, warnings,
                 arena_format(
                     arena, "%s and %s are the same shader with the same values%s%s.%s",
                     is_tuned_apart ? twin->tuning : twin->variant->entry->name,
                     is_tuned_apart ? point->tuning : entry->name, at ? " at " : "", at ? at : "",
                     has_macros(point->variant) || has_macros(twin->variant)
                         ? " Check the spelling of the macros, and give 1 for true, which #if takes for 0."
                         : ""));
        reported = entry;
    }
}
