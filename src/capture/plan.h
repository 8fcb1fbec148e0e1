// Which push members of a program's kernels get twins: plan.json as plain data in an arena. docs/apply.md
// describes the file. A twin is a kernel's pipeline with those members as specialization constants.
#pragma once

#include "base/text.h"
#include "model/layer_protocol.h"
#include "model/scalar.h"
#include "model/shader.h"

#define PLAN_FILE "plan.json"
#define PLAN_MODULES_FOLDER "twins"

enum { PLAN_SCHEMA = 1, PLAN_USUAL_MOST_TWINS = 256 };

typedef struct {
    const char *name; // for people; may be null
    uint32_t offset;
    ScalarType type;
    uint32_t constant; // SpecId in the twins' module
} PlanMember;

// Of the captured run's GPU time, with its 95% interval. Negative when time is lost.
typedef struct {
    double ns, low_ns, high_ns;
} TimeSaved;

typedef struct {
    const char *name;
    uint64_t hash;           // LayerKernel's
    const char *module_file; // the twins'; files are named from the capture's folder
    const char *original;    // the module that it was made from; may be null
    const char *entry;       // null: the only one
    LIST(PlanMember) members;
    StringList values;         // of the twins to build ahead; each has one for each member: "4096, 1, 0.5"
    const char *unrolled_file; // for those twins, in place of the module; usually null
    bool inexact;              // a twin's floats differ from the program's, within the plan's tolerance

    // The rest of the plan says why it is as it is, and `apply` has no use for it.
    TimeSaved saved;
    double compile_ns; // of all those twins
} PlanKernel;

typedef struct {
    const char *name, *reason;
} UnplannedKernel;

// A specialization constant of the program's own that could be pushed at no cost.
typedef struct {
    const char *kernel;
    const char *name; // may be null
    uint32_t id;
    uint32_t values; // among all pipelines that the program built from the module
} IdleConstant;

typedef struct {
    const char *version; // of the tool
    const char *device_name;
    LayerDeviceIds ids;
    LIST(PlanKernel) kernels; // the most time saved first
    double rtol, atol;        // that `advise` was given; else 0

    double busy_ns; // the profile's
    TimeSaved saved;
    LIST(UnplannedKernel) unplanned;
    LIST(IdleConstant) idle_constants;
} Plan;

void plan_to_json(Text *out, const Plan *plan);

// Safe on any bytes. What it accepts has values that fit their members, and files inside the folder.
bool plan_from_json(Arena *arena, Bytes json, Plan *plan, Error *error);

// From a capture's folder. The error says when it has none.
bool plan_load(Arena *arena, const char *folder, Plan *plan, Error *error);

// Named by its contents and its kernel, so that it replaces no other plan's and passes for no other kernel's.
const char *plan_module_file(Arena *arena, uint64_t kernel_hash, ShaderCode code);

// That the program's output changes, and in which kernels; null when all are exact.
const char *plan_inexactness(Arena *arena, const Plan *plan);

// The bits of one entry of `values`, one number for each member.
bool plan_parse_values(const PlanKernel *kernel, const char *values, uint64_t *bits, Error *error);
