#include "base/text.h"
#include "spirv/read.h"
#include "spirv/validate.h"
#include "support/spirv_modules.h"

#define EMPTY HEADING TYPES MAIN("")

static const char *refusal(Arena *arena, Bytes file) {
    ShaderCode code;
    Error error;
    assert_false(spirv_read(arena, file, &code, &error) && spirv_validate(code, &error));
    assert_int_equal(error.status, EXIT_BAD_INPUT);
    return arena_string(arena, error.message);
}

static const char *refusal_of_text(Arena *arena, const char *text) {
    return refusal(arena, shader_code_bytes(assemble(arena, 0, text).code));
}

static const char *refusal_with_word(Arena *arena, size_t position, uint32_t word) {
    Bytes file = shader_code_bytes(assemble(arena, 0, EMPTY).code);
    uint32_t *words = arena_copy(arena, file.data, file.size);
    words[position] = word;
    return refusal(arena, (Bytes){(const uint8_t *)words, file.size});
}

static void reads_either_byte_order(void **state) {
    Bytes file = shader_code_bytes(assemble(*state, 0, EMPTY).code);
    uint8_t *swapped = ARENA_NEW(*state, uint8_t, file.size);
    for (size_t i = 0; i < file.size; i++) {
        swapped[i] = file.data[i ^ 3];
    }
    ShaderCode code;
    Error error;
    assert_succeeds(spirv_read(*state, (Bytes){swapped, file.size}, &code, &error), &error);
    assert_memory_equal(code.words, file.data, file.size);
}

static void refuses_every_truncation_without_the_validator(void **state) {
    Shader shader = compile(*state, "vulkan1.0",
                            "layout(binding = 0) buffer B { uint b[]; };"
                            "uint twice(uint x) { return 2 * x; } void main() { b[0] = twice(b[1]); }");
    Bytes file = shader_code_bytes(shader.code);
    for (size_t size = 4; size < file.size; size++) {
        ShaderCode code;
        Error error;
        assert_false(spirv_read(*state, (Bytes){arena_copy(*state, file.data, size), size}, &code, &error));
        assert_contains(error.message, "truncated");
        assert_contains(error.message, " byte ");
    }
}

static void says_what_a_file_is_instead(void **state) {
    assert_contains(refusal(*state, (Bytes){0}), "empty");
    assert_contains(refusal(*state, (Bytes){(const uint8_t *)"; SPIR-V\n", 9}), "spirv-as");
    assert_contains(refusal(*state, (Bytes){(const uint8_t *)"#version", 8}), "magic number");
}

static void gives_the_place_of_a_fault(void **state) {
    assert_contains(refusal_with_word(*state, 1, 0x20000), "header");
    assert_contains(refusal_with_word(*state, 3, SPIRV_MAX_ID_BOUND + 1), "limit of 4194303");
    assert_contains(refusal_with_word(*state, 3, 2), "outside the bound of 2");
    assert_contains(refusal_with_word(*state, 7, 14), "at byte 28 has no length");
    assert_contains(refusal_of_text(*state, "!0x0001000e " EMPTY),
                    "OpMemoryModel at byte 20 lacks an operand");
    assert_contains(refusal_of_text(*state, EMPTY "%late = OpTypeBool"),
                    "OpTypeBool at byte 156 is out of place");
    assert_contains(refusal_of_text(*state, HEADING TYPES "!0x00020014 %uint" MAIN("")), "again");
    assert_contains(refusal_of_text(*state, "OpCapability Shader " TYPES MAIN("")), "no entry point");
}

static void gives_the_place_of_what_the_validator_refuses(void **state) {
    const char *text = HEADING TYPES "%one = OpConstant %uint 1" MAIN("%sum = OpFAdd %uint %one %one");
    assert_contains(refusal_of_text(*state, text), "invalid module at byte 164: ");
}

static void accepts_what_is_newer_than_the_validator(void **state) {
    static const char *const texts[] = {
        HEADING "!0x00030003 !999 !1 " TYPES MAIN(""), // a source language
        "!0x00020011 !65000 " HEADING TYPES MAIN("!0x0001fde8"),
        "OpCapability Shader OpExtension \"SPV_FUTURE_thing\" " HEADING_AFTER_CAPABILITY TYPES MAIN(
            "!0x0001fde8"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Error error;
        assert_succeeds(spirv_validate(assemble(*state, 3, texts[i]).code, &error), &error);
    }
}

static void a_newer_source_or_extension_hides_no_fault(void **state) {
    const char *fault = TYPES "%one = OpConstant %uint 1" MAIN("%sum = OpFAdd %uint %one %one");
    assert_contains(
        refusal_of_text(*state, arena_format(*state, "%s !0x00030003 !999 !1 %s", HEADING, fault)), "FAdd");
    const char *heading = "OpCapability Shader OpExtension \"SPV_FUTURE_thing\" " HEADING_AFTER_CAPABILITY;
    assert_contains(refusal_of_text(*state, arena_format(*state, "%s%s", heading, fault)), "FAdd");
}

static void maximal_reconvergence_hides_no_fault(void **state) {
    static const char heading[] =
        "OpCapability Shader OpExtension \"SPV_KHR_maximal_reconvergence\" " HEADING_AFTER_CAPABILITY
        "OpExecutionMode %main !6023 " TYPES "%one = OpConstant %uint 1";
    const char *text = arena_format(*state, "%s %s", heading, MAIN("%x = OpFAdd %uint %one %one"));
    assert_contains(refusal_of_text(*state, text), "FAdd");
    assert_contains(refusal_of_text(*state, text), "at byte 212");
    Error error;
    Shader sound = assemble(*state, 3, arena_format(*state, "%s %s", heading, MAIN("")));
    assert_succeeds(spirv_validate(sound.code, &error), &error);
}

static void an_unknown_opcode_needs_a_newer_declaration(void **state) {
    assert_contains(refusal_of_text(*state, HEADING TYPES MAIN("!0x0001fde8")), "65000");
    const char *text =
        "OpCapability Shader OpExtension \"SPV_KHR_16bit_storage\" " HEADING_AFTER_CAPABILITY TYPES MAIN(
            "!0x0001fde8");
    assert_contains(refusal_of_text(*state, text), "65000");
}

static void accepts_the_scalar_layout(void **state) {
    Shader shader =
        compile(*state, "vulkan1.0",
                "layout(binding = 0, scalar) buffer B { vec3 b[]; }; void main() { b[0] = b[1]; }");
    Error error;
    assert_succeeds(spirv_validate(shader.code, &error), &error);
}

static void refuses_types_nested_past_the_limit(void **state) {
    Text text = {.arena = *state};
    text_add(&text, "%s %%t0 = OpTypeStruct %%uint ", HEADING TYPES);
    for (int i = 1; i < 10000; i++) {
        text_add(&text, "%%t%d = OpTypeStruct %%t%d ", i, i - 1);
    }
    text_add(&text, "%s", MAIN(""));
    Shader shader = assemble(*state, 0, text_string(&text));
    ShaderInterface interface;
    Error error;
    assert_false(spirv_interface(*state, &shader, &interface, &error));
    assert_contains(error.message, "limit of 255 levels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reads_either_byte_order),
        TEST(refuses_every_truncation_without_the_validator),
        TEST(says_what_a_file_is_instead),
        TEST(gives_the_place_of_a_fault),
        TEST(gives_the_place_of_what_the_validator_refuses),
        TEST(accepts_what_is_newer_than_the_validator),
        TEST(maximal_reconvergence_hides_no_fault),
        TEST(a_newer_source_or_extension_hides_no_fault),
        TEST(an_unknown_opcode_needs_a_newer_declaration),
        TEST(accepts_the_scalar_layout),
        TEST(refuses_types_nested_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
