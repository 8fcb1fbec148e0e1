#include "support/testing.h"

#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "case/variant_build.h"
#include "case/writer.h"
#include "data/fill.h"
#include "data/npy.h"

static const char shader[] = "#version 450\n"
                             "layout(local_size_x_id = 0) in;"
                             "layout(constant_id = 1) const float SCALE = 1;"
                             "layout(push_constant) uniform Push { int n; vec2 shift; };"
                             "layout(binding = 0) readonly buffer A { float a[]; };"
                             "layout(binding = 1) readonly buffer B { int b[]; };"
                             "layout(binding = 2) uniform U { uint bias; };"
                             "layout(set = 1, binding = 10) buffer C { float c[]; };"
                             "void main() { c[gl_GlobalInvocationID.x] = a[n] * SCALE + shift.y + b[bias]; }";

static Experiment experiment_of(Arena *arena, const char *command, Shape *shape) {
    StringList words = text_split(arena, command, ' ');
    FileCache *files = ARENA_NEW(arena, FileCache, 1);
    files->arena = arena;
    Options options;
    Case loaded;
    VariantPlans plans;
    Experiment experiment = {0};
    Error error;
    assert_succeeds(options_parse(arena, words.count, words.items, &options, &error) &&
                        case_load(arena, &options, files, &loaded, &error) &&
                        case_open_shape(arena, &loaded, 0, shape, &error) &&
                        plans_for_run(arena, shape, &plans, &error) &&
                        plans_to_experiment(arena, shape, &plans, 0, &experiment, &error),
                    &error);
    return experiment;
}

static void add_bytes(Text *text, Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++) {
        text_add(text, "%02x", bytes.data[i]);
    }
    text_add(text, " ");
}

static void add_resources(Text *text, const Resources *resources) {
    LIST_EACH (const Resource, resource, resources) {
        if (resource->kind == RESOURCE_SAMPLER) {
            text_add(text, "sampler %d %d %d ", resource->sampler.linear, resource->sampler.wrap,
                     resource->sampler.reduction);
            continue;
        }
        uint8_t *contents = arena_alloc(text->arena, resource_size(resource), 1);
        fill_part(resource, 1, 0, contents, resource_size(resource));
        text_add(text, "%s %d %d %g %g ", scalar_type_name(resource->type), resource->ignored,
                 resource->unordered, resource->tolerance.rtol, resource->tolerance.atol);
        add_bytes(text, (Bytes){contents, resource_size(resource)});
        add_bytes(text, resource->expected);
        LIST_EACH (const AddressPatch, patch, &resource->addresses) {
            text_add(text, "%d=%s+%d ", (int)patch->at, patch->target.name, (int)patch->offset);
        }
    }
}

static const char *id_text(Text *text, ResourceId id) {
    return resource_describe(text->arena, &(Resource){id});
}

static void add_wiring(Text *text, const Pass *pass) {
    const Dispatch *dispatch = &pass->dispatch;
    text_add(text, "%d x%u %s %d %s@%zu ", pass->kind, pass->repeat, id_text(text, pass->cleared),
             dispatch->indirect, id_text(text, dispatch->grid), (size_t)dispatch->grid_offset);
    LIST_EACH (const Bind, bind, &dispatch->binds) {
        bool is_uniform = bind->resource.name && strchr(bind->resource.name, ' '); // and named after its pass
        text_add(text, "%u[%u]=%s@%zu+%zu:%s ", bind->slot.binding, bind->element,
                 is_uniform ? "" : id_text(text, bind->resource), (size_t)bind->offset, (size_t)bind->range,
                 id_text(text, bind->sampler));
    }
    LIST_EACH (const AddressPatch, patch, &dispatch->addresses) {
        text_add(text, "%zu=%s+%zu ", (size_t)patch->at, id_text(text, patch->target), (size_t)patch->offset);
    }
}

// All that decides what runs, and how it is judged.
static const char *spelled_out(Arena *arena, const Experiment *experiment) {
    Text text = {.arena = arena};
    for (; experiment; experiment = experiment->probe) {
        text_add(&text, "robust %d\n", experiment->robust);
        add_resources(&text, &experiment->resources);
        LIST_EACH (const Variant, variant, &experiment->variants) {
            add_resources(&text, &variant->resources);
            LIST_EACH (const Pass, pass, &variant->passes) {
                const Dispatch *dispatch = &pass->dispatch;
                text_add(&text, "\n%u,%u,%u %u %d %d ", dispatch->groups[0], dispatch->groups[1],
                         dispatch->groups[2], dispatch->subgroup_size, dispatch->any_subgroup_size,
                         dispatch->full_subgroups);
                LIST_EACH (const SpecValue, spec, &dispatch->shader.spec) {
                    text_add(&text, "%u=%s ", spec->id, scalar_format(arena, spec->value));
                }
                add_wiring(&text, pass);
                add_bytes(&text, dispatch->push);
                add_bytes(&text, shader_code_bytes(dispatch->shader.code));
            }
        }
    }
    return text_string(&text);
}

// Removes the folder.
static void assert_comes_back(Arena *arena, const char *folder, const char *command, size_t variants) {
    Error error;
    Shape shape;
    Experiment before = experiment_of(arena, command, &shape);
    const char *written = arena_format(arena, "%s/#null:{}.yaml", folder);
    assert_succeeds(case_write(written, &shape.spec, (CaseExtras){0}, &error), &error);
    Experiment after = experiment_of(arena, arena_format(arena, "unswitch run %s", written), &shape);
    os_remove_temporary_folder(folder);
    assert_int_equal(after.variants.count, variants);
    assert_string_equal(spelled_out(arena, &after), spelled_out(arena, &before));
}

static void assert_round_trip(Arena *arena, const char *flags, size_t variants) {
    Error error;
    const char *folder = os_make_temporary_folder(arena, &error);
    const char *source = arena_format(arena, "%s/a.comp", folder);
    const char *data = arena_format(arena, "%s/data.npy", folder);
    const float numbers[] = {1, -2, 0.1F, 4};
    assert_succeeds(
        os_write_file(source, shader, strlen(shader), &error) &&
            npy_write(data, SCALAR_F32, (Bytes){(const uint8_t *)numbers, sizeof numbers}, &error),
        &error);
    assert_comes_back(arena, folder,
                      arena_format(arena,
                                   "unswitch run %s --push n=-1,shift=0.5,0.1 --uniform bias=3 --threads 4,2 "
                                   "--buffer 0=f32:@%s --buffer 1.10=f32:4 --expect 1.10=%s %s",
                                   source, data, data, flags),
                      variants);
}

static void passes_come_back_with_their_binds_addresses_and_scratch(void **state) {
    static const char source[] =
        "#version 450\n#extension GL_EXT_buffer_reference : require\n"
        "layout(buffer_reference) buffer Words { uint v[]; };"
        "layout(push_constant) uniform Push { Words words; };"
        "layout(binding = 0) buffer A { float a[]; } parts[2];"
        "layout(binding = 1) uniform sampler2D picture;"
        "void main() { parts[1].a[words.v[0]] = textureLod(picture, vec2(0), 0).x; }";
    static const char yaml[] =
        "shader: a.comp\nlet: {N: 64}\ntune: {N: [64, 128]}\nignore: scratch\n"
        "buffers: {scratch: f32:N, grid: 'u32:4:const:1,@8=address(far)+4', far: u32:2}\n"
        "images: {photo: rgb10_a2:2x2:random:0:1/4, flat: r16f:2x2:const:3}\nsamplers: {soft: "
        "linear:mirror:min}\n"
        "bind: {parts: [scratch, scratch@64+32], picture: photo:soft}\n"
        "push: {words: address(grid) + 4}\n"
        "passes: [{clear: scratch}, {groups: N, repeat: 3, bind: {1: flat:soft}}, {groups: {indirect: "
        "grid@4}}]";
    Error error;
    const char *folder = os_make_temporary_folder(*state, &error);
    const char *path = arena_format(*state, "%s/a.yaml", folder);
    assert_succeeds(
        os_write_file(arena_format(*state, "%s/a.comp", folder), source, strlen(source), &error) &&
            os_write_file(path, yaml, strlen(yaml), &error),
        &error);
    assert_comes_back(*state, folder, arena_format(*state, "unswitch run %s", path), 2);
}

static void one_dispatch_comes_back_with_its_checks(void **state) {
    assert_round_trip(*state,
                      "--buffer 1=i32:8:random:-5:5 --local 2 --robust --rtol 0.001 --atol 1e-7 --unordered "
                      "1.10 --ignore 1 --subgroup-size 8",
                      1);
}

static void forms_and_their_probes_come_back(void **state) {
    assert_round_trip(
        *state, "--buffer 1=i32:8:const:7 --spec SCALE=0.3 --vary SCALE,n --values n=1,2 --forms ubo,hoisted",
        3);
}

static void each_tuned_point_comes_back_with_its_own_grid(void **state) {
    assert_round_trip(
        *state,
        "--buffer 1=i32:8:zero,b=index,@2/8=f16:random --tune 0=1,2,4 --subgroup-size any --full-subgroups",
        3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_dispatch_comes_back_with_its_checks),
        TEST(passes_come_back_with_their_binds_addresses_and_scratch),
        TEST(forms_and_their_probes_come_back),
        TEST(each_tuned_point_comes_back_with_its_own_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
