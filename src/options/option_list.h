// What the user said, one value at a time and still as text. Flags and case files both become such a list,
// and everything after that treats them alike. It is built in layers: the case file, the flags, a shape, a
// variant, a pass.
#pragma once

#include "options/table.h"

// From the weakest to the strongest.
typedef enum {
    LAYER_FILE,
    LAYER_FLAGS,
    LAYER_SHAPE,
    LAYER_VARIANT,
    LAYER_PASS,
    LAYER_SERIES, // one value of --tune or --sweep
    LAYER_PROBE,  // one value of --values
} Layer;

typedef struct {
    const char *place;  // for messages: "--spec", or "blur.yaml:7: spec"
    const char *folder; // what a relative path starts from, with its last slash; null: the current folder
    Layer layer;
} Origin;

// One value of one option.
typedef struct {
    OptionId option;
    const char *key;   // of a pair; else null, as for push values that go by position
    const char *value; // a switch has "true" or "false"; null only for -D NAME
    Origin origin;
} OptionValue;

typedef LIST(OptionValue) OptionList;

typedef LIST(struct Override) Overrides;

// A named layer: an entry of `variants`, `shapes` or `passes`.
typedef struct Override {
    const char *name;
    const char *place;
    OptionList option_list;
    Overrides passes; // of a variant
} Override;

// Adds an option's argument as it is typed after its flag.
bool option_list_add(Arena *arena, OptionList *option_list, OptionId option, const char *argument,
                     Origin origin, Error *error);

// Adds one value, which is taken apart no further.
bool option_list_add_value(Arena *arena, OptionList *option_list, OptionValue given, Error *error);

// A new list, in the order of the layers. Within one, `over` follows `under`.
OptionList option_list_join(Arena *arena, const OptionList *under, const OptionList *over);

const OptionValue *option_last(const OptionList *option_list, OptionId option); // null when it is not given
const char *option_text(const OptionList *option_list, OptionId option);        // the last value, or null
bool option_is_on(const OptionList *option_list, OptionId option);

// The strongest of its pairs that has that key; null when there is none.
const OptionValue *option_named(const OptionList *option_list, OptionId option, const char *name);

// The option's values in every layer, weakest first: for those that are overridden key by key.
OptionList option_all(Arena *arena, const OptionList *option_list, OptionId option);

// Its values in the strongest layer that has any: for lists that are overridden whole.
OptionList option_top(Arena *arena, const OptionList *option_list, OptionId option);

// Of two values for one thing: whether neither overrides the other. A later flag overrides an earlier one.
bool option_value_repeats(const OptionValue *later, const OptionValue *earlier);

// Whether it is from --spec, --push or --uniform.
bool option_value_fixes_a_value(const OptionValue *given);

// Whether it gives a constant or a member its value: those, and one value of a series.
bool option_value_sets_a_key(const OptionValue *given);

// `path` as seen from the current folder.
const char *option_value_path(Arena *arena, const OptionValue *given, const char *path);

// After the file at that path could not be used: adds the likely cause to the error if it is not there.
void option_value_explain_path(const OptionValue *given, const char *path, Error *error);

// Puts the place and the key in front of the error's message. Returns false.
#define FAIL_IN(error, given) (option_value_blame(given, error), error_false())
void option_value_blame(const OptionValue *given, Error *error);

// An input error at that place.
#define REFUSE(error, given, ...) (error_set(error, EXIT_BAD_INPUT, __VA_ARGS__), FAIL_IN(error, given))
