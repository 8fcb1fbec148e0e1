// The shapes of rewritten modules, which spirv_rewrite validates. What they compute is tested end to end.
#include <spirv/unified1/spirv.h>

#include "base/text.h"
#include "rewrite/host_values.h"
#include "rewrite/passes.h"
#include "spirv/names.h"
#include "support/spirv_modules.h"

#define OUTPUT "layout(binding = 0) buffer B { uint b[]; };"
#define CONSTANT_N "layout(constant_id = 0) const uint N = 2;"

// Every key gets the value 5, and 1 and 2 to hoist.
static Rewrite request(Arena *arena, Shader shader, Form form, const char *const *keys) {
    const ShaderInterface *interface = interface_of(arena, shader);
    Rewrite rewrite = {shader, form};
    for (; *keys; keys++) {
        Key key = key_named(arena, interface, *keys);
        Move move = {key, scalar_from_integer(key.type, 5)};
        LIST_ADD(arena, &move.hoisted, scalar_from_integer(key.type, 1));
        LIST_ADD(arena, &move.hoisted, scalar_from_integer(key.type, 2));
        LIST_ADD(arena, &rewrite.moves, move);
    }
    return rewrite;
}

#define REQUEST(arena, shader, form, ...) request(arena, shader, form, (const char *[]){__VA_ARGS__, NULL})

static Rewritten granted(Arena *arena, Rewrite rewrite) {
    Rewritten rewritten;
    Error error;
    assert_succeeds(spirv_rewrite(arena, &rewrite, &rewritten, &error), &error);
    return rewritten;
}

static const char *refusal(Arena *arena, Rewrite rewrite) {
    Rewritten rewritten;
    Error error;
    assert_false(spirv_rewrite(arena, &rewrite, &rewritten, &error));
    assert_int_equal(error.status, EXIT_BAD_INPUT);
    return arena_string(arena, error.message);
}

static void new_members_follow_the_padding_of_the_old(void **state) {
    Shader shader = compile(*state, "vulkan1.2",
                            OUTPUT "layout(constant_id = 0) const bool FLAG = true;"
                                   "layout(constant_id = 1) const double REAL = 1;"
                                   "layout(constant_id = 2) const uint8_t BYTE = uint8_t(1);"
                                   "struct S { uvec3 v; }; layout(push_constant) uniform P { S s; };"
                                   "void main() { if (FLAG) b[BYTE] = s.v.x + uint(REAL * b[0]); }");
    Rewritten rewritten = granted(*state, REQUEST(*state, shader, FORM_PUSH, "FLAG", "REAL", "BYTE"));
    assert_int_equal(rewritten.host_values.items[0].offset, 16);
    assert_int_equal(rewritten.host_values.items[1].offset, 24);
    assert_int_equal(rewritten.host_values.items[2].offset, 32);
    assert_int_equal(rewritten.push_bytes, 36);
    const char *text = disassemble(*state, rewritten.code);
    assert_int_equal(count_parts(text, "OpSpecConstant"), 0);
    assert_int_equal(count_parts(text, "OpCapability"),
                     count_parts(disassemble(*state, shader.code), "OpCapability"));
}

static void new_members_follow_every_kind_of_last_member(void **state) {
    static const struct {
        const char *layout, *members;
        uint32_t offset;
    } cases[] = {
        {"std430", "vec3 last;", 28},       {"std430", "mat3 last;", 64},
        {"std430", "mat3 last[1];", 64},    {"std430", "layout(row_major) mat2x3 last;", 32},
        {"std140", "float last[2];", 48},   {"scalar", "vec3 last[2];", 28},
        {"scalar", "mat3 last;", 40},       {"std430", "Address last;", 16},
        {"std430", "Address last[2];", 24},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = arena_format(
            *state,
            "#extension GL_EXT_buffer_reference : enable\n" OUTPUT CONSTANT_N
            "layout(buffer_reference) buffer Address { uint x; };"
            "layout(push_constant, %s) uniform P { uint first; %s }; void main() { b[N] = first; }",
            cases[i].layout, cases[i].members);
        Rewritten rewritten =
            granted(*state, REQUEST(*state, compile(*state, "vulkan1.2", source), FORM_PUSH, "N"));
        assert_int_equal(rewritten.host_values.items[0].offset, cases[i].offset);
    }
}

static void another_entry_point_keeps_a_spec_id_from_a_group(void **state) {
    Shader shader =
        assemble(*state, 0,
                 "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" "
                 "OpEntryPoint GLCompute %other \"other\" "
                 "OpExecutionMode %main LocalSize 1 1 1 OpExecutionMode %other LocalSize 1 1 1 OpDecorate "
                 "%group SpecId 4 %group = OpDecorationGroup OpGroupDecorate %group %a %b " TYPES
                 "%a = OpSpecConstant %uint 1 %b = OpSpecConstant %uint 1" MAIN(
                     "%x = OpNot %uint %a") "%other = OpFunction %void None %fn %in = OpLabel %y = OpNot "
                                            "%uint %b OpReturn OpFunctionEnd");
    shader.entry = "main";
    shader.code = granted(*state, REQUEST(*state, shader, FORM_PUSH, "4")).code;
    assert_int_equal(key_named(*state, interface_of(*state, shader), "4").constant->class, CONSTANT_UNUSED);
    shader.entry = "other";
    assert_int_equal(key_named(*state, interface_of(*state, shader), "4").constant->class, CONSTANT_MOVABLE);
}

static void a_full_push_block_sends_values_to_a_uniform_buffer(void **state) {
    Shader shader = compile(*state, "vulkan1.0",
                            OUTPUT CONSTANT_N "layout(push_constant) uniform P { uint words[32]; };"
                                              "void main() { b[N] = words[31]; }");
    Rewrite rewrite = REQUEST(*state, shader, FORM_PUSH, "N", "words[31]");
    Rewritten rewritten = granted(*state, rewrite);
    assert_contains(rewritten.note, "132 bytes and the limit is 128");
    assert_int_equal(rewritten.host_values.items[0].form, FORM_UBO);
    assert_int_equal(rewritten.host_values.items[1].form, FORM_PUSH);

    Dispatch dispatch = {shader};
    Resources buffers = {0};
    LIST_ADD(*state, &dispatch.shader.spec, (SpecValue){0, {SCALAR_U32, 1}});
    rewritten_apply(*state, &rewritten, (Scalar[]){{SCALAR_U32, 7}, {SCALAR_U32, 9}}, &dispatch, &buffers);
    assert_int_equal(dispatch.shader.spec.count, 0);
    assert_int_equal(scalar_load(SCALAR_U32, dispatch.push.data, 31).bits, 9);
    assert_int_equal(buffers.items[0].id.slot.binding, 1);
    assert_int_equal(scalar_load(SCALAR_U32, buffers.items[0].fill.bytes.data, 0).bits, 7);

    rewrite.push_limit = 132;
    assert_null(granted(*state, rewrite).note);
}

static void a_pinned_constant_can_only_be_baked(void **state) {
    Shader shader = compile(*state, "vulkan1.0",
                            OUTPUT CONSTANT_N "shared uint tile[N * 3]; void main() { b[0] = tile[0]; }");
    const char *message = refusal(*state, REQUEST(*state, shader, FORM_UBO, "N"));
    assert_contains(message, "N is pinned: it sets the length of the array tile");
    assert_contains(message, "--tune N=");

    Shader baked = {granted(*state, REQUEST(*state, shader, FORM_BAKED, "N")).code};
    assert_int_equal(count_parts(disassemble(*state, baked.code), "Spec"), 0);
    assert_int_equal(interface_of(*state, baked)->shared_bytes, 60);
}

static void a_member_becomes_a_constant_and_its_block_stays(void **state) {
    Shader shader = compile(*state, "vulkan1.1",
                            OUTPUT CONSTANT_N "layout(push_constant) uniform P { uint a; uint c; };"
                                              "void main() { b[N] = a + c; }");
    Rewritten rewritten = granted(*state, REQUEST(*state, shader, FORM_SPEC, "c"));
    const ShaderInterface *interface = interface_of(*state, (Shader){rewritten.code});
    const SpecConstant *constant = key_named(*state, interface, "spec:c").constant;
    assert_int_equal(constant->id, 1);
    assert_int_equal(rewritten.host_values.items[0].spec_id, 1);
    assert_int_equal(constant->defaults.items[0].bits, 5);
    assert_int_equal(interface->push_bytes, 8);
    assert_true(interface->push.items[0].used);
    assert_false(interface->push.items[1].used);
}

#define UNIFORM "layout(binding = 1) uniform U { uint a; uint c; };"

static void a_uniform_member_stays_in_its_buffer_unless_it_is_pushed(void **state) {
    Shader shader = compile(*state, "vulkan1.2", OUTPUT UNIFORM CONSTANT_N "void main() { b[N] = a + c; }");
    Rewritten pushed = granted(*state, REQUEST(*state, shader, FORM_PUSH, "N", "c"));
    assert_int_equal(pushed.host_values.items[1].form, FORM_PUSH);
    assert_int_equal(pushed.host_values.items[1].offset, 4);
    assert_false(key_named(*state, interface_of(*state, (Shader){pushed.code}), "1@4").member->used);

    Rewrite crowded = REQUEST(*state, shader, FORM_PUSH, "c");
    crowded.push_limit = 1;
    Rewrite staying[] = {REQUEST(*state, shader, FORM_HOISTED, "c"), REQUEST(*state, shader, FORM_UBO, "c"),
                         crowded};
    for (size_t i = 0; i < COUNT_OF(staying); i++) {
        Rewritten rewritten = granted(*state, staying[i]);
        assert_int_equal(rewritten.host_values.items[0].form, FORM_UBO);
        assert_int_equal(rewritten.host_values.items[0].offset, 4);
        assert_int_equal(rewritten.uniform_bytes + rewritten.push_bytes, 0);
    }

    Rewritten mixed = granted(*state, REQUEST(*state, shader, FORM_UBO, "N", "a"));
    Resources buffers = {0};
    rewritten_apply(*state, &mixed, (Scalar[]){{SCALAR_U32, 7}, {SCALAR_U32, 9}}, &(Dispatch){shader},
                    &buffers);
    assert_int_equal(buffers.items[0].fill.bytes.data[0], 7);
}

static void a_uniform_block_that_is_loaded_whole_gets_the_constant(void **state) {
    Shader shader =
        assemble(*state, 3,
                 HEADING "OpDecorate %U Block OpMemberDecorate %U 0 Offset 0 OpMemberDecorate %U 1 Offset 4 "
                         "OpDecorate %u DescriptorSet 0 OpDecorate %u Binding 1 " TYPES
                         "%U = OpTypeStruct %uint %uint %pointer = OpTypePointer Uniform %U %u = OpVariable "
                         "%pointer Uniform" MAIN("%all = OpLoad %U %u"));
    const char *text = disassemble(*state, granted(*state, REQUEST(*state, shader, FORM_BAKED, "1@4")).code);
    assert_int_equal(count_parts(text, "OpCompositeInsert"), 1);
    assert_contains(text, " %uint_5 ");
}

static void bytes_that_another_block_reads_in_other_sizes_cannot_move(void **state) {
    Shader shader = compile(*state, "vulkan1.2",
                            OUTPUT "layout(binding = 1) uniform U { uint a; uint c; uint d; };"
                                   "layout(binding = 1) uniform W { double both; double unread; };"
                                   "void main() { b[0] = a + c + d + uint(both); }");
    assert_contains(refusal(*state, REQUEST(*state, shader, FORM_SPEC, "c")), "numbers of another size");
    granted(*state, REQUEST(*state, shader, FORM_SPEC, "d"));
}

static void an_address_stays_while_its_neighbours_move(void **state) {
    Shader shader = compile(
        *state, "vulkan1.2",
        "#extension GL_EXT_buffer_reference : require\n" CONSTANT_N "layout(buffer_reference) buffer Node;"
        "layout(buffer_reference) buffer Node { Node next; uint value; };"
        "struct Both { Node node; uint a; }; layout(push_constant) uniform P { Both both; };"
        "layout(binding = 1) uniform U { Node root; uint c; };"
        "void main() { Both copy = both; copy.node.next.value = copy.a + root.value * c + N; }");
    for (Form form = 0; form < FORM_COUNT; form++) {
        Rewritten rewritten = granted(*state, REQUEST(*state, shader, form, "N", "a", "c"));
        const ShaderInterface *interface = interface_of(*state, (Shader){rewritten.code});
        assert_int_equal(key_named(*state, interface, "@0").member->address, ADDRESS_POINTER);
        assert_contains(refusal(*state, REQUEST(*state, shader, form, "node", "root")),
                        "is a buffer's address");
    }
}

static void hoisting_passes_literals_down_to_helpers(void **state) {
    Shader shader =
        compile(*state, "vulkan1.2",
                OUTPUT CONSTANT_N "layout(push_constant) uniform P { uint m; };"
                                  "void helper() { barrier(); b[N] = m; } void main() { helper(); }");
    Rewritten rewritten = granted(*state, REQUEST(*state, shader, FORM_HOISTED, "N", "m"));
    const char *text = disassemble(*state, rewritten.code);
    assert_int_equal(rewritten.bodies, 4);
    assert_int_equal(rewritten.host_values.items[1].offset, 0);
    assert_int_equal(count_parts(text, "OpSwitch"), 1);
    assert_int_equal(count_parts(text, "OpLoad"), 2);
    assert_int_equal(count_parts(text, "OpFunctionCall %void %main %uint_"), 4);
    assert_int_equal(count_parts(text, "OpFunctionCall %void %main "), 5);
}

static void hoisting_needs_values_and_has_a_limit(void **state) {
    Shader shader = compile(*state, "vulkan1.0", OUTPUT CONSTANT_N "void main() { b[0] = N; }");
    Rewrite rewrite = REQUEST(*state, shader, FORM_HOISTED, "N");
    Move *move = rewrite.moves.items;
    move->hoisted.count = 0;
    assert_contains(refusal(*state, rewrite), "--values N=");
    for (uint32_t i = 0; i <= SPIRV_MAX_HOISTED_BODIES; i++) {
        LIST_ADD(*state, &move->hoisted, (Scalar){SCALAR_U32, i % SPIRV_MAX_HOISTED_BODIES});
    }
    assert_int_equal(granted(*state, rewrite).bodies, SPIRV_MAX_HOISTED_BODIES);
    LIST_ADD(*state, &move->hoisted, (Scalar){SCALAR_U32, 1000});
    assert_contains(refusal(*state, rewrite), "more than 256 bodies");
}

static void a_callback_reads_its_values_itself(void **state) {
    Shader shader = assemble(
        *state, 0,
        "!0x00020011 !65000 " HEADING "OpDecorate %n SpecId 0 " TYPES "%n = OpSpecConstant %uint 1 "
        "%callback = OpFunction %void None %fn %l = OpLabel %x = OpNot %uint %n OpReturn OpFunctionEnd" MAIN(
            "!0x0003fde8 %callback %main"));
    Rewrite rewrite = REQUEST(*state, shader, FORM_HOISTED, "0");
    assert_int_equal(rewrite.moves.items[0].key.constant->class, CONSTANT_MOVABLE);
    ShaderCode code = granted(*state, rewrite).code;
    size_t counts[SpvOpLoad + 1] = {0};
    for (size_t at = 5; at < code.count; at += code.words[at] >> SpvWordCountShift) {
        uint32_t opcode = code.words[at] & SpvOpCodeMask;
        counts[opcode < COUNT_OF(counts) ? opcode : 0]++;
    }
    assert_int_equal(counts[SpvOpFunctionParameter], 1); // the body's
    assert_int_equal(counts[SpvOpLoad], 2);
}

static void a_key_moves_once(void **state) {
    Shader shader = compile(*state, "vulkan1.0", OUTPUT CONSTANT_N "void main() { b[0] = N; }");
    assert_contains(refusal(*state, REQUEST(*state, shader, FORM_PUSH, "N", "0")), "twice");
    assert_ptr_equal(granted(*state, REQUEST(*state, shader, FORM_SPEC, "N")).code.words, shader.code.words);
}

static void a_long_chain_grows_the_module_in_proportion(void **state) {
    enum { LINKS = 20000, BLOCKS = 200 };
    Text text = {.arena = *state};
    text_add(&text, "%s", HEADING "OpDecorate %c0 SpecId 0 " TYPES "%c0 = OpSpecConstant %uint 1 ");
    for (int i = 1; i <= LINKS; i++) {
        text_add(&text, "%%c%d = OpSpecConstantOp %%uint IAdd %%c%d %%c%d ", i, i - 1, i - 1);
    }
    text_add(&text, "%%main = OpFunction %%void None %%fn %%b0 = OpLabel ");
    for (int i = 1; i <= BLOCKS; i++) {
        text_add(&text, "%%x%d = OpNot %%uint %%c%d OpBranch %%b%d %%b%d = OpLabel ", i, LINKS, i, i);
    }
    text_add(&text, "OpReturn OpFunctionEnd");
    Shader shader = assemble(*state, 0, text_string(&text));
    assert_true(granted(*state, REQUEST(*state, shader, FORM_PUSH, "0")).code.count < shader.code.count);
}

static void an_invalid_baked_value_is_refused(void **state) {
    Shader shader = compile(*state, "vulkan1.0",
                            OUTPUT CONSTANT_N "shared uint tile[N]; void main() { b[0] = tile[0]; }");
    Rewrite rewrite = REQUEST(*state, shader, FORM_BAKED, "N");
    rewrite.moves.items[0].value.bits = 0;
    assert_contains(refusal(*state, rewrite), "the array tile has 0 elements");
    rewrite = REQUEST(*state, compile(*state, "vulkan1.0", "layout(local_size_y_id = 0) in; void main() {}"),
                      FORM_BAKED, "0");
    rewrite.moves.items[0].value.bits = 0;
    assert_contains(refusal(*state, rewrite), "workgroup size in y would be 0");
}

static void a_push_block_with_no_fixed_end_is_not_extended(void **state) {
    Shader shader = compile(*state, "vulkan1.0",
                            OUTPUT CONSTANT_N "layout(constant_id = 1) const uint K = 1;"
                                              "layout(push_constant) uniform P { uint words[N]; };"
                                              "void main() { b[K] = words[N - 1]; }");
    Rewritten rewritten = granted(*state, REQUEST(*state, shader, FORM_PUSH, "K"));
    assert_int_equal(rewritten.host_values.items[0].form, FORM_UBO);
    assert_contains(rewritten.note, "no fixed end");
    shader.code = granted(*state, REQUEST(*state, shader, FORM_BAKED, "N")).code;
    assert_int_equal(granted(*state, REQUEST(*state, shader, FORM_PUSH, "K")).host_values.items[0].offset,
                     20);
}

static void names_the_device_features_that_a_move_takes(void **state) {
    static const struct {
        const char *declaration, *value, *feature, *capability;
    } cases[] = {
        {"layout(binding = 1) buffer S { uint x; } s[4];", "s[N + 1].x",
         "shaderStorageBufferArrayDynamicIndexing", "OpCapability StorageBufferArrayDynamicIndexing"},
        {"layout(binding = 1) uniform S { uint x; } s[4];", "s[N].x",
         "shaderUniformBufferArrayDynamicIndexing", "OpCapability UniformBufferArrayDynamicIndexing"},
        {"layout(binding = 1) uniform sampler2D s[4];", "textureSize(s[N], 0).x",
         "shaderSampledImageArrayDynamicIndexing", "OpCapability SampledImageArrayDynamicIndexing"},
        {"layout(binding = 1, r32f) uniform image2D s[4];", "imageSize(s[N]).x",
         "shaderStorageImageArrayDynamicIndexing", "OpCapability StorageImageArrayDynamicIndexing"},
        {"", "subgroupBroadcast(b[1], N)", "subgroupBroadcastDynamicId",
         "OpCapability GroupNonUniformBallot"},
        {"layout(binding = 1) buffer S { uint x[4]; } s[4];", "s[1].x[N]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source =
            arena_format(*state,
                         "#extension GL_KHR_shader_subgroup_ballot : enable\n" OUTPUT CONSTANT_N
                         "%s void main() { b[0] = %s; }",
                         cases[i].declaration, cases[i].value);
        Rewritten rewritten =
            granted(*state, REQUEST(*state, compile(*state, "vulkan1.2", source), FORM_PUSH, "N"));
        assert_int_equal(rewritten.duties.count, cases[i].feature != NULL);
        if (cases[i].feature) {
            assert_contains(rewritten.duties.items[0], cases[i].feature);
            assert_contains(disassemble(*state, rewritten.code), cases[i].capability);
        }
    }
}

static void indexing_texel_buffers_takes_an_extension(void **state) {
    Shader shader =
        assemble(*state, 0,
                 "OpCapability SampledBuffer " HEADING
                 "OpDecorate %n SpecId 0 OpDecorate %all DescriptorSet 0 OpDecorate %all Binding 0 " TYPES
                 "%n = OpSpecConstant %uint 1 %four = OpConstant %uint 4 %texels = OpTypeImage %uint Buffer "
                 "0 0 0 1 Unknown %array = OpTypeArray %texels %four "
                 "%pAll = OpTypePointer UniformConstant %array %pOne = OpTypePointer UniformConstant %texels "
                 "%all = OpVariable %pAll UniformConstant" MAIN("%one = OpAccessChain %pOne %all %n"));
    Rewritten rewritten = granted(*state, REQUEST(*state, shader, FORM_PUSH, "0"));
    assert_contains(rewritten.duties.items[0], "shaderUniformTexelBufferArrayDynamicIndexing");
    assert_contains(disassemble(*state, rewritten.code), "SPV_EXT_descriptor_indexing");
}

static void a_function_that_now_reads_memory_is_no_longer_const(void **state) {
    Shader shader =
        assemble(*state, 0,
                 HEADING "OpDecorate %n SpecId 0 " TYPES
                         "%n = OpSpecConstant %uint 1 %getter = OpTypeFunction %uint" MAIN(
                             "%got = OpFunctionCall %uint %get") "%get = OpFunction %uint Const %getter %in "
                                                                 "= OpLabel OpReturnValue %n OpFunctionEnd");
    const char *text = disassemble(*state, granted(*state, REQUEST(*state, shader, FORM_PUSH, "0")).code);
    assert_contains(text, "OpFunction %uint Pure ");
}

static void the_pinned_part_of_a_vector_stays_a_constant_when_another_moves(void **state) {
    static const struct {
        const char *decoration, *body, *kept;
    } uses[] = {
        {"OpDecorate %size BuiltIn WorkgroupSize", "", "WorkgroupSize"},
        {"", "%local = OpVariable %pointer Function %x", "OpSpecConstantOp"},
        {"", "%sum = OpGroupNonUniformIAdd %uint %three ClusteredReduce %three %x", "OpSpecConstantOp"},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        Shader shader =
            assemble(*state, 3,
                     arena_format(*state, "%s %s %s %s %s",
                                  "OpCapability GroupNonUniformClustered " HEADING
                                  "OpDecorate %a SpecId 0 OpDecorate %b SpecId 1",
                                  uses[i].decoration,
                                  TYPES "%three = OpConstant %uint 3 %triple = OpTypeVector %uint 3 %pointer "
                                        "= OpTypePointer Function %uint "
                                        "%a = OpSpecConstant %uint 2 %b = OpSpecConstant %uint 4 %v = "
                                        "OpSpecConstantComposite %triple %a %b %b "
                                        "%x = OpSpecConstantOp %uint CompositeExtract %v 0 %size = "
                                        "OpSpecConstantComposite %triple %x %three %three "
                                        "%main = OpFunction %void None %fn %start = OpLabel",
                                  uses[i].body, "%y = OpCompositeExtract %uint %v 1 OpReturn OpFunctionEnd"));
        shader.code = granted(*state, REQUEST(*state, shader, FORM_PUSH, "1")).code;
        assert_contains(disassemble(*state, shader.code), uses[i].kept);
        const ShaderInterface *interface = interface_of(*state, shader);
        assert_int_equal(interface->constants.count, 1);
        assert_int_equal(key_named(*state, interface, "0").constant->class, CONSTANT_PINNED);
    }
}

static Rewritten fusing_sums(Arena *arena, Shader shader) {
    Rewrite rewrite = REQUEST(arena, shader, FORM_SPEC, "@0");
    rewrite.fuses_sums = true;
    return granted(arena, rewrite);
}

static void a_sum_is_fused_where_a_compiler_has_no_choice(void **state) {
    static const struct {
        const char *body;
        size_t fused;
    } cases[] = {
        {"f[n] += f[0] * f[1];", 1},
        {"f[n] = f[0] * f[1] + f[2] + f[3] * f[4];", 2},
        {"v[n] += v[0] * v[1]; v[n] += v[2] * f[0];", 2},
        {"f[n] = f[0] * f[1] + f[2] * f[3];", 0},
        {"f[n] = f[0] + (f[1] *= f[2]);", 0},
        {"precise float sum = f[0] + f[1] * f[2]; f[n] = sum;", 0},
        {"f[n + n * n] = 1;", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = arena_format(*state,
                                          "layout(binding = 0) buffer B { vec3 v[4]; float f[]; };"
                                          "layout(push_constant) uniform P { int n; }; void main() { %s }",
                                          cases[i].body);
        Rewritten rewritten = fusing_sums(*state, compile(*state, "vulkan1.2", source));
        const char *text = disassemble(*state, rewritten.code);
        assert_int_equal(rewritten.fused_sums, cases[i].fused);
        assert_int_equal(count_parts(text, " Fma "), cases[i].fused);
        assert_int_equal(count_parts(text, "OpExtInstImport"), 1);
    }
}

static void a_module_with_its_own_float_controls_is_not_fused(void **state) {
    Shader shader =
        compile(*state, "vulkan1.2",
                "layout(binding = 0) buffer B { float f[]; }; layout(push_constant) uniform P { int n; };"
                "void main() { f[n] += f[0] * f[1]; }");
    Edit edit = edit_start(*state, &entry_open(*state, &shader, &(Error){0})->module);
    edit_require(&edit, (SpvCapability)CAPABILITY_FLOAT_CONTROLS_2, "shaderFloatControls2");
    edit_add_extension(&edit, "SPV_KHR_float_controls2");
    assert_true(edit_finish(&edit, *state, &shader.code, &(Error){0}));
    assert_int_equal(fusing_sums(*state, shader).fused_sums, 0);
}

static void fusing_imports_its_instruction_set(void **state) {
    Shader shader = assemble(
        *state, 0,
        "OpCapability Shader OpExtension \"SPV_KHR_storage_buffer_storage_class\" OpMemoryModel Logical "
        "GLSL450 "
        "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1 "
        "OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 " TYPES
        "%real = OpTypeFloat 32 %block = OpTypeStruct %real %pointer = OpTypePointer PushConstant %block "
        "%push = OpVariable %pointer PushConstant %two = OpConstant %real 2 %three = OpConstant %real 3" MAIN(
            "%all = OpLoad %block %push %x = OpCompositeExtract %real %all 0 "
            "%product = OpFMul %real %two %three %sum = OpFAdd %real %product %x"));
    assert_contains(disassemble(*state, fusing_sums(*state, shader).code), " Fma %float_2 %float_3 %");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(new_members_follow_the_padding_of_the_old),
        TEST(new_members_follow_every_kind_of_last_member),
        TEST(another_entry_point_keeps_a_spec_id_from_a_group),
        TEST(a_full_push_block_sends_values_to_a_uniform_buffer),
        TEST(a_pinned_constant_can_only_be_baked),
        TEST(a_member_becomes_a_constant_and_its_block_stays),
        TEST(hoisting_passes_literals_down_to_helpers),
        TEST(hoisting_needs_values_and_has_a_limit),
        TEST(a_callback_reads_its_values_itself),
        TEST(a_uniform_member_stays_in_its_buffer_unless_it_is_pushed),
        TEST(a_uniform_block_that_is_loaded_whole_gets_the_constant),
        TEST(bytes_that_another_block_reads_in_other_sizes_cannot_move),
        TEST(an_address_stays_while_its_neighbours_move),
        TEST(a_sum_is_fused_where_a_compiler_has_no_choice),
        TEST(a_module_with_its_own_float_controls_is_not_fused),
        TEST(fusing_imports_its_instruction_set),
        TEST(a_key_moves_once),
        TEST(a_long_chain_grows_the_module_in_proportion),
        TEST(an_invalid_baked_value_is_refused),
        TEST(the_pinned_part_of_a_vector_stays_a_constant_when_another_moves),
        TEST(a_push_block_with_no_fixed_end_is_not_extended),
        TEST(names_the_device_features_that_a_move_takes),
        TEST(indexing_texel_buffers_takes_an_extension),
        TEST(a_function_that_now_reads_memory_is_no_longer_const),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
