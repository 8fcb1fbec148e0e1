// What `inspect` says of a shader, for programs.
#pragma once

#include "base/text.h"
#include "case/shader.h"

void inspect_json(Text *out, const CaseShader *shader);
