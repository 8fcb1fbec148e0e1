// Variants and the shaders of their passes, as a case names them: loaded, but with no values yet.
#pragma once

#include "case/key_lookup.h"
#include "source/file_cache.h"

typedef struct {
    const char *pass_name;
    const char *path;       // null for a pass that clears, whose interface is empty
    OptionList option_list; // all that applies to it
    Shader compiled;
    ShaderInterface interface; // with the constants at their defaults
    ShaderInterface widest; // with the values that give its blocks the most members: where keys are looked up
} CaseShader;

typedef LIST(CaseShader) CaseShaders;

// One way to do the work.
typedef struct {
    const Override *entry; // whose name is its part in the names of variants, or null when it is the only one
    OptionList option_list; // all that applies to each of its passes
    CaseShaders shaders;    // one for each pass
} CaseVariant;

typedef LIST(CaseVariant) CaseVariants;

// The entry's options go over `option_list`, and those of its passes over both.
bool case_variant_load(Arena *arena, FileCache *files, const OptionList *option_list, const Override *entry,
                       CaseVariant *variant, Error *error);

// Loads one for each entry, and checks their keys.
bool case_variants_load(Arena *arena, FileCache *files, const OptionList *option_list,
                        const Overrides *entries, CaseVariants *variants, Error *error);

// Of all their passes that have one.
CaseShaders case_shaders_of(Arena *arena, const CaseVariant *variants, size_t count);

// Whether the text is the binding's name, or its slot as [SET.]BINDING.
bool binding_is_called(Arena *arena, const Binding *binding, const char *text);
bool slot_parse(Arena *arena, const char *text, Slot *slot);

// Fails, and lists the bindings that there are.
bool case_shaders_refuse_binding(Arena *arena, const CaseShaders *shaders, const OptionValue *given,
                                 const char *text, Error *error);
