// The contents of resources, which tuned values may change, and whether they can serve their passes.
#pragma once

#include "case/pass.h"

// Makes what the passes use and the table does not yet hold. `own` gets those that come out otherwise with
// these names; it is for resources_check_own to say whether they may. An input with no fill is missing.
bool resources_make(ResourceTable *table, CaseNames *names, const CasePasses *passes, Resources *own,
                    MissingInputs *missing, Error *error);

// Refuses a resource that is compared, since outputs of different sizes cannot be.
bool resources_check_own(const ResourceTable *table, const Resources *own, Error *error);

// Once every pass has its resources: checks the unused ones, and reads what is expected.
bool resources_finish(ResourceTable *table, CaseNames *names, Error *error);

Resources resources_in_use(const ResourceTable *table);

// Whether to ask for a binding's values with --uniform. A large uniform buffer is asked for with --buffer.
bool binding_is_asked_by_member(const Binding *binding);

// The flag to add for a binding that has no buffer or image, or no sampler.
void binding_list_missing(const ResourceTable *table, const Binding *binding, bool is_sampler,
                          MissingInputs *missing);

// "an input", "an output", or "read and written".
const char *binding_role(const Binding *binding);
