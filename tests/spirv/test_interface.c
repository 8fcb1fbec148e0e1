#include "base/text.h"
#include "rewrite/workgroup_size.h"
#include "spirv/read.h"
#include "spirv/requirements.h"
#include "spirv/validate.h"
#include "support/spirv_modules.h"

static const char *list_members(Arena *arena, const BlockMembers *members) {
    Text text = {.arena = arena};
    LIST_EACH (const BlockMember, member, members) {
        text_add(&text, "%s@%u:%s%s ", member->path, member->offset, scalar_type_name(member->type),
                 member->used ? "*" : "");
    }
    return text_string(&text);
}

static ShaderRequirements needs_of(Arena *arena, Shader shader) {
    ShaderRequirements needs;
    Error error;
    assert_succeeds(spirv_requirements(arena, &shader, &needs, &error), &error);
    return needs;
}

static const char *needs_refusal(Arena *arena, Shader shader) {
    ShaderRequirements needs;
    Error error;
    assert_false(spirv_requirements(arena, &shader, &needs, &error));
    return arena_string(arena, error.message);
}

static void takes_a_push_block_apart(void **state) {
    Shader shader = compile(*state, "vulkan1.2",
                            "struct Light { int16_t count; double power; };"
                            "layout(push_constant) uniform P { uint n; uvec2 size; Light lights[2];"
                            "  layout(row_major) mat2 turn; uint8_t last; } p;"
                            "layout(binding = 0) buffer B { uint b[]; };"
                            "void main() { b[p.size.y] = uint(p.lights[1].count + p.turn[1][0]); }");
    const ShaderInterface *interface = interface_of(*state, shader);
    assert_string_equal(list_members(*state, &interface->push),
                        "n@0:u32 size[0]@8:u32 size[1]@12:u32* lights[0].count@16:i16 lights[0].power@24:f64 "
                        "lights[1].count@32:i16* lights[1].power@40:f64 turn[0][0]@48:f32 turn[0][1]@56:f32 "
                        "turn[1][0]@52:f32* turn[1][1]@60:f32 last@64:u8 ");
    assert_int_equal(interface->push_bytes, 68);
    assert_string_equal(interface->push_name, "p");
}

static void describes_bindings_by_their_use(void **state) {
    Shader shader =
        compile(*state, "vulkan1.0",
                "layout(set = 1, binding = 0) buffer Sums { uint count; float sums[]; } totals;"
                "layout(binding = 3) buffer Halves { float16_t halves[]; };"
                "layout(binding = 3) buffer Quads { vec4 quads[]; };"
                "layout(binding = 1) buffer Out { int results[]; };"
                "layout(binding = 2) uniform U { float scales[2]; };"
                "layout(binding = 4) buffer Idle { int idle[]; };"
                "void main() { results[atomicAdd(totals.count, 1)] = int(quads[0].x * scales[1]); }");
    const ShaderInterface *interface = interface_of(*state, shader);
    Text text = {.arena = *state};
    LIST_EACH (const Binding, binding, &interface->bindings) {
        text_add(&text, "%u.%u %s %s%s%s%s %s %d+%u; ", binding->slot.set, binding->slot.binding,
                 binding->name, binding_is_uniform(binding) ? "u" : "s", binding->read ? "r" : "",
                 binding->written ? "w" : "", binding->used ? "" : "-",
                 binding->has_type ? scalar_type_name(binding->type) : "mixed", (int)binding->least_bytes,
                 binding->stride);
    }
    assert_string_equal(text_string(&text),
                        "0.1 results sw i32 0+4; 0.2 scales ur f32 20+0; 0.3 quads sr f32 0+16; "
                        "0.4 idle s- i32 0+4; 1.0 totals srw mixed 4+4; ");
    BlockMembers scales =
        interface->bindings.count > 1 ? interface->bindings.items[1].members : (BlockMembers){0};
    assert_string_equal(list_members(*state, &scales), "scales[0]@0:f32 scales[1]@16:f32* ");
    assert_int_equal(interface->free_slot.binding, 5);
    assert_int_equal(needs_of(*state, shader).bindings.count, 4);
}

static void describes_images_arrays_and_addresses(void **state) {
    Shader shader =
        compile(*state, "vulkan1.2",
                "#extension GL_EXT_buffer_reference : require\n"
                "layout(buffer_reference) buffer Far { float x; };"
                "layout(push_constant) uniform P { Far far; };"
                "layout(binding = 0, r32f) uniform image2D picture;"
                "layout(binding = 1) uniform sampler2D photo;"
                "layout(binding = 2) buffer B { float x; } many[2];"
                "layout(binding = 3) uniform sampler idle;"
                "void main() { far.x = imageLoad(picture, ivec2(0)).x + texelFetch(photo, ivec2(0), 0).x"
                "  + many[1].x; }");
    const ShaderInterface *interface = interface_of(*state, shader);
    assert_int_equal(interface->push.items[0].address, ADDRESS_POINTER);
    const Binding *picture = interface->bindings.items;
    assert_string_equal(binding_kind_name(*state, picture), "storage 2D image");
    assert_int_equal(picture->image.format, TEXEL_R32F);
    assert_true(picture->read && !picture->written);
    assert_string_equal(binding_kind_name(*state, picture + 1), "sampled 2D image with a sampler");
    const Binding *many = &interface->bindings.items[2];
    assert_int_equal(many->kind, BINDING_STORAGE_BUFFER);
    assert_int_equal(many->count, 2);
    assert_int_equal(interface->bindings.items[3].kind, BINDING_SAMPLER);
    assert_int_equal(bindings_unsupported(*state, &interface->bindings).count, 0);
}

static void tells_a_passed_constant_from_a_dynamic_index(void **state) {
    const Binding *arrays =
        interface_of(
            *state,
            compile(
                *state, "vulkan1.1",
                "layout(binding = 0) buffer A { int v; } a[2]; layout(binding = 1) buffer B { int v; } b[2];"
                "layout(binding = 2) buffer C { int v; } c[2];"
                "void f(const int i, const int j) { b[i].v = c[j].v; }"
                "void main() { f(0, a[1].v); f(1, 1); }"))
            ->bindings.items;
    assert_int_equal(arrays[0].indexing, INDEXING_CONSTANT);
    assert_int_equal(arrays[1].indexing, INDEXING_PASSED_CONSTANT);
    assert_int_equal(arrays[2].indexing, INDEXING_DYNAMIC);
}

static void names_images_that_cannot_be_supplied(void **state) {
    Shader shader = compile(*state, "vulkan1.2",
                            "layout(binding = 0) uniform sampler2DMS samples;"
                            "layout(binding = 1, r32f) uniform image2D flat_one;"
                            "layout(binding = 1, r32f) uniform image3D deep_one;"
                            "void main() { imageStore(flat_one, ivec2(0), texelFetch(samples, ivec2(0), 0)"
                            "  + imageLoad(deep_one, ivec3(0))); }");
    const char *refusal = needs_refusal(*state, shader);
    assert_contains(refusal, "the multisampled 2D image with a sampler samples (binding 0.0)");
    assert_contains(refusal, "flat_one (binding 0.1), which is not declared as one kind of image");
}

static void stays_within_its_tables_on_invalid_modules(void **state) {
    Shader shader = assemble(
        *state, 0,
        HEADING
        "OpMemberDecorate %P 0 Offset 0 OpMemberDecorate %P 0 MatrixStride 4 " TYPES
        "%f = OpTypeFloat 32 %v = OpTypeVector %f 4 %m = OpTypeMatrix %v 2 "
        "%P = OpTypeStruct %m %p = OpTypePointer PushConstant %P %push = OpVariable %p PushConstant" MAIN(
            "%x = OpLoad %P %late") "%late = OpVariable %p PushConstant");
    const ShaderInterface *interface = interface_of(*state, shader);
    assert_true(interface->push.count > 0);
    LIST_EACH (const BlockMember, member, &interface->push) {
        assert_true(member->offset + scalar_size(member->type) <= interface->push_bytes);
    }
}

static void asks_which_entry_point(void **state) {
    Shader shader =
        assemble(*state, 0,
                 "OpCapability Shader OpMemoryModel Logical GLSL450 "
                 "OpEntryPoint GLCompute %main \"a\" OpEntryPoint GLCompute %other \"b\" "
                 "OpExecutionMode %main LocalSize 2 1 1 OpExecutionMode %other LocalSize 3 1 1 " TYPES MAIN(
                     "") "%other = OpFunction %void None %fn %l = OpLabel OpReturn OpFunctionEnd");
    assert_contains(needs_refusal(*state, shader), "--entry one of: a (compute), b (compute)");
    shader.entry = "c";
    assert_contains(needs_refusal(*state, shader), "no entry point c");
    shader.entry = "b";
    assert_int_equal(needs_of(*state, shader).workgroup_size[0], 3);
}

static uint64_t shared_words(Arena *arena, const char *length, int a, int b) {
    const char *source =
        arena_format(arena,
                     "layout(constant_id = 0) const int A = 9; layout(constant_id = 1) const int B = 2;"
                     "const ivec2 V = ivec2(A, B); shared uint tile[%s]; void main() { tile[0] = 1; }",
                     length);
    Shader shader = compile(arena, "vulkan1.1", source);
    LIST_ADD(arena, &shader.spec, (SpecValue){0, scalar_from_integer(SCALAR_I32, (uint64_t)a)});
    LIST_ADD(arena, &shader.spec, (SpecValue){1, scalar_from_integer(SCALAR_I32, (uint64_t)b)});
    return needs_of(arena, shader).shared_bytes / 4;
}

static void evaluates_chains_of_constants(void **state) {
    assert_int_equal(
        shared_words(*state, "A * B + (A - B) / 2 + A % B + (A << 2) + (A ^ B | 8) + (~A & 3)", 7, 3), 64);
    assert_int_equal(shared_words(*state, "100 + A / B + (A >> 1) + -B", -7, 2), 91);
    assert_int_equal(shared_words(*state, "(uint(A) >> 28) + uint(A) / 0x40000000u + uint(A) % 10u", -7, 2),
                     27);
    assert_int_equal(
        shared_words(*state, "(A < B ? 1 : 2) + (!(uint(A) >= uint(B) == (A == B)) ? 10 : 20)", -7, 2), 11);
    assert_int_equal(shared_words(*state, "(A > B || A <= -8 ? 1 : 2) + (B != 0 ? A / B : 5)", -7, 0), 7);
    assert_int_equal(shared_words(*state, "(V.yx * V + V).x", 7, 3), 28);
    assert_int_equal(shared_words(*state, "200 + int(int8_t(A)) + int(int64_t(B) << 32 >> 31)", 255, 3), 205);
}

static void refuses_sizes_that_constants_make_impossible(void **state) {
    Shader shader = compile(*state, "vulkan1.1",
                            "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int N = 4;"
                            "shared uint tile[N - 2]; void main() { tile[0] = 1; }");
    LIST_ADD(*state, &shader.spec, (SpecValue){1, {SCALAR_I32, 1}});
    assert_contains(needs_refusal(*state, shader), "the array tile has -1 elements");
    shader.spec.items[0] = (SpecValue){0, {SCALAR_U32, 0}};
    assert_contains(needs_refusal(*state, shader), "workgroup size in x is 0");
}

static void sets_the_workgroup_size_in_every_spelling(void **state) {
    static const char *const environments[] = {"vulkan1.0", "vulkan1.3"};
    static const char *const layouts[] = {"", "layout(local_size_x = 8) in;",
                                          "layout(local_size_x_id = 5) in;"};
    static const uint32_t size[3] = {32, 2, 1};
    for (size_t i = 0; i < COUNT_OF(environments) * COUNT_OF(layouts); i++) {
        Shader shader =
            compile(*state, environments[i % 2], arena_format(*state, "%s void main() {}", layouts[i / 2]));
        Error error;
        assert_succeeds(spirv_set_workgroup_size(*state, &shader, size, &error), &error);
        assert_succeeds(spirv_validate(shader.code, &error), &error);
        const ShaderInterface *interface = interface_of(*state, shader);
        assert_memory_equal(interface->workgroup_size, size, sizeof size);
        assert_int_equal(interface->workgroup_constants[0] != NULL, i / 2 == 2);
    }
}

static void does_not_force_a_computed_workgroup_size(void **state) {
    Shader shader =
        assemble(*state, 0,
                 HEADING "OpDecorate %n SpecId 0 OpDecorate %size BuiltIn WorkgroupSize " TYPES
                         "%v3 = OpTypeVector %uint 3 %one = OpConstant %uint 1 %n = OpSpecConstant %uint 4 "
                         "%x = OpSpecConstantOp %uint IMul %n %n "
                         "%size = OpSpecConstantComposite %v3 %x %one %one" MAIN(""));
    Error error;
    assert_succeeds(spirv_set_workgroup_size(*state, &shader, (uint32_t[]){16, 2, 0}, &error), &error);
    assert_false(spirv_set_workgroup_size(*state, &shader, (uint32_t[]){8, 1, 1}, &error));
    assert_contains(error.message, "is 16, not 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(takes_a_push_block_apart),
        TEST(describes_bindings_by_their_use),
        TEST(describes_images_arrays_and_addresses),
        TEST(tells_a_passed_constant_from_a_dynamic_index),
        TEST(names_images_that_cannot_be_supplied),
        TEST(stays_within_its_tables_on_invalid_modules),
        TEST(asks_which_entry_point),
        TEST(evaluates_chains_of_constants),
        TEST(refuses_sizes_that_constants_make_impossible),
        TEST(sets_the_workgroup_size_in_every_spelling),
        TEST(does_not_force_a_computed_workgroup_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
