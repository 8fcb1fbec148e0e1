#include "advise/program_plan.h"

#include <string.h>

#include "advise/changes.h"
#include "base/os.h"
#include "base/path.h"
#include "capture/folder.h"
#include "inspect/change_names.h"
#include "model/series.h"

static const char *values_in(Arena *arena, const ProfileShape *shape, const Moves *moves) {
    StringList values = {0};
    LIST_EACH (const Move, move, moves) {
        LIST_ADD(arena, &values, scalar_format(arena, shape_value(shape, move->key)));
    }
    return text_join(arena, &values, ", ");
}

static const char *add_module(Arena *arena, const ProfileKernel *kernel, ShaderCode code,
                              AdvisedPlan *advised) {
    TwinModule module = {plan_module_file(arena, kernel->hash, code), code};
    LIST_ADD(arena, &advised->modules, module);
    return module.file;
}

static bool add_kernel(Arena *arena, const KernelAdvice *advice, AdvisedPlan *advised, Error *error) {
    const KernelQuestion *question = advice->question;
    const ProfileKernel *kernel = question->kernel;
    Rewrite rewrite = kernel_twin_rewrite(arena, question, &advice->timed.items[advice->rolled].set);
    const MemberSet *set = advised_set(advice);
    Rewritten rewritten;
    KernelTwin unrolled = {0};
    if (!spirv_rewrite(arena, &rewrite, &rewritten, error) ||
        (set->unrolled && !kernel_twin_make(arena, question, set, &unrolled, error))) {
        return FAIL_AT(error, "kernel %s: ", kernel->name);
    }
    PlanKernel planned = {kernel->name,
                          kernel->hash,
                          add_module(arena, kernel, rewritten.code, advised),
                          kernel->module_file,
                          kernel->entry,
                          .inexact = advice->is_inexact,
                          .saved = advised_saving(advice),
                          .compile_ns = advice->compile_ns};
    if (set->unrolled) {
        planned.unrolled_file = add_module(arena, kernel, unrolled.rewritten.code, advised);
    }
    LIST_EACH (const HostValue, value, &rewritten.host_values) {
        const BlockMember *member = value->key.member;
        LIST_ADD(arena, &planned.members,
                 (PlanMember){member->path, member->offset, member->type, value->spec_id});
    }
    ProfileShapes shapes = members_pipelines(arena, kernel, set->members);
    LIST_EACH (const ProfileShape *const, shape, &shapes) {
        LIST_ADD(arena, &planned.values, values_in(arena, *shape, &rewrite.moves));
    }
    SourceChange change = source_change_start(arena, &question->interface);
    source_change_add(arena, &change, &question->interface, &rewrite, &rewritten);
    change_leave_room_before_ids(&change);
    LIST_ADD(arena, &advised->plan.kernels, planned);
    LIST_ADD(arena, &advised->changes, change);
    return true;
}

static uint32_t count_values(const Profile *profile, uint64_t module_hash, const SpecConstant *constant) {
    Arena scratch = {0};
    ScalarList values = {0};
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        LIST_EACH (const LayerConstant, given, &kernel->constants) {
            Scalar value = {constant->type, given->bits};
            if (kernel->module_hash == module_hash && given->id == constant->id &&
                !scalar_list_has(&values, value)) {
                LIST_ADD(&scratch, &values, value);
            }
        }
    }
    arena_free(&scratch);
    return (uint32_t)values.count;
}

static void add_idle(Arena *arena, const Profile *profile, const ProfileKernel *kernel,
                     const KernelConstants *constants, Plan *plan) {
    LIST_EACH (const SpecConstant *const, constant, constants) {
        LIST_ADD(arena, &plan->idle_constants,
                 (IdleConstant){kernel->name, (*constant)->name, (*constant)->id,
                                count_values(profile, kernel->module_hash, *constant)});
    }
}

bool advised_plan_make(Arena *arena, const ProgramAdvice *advice, LayerDeviceIds ids, AdvisedPlan *advised,
                       Error *error) {
    const Profile *profile = &advice->question->profile;
    *advised =
        (AdvisedPlan){{UNSWITCH_VERSION, advice->device->name, ids, .rtol = advice->question->tolerance.rtol,
                       .atol = advice->question->tolerance.atol, .busy_ns = saving_whole_ns(profile),
                       .saved = advice->saved}};
    LIST_EACH (const KernelAdvice, kernel, &advice->kernels) {
        const ProfileKernel *profiled = kernel->question->kernel;
        if (kernel->reason) {
            LIST_ADD(arena, &advised->plan.unplanned, (UnplannedKernel){profiled->name, kernel->reason});
        } else if (!add_kernel(arena, kernel, advised, error)) {
            return false;
        }
        add_idle(arena, profile, profiled, &kernel->idle, &advised->plan);
        add_idle(arena, profile, profiled, &kernel->question->unused, &advised->plan);
    }
    return true;
}

static void remove_earlier_modules(Arena *arena, const char *folder, const AdvisedPlan *advised) {
    const char *modules = path_in(arena, folder, PLAN_MODULES_FOLDER);
    StringList names = os_list_folder(arena, modules);
    LIST_EACH (const char *, name, &names) {
        bool stays = !capture_folder_names_module(*name);
        LIST_EACH (const TwinModule, module, &advised->modules) {
            stays |= text_equal(path_file_name(module->file), *name);
        }
        if (!stays) {
            os_remove_tree(path_in(arena, modules, *name));
        }
    }
    os_remove_if_empty(modules);
}

bool advised_plan_write(const char *folder, const AdvisedPlan *advised, Error *error) {
    Arena arena = {0};
    bool ok = os_make_folders(path_in(&arena, folder, PLAN_MODULES_FOLDER), error);
    LIST_EACH (const TwinModule, module, &advised->modules) {
        Bytes code = shader_code_bytes(module->code);
        ok = ok && os_write_file(path_in(&arena, folder, module->file), code.data, code.size, error);
    }
    Text json = {.arena = &arena};
    plan_to_json(&json, &advised->plan);
    ok = ok && os_write_file(path_in(&arena, folder, PLAN_FILE), json.data, json.length, error);
    if (ok) {
        remove_earlier_modules(&arena, folder, advised);
    }
    arena_free(&arena);
    return ok;
}
