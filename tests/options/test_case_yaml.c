#include <string.h>

#include "base/text.h"
#include "options/case_yaml.h"
#include "support/testing.h"

static void add_recipe(Text *text, const OptionList *option_list) {
    LIST_EACH (const OptionValue, given, option_list) {
        text_add(text, "%s(%s%s%s) ", option_key(given->option), given->key ? given->key : "",
                 given->key && given->value ? "=" : "", given->value ? given->value : "");
    }
}

// What was read, or the error.
static const char *read_back(Arena *arena, const char *yaml) {
    CaseFile file;
    Error error;
    if (!case_file_parse(arena, "dir/c.yaml", (Bytes){(const uint8_t *)yaml, strlen(yaml)}, &file, &error)) {
        assert_int_equal(error.status, EXIT_BAD_INPUT);
        return arena_string(arena, error.message);
    }
    Text text = {.arena = arena};
    add_recipe(&text, &file.option_list);
    LIST_EACH (const Override, variant, &file.variants) {
        text_add(&text, "%s: ", variant->name);
        add_recipe(&text, &variant->option_list);
    }
    return text_string(&text);
}

static const char *repeated(Arena *arena, const char *start, const char *part, size_t count) {
    Text text = {.arena = arena};
    text_add(&text, "%s", start);
    for (size_t i = 0; i < count; i++) {
        text_add(&text, "%s", part);
    }
    return text_string(&text);
}

static void values_are_written_as_yaml_or_as_flags(void **state) {
    static const char *const spellings[] = {
        "push:\n  n: 4\n  size: [1, 2]\n",
        "push: {n: '4', size: \"1,2\"}",
        "push: n=4,size=1,2",
        "push: [n=4, 'size=1,2']",
        "push:\n- n: 4\n- size: [1, 2]\n",
        "\xef\xbb\xbf---\r\npush: n=4,size=1,2\r\n---\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_string_equal(read_back(*state, spellings[i]), "push(n=4) push(size=1,2) ");
    }
    assert_string_equal(read_back(*state, "push: [64, 32]\ngroups: [2, 3]"), "push(64,32) groups(2,3) ");
    assert_string_equal(read_back(*state, "push: {light: {count: 3}}"), "push(light.count=3) ");
    assert_string_equal(read_back(*state, "buffers: {1.10: 'u8:@a,b.bin'}"), "buffers(1.10=u8:@a,b.bin) ");
    assert_string_equal(read_back(*state, "defines: {A: , B: 2}\nevict: Yes"),
                        "defines(A) defines(B=2) evict(true) ");
}

static void a_blank_is_not_given(void **state) {
    assert_string_equal(read_back(*state, "defines: {A: \"\"}"), "defines(A=) "); // empty, but not blank
    assert_string_equal(read_back(*state, "threads:\npush:\n  n:\n  m: 1\nspec: ~\n"), "push(m=1) ");
}

static void variants_are_a_list_or_a_mapping(void **state) {
    const char *expected = "a: b: spec(N=2) ";
    assert_string_equal(read_back(*state, "variants:\n- name: a\n- {name: b, spec: {N: 2}}"), expected);
    assert_string_equal(read_back(*state, "variants:\n  a:\n  b: {spec: {N: 2}}"), expected);
}

static void a_mistake_is_reported_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"shader: a\nbufers: {}", "dir/c.yaml:2: unknown key 'bufers'; did you mean buffers?"},
        {"seed: 1\n\nseed: 2", "c.yaml:3: seed is given twice, first on line 1"},
        {"seed: [1, 2]", "c.yaml:1: expected a single value"},
        {"tune: {WG: 32,64}", "c.yaml:1: 64 has no value"},
        {"\nforms: [spec, psuh]", "c.yaml:2: forms: 'psuh' is not one of"},
        {"push:\n\tn: 1", "c.yaml:2:1: found character"},
        {"push:\xc2\xa0\n  n: 1", "no-break spaces"},
        {"push:\n  @16: 1", "quote what starts with @"},
        {"variants:\n- spec: {N: 1}", "c.yaml:2: this entry needs a `name`"},
        {"variants:\n- name: a\n- name: a", "c.yaml:3: the name a is taken"},
        {"variants:\n- name: a\n  buffers: {}", "c.yaml:3: a variant has no key 'buffers'"},
        {"seed: 1\n---\nseed: 2", "c.yaml:3: a second document"},
        {"seed: 1\n# caf\xe9\n", "c.yaml:2:"},
        {"shader: \"a\\0b\"", "zero byte"},
        {"- shader", "c.yaml:1: expected lines of `key: value`"},
        {"spec:\nN: 1", "c.yaml:2: unknown key 'N'; if it belongs to the key above it, indent it"},
        {"push:\n  n: 1\n m: 2", "Indent the entries of one key alike"},
        {"buffers:\n  0: {type: f32}", "c.yaml:2: buffers: expected [SET.]BINDING=TYPE:COUNT[:FILL], not a"},
        {"local: {x: 8}", "c.yaml:1: local: expected X[,Y,Z], not a mapping"},
        {"# nothing", "is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(read_back(*state, cases[i][0]), cases[i][1]);
    }
}

static void limits_end_what_would_grow_without_bound(void **state) {
    assert_contains(read_back(*state, repeated(*state, "push: ", "[", 100000)), "nesting is deeper");
    assert_contains(read_back(*state, repeated(*state, "vary:\n", "- &a x\n", 2000)), "more anchors");
    assert_contains(read_back(*state, repeated(*state, "vary:\n", "- x\n", 5000)), "more entries");
    assert_contains(read_back(*state, "push: &loop {a: *loop}"), "key is longer");
    const char *anchor = repeated(*state, "vary:\n- &long ", "x", 10000);
    assert_contains(read_back(*state, repeated(*state, anchor, "\n- *long", 1000)), "aliases written out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(values_are_written_as_yaml_or_as_flags),   TEST(a_blank_is_not_given),
        TEST(variants_are_a_list_or_a_mapping),         TEST(a_mistake_is_reported_with_its_line),
        TEST(limits_end_what_would_grow_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
