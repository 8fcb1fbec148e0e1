// How the layer tells kernels apart when it is not shown their code.
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#include "recipe.h"

// The rest of the layer, for recipes that have no module, constant or layout.

void *layer_alloc(size_t count, size_t size) {
    return calloc(count, size);
}

void *layer_copy(const void *data, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): as the layer declares it
bool layer_grow(void *items_pointer, size_t count, size_t *capacity, size_t size) {
    (void)items_pointer, (void)count, (void)capacity, (void)size;
    return false;
}

void *map_find(HandleMap *map, uint64_t key) {
    (void)map, (void)key;
    return NULL;
}

ModuleCode *module_code_of(Device *device, const void *words, size_t bytes) {
    (void)device, (void)words, (void)bytes;
    return NULL;
}

static Device unused_device;

static uint64_t hash_and_free(PipelineRecipe *recipe) {
    uint64_t hash = recipe_hash(recipe);
    recipe_free(recipe);
    return hash;
}

static uint64_t hash_of_identifier(const char *identifier) {
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT given = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        (uint32_t)strlen(identifier), (const uint8_t *)identifier};
    VkComputePipelineCreateInfo info = {.stage = {.pNext = &given, .pName = "main"}};
    PipelineRecipe recipe;
    assert_true(recipe_of_pipeline(&unused_device, &info, &recipe));
    return hash_and_free(&recipe);
}

static uint64_t hash_of_binary(const char *binary) {
    ShaderObjectInfo info = {.codeSize = strlen(binary), .pCode = binary, .pName = "main"};
    PipelineRecipe recipe;
    assert_true(recipe_of_shader_object(&unused_device, &info, &recipe));
    return hash_and_free(&recipe);
}

static void kernels_with_no_module_are_known_by_their_identifier_or_binary(void **state) {
    (void)state;
    assert_true(hash_of_identifier("one") != hash_of_identifier("two"));
    assert_true(hash_of_identifier("one") == hash_of_identifier((char[]){"one"}));
    assert_true(hash_of_binary("one") != hash_of_binary("two"));
    assert_true(hash_of_binary("one") == hash_of_binary((char[]){"one"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(kernels_with_no_module_are_known_by_their_identifier_or_binary)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
