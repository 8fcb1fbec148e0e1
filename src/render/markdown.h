// Documents as GitHub's Markdown.
#pragma once

#include "render/document.h"

void document_to_markdown(Text *out, const Document *document);
