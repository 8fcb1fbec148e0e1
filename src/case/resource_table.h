// The resources that a shape declares, what each is called, and the flags that say how it is checked.
#pragma once

#include "case/shader.h"
#include "model/experiment.h"
#include "model/expression.h"

typedef struct {
    const OptionValue *given; // of --buffer, --image or --sampler
    const OptionValue *expect;
    Resource resource;      // its id and checks; its contents too, once it is made
    BufferMembers declared; // by the first binding that takes it from its start
    bool is_made;
    ExpressionResults results; // of the expressions that it was made with
    bool is_taken;             // by a binding, even an unused one, or by an address, a grid or a clear
    bool is_written;
} ResourceEntry;

typedef struct {
    Arena *arena;
    FileCache *files;
    CaseShaders shaders;
    bool names_are_slots; // without passes and binds, a binding's name stands for its slot in every shader
    LIST(ResourceEntry) entries;
    LIST(ResourceEntry *) in_use; // in the order of their first use
    bool is_bare;                 // for shaders that are only compiled: it has no entries, and none is missed
} ResourceTable;

// From --rtol and --atol.
bool tolerance_read(const OptionList *option_list, Tolerance *tolerance, Error *error);

// `option_list` is the shape's. Reads no contents yet.
bool resource_table_read(Arena *arena, FileCache *files, const OptionList *option_list,
                         const CaseVariants *variants, ResourceTable *table, Error *error);

// A copy for other values: nothing is in use or expected, and what an expression went into is not yet made.
ResourceTable resource_table_afresh(Arena *arena, const ResourceTable *table);

ResourceEntry *resource_table_entry(const ResourceTable *table, ResourceId id); // null when there is none

// The resource of the binding's own name or number; null when there is none.
ResourceEntry *resource_table_default(const ResourceTable *table, const Binding *binding, bool is_sampler);

// The resource that a bind, an address, a grid or a clear names. Null on failure.
ResourceEntry *resource_table_find(const ResourceTable *table, const char *name, bool is_sampler,
                                   Error *error);

// Once the passes are made: refuses a resource that nothing takes, which is likely misspelt.
bool resource_table_check_taken(const ResourceTable *table, Error *error);

// Whether two entries name one resource, by number or by name.
bool resources_are_one(Arena *arena, const CaseShaders *shaders, const OptionValue *a, const OptionValue *b);
