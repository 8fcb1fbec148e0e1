// Which push members of a program's kernels get twins: plan.json as plain data in an arena. docs/capture.md
// describes the file. A twin is a kernel's pipeline with those members as specialization constants.
#pragma once

#include "base/text.h"
#include "model/layer_protocol.h"
#include "model/scalar.h"

#define PLAN_FILE "plan.json"
#define PLAN_MODULES_FOLDER "twins"

enum { PLAN_SCHEMA = 1 };

typedef struct {
    const char *name; // for people; may be null
    uint32_t offset;
    ScalarType type;
    uint32_t constant; // SpecId in the twins' module
} PlanMember;

typedef struct {
    const char *name;
    uint64_t hash;           // LayerKernel's
    const char *module_file; // the twins'; files are named from the capture's folder
    const char *original;    // the module that it was made from; may be null
    const char *entry;       // null: the only one
    LIST(PlanMember) members;
    StringList values; // of the twins to build ahead; each has one for each member: "4096, 1, 0.5"
} PlanKernel;

typedef struct {
    const char *version; // of the tool
    const char *device_name;
    LayerDeviceIds ids;
    LIST(PlanKernel) kernels;
} Plan;

void plan_to_json(Text *out, const Plan *plan);

// Safe on any bytes. What it accepts has values that fit their members, and files inside the folder.
bool plan_from_json(Arena *arena, Bytes json, Plan *plan, Error *error);

// From a capture's folder. The error says when it has none.
bool plan_load(Arena *arena, const char *folder, Plan *plan, Error *error);

// The bits of one entry of `values`, one number for each member.
bool plan_parse_values(const PlanKernel *kernel, const char *values, uint64_t *bits, Error *error);
