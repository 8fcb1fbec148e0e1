// Which loops are marked for unrolling.
#include "base/text.h"
#include "rewrite/unroll_loops.h"
#include "support/spirv_modules.h"

// In a pipeline for each value of constant 0; the list ends with 0.
static size_t count_unrolled(Arena *arena, Shader shader, const uint32_t *values) {
    PipelineSpecs pipelines = {0};
    for (; *values; values++) {
        SpecValues spec = {0};
        LIST_ADD(arena, &spec, (SpecValue){0, {SCALAR_U32, *values}});
        LIST_ADD(arena, &pipelines, spec);
    }
    ShaderCode code;
    assert_true(unroll_loops(arena, &shader, &pipelines, &code, &(Error){0}));
    size_t marked = count_parts(disassemble(arena, code), " Unroll") -
                    count_parts(disassemble(arena, shader.code), " Unroll");
    assert_int_equal(code.words != shader.code.words, marked > 0);
    return marked;
}

static Shader shader_doing(Arena *arena, const char *body) {
    return compile(arena, "vulkan1.2",
                   arena_format(arena,
                                "#extension GL_EXT_control_flow_attributes : require\n"
                                "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                "layout(constant_id = 0) const int N = 1;"
                                "layout(binding = 0) buffer B { int b[]; };"
                                "int global = 2; void grow(inout int x) { x <<= 20; global = x; }"
                                "void sweep() { for (int i = 0; i < N; i++) b[i]++; }"
                                "void main() { int n = N, own = int(gl_LocalInvocationID.x); %s }",
                                body));
}

static void a_loop_is_marked_up_to_the_value_that_makes_it_too_long(void **state) {
    static const struct {
        const char *loop;
        uint32_t largest;
    } cases[] = {
        {"for (int i = 0; i < n; i++) b[i]++;", 64},
        {"for (int i = 0; N >= i; i++) b[i]++;", 63},
        {"for (int i = -n; i <= n; i++) b[i]++;", 31},
        {"for (int i = -n / 2; i <= n / 2; i++) b[i]++;", 63},
        {"for (int16_t i = 0s; i < int16_t(n); i += 1001s) b[i]++;", 16383},
        {"for (uint i = own; i < n; i += 128) b[i + 1]++;", 64 * 128},
        {"for (int i = 0; i < n; i++) b[i + 4096]++;", 64},
        {"for (uint i = 0; i < uint(n) / 8; i++) b[i]++;", 64 * 8 + 7},
        {"if (own < 5) n++; for (int i = 0; i < (n & ~3); i++) b[i]++;", 66},
        {"int i = 0; do b[i]++; while (i++ < n);", 63},
        {"if (own < 5) n = 2; for (int i = 0; i < n; i++) b[i]++;", 64},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Shader shader = shader_doing(*state, cases[i].loop);
        uint32_t largest = cases[i].largest;
        assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){largest, 0}), 1);
        assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){largest + 1, 0}), 0);
    }
}

static void a_loop_must_be_short_in_every_pipeline(void **state) {
    Shader shader = shader_doing(*state, "for (uint i = 0; i < uint(n); i++) b[i]++;");
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){1, 8, 0}), 1);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, 1000, 8, 0}), 0);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, UINT32_MAX, 0}), 0);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){1, 0}), 0);
    assert_int_equal(count_unrolled(*state, shader_doing(*state, "sweep();"), (uint32_t[]){8, 0}), 1);
}

static void a_loop_with_a_hint_or_of_unknown_cost_is_left(void **state) {
    static const char *const loops[] = {
        "for (int i = 0; i < b[0]; i++) b[i]++;",
        "n += own; for (int i = 0; i < n; i++) b[i]++;",
        "for (float x = 0; x < n; x += 1e-6) b[0]++;",
        "for (int i = 0; i < n; i++) grow(own);",
        "grow(n); for (int i = 0; i < n; i++) b[i]++;",
        "grow(own); for (int i = 0; i < global; i++) b[i]++;",
        "int p = 2; while (b[p] > 0) p *= 2; for (int i = 0; i < p; i++) b[i]++;",
        "int p = 2; while (b[p] > 0) { for (int i = 0; i < p; i++) b[i]++; p *= 2; }",
        "for (uint i = n - 2; i < n; i--) b[i]++;",
        "for (int i = -max(n, 1 << 20); i < n; i++) b[i]++;",
        "for (int i = 1 << 20; i > n; i--) b[n + 4096]++;",
        "for (int i = 0; i < n; i += b[0]) b[i]++;",
        "int m = own > 1 ? 8 : own > 0 ? 4100 : 4000; for (int i = 0; i < m % 4096; i++) b[i]++;",
        "int m = own > 1 ? 8 : own > 0 ? 4100 : 4000; for (int i = 0; i < (m & 4095); i++) b[i]++;",
        "int64_t m = own > 1 ? 0 : own > 0 ? 1 : 4; for (int64_t i = 0; i < m * (1l << 62) + 8; i++);",
        "int by = own > 0 ? 1 : 0x7fffffff; for (int i = 0; i < n; i += by) b[0]++;",
        "global = 0; grow(own); for (; global < n; global++) b[global]++;",
        "[[unroll]] for (int k = 0; k < 1000; k++) for (int i = 0; i < n; i++) b[i]++;",
        "[[unroll]] for (int k = 0; k < 1000; k++) sweep();",
        "for (int i = 0; i < n; i++) if (b[i] > 0) i = 0;",
        "for (int i = 0; i < n; i++) if (b[i] > 0) break;",
        "[[dont_unroll]] for (int i = 0; i < n; i++) b[i]++;",
    };
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        assert_int_equal(count_unrolled(*state, shader_doing(*state, loops[i]), (uint32_t[]){8, 0}), 0);
    }
}

static void a_limit_that_wraps_or_only_reads_as_negative_is_long(void **state) {
    static const struct {
        const char *limit;
        uint32_t long_with;
    } cases[] = {
        {"uint16_t m = uint16_t(N); int limit = m;", 40000},
        {"uint8_t m = uint8_t(N); int limit = m;", 200},
        {"int limit = (8 - n) * 65536 + 8;", 40000},
        {"int limit = int(uint16_t(n - 4)) + 9;", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body = arena_format(*state, "%s for (int i = 0; i < limit; i++) b[i]++;", cases[i].limit);
        Shader shader = shader_doing(*state, body);
        assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, 0}), 1);
        assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, cases[i].long_with, 0}), 0);
    }
}

static void a_function_counts_once_for_each_call(void **state) {
    Text calls = {.arena = *state};
    for (int i = 0; i < 100; i++) {
        text_add(&calls, "sweep();");
    }
    Shader shader = shader_doing(*state, text_string(&calls));
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, 0}), 1);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){64, 0}), 0);
}

static void nested_loops_are_marked_from_the_inside_while_the_code_is_small(void **state) {
    const char *outer = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)";
    const char *inner = "for (int k = 0; k < n; k++) b[k]++;";
    Shader plain = shader_doing(*state, arena_format(*state, "%s %s", outer, inner));
    assert_int_equal(count_unrolled(*state, plain, (uint32_t[]){4, 0}), 3);
    assert_int_equal(count_unrolled(*state, plain, (uint32_t[]){8, 0}), 2);
    assert_int_equal(count_unrolled(*state, plain, (uint32_t[]){9, 0}), 1);
    Shader hinted = shader_doing(*state, arena_format(*state, "%s [[unroll]] %s", outer, inner));
    assert_int_equal(count_unrolled(*state, hinted, (uint32_t[]){8, 0}), 2);
    Shader large =
        shader_doing(*state, "for (int i = 0; i < n; i++) [[unroll]] for (int k = 0; k < 1000; k++) b[k]++;");
    assert_int_equal(count_unrolled(*state, large, (uint32_t[]){2, 0}), 1);
    assert_int_equal(count_unrolled(*state, large, (uint32_t[]){64, 0}), 0);
}

// A loop as an optimizer leaves it, from its counter's phi to its merge block, with %done for i >= N.
static Shader optimized(Arena *arena, const char *loop) {
    return assemble(arena, 3,
                    arena_format(arena, "%s %s %s",
                                 HEADING "OpDecorate %n SpecId 0 " TYPES
                                         "%bool = OpTypeBool %n = OpSpecConstant %uint 1 %zero = "
                                         "OpConstant %uint 0 %four = OpConstant %uint 4 "
                                         "%main = OpFunction %void None %fn %start = OpLabel OpBranch %head "
                                         "%head = OpLabel %i = OpPhi %uint %zero %start %next %last "
                                         "%done = OpUGreaterThanEqual %bool %i %n",
                                 loop, "%end = OpLabel OpReturn OpFunctionEnd"));
}

// for (i = 0; !(i >= N); i = NEXT)
static Shader optimized_loop(Arena *arena, const char *body) {
    const char *top = "OpLoopMerge %end %last None OpBranchConditional %done %end %body %body = OpLabel";
    return optimized(arena, arena_format(arena, "%s %s %s", top, body, "%last = OpLabel OpBranch %head"));
}

static void a_counter_may_be_a_phi(void **state) {
    Shader rising = optimized_loop(*state, "%next = OpIAdd %uint %i %four OpBranch %last");
    assert_int_equal(count_unrolled(*state, rising, (uint32_t[]){256, 0}), 1);
    assert_int_equal(count_unrolled(*state, rising, (uint32_t[]){257, 0}), 0);
    Shader either_way = optimized_loop(
        *state, "%up = OpIAdd %uint %i %four %down = OpISub %uint %i %four OpSelectionMerge %join None "
                "OpBranchConditional %done %other %join %other = OpLabel OpBranch %join "
                "%join = OpLabel %next = OpPhi %uint %down %body %up %other OpBranch %last");
    assert_int_equal(count_unrolled(*state, either_way, (uint32_t[]){8, 0}), 0);
    Shader falling = optimized_loop(*state, "%next = OpISub %uint %i %four OpBranch %last");
    assert_int_equal(count_unrolled(*state, falling, (uint32_t[]){8, 0}), 0);
}

// Its phi is the outer loop's next value.
static Shader inner_counting(Arena *arena, const char *from, const char *more) {
    return optimized_loop(
        arena, arena_format(arena,
                            "%%limit = OpIAdd %%uint %%i %%n OpBranch %%inner "
                            "%%inner = OpLabel %%next = OpPhi %%uint %s %%body %%more %%step "
                            "%%goes_on = OpULessThan %%bool %%next %%limit "
                            "OpLoopMerge %%after %%step None OpBranchConditional %%goes_on %%step %%after "
                            "%%step = OpLabel %%more = %s OpBranch %%inner %%after = OpLabel OpBranch %%last",
                            from, more));
}

static void an_inner_loop_may_do_the_counting(void **state) {
    Shader shader = inner_counting(*state, "%i", "OpIAdd %uint %next %four");
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, 0}), 1);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){65, 0}), 0);
    Shader restarting = inner_counting(*state, "%zero", "OpIAdd %uint %next %four");
    assert_int_equal(count_unrolled(*state, restarting, (uint32_t[]){8, 0}), 0);
    Shader dividing = inner_counting(*state, "%i", "OpUDiv %uint %next %four");
    assert_int_equal(count_unrolled(*state, dividing, (uint32_t[]){8, 0}), 0);
}

static void a_body_in_the_header_block_counts(void **state) {
    Text loop = {.arena = *state};
    for (int i = 0; i < 2000; i++) {
        text_add(&loop, "%%work%d = OpIMul %%uint %%i %%i ", i);
    }
    text_add(&loop, "%s",
             "%next = OpIAdd %uint %i %four OpLoopMerge %end %last None OpBranch %last "
             "%last = OpLabel OpBranchConditional %done %end %head");
    Shader shader = optimized(*state, text_string(&loop));
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){4 * 30, 0}), 1);
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){4 * 40, 0}), 0);
}

static void the_limit_must_be_tested_in_every_turn(void **state) {
    Shader shader = optimized(
        *state, "%next = OpIAdd %uint %i %four %skips = OpINotEqual %bool %i %n "
                "OpLoopMerge %end %last None OpBranchConditional %skips %last %test "
                "%test = OpLabel OpBranchConditional %done %end %last %last = OpLabel OpBranch %head");
    assert_int_equal(count_unrolled(*state, shader, (uint32_t[]){8, 0}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_loop_is_marked_up_to_the_value_that_makes_it_too_long),
        TEST(a_loop_must_be_short_in_every_pipeline),
        TEST(a_loop_with_a_hint_or_of_unknown_cost_is_left),
        TEST(a_limit_that_wraps_or_only_reads_as_negative_is_long),
        TEST(a_function_counts_once_for_each_call),
        TEST(nested_loops_are_marked_from_the_inside_while_the_code_is_small),
        TEST(a_counter_may_be_a_phi),
        TEST(an_inner_loop_may_do_the_counting),
        TEST(a_body_in_the_header_block_counts),
        TEST(the_limit_must_be_tested_in_every_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
