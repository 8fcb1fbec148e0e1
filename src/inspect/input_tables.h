// The tables of what a host binds and pushes.
#pragma once

#include "render/document.h"
#include "spirv/interface.h"

void input_tables_add(Document *document, const ShaderInterface *interface);

void inspect_add_section(Document *document, const char *heading,
                         const Table *table); // unless it has no rows
