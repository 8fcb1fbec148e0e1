// The YAML document that case/writer.h builds, for its parts alone.
#pragma once

#include <yaml.h>

#include "case/spec.h"

typedef struct {
    Arena *arena;
    const char *folder, *stem;
    const CaseSpec *spec;
    LIST(ShaderCode) modules; // that are written
    yaml_document_t document; // its nodes are numbers, of which 0 is none
    Error *error;
} CaseWriter;

int writer_mapping(CaseWriter *writer);
void writer_put(CaseWriter *writer, int mapping, const char *key, const char *text);

// These two put nothing for no node, or no words.
void writer_put_node(CaseWriter *writer, int mapping, const char *key, int node);
void writer_put_list(CaseWriter *writer, int mapping, OptionId option, const StringList *words);

// Makes the mapping with its first entry, so that none is left empty.
void writer_put_in(CaseWriter *writer, int *mapping, const char *key, const char *text);

// The path of a file in the case's folder.
const char *writer_beside(const CaseWriter *writer, const char *name);

// What the case calls a resource.
const char *writer_key_of(const CaseWriter *writer, ResourceId id);

// Releases the document.
bool writer_save(CaseWriter *writer, const char *path);
