#include "advise/program_question.h"

#include "base/os.h"
#include "base/path.h"
#include "rewrite/unroll_loops.h"
#include "spirv/read.h"
#include "spirv/validate.h"

Scalar shape_value(const ProfileShape *shape, Key key) {
    return (Scalar){key.type, profile_pushed(shape, key.member->offset, (uint32_t)scalar_size(key.type))};
}

Rewrite kernel_twin_rewrite(Arena *arena, const KernelQuestion *kernel, const MemberSet *set) {
    Rewrite rewrite = {kernel->shader, FORM_SPEC, .fuses_sums = set->fused};
    for (size_t i = 0; i < kernel->kernel->push.count; i++) {
        if (set->members[i]) {
            Key key = kernel->keys[i];
            LIST_ADD(arena, &rewrite.moves, (Move){key, shape_value(kernel->kernel->shapes.items, key)});
        }
    }
    return rewrite;
}

static PipelineSpecs twin_specs(Arena *arena, const KernelQuestion *kernel, KeySet members,
                                const Rewritten *twin) {
    ProfileShapes shapes = members_pipelines(arena, kernel->kernel, members);
    PipelineSpecs specs = {0};
    LIST_EACH (const ProfileShape *const, shape, &shapes) {
        SpecValues spec = kernel->shader.spec;
        LIST_EACH (const HostValue, member, &twin->host_values) {
            spec_value_set(arena, &spec, (SpecValue){member->spec_id, shape_value(*shape, member->key)});
        }
        LIST_ADD(arena, &specs, spec);
    }
    return specs;
}

bool kernel_twin_make(Arena *arena, const KernelQuestion *kernel, const MemberSet *set, KernelTwin *twin,
                      Error *error) {
    *twin = (KernelTwin){0};
    Rewritten *rewritten = &twin->rewritten;
    Rewrite rewrite = kernel_twin_rewrite(arena, kernel, set);
    if (!spirv_rewrite(arena, &rewrite, rewritten, error)) {
        return false;
    }
    if (!set->unrolled) {
        return true;
    }
    Shader rolled = {rewritten->code, kernel->shader.entry, kernel->shader.spec};
    PipelineSpecs specs = twin_specs(arena, kernel, set->members, rewritten);
    bool ok = unroll_loops(arena, &rolled, &specs, &rewritten->code, error);
    twin->has_short_loops = rewritten->code.words != rolled.code.words;
    return ok;
}

static bool read_shader(Arena *arena, const char *folder, KernelQuestion *question, Error *error) {
    const ProfileKernel *kernel = question->kernel;
    Shader *shader = &question->shader;
    shader->entry = kernel->entry;
    LIST_EACH (const LayerConstant, constant, &kernel->constants) {
        LIST_ADD(arena, &shader->spec, (SpecValue){constant->id, {.bits = constant->bits}});
    }
    Bytes bytes;
    return os_read_file(arena, path_in(arena, folder, kernel->module_file), SPIRV_MAX_BYTES, &bytes, error) &&
           spirv_read(arena, bytes, &shader->code, error) && spirv_validate(shader->code, error) &&
           spirv_interface(arena, shader, &question->interface, error);
}

// An address is another in each run.
static bool may_hold_address(const ShaderInterface *interface, const BlockMember *member) {
    LIST_EACH (const BlockMember, start, &interface->push) {
        if (interface->uses_addresses && start->address != ADDRESS_NEVER && member->offset >= start->offset &&
            member->offset - start->offset < sizeof(uint64_t)) {
            return true;
        }
    }
    return false;
}

// A constant of a narrow type may need a feature that the program did not turn on.
static bool needs_more_of_host(const KernelQuestion *question, Key key) {
    Arena scratch = {0};
    Rewrite rewrite = {question->shader, FORM_SPEC, {&(Move){key, {key.type}}, 1}};
    Rewritten rewritten;
    bool needs_more = scalar_size(key.type) < sizeof(uint32_t) &&
                      (!spirv_rewrite(&scratch, &rewrite, &rewritten, &(Error){0}) || rewritten.duties.count);
    arena_free(&scratch);
    return needs_more;
}

static Key movable_key(Arena *arena, const KernelQuestion *question, const ProfileMember *pushed) {
    const ShaderInterface *interface = &question->interface;
    LIST_EACH (const BlockMember, member, &interface->push) {
        if (member->used && member->offset == pushed->offset && scalar_size(member->type) == pushed->bytes &&
            member->offset <= LAYER_MAX_PUSH_BYTES - pushed->bytes && !may_hold_address(interface, member)) {
            Key key = key_of_member(arena, interface, member);
            return needs_more_of_host(question, key) ? (Key){0} : key;
        }
    }
    return (Key){0};
}

static void find_candidates(Arena *arena, KernelQuestion *question) {
    const ProfileKernel *kernel = question->kernel;
    bool *allowed = key_set_filled(arena, kernel->push.count, false);
    question->keys = ARENA_NEW(arena, Key, kernel->push.count);
    for (size_t i = 0; i < kernel->push.count; i++) {
        question->keys[i] = movable_key(arena, question, &kernel->push.items[i]);
        allowed[i] = question->keys[i].member != NULL;
    }
    question->sets = member_sets_to_try(arena, kernel, allowed);
    LIST_EACH (const SpecConstant, constant, &question->interface.constants) {
        KernelConstants *list = constant->class == CONSTANT_UNUSED ? &question->unused : &question->movable;
        if (constant->class != CONSTANT_PINNED && spec_value_find(&question->shader.spec, constant->id) &&
            list->count < MOST_WEIGHED_CONSTANTS) {
            LIST_ADD(arena, list, constant);
        }
    }
}

// A plan knows a kernel by its hash alone.
static bool has_double(const Profile *profile, const ProfileKernel *kernel) {
    LIST_EACH (const ProfileKernel, other, &profile->kernels) {
        if (other != kernel && other->hash == kernel->hash && other->dispatches && !other->device) {
            return true;
        }
    }
    return false;
}

static const char *find_obstacle(Arena *arena, const ProgramQuestion *program, KernelQuestion *question) {
    const ProfileKernel *kernel = question->kernel;
    bool is_vouched_for = false;
    LIST_EACH (const ProfileCase, saved, &program->profile.cases) {
        if (!text_equal(saved->kernel, kernel->name)) {
            continue;
        }
        if (saved->replay == REPLAY_FAILED) {
            return arena_format(arena, "the replay of %s failed, so no twin can be checked with its values",
                                saved->file);
        }
        LIST_ADD(arena, &question->cases, saved);
        is_vouched_for |= !saved->weak;
        if (saved->replay == REPLAY_DIFFERS) {
            return "its replay does not give the program's output, so no twin can be vouched for";
        }
    }
    if (kernel->device) {
        return arena_format(arena, "it ran on the program's other device, %s", kernel->device);
    }
    if (!question->cases.count || !kernel->module_file || !kernel->shapes.count) {
        return "no case was saved";
    }
    if (has_double(&program->profile, kernel)) {
        return "it ran both with and without a graphics queue, and a plan cannot tell the two apart";
    }
    if (!is_vouched_for) {
        return "the saved dispatch read only zeros or changed nothing, so a wrong twin could match it";
    }
    Error error;
    return read_shader(arena, program->folder, question, &error)
               ? NULL
               : arena_format(arena, "its module cannot be used: %s", error.message);
}

bool program_question_load(Arena *arena, const char *folder, ProgramQuestion *question, Error *error) {
    *question = (ProgramQuestion){folder};
    if (!profile_load(arena, folder, &question->profile, error)) {
        return false;
    }
    LIST_EACH (const ProfileKernel, kernel, &question->profile.kernels) {
        if (kernel->dispatches) {
            LIST_ADD(arena, &question->kernels, (KernelQuestion){kernel});
        }
    }
    LIST_EACH (KernelQuestion, kernel, &question->kernels) {
        kernel->obstacle = find_obstacle(arena, question, kernel);
        if (!kernel->obstacle) {
            find_candidates(arena, kernel);
        }
    }
    return true;
}
