// What `inspect --template` prints.
#pragma once

#include "base/text.h"
#include "case/shader.h"

// A case in which all that must be given is left blank, and the rest is commented out.
void inspect_case_template(Text *out, const CaseShader *shader);
