// Each line is one argument. Every value then goes to every reader of values, in every type.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "case/buffer_syntax.h"
#include "model/series.h"
#include "options/command_line.h"

// What the tool prints must read back as the same value: tuned values travel as text.
static void check_round_trip(Arena *arena, Scalar value) {
    Scalar again;
    Error error;
    if (!scalar_parse(scalar_format(arena, value), value.type, &again, &error) ||
        (again.bits != value.bits && !isnan(scalar_to_double(value)))) {
        abort();
    }
}

static void read_value(Arena *arena, const OptionValue *given) {
    Error error;
    for (ScalarType type = 0; type < SCALAR_TYPE_COUNT; type++) {
        ScalarList values;
        if (series_parse(arena, given->value, NULL, type, &values, &error)) {
            check_round_trip(arena, values.items[values.count - 1]);
        }
    }
    uint64_t axes[3];
    series_parse_axes(arena, given->value, NULL, UINT32_MAX, axes, &error);
    const char *at = strchr(given->value, '@');
    if (!at || memchr(given->value, ',', (size_t)(at - given->value))) { // else it may read a file
        buffer_syntax_parse(arena, NULL, given, NULL, &(BufferMembers){0}, &(Resource){0}, &error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { VALUES_READ = 8 }; // a range in every type is slow, and one is as good as the next
    Arena arena = {0};
    StringList arguments = text_split(&arena, arena_copy(&arena, data, size), '\n');
    Options options;
    Error error;
    options_parse(&arena, arguments.count, arguments.items, &options, &error);
    for (size_t i = 0; i < options.option_list.count && i < VALUES_READ; i++) {
        if (options.option_list.items[i].value) {
            read_value(&arena, &options.option_list.items[i]);
        }
    }
    arena_free(&arena);
    return 0;
}
