// Reads the text as an integer, a float and a series, where a name's value is its length.
#include <string.h>

#include "model/series.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool find(void *context, const char *name, Number *number, Error *error) {
    (void)context;
    *number = (Number){(double)strlen(name)};
    return *name != '_' || FAIL(error, EXIT_BAD_INPUT, "no %s", name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const char *text = arena_copy(&arena, data, size);
    Scope scope = {find};
    Error error;
    expression_scalar(text, &scope, SCALAR_U64, &(Scalar){0}, &error);
    expression_scalar(text, &scope, SCALAR_F16, &(Scalar){0}, &error);
    series_parse(&arena, text, &scope, SCALAR_I32, &(ScalarList){0}, &error);
    arena_free(&arena);
    return 0;
}
