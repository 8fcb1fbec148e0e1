#include "capture/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/random.h"
#include "model/scalar_parse.h"
#include "json/records.h"
#include "json/result_fields.h"

enum { LARGEST_FILE = 16 << 20, MOST_KERNELS = 4096 };

static const JsonField member_fields[] = {
    {FIELD(PlanMember, name, FIELD_TEXT)},
    {FIELD(PlanMember, offset, FIELD_U32), .required = true},
    {FIELD(PlanMember, type, FIELD_CHOICE), .choices = &json_scalar_types, .required = true},
    {FIELD(PlanMember, constant, FIELD_U32), .required = true},
};
static const JsonRecord member_record = RECORD(PlanMember, member_fields);

static const JsonField saved_fields[] = {
    {FIELD(TimeSaved, ns, FIELD_NUMBER)},
    {FIELD(TimeSaved, low_ns, FIELD_NUMBER)},
    {FIELD(TimeSaved, high_ns, FIELD_NUMBER)},
};
static const JsonRecord saved_record = RECORD(TimeSaved, saved_fields);

static const JsonField unplanned_fields[] = {
    {FIELD(UnplannedKernel, name, FIELD_TEXT)},
    {FIELD(UnplannedKernel, reason, FIELD_TEXT)},
};
static const JsonRecord unplanned_record = RECORD(UnplannedKernel, unplanned_fields);

static const JsonField idle_fields[] = {
    {FIELD(IdleConstant, kernel, FIELD_TEXT)},
    {FIELD(IdleConstant, name, FIELD_TEXT)},
    {FIELD(IdleConstant, id, FIELD_U32)},
    {FIELD(IdleConstant, values, FIELD_U32)},
};
static const JsonRecord idle_record = RECORD(IdleConstant, idle_fields);

static const JsonField kernel_fields[] = {
    {FIELD(PlanKernel, name, FIELD_NAME), .required = true},
    {FIELD(PlanKernel, hash, FIELD_HASH), .required = true},
    {FIELD_AS("module", PlanKernel, module_file, FIELD_NAME), .required = true},
    {FIELD(PlanKernel, original, FIELD_TEXT)},
    {FIELD(PlanKernel, entry, FIELD_TEXT)},
    {FIELD(PlanKernel, members, FIELD_RECORDS), .record = &member_record, .required = true},
    {FIELD(PlanKernel, values, FIELD_STRINGS)},
    {FIELD_AS("unrolled_module", PlanKernel, unrolled_file, FIELD_TEXT)},
    {FIELD(PlanKernel, inexact, FIELD_BOOL)},
    {FIELD(PlanKernel, saved, FIELD_RECORD), .record = &saved_record},
    {FIELD(PlanKernel, compile_ns, FIELD_MEASURED)},
};
static const JsonRecord kernel_record = RECORD(PlanKernel, kernel_fields);

// Its members are the plan's own.
static const JsonField device_fields[] = {
    {FIELD_AS("name", Plan, device_name, FIELD_TEXT)},
    {FIELD_AS("vendor_id", Plan, ids.vendor, FIELD_U32), .required = true},
    {FIELD_AS("device_id", Plan, ids.device, FIELD_U32), .required = true},
    {FIELD_AS("driver_version", Plan, ids.driver_version, FIELD_U32), .required = true},
};
static const JsonRecord device_record = RECORD(Plan, device_fields);

static const JsonField plan_fields[] = {
    {FIELD(Plan, version, FIELD_TEXT)},
    {.key = "device", .kind = FIELD_RECORD, .record = &device_record, .required = true},
    {FIELD(Plan, rtol, FIELD_MEASURED)},
    {FIELD(Plan, atol, FIELD_MEASURED)},
    {FIELD(Plan, busy_ns, FIELD_MEASURED)},
    {FIELD(Plan, saved, FIELD_RECORD), .record = &saved_record},
    {FIELD(Plan, kernels, FIELD_RECORDS), .record = &kernel_record, .required = true},
    {FIELD(Plan, unplanned, FIELD_RECORDS), .record = &unplanned_record},
    {FIELD(Plan, idle_constants, FIELD_RECORDS), .record = &idle_record},
};
static const JsonRecord plan_record = RECORD(Plan, plan_fields);

void plan_to_json(Text *out, const Plan *plan) {
    json_record_print(out, PLAN_SCHEMA, &plan_record, plan);
}

const char *plan_module_file(Arena *arena, uint64_t kernel_hash, ShaderCode code) {
    uint64_t hash = kernel_hash;
    for (size_t i = 0; i < code.count; i++) {
        hash = random_at(hash, code.words[i]);
    }
    return arena_format(arena, PLAN_MODULES_FOLDER "/%016" PRIx64 ".spv", hash);
}

const char *plan_inexactness(Arena *arena, const Plan *plan) {
    StringList names = {0};
    LIST_EACH (const PlanKernel, kernel, &plan->kernels) {
        if (kernel->inexact) {
            LIST_ADD(arena, &names, kernel->name);
        }
    }
    const char *rtol = plan->rtol > 0 ? arena_format(arena, " --rtol %g", plan->rtol) : "";
    const char *atol = plan->atol > 0 ? arena_format(arena, " --atol %g", plan->atol) : "";
    return names.count
               ? arena_format(arena,
                              "The plan changes the last bits of what the program computes: the twins of %s "
                              "round otherwise. "
                              "`advise%s%s` allowed that for one dispatch, and later ones may enlarge it.",
                              text_list_whole(arena, &names, "and"), rtol, atol)
               : NULL;
}

bool plan_parse_values(const PlanKernel *kernel, const char *values, uint64_t *bits, Error *error) {
    Arena scratch = {0};
    StringList parts = text_split(&scratch, values, ',');
    bool ok = parts.count == kernel->members.count ||
              FAIL(error, EXIT_BAD_INPUT, "there must be one for each member, which makes %zu, not %zu",
                   kernel->members.count, parts.count);
    for (size_t i = 0; ok && i < parts.count; i++) {
        Scalar value = {0};
        ok = scalar_parse(parts.items[i], kernel->members.items[i].type, &value, error);
        bits[i] = value.bits;
    }
    arena_free(&scratch);
    return ok || FAIL_AT(error, "in the values \"%.200s\": ", values);
}

static bool check_members(const PlanKernel *kernel, Error *error) {
    bool taken[LAYER_MAX_PUSH_BYTES] = {0};
    LIST_EACH (const PlanMember, member, &kernel->members) {
        size_t size = scalar_size(member->type);
        if (member->offset > LAYER_MAX_PUSH_BYTES - size) {
            return FAIL(error, EXIT_BAD_INPUT, "the member at %u ends past the limit of %d pushed bytes",
                        member->offset, LAYER_MAX_PUSH_BYTES);
        }
        if (memchr(taken + member->offset, true, size)) {
            return FAIL(error, EXIT_BAD_INPUT, "the member at %u overlaps another", member->offset);
        }
        memset(taken + member->offset, true, size);
        for (const PlanMember *other = kernel->members.items; other < member; other++) {
            if (other->constant == member->constant) {
                return FAIL(error, EXIT_BAD_INPUT, "two members have the constant %u", member->constant);
            }
        }
    }
    return kernel->members.count ||
           FAIL(error, EXIT_BAD_INPUT, "it has no members; to leave it as it is, take it out of `kernels`");
}

static bool check_inside(const char *file, Error *error) {
    return !file || path_stays_inside(file) ||
           FAIL(error, EXIT_BAD_INPUT, "%s is outside the capture's folder", file);
}

static bool check_kernel(const Plan *plan, const PlanKernel *kernel, Error *error) {
    for (const PlanKernel *other = plan->kernels.items; other < kernel; other++) {
        if (other->hash == kernel->hash) {
            return FAIL(error, EXIT_BAD_INPUT, "it has the hash of %s; keep one of the two", other->name);
        }
    }
    bool ok = check_inside(kernel->module_file, error) && check_inside(kernel->unrolled_file, error) &&
              check_inside(kernel->original, error) && check_members(kernel, error);
    LIST_EACH (const char *, values, &kernel->values) {
        uint64_t bits[LAYER_MAX_PUSH_BYTES];
        ok = ok && plan_parse_values(kernel, *values, bits, error);
    }
    return ok;
}

bool plan_from_json(Arena *arena, Bytes json, Plan *plan, Error *error) {
    static const JsonFileKind kind = {"plan", PLAN_SCHEMA, &plan_record, "`unswitch advise DIR`"};
    *plan = (Plan){0};
    json_t *top = json_record_parse(arena, json, &kind, plan, error);
    if (!top) {
        return false;
    }
    json_decref(top);
    if (plan->kernels.count > MOST_KERNELS) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more kernels than the limit of %d", MOST_KERNELS);
    }
    LIST_EACH (const PlanKernel, kernel, &plan->kernels) {
        if (!check_kernel(plan, kernel, error)) {
            return FAIL_AT(error, "kernel %s: ", kernel->name);
        }
    }
    return true;
}

bool plan_load(Arena *arena, const char *folder, Plan *plan, Error *error) {
    const char *path = path_in(arena, folder, PLAN_FILE);
    if (!os_is_folder(folder)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is no folder; give that of a capture", folder);
    }
    if (!os_file_id(path).exists) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has no " PLAN_FILE "; make one with `unswitch advise %s`",
                    folder, folder);
    }
    Arena scratch = {0};
    Bytes json;
    bool read = os_read_file(&scratch, path, LARGEST_FILE, &json, error) &&
                (plan_from_json(arena, json, plan, error) || FAIL_AT(error, "%s: ", path));
    arena_free(&scratch);
    return read;
}
