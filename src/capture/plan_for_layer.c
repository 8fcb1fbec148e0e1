#include "capture/plan_for_layer.h"

#include "base/os.h"
#include "base/path.h"
#include "spirv/interface.h"
#include "spirv/read.h"
#include "spirv/validate.h"

typedef struct {
    ShaderCode code;
    ShaderInterface interface;
} PlannedModule;

static bool read_module(Arena *arena, const char *path, const char *entry, PlannedModule *module,
                        Error *error) {
    Bytes bytes;
    return os_read_file(arena, path, SPIRV_MAX_BYTES, &bytes, error) &&
           ((spirv_read(arena, bytes, &module->code, error) &&
             spirv_interface(arena, &(Shader){module->code, entry}, &module->interface, error)) ||
            FAIL_AT(error, "%s: ", path));
}

static const SpecConstant *find_constant(const PlannedModule *module, uint32_t id) {
    LIST_EACH (const SpecConstant, constant, &module->interface.constants) {
        if (constant->id == id) {
            return constant;
        }
    }
    return NULL;
}

static bool check_member(const PlanMember *member, const PlannedModule *twin, const PlannedModule *original,
                         Error *error) {
    const SpecConstant *constant = find_constant(twin, member->constant);
    if (!constant || constant->type != member->type || find_constant(original, member->constant)) {
        return FAIL(error, EXIT_BAD_INPUT, "its module has no new %s constant %u for the member at %u",
                    scalar_type_name(member->type), member->constant, member->offset);
    }
    LIST_EACH (const BlockMember, pushed, &twin->interface.push) {
        if (pushed->offset == member->offset && scalar_size(pushed->type) == scalar_size(member->type)) {
            return true;
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "its module has no %s push member at %u",
                scalar_type_name(member->type), member->offset);
}

// A constant whose member was taken out of the plan would keep one value for good.
static bool check_constant(const SpecConstant *constant, const PlanKernel *kernel,
                           const PlannedModule *original, Error *error) {
    bool is_set = !kernel->original || find_constant(original, constant->id);
    LIST_EACH (const PlanMember, member, &kernel->members) {
        is_set |= member->constant == constant->id;
    }
    return is_set || FAIL(error, EXIT_BAD_INPUT, "no member sets its module's constant %u", constant->id);
}

// A module from elsewhere than `advise` has no such name, and is taken on trust.
static bool check_own_module(Arena *arena, const PlanKernel *kernel, const char *file, ShaderCode code,
                             Error *error) {
    return !text_starts_with(file, PLAN_MODULES_FOLDER "/") ||
           text_equal(file, plan_module_file(arena, kernel->hash, code)) ||
           FAIL(error, EXIT_BAD_INPUT, "%s is not the module that was made for the kernel with this hash",
                file);
}

static bool load_twin(Arena *arena, const char *folder, const PlanKernel *kernel, const char *file,
                      const PlannedModule *original, PlannedModule *twin, Error *error) {
    const char *path = path_in(arena, folder, file);
    bool ok = read_module(arena, path, kernel->entry, twin, error) &&
              check_own_module(arena, kernel, file, twin->code, error) &&
              (spirv_validate(twin->code, error) || FAIL_AT(error, "%s: ", path));
    LIST_EACH (const PlanMember, member, &kernel->members) {
        ok = ok && check_member(member, twin, original, error);
    }
    LIST_EACH (const SpecConstant, constant, &twin->interface.constants) {
        ok = ok && check_constant(constant, kernel, original, error);
    }
    return ok;
}

static void add_record(Text *file, LayerRecordKind kind, const void *content, size_t bytes) {
    text_add_bytes(file, (const char *)&(LayerRecord){kind, (uint32_t)bytes}, sizeof(LayerRecord));
    text_add_bytes(file, content, bytes);
    text_add_bytes(file, (const char[8]){0}, LAYER_PADDED(bytes) - bytes);
}

static bool add_kernel(Arena *scratch, Text *file, const char *folder, const PlanKernel *kernel,
                       Error *error) {
    PlannedModule original = {0};
    PlannedModule twin = {0};
    PlannedModule unrolled = {0};
    if ((kernel->original && !read_module(scratch, path_in(scratch, folder, kernel->original), kernel->entry,
                                          &original, error)) ||
        !load_twin(scratch, folder, kernel, kernel->module_file, &original, &twin, error) ||
        (kernel->unrolled_file &&
         !load_twin(scratch, folder, kernel, kernel->unrolled_file, &original, &unrolled, error))) {
        return false;
    }
    Text content = {.arena = scratch};
    LayerPlanKernel head = {kernel->hash, (uint32_t)kernel->members.count, (uint32_t)kernel->values.count,
                            (uint32_t)twin.code.count, (uint32_t)unrolled.code.count};
    text_add_bytes(&content, (const char *)&head, sizeof head);
    LIST_EACH (const PlanMember, member, &kernel->members) {
        LayerPlanMember record = {member->offset, (uint32_t)scalar_size(member->type), member->constant};
        text_add_bytes(&content, (const char *)&record, sizeof record);
    }
    LIST_EACH (const char *, values, &kernel->values) {
        uint64_t bits[LAYER_MAX_PUSH_BYTES];
        if (!plan_parse_values(kernel, *values, bits, error)) {
            return false;
        }
        text_add_bytes(&content, (const char *)bits, kernel->members.count * sizeof *bits);
    }
    text_add_bytes(&content, (const char *)twin.code.words, twin.code.count * sizeof *twin.code.words);
    text_add_bytes(&content, (const char *)unrolled.code.words,
                   unrolled.code.count * sizeof *unrolled.code.words);
    add_record(file, RECORD_PLAN_KERNEL, content.data, content.length);
    return true;
}

bool plan_for_layer(Arena *arena, const char *folder, const Plan *plan, uint32_t most_twins, Bytes *file,
                    Error *error) {
    Text records = {.arena = arena};
    add_record(&records, RECORD_PLAN, &(LayerPlan){LAYER_PROTOCOL, plan->ids, most_twins}, sizeof(LayerPlan));
    LIST_EACH (const PlanKernel, kernel, &plan->kernels) {
        Arena scratch = {0};
        bool added = add_kernel(&scratch, &records, folder, kernel, error);
        arena_free(&scratch);
        if (!added) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "%s: kernel %s: %s\nTake the whole kernel out of the plan, or make the plan again with "
                "`unswitch advise %s`.",
                path_in(arena, folder, PLAN_FILE), kernel->name, arena_string(arena, error->message), folder);
        }
    }
    *file = (Bytes){(const uint8_t *)records.data, records.length};
    return true;
}
