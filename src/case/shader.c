#include "case/shader.h"

#include <ctype.h>

#include "base/text.h"
#include "case/key_check.h"
#include "case/space.h"
#include "case/widest_interface.h"
#include "model/format.h"
#include "source/glsl.h"

static bool load(Arena *arena, FileCache *files, CaseShader *shader, Error *error) {
    const OptionValue *file = option_last(&shader->option_list, OPTION_SHADER);
    shader->path = option_value_path(arena, file, file->value);
    shader->compiled.entry = option_text(&shader->option_list, OPTION_ENTRY);
    if (!file_cache_module(files, shader->path, &shader->option_list, &shader->compiled.code, error)) {
        option_value_explain_path(file, file->value, error);
        return file->origin.layer == LAYER_FLAGS ? false : FAIL_IN(error, file);
    }
    if (!spirv_interface(arena, &shader->compiled, &shader->interface, error)) {
        return FAIL_AT(error, "%s: ", shader->path);
    }
    shader->compiled.entry = shader->interface.entry;
    shader->widest = shader->interface;
    return true;
}

static bool check_macros(Arena *arena, const CaseShaders *shaders, const OptionList *option_list,
                         Error *error) {
    StringList paths = {0};
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_ADD(arena, &paths, shader->path);
    }
    return source_check_flags(&paths, option_list, error);
}

bool case_variant_load(Arena *arena, FileCache *files, const OptionList *option_list, const Override *entry,
                       CaseVariant *variant, Error *error) {
    *variant = (CaseVariant){entry, option_list_join(arena, option_list, &entry->option_list)};
    LIST_EACH (const Override, pass, &entry->passes) {
        CaseShader shader = {
            pass->name, .option_list = option_list_join(arena, &variant->option_list, &pass->option_list)};
        if (!option_last(&pass->option_list, OPTION_CLEAR) &&
            (!load(arena, files, &shader, error) ||
             !check_macros(arena, &(CaseShaders){&shader, 1}, &pass->option_list, error))) {
            return false;
        }
        LIST_ADD(arena, &variant->shaders, shader);
    }
    LIST_EACH (CaseShader, shader, &variant->shaders) {
        shader->widest = widest_interface(arena, variant, shader);
    }
    CaseShaders shaders = case_shaders_of(arena, variant, 1);
    return check_macros(arena, &shaders, &entry->option_list, error);
}

bool case_variants_load(Arena *arena, FileCache *files, const OptionList *option_list,
                        const Overrides *entries, CaseVariants *variants, Error *error) {
    *variants = (CaseVariants){ARENA_NEW(arena, CaseVariant, entries->count), entries->count, entries->count};
    OptionList macros;
    if (!space_first_macros(arena, option_list, &macros, error)) {
        return false;
    }
    OptionList defined = option_list_join(arena, &macros, option_list);
    for (size_t i = 0; i < entries->count; i++) {
        if (!case_variant_load(arena, files, &defined, &entries->items[i], &variants->items[i], error)) {
            return false;
        }
    }
    CaseShaders shaders = case_shaders_of(arena, variants->items, variants->count);
    return check_macros(arena, &shaders, &defined, error) && keys_check(arena, variants, error);
}

CaseShaders case_shaders_of(Arena *arena, const CaseVariant *variants, size_t count) {
    CaseShaders shaders = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_EACH (const CaseShader, shader, &variants[i].shaders) {
            if (shader->path) {
                LIST_ADD(arena, &shaders, *shader);
            }
        }
    }
    return shaders;
}

bool slot_parse(Arena *arena, const char *text, Slot *slot) {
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

bool binding_is_called(Arena *arena, const Binding *binding, const char *text) {
    Slot slot;
    return isdigit((unsigned char)*text) && slot_parse(arena, text, &slot) ? slot_equal(binding->slot, slot)
                                                                           : text_equal(binding->name, text);
}

bool case_shaders_refuse_binding(Arena *arena, const CaseShaders *shaders, const OptionValue *given,
                                 const char *text, Error *error) {
    StringList names = {0};
    StringList labels = {0};
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            const char *label = format_binding(arena, binding->slot, binding->name);
            if (!text_list_has(&labels, label)) {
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
