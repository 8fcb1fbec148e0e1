// What the user said, still as text. Flags and case files both become a recipe, and everything after that
// treats them alike. A recipe is built in layers: the case file, the flags, a shape, a variant.
#pragma once

#include "options/table.h"

// From the weakest to the strongest.
typedef enum {
    LAYER_FILE,
    LAYER_FLAGS,
    LAYER_SHAPE,
    LAYER_VARIANT,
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
} Given;

typedef LIST(Given) Recipe;

// A named layer: an entry of `variants` or `shapes`.
typedef struct {
    const char *name;
    const char *place;
    Recipe recipe;
} Override;

typedef LIST(Override) Overrides;

// Adds an option's argument as it is typed after its flag.
bool recipe_add(Arena *arena, Recipe *recipe, OptionId option, const char *argument, Origin origin,
                Error *error);

// Adds one value, which is taken apart no further.
bool recipe_add_value(Arena *arena, Recipe *recipe, Given given, Error *error);

// A new recipe, in which `over` follows `under`.
Recipe recipe_join(Arena *arena, const Recipe *under, const Recipe *over);

const Given *recipe_last(const Recipe *recipe, OptionId option); // null when it is not given
const char *recipe_text(const Recipe *recipe, OptionId option);  // the last value, or null
bool recipe_is_on(const Recipe *recipe, OptionId option);

// The option's values in every layer, weakest first: for those that are overridden key by key.
Recipe recipe_all(Arena *arena, const Recipe *recipe, OptionId option);

// Its values in the strongest layer that has any: for lists that are overridden whole.
Recipe recipe_top(Arena *arena, const Recipe *recipe, OptionId option);

// Of two values for one thing: whether neither overrides the other. A later flag overrides an earlier one.
bool given_repeats(const Given *later, const Given *earlier);

// Whether it is from --spec, --push or --uniform.
bool given_fixes_a_value(const Given *given);

// `path` as seen from the current folder. ~/ is the home folder, as no shell expands it in a case or after @.
const char *given_path(Arena *arena, const Given *given, const char *path);

// After the file at that path could not be used: adds the likely cause to the error if it is not there.
void given_explain_path(const Given *given, const char *path, Error *error);

// Puts the place and the key in front of the error's message. Returns false.
#define FAIL_IN(error, given) (given_blame(given, error), error_false())
void given_blame(const Given *given, Error *error);

// An input error at that place.
#define REFUSE(error, given, ...) (error_set(error, EXIT_BAD_INPUT, __VA_ARGS__), FAIL_IN(error, given))
