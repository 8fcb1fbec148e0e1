#include "support/spirv_modules.h"

// The class of the constant N, or the reason that pins it.
static const char *verdict_on(Arena *arena, Shader shader) {
    const SpecConstant *constant = key_named(arena, interface_of(arena, shader), "0").constant;
    assert_int_equal(constant->class == CONSTANT_PINNED, constant->reason != NULL);
    return constant->reason ? constant->reason : constant_class_name(constant->class);
}

static const char *verdict_in(Arena *arena, const char *environment, const char *globals, const char *body) {
    const char *source = arena_format(arena,
                                      "#extension GL_KHR_memory_scope_semantics : require\n"
                                      "#extension GL_NV_cooperative_matrix : require\n"
                                      "layout(constant_id = 0) const int N = 2; const int M = N * 2;"
                                      "layout(binding = 0) buffer B { float b[]; }; %s void main() { %s }",
                                      globals, body);
    return verdict_on(arena, compile(arena, environment, source));
}

static const char *verdict(Arena *arena, const char *globals, const char *body) {
    return verdict_in(arena, "vulkan1.1", globals, body);
}

static const char *verdict_on_text(Arena *arena, const char *globals, const char *body) {
    const char *text = arena_format(
        arena, "%s %s %%main = OpFunction %%void None %%fn %%l = OpLabel %s OpReturn OpFunctionEnd",
        HEADING "OpDecorate %n SpecId 0 " TYPES "%n = OpSpecConstant %uint 2 "
                "%m = OpSpecConstantOp %uint IAdd %n %n",
        globals, body);
    return verdict_on(arena, assemble(arena, 3, text));
}

static void a_value_is_movable(void **state) {
    assert_string_equal(verdict(*state, "", "for (int i = 0; i < M; i++) b[i] = max(N, i);"), "movable");
    assert_string_equal(verdict(*state, "void f() { b[M] = 1; }", "f();"), "movable");
}

static void dead_chains_and_uncalled_functions_are_no_use(void **state) {
    assert_string_equal(verdict(*state, "", "b[0] = 1;"), "unused");
    assert_string_equal(verdict_on_text(*state,
                                        "%f = OpFunction %void None %fn %k = OpLabel OpMemoryBarrier %m %m "
                                        "OpReturn OpFunctionEnd",
                                        ""),
                        "unused");
}

static void sizes_pin(void **state) {
    assert_string_equal(verdict(*state, "shared float tile[3][M];", "tile[0][0] = N;"),
                        "sets the length of the array tile");
    assert_string_equal(verdict(*state, "", "float local[M]; local[0] = N;"),
                        "sets the length of the array local");
    const char *workgroup = "layout(local_size_x_id = 0) in; shared float tile[N];";
    assert_string_equal(verdict_in(*state, "vulkan1.1", workgroup, "tile[0] = 1;"),
                        "sets the workgroup size");
    assert_string_equal(verdict_in(*state, "vulkan1.3", workgroup, "tile[0] = 1;"),
                        "sets the workgroup size");
    assert_string_equal(
        verdict(*state, "", "fcoopmatNV<32, gl_ScopeSubgroup, M, 8> m; coopMatStoreNV(m, b, 0, 8, false);"),
        "sets a cooperative matrix's shape");
}

// The verdict on N when `%length`, which the text derives from it, sizes an array.
static const char *verdict_on_length(Arena *arena, const char *text) {
    return verdict_on_text(
        arena,
        arena_format(
            arena,
            "%%one = OpConstant %%uint 1 %%two = OpConstant %%uint 2 %%pair = OpTypeVector %%uint 2 "
            "%%list = OpTypeArray %%uint %%two %%ones = OpConstantComposite %%pair %%one %%one "
            "%%v = OpSpecConstantComposite %%pair %%one %%n %s %%array = OpTypeArray %%uint %%length",
            text),
        "");
}

static void the_parts_of_a_composite_pin_one_by_one(void **state) {
    static const struct {
        const char *composite;
        int part_of_n;
    } cases[] = {
        {"OpSpecConstantComposite %list %n %one", 0},
        {"OpSpecConstantOp %pair VectorShuffle %ones %v 3 2", 0},
        {"OpSpecConstantOp %pair IAdd %ones %v", 1},
        {"OpSpecConstantOp %pair CompositeInsert %n %ones 0", 0},
        {"OpSpecConstantOp %pair CompositeInsert %one %v 0", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int part = 0; part < 2; part++) {
            const char *text =
                arena_format(*state, "%%c = %s %%length = OpSpecConstantOp %%uint CompositeExtract %%c %d",
                             cases[i].composite, part);
            assert_string_equal(verdict_on_length(*state, text),
                                part == cases[i].part_of_n ? "sets an array's length" : "unused");
        }
    }
}

static void operands_that_must_be_constants_pin(void **state) {
    const char *photo = "layout(binding = 1) uniform sampler2D photo;";
    assert_contains(verdict(*state, photo, "b[0] = textureLodOffset(photo, vec2(0), 0, ivec2(M)).x;"),
                    "image offset");
    assert_string_equal(verdict(*state, photo, "b[0] = textureLod(photo, vec2(0), M).x;"), "movable");
    const char *three = "%three = OpConstant %uint 3";
    assert_string_equal(
        verdict_on_text(*state, three, "%x = OpGroupNonUniformIAdd %uint %three ClusteredReduce %three %m"),
        "sets the cluster size of OpGroupNonUniformIAdd");
    assert_string_equal(
        verdict_on_text(*state, three, "%x = OpGroupNonUniformIAdd %uint %three ClusteredReduce %m %three"),
        "movable");
    assert_contains(verdict_on_text(*state, three, "%x = OpImageGather %uint %three %three %m"),
                    "gather component");
    assert_contains(verdict_on_text(*state, three, "OpMemoryBarrier %m %three"), "scope of OpMemoryBarrier");
    assert_contains(verdict_on_text(*state, three, "OpMemoryBarrier %three %m"), "memory semantics");
    assert_contains(
        verdict_on_text(*state, three, "%x = OpLoad %uint %three Aligned|MakePointerVisible 4 %m"), "scope");
    assert_contains(
        verdict_on_text(*state, "%p = OpTypePointer Private %uint %v = OpVariable %p Private %m", ""),
        "initialiser");
}

static void a_broadcast_id_pins_before_spirv_1_5(void **state) {
    const char *text = HEADING "OpDecorate %n SpecId 0 " TYPES
                               "%n = OpSpecConstant %uint 2 %three = OpConstant %uint 3" MAIN(
                                   "%x = OpGroupNonUniformBroadcast %uint %three %three %n");
    assert_contains(verdict_on(*state, assemble(*state, 4, text)), "broadcast id");
    assert_string_equal(verdict_on(*state, assemble(*state, 5, text)), "movable");
}

static void instructions_newer_than_the_headers_pin_only_their_constant_operands(void **state) {
    assert_string_equal(verdict_on_text(*state, "!0x71168 %matrix %uint %n %m %n %n", ""),
                        "sets a cooperative matrix's shape");
    assert_string_equal(verdict_on_text(*state, "!0x414fa %layout %m %m", ""),
                        "sets the type of a tensor layout or view");
    assert_string_equal(verdict_on_text(*state, "!0x414a8 %vector %uint %m", ""), "sets a vector's length");
    assert_string_equal(verdict_on_text(*state, "!0x4116e %uint %all %m", ""), "fills a replicated constant");
    // The dimensions of a tensor layout, and an operand of OpFmaKHR.
    assert_string_equal(verdict_on_text(*state, "%u = OpUndef %uint", "!0x514fd %uint %x %u %m"), "movable");
    assert_string_equal(verdict_on_text(*state, "", "!0x6114b %uint %x %m %m %m"), "movable");
}

static void a_callback_is_part_of_the_entry_point(void **state) {
    static const char callback[] = "%u = OpUndef %uint %f = OpFunction %void None %fn %k = OpLabel "
                                   "%y = OpIAdd %uint %m %m OpReturn OpFunctionEnd";
    assert_string_equal(verdict_on_text(*state, callback, ""), "unused");
    // A reduction, and a tensor load with a function that decodes.
    assert_string_equal(verdict_on_text(*state, callback, "!0x614f6 %uint %x %u !1 %f"), "movable");
    assert_string_equal(verdict_on_text(*state, callback, "!0x914f7 %uint %x %u %u %u !0 !2 %f"), "movable");
}

static void unknown_instructions_pin(void **state) {
    assert_contains(verdict_on_text(*state, "", "!0x0002fde8 %m"),
                    "unknown instruction (opcode 65000 at byte");
    assert_contains(verdict_on_text(*state, "!0x0003fde9 %type %m", ""), "opcode 65001");
    assert_contains(verdict_on_text(*state, "!0x00050034 %uint %x !65002 %m", ""), "opcode 65002");
}

static void a_literal_that_equals_an_id_is_no_use(void **state) {
    const char *every_id = "%v = OpUndef %uint %x = OpCompositeExtract %uint %v 1 2 3 4 5 6 7 8 9";
    assert_string_equal(verdict_on_text(*state, "", every_id), "unused");
}

static void declarations_of_one_id_are_one_constant(void **state) {
    Shader shader = compile(*state, "vulkan1.1",
                            "layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint BLOCK = 32;"
                            "layout(binding = 0) buffer B { uint b[]; }; void main() { b[0] = BLOCK; }");
    const ShaderInterface *interface = interface_of(*state, shader);
    assert_int_equal(interface->constants.count, 1);
    assert_string_equal(interface->constants.items[0].name, "BLOCK");
    assert_int_equal(interface->constants.items[0].defaults.count, 2);
    assert_int_equal(interface->constants.items[0].class, CONSTANT_PINNED);
}

static void decoration_groups_count(void **state) {
    Shader shader = assemble(
        *state, 0,
        HEADING "OpDecorate %group SpecId 0 %group = OpDecorationGroup OpGroupDecorate %group %n " TYPES
                "%n = OpSpecConstant %uint 2" MAIN("%x = OpIAdd %uint %n %n"));
    assert_string_equal(verdict_on(*state, shader), "movable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_value_is_movable),
        TEST(dead_chains_and_uncalled_functions_are_no_use),
        TEST(sizes_pin),
        TEST(the_parts_of_a_composite_pin_one_by_one),
        TEST(operands_that_must_be_constants_pin),
        TEST(a_broadcast_id_pins_before_spirv_1_5),
        TEST(instructions_newer_than_the_headers_pin_only_their_constant_operands),
        TEST(a_callback_is_part_of_the_entry_point),
        TEST(unknown_instructions_pin),
        TEST(a_literal_that_equals_an_id_is_no_use),
        TEST(declarations_of_one_id_are_one_constant),
        TEST(decoration_groups_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
