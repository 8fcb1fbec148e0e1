// The YAML document that case/writer.h builds, for its parts alone.
#pragma once

#include <yaml.h>

#include "case/writer.h"

typedef struct {
    Arena *arena;
    const char *folder, *stem;
    const CaseSpec *spec;
    StoredFiles stored;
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

// The file that holds these very contents already; else null.
const char *writer_stored(const CaseWriter *writer, const void *contents);

// What the case calls a resource.
const char *writer_key_of(const CaseWriter *writer, ResourceId id);

const char *writer_address(const CaseWriter *writer, const AddressPatch *patch); // "address(sums) + 16"

// Releases the document.
bool writer_save(CaseWriter *writer, const char *path, const StringList *comments);
