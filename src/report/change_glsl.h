// A change as steps in the shader's source, each a sentence and the GLSL to paste.
#pragma once

#include "model/source_change.h"
#include "render/document.h"

void add_glsl_steps(Document *document, const SourceChange *change);
