// The buffers of a shape: --buffer, and the flags that say how each is checked.
#pragma once

#include "case/missing_inputs.h"
#include "case/shader.h"
#include "model/experiment.h"

// `option_list` is the shape's. Includes buffers that are declared but that no shader uses.
bool resources_read(Arena *arena, FileCache *files, const OptionList *option_list, const CaseShaders *shaders,
                    Resources *buffers, Error *error);

// Lists the storage buffers that the interface needs and lacks, and refuses those that cannot serve it.
bool resources_check(Arena *arena, const Resources *buffers, const ShaderInterface *interface,
                     const char *path, MissingInputs *missing, Error *error);

// Without those that no shader uses.
Resources resources_in_use(Arena *arena, const Resources *buffers, const CaseShaders *shaders);

// Whether two entries name one binding, by number or by name.
bool resources_are_one(Arena *arena, const CaseShaders *shaders, const OptionValue *a, const OptionValue *b);

// Whether to ask for a binding's values with --uniform. A large uniform buffer is asked for with --buffer.
bool binding_is_asked_by_member(const Binding *binding);

// The flag to add for a binding that has no buffer.
void binding_list_missing(Arena *arena, const Binding *binding, MissingInputs *missing);

// "an input", "an output", or "read and written".
const char *binding_role(const Binding *binding);
