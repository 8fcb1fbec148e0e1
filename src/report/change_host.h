// A change as steps in the host, each a sentence and the C to paste, which is C++ too.
#pragma once

#include "model/source_change.h"
#include "render/document.h"

void add_host_steps(Document *document, const SourceChange *change);
