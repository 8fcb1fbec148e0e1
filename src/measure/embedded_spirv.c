#include "measure/embedded_spirv.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

Shader built_in_shader(const char *name) {
    for (const BuiltInModule *module = built_in_modules; module->name; module++) {
        if (text_equal(module->name, name)) {
            return (Shader){.code = module->code};
        }
    }
    fprintf(stderr, "unswitch: the module spirv/%s.spv is not built in; run scripts/build-spirv\n", name);
    abort();
}
