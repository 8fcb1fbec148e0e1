// One YAML document from bytes, by libyaml, within limits that keep its time and memory small.
#pragma once

#include <yaml.h>

#include "base/arena.h"

enum { MAX_YAML_NESTING = 16, MAX_YAML_ANCHORS = 1024 };

// On success the caller calls yaml_document_delete.
bool yaml_load(const char *path, Bytes yaml, yaml_document_t *document, Error *error);
