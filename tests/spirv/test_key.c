#include "support/spirv_modules.h"

static const ShaderInterface *example(Arena *arena) {
    Shader shader = compile(
        arena, "vulkan1.1",
        "layout(constant_id = 3) const uint TYPE = 0; layout(constant_id = 4) const uint w = 0;"
        "const uint KIND = TYPE; layout(local_size_x_id = 7) in; struct Light { uint count; uint mask; };"
        "struct Lamp { uint mask; };"
        "layout(push_constant) uniform P { uvec2 size; uint w; Light light; Lamp lamp; } p;"
        "layout(binding = 1) uniform A { float gain; float bias; } first;"
        "layout(set = 2, binding = 0) uniform B { float gain; uint count; } second; void main() { uint x = "
        "KIND; }");
    return interface_of(arena, shader);
}

static const char *failure(Arena *arena, const ShaderInterface *interface, const char *text, KeyScope scope,
                           KeyLookup expected) {
    Key key;
    Error error;
    assert_int_equal(key_find(arena, interface, text, scope, &key, &error), expected);
    return arena_string(arena, error.message);
}

static void every_spelling_finds_its_key(void **state) {
    static const char *const spellings[][2] = {
        {"TYPE", "TYPE"},
        {"3", "TYPE"},
        {"KIND", "TYPE"},
        {"spec:3", "TYPE"},
        {"7", "7"},
        {"spec:w", "spec:w"},
        {"push:w", "push:w"},
        {"p.w", "push:w"},
        {"@8", "push:w"},
        {"size[1]", "size[1]"},
        {"size.y", "size[1]"},
        {"count", "light.count"},
        {"@0x10", "light.mask"},
    };
    const ShaderInterface *interface = example(*state);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Key key = key_named(*state, interface, spellings[i][0]);
        assert_string_equal(key.name, spellings[i][1]);
        assert_true(key_equal(key, key_named(*state, interface, key.name)));
    }
}

static void an_ambiguous_name_lists_the_choices(void **state) {
    const ShaderInterface *interface = example(*state);
    assert_contains(failure(*state, interface, "w", KEYS_ALL, KEY_AMBIGUOUS), "spec:w, push:w");
    assert_contains(failure(*state, interface, "mask", KEYS_ALL, KEY_AMBIGUOUS), "light.mask, lamp.mask");
}

static void constants_of_one_name_go_by_their_ids(void **state) {
    const ShaderInterface *interface = interface_of(
        *state,
        assemble(*state, 0,
                 HEADING
                 "OpName %a \"N\" OpName %b \"N\" OpDecorate %a SpecId 1 OpDecorate %b SpecId 2 " TYPES
                 "%a = OpSpecConstant %uint 0 %b = OpSpecConstant %uint 0" MAIN("")));
    assert_contains(failure(*state, interface, "N", KEYS_ALL, KEY_AMBIGUOUS), "one of: 1, 2");
}

static void an_unknown_name_gets_help(void **state) {
    const ShaderInterface *interface = example(*state);
    assert_contains(failure(*state, interface, "TPYE", KEYS_ALL, KEY_UNKNOWN), "did you mean TYPE?");
    assert_contains(failure(*state, interface, "size", KEYS_ALL, KEY_UNKNOWN), "size[0], size[1]");
    assert_contains(failure(*state, interface, "TYPE", KEYS_PUSH, KEY_UNKNOWN), "--spec");
    assert_contains(failure(*state, interface, "9", KEYS_SPEC, KEY_UNKNOWN), "the shader has TYPE, w, 7");
    assert_contains(failure(*state, interface, "4294967299", KEYS_ALL, KEY_UNKNOWN), "there is no");
    assert_contains(failure(*state, interface, "@2", KEYS_ALL, KEY_UNKNOWN), "there is no");
}

static void finds_members_of_uniform_buffers(void **state) {
    static const char *const spellings[][2] = {
        {"bias", "bias"},
        {"1@4", "bias"},
        {"1@0", "first.gain"},
        {"2.0@0", "second.gain"},
        {"second.gain", "second.gain"},
        {"count", "uniform:count"},
    };
    const ShaderInterface *interface = example(*state);
    Key key;
    Error error;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_succeeds(key_find(*state, interface, spellings[i][0], KEYS_UNIFORM, &key, &error) == KEY_FOUND,
                        &error);
        assert_string_equal(key.name, spellings[i][1]);
        assert_int_equal(key_form(key), FORM_UBO);
        assert_true(key_equal(key, key_named(*state, interface, key.name)));
        assert_true(key_equal(key, key_named(*state, interface, key_by_number(*state, key))));
    }
    assert_int_equal(key_form(key_named(*state, interface, "count")), FORM_PUSH);
    assert_contains(failure(*state, interface, "bias", KEYS_PUSH, KEY_UNKNOWN), "goes in --uniform");
    assert_int_equal(key_find(*state, interface, "gain", KEYS_UNIFORM, &key, &error), KEY_AMBIGUOUS);
    assert_contains(error.message, "first.gain, second.gain");
    assert_int_equal(key_find(*state, interface, "bais", KEYS_UNIFORM, &key, &error), KEY_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_spelling_finds_its_key),          TEST(an_ambiguous_name_lists_the_choices),
        TEST(constants_of_one_name_go_by_their_ids), TEST(an_unknown_name_gets_help),
        TEST(finds_members_of_uniform_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
