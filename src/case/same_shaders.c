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

static bool same_pass(const CasePass *a, const CasePass *b) {
    return same_launch(&a->dispatch, &b->dispatch) && text_equal(a->interface.entry, b->interface.entry) &&
           a->moves.count == b->moves.count &&
           same_instructions(a->dispatch.shader.code, b->dispatch.shader.code) && same_values(a, b);
}

// One file that is named twice with nothing changed is a control, whose purpose is to be the same.
static bool is_named_twice(const CaseShader *a, const CaseShader *b) {
    bool same = text_equal(a->path, b->path) && a->option_list.count == b->option_list.count;
    for (size_t i = 0; same && i < a->option_list.count; i++) {
        const OptionValue *in_a = &a->option_list.items[i];
        const OptionValue *in_b = &b->option_list.items[i];
        same = in_a->option == in_b->option && text_equal(in_a->key, in_b->key) &&
               text_equal(in_a->value, in_b->value);
    }
    return same;
}

static const CasePass *find_twin(const Shape *shape, const CasePass *pass) {
    for (const CasePass *earlier = shape->spec.passes.items; earlier->shader != pass->shader; earlier++) {
        if (text_equal(earlier->tuning, pass->tuning) && same_pass(earlier, pass)) {
            return earlier;
        }
    }
    return NULL;
}

void warn_of_same_shaders(Arena *arena, const Shape *shape, StringList *warnings) {
    const CaseShader *reported = NULL;
    LIST_EACH (const CasePass, pass, &shape->spec.passes) {
        const CasePass *twin = reported && pass->shader == reported ? NULL : find_twin(shape, pass);
        if (!twin || is_named_twice(twin->shader, pass->shader)) {
            continue;
        }
        bool has_macros = option_last(&pass->shader->option_list, OPTION_DEFINE) ||
                          option_last(&twin->shader->option_list, OPTION_DEFINE);
        LIST_ADD(arena, warnings,
                 arena_format(
                     arena, "%s and %s are the same shader with the same values%s%s.%s", twin->shader->name,
                     pass->shader->name, pass->tuning ? " at " : "", pass->tuning ? pass->tuning : "",
                     has_macros
                         ? " Check the spelling of the macros, and give 1 for true, which #if takes for 0."
                         : ""));
        reported = pass->shader;
    }
}
