// The buffers of a shape: --buffer, and the flags that say how each is checked.
#pragma once

#include "case/missing_inputs.h"
#include "case/shader.h"
#include "model/experiment.h"

// `recipe` is the shape's. Includes buffers that are declared but that no program uses.
bool buffers_read(Arena *arena, Library *library, const Recipe *recipe, const Programs *programs,
                  Buffers *buffers, Error *error);

// Lists the storage buffers that the interface needs and lacks, and refuses those that cannot serve it.
bool buffers_check(Arena *arena, const Buffers *buffers, const ShaderInterface *interface, const char *path,
                   Missing *missing, Error *error);

// Without those that no program uses.
Buffers buffers_in_use(Arena *arena, const Buffers *buffers, const Programs *programs);

// Whether two entries name one binding, by number or by name.
bool buffers_are_one(Arena *arena, const Programs *programs, const Given *a, const Given *b);

Buffer *buffers_find(const Buffers *buffers, Slot slot); // null when absent

// Whether to ask for a binding's values with --uniform. A large uniform buffer is asked for with --buffer.
bool buffers_is_asked_by_member(const Binding *binding);

// The flag to add for a binding that has no buffer.
void buffers_list_missing(Arena *arena, const Binding *binding, Missing *missing);

// "an input", "an output", or "read and written".
const char *buffers_role(const Binding *binding);
