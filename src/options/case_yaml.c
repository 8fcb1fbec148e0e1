#include "options/case_yaml.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "model/expression.h"
#include "options/yaml_load.h"

enum { MAX_KEY_LENGTH = 256 }; // with the names of its structures; also ends an alias that contains itself

typedef struct {
    Arena *arena;
    const char *path;
    const char *folder;
    yaml_document_t document;
    size_t budget; // of text to take out: aliases can repeat a small file's contents without end
    Error *error;
} YamlReader;

// Where the values that are being read go.
typedef struct {
    OptionList *option_list;
    OptionId option;
    Layer layer;
} OptionTarget;

static bool blame_line(const YamlReader *reader, yaml_mark_t mark) {
    return FAIL_AT(reader->error, "%s:%zu: ", reader->path, mark.line + 1);
}

#define MISTAKE(reader, node, ...)                                                                    \
    (error_set((reader)->error, EXIT_BAD_INPUT, __VA_ARGS__), blame_line(reader, (node)->start_mark), \
     error_false())

bool case_file_is_named(const char *path) {
    return path_has_ending(path, ".yaml") || path_has_ending(path, ".yml");
}

// ---- Nodes

static const yaml_node_t *node_at(YamlReader *reader, int index) {
    return yaml_document_get_node(&reader->document, index);
}

// A value that is left blank counts as not given, as in a template that is not yet filled in.
static bool is_blank(const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) {
        return false;
    }
    const char *text = (const char *)node->data.scalar.value;
    return !*text || text_equal(text, "~") || text_equal_any_case(text, "null");
}

static bool spend(YamlReader *reader, const yaml_node_t *node, size_t size) {
    if (size + 1 > reader->budget) {
        return MISTAKE(reader, node, "with its aliases written out, the case is larger than the limit of %s",
                       text_size(reader->arena, MAX_CASE_BYTES));
    }
    reader->budget -= size + 1;
    return true;
}

static bool read_text(YamlReader *reader, const yaml_node_t *node, const char **text) {
    if (node->type != YAML_SCALAR_NODE) {
        return MISTAKE(reader, node, "expected a single value, not a %s",
                       node->type == YAML_MAPPING_NODE ? "mapping (no space may follow a colon in a value)"
                                                       : "list");
    }
    const char *value = (const char *)node->data.scalar.value;
    if (strlen(value) != node->data.scalar.length) {
        return MISTAKE(reader, node, "a value holds a zero byte");
    }
    if (node->tag[0] == '!') {
        return MISTAKE(reader, node, "YAML takes %s for a tag; put a value that starts with ! in quotes",
                       (const char *)node->tag);
    }
    *text = text_trim(reader->arena, value, node->data.scalar.length);
    return spend(reader, node, node->data.scalar.length);
}

typedef struct {
    const yaml_node_t *key; // null in a list
    const char *name;       // the key's text
    const yaml_node_t *value;
} Entry;

typedef LIST(Entry) Entries;

static bool add_entry(YamlReader *reader, Entry entry, Entries *entries) {
    if (entries->count == MAX_CASE_ENTRIES) {
        return MISTAKE(reader, entry.value, "there are more entries than the limit of %d", MAX_CASE_ENTRIES);
    }
    LIST_ADD(reader->arena, entries, entry);
    return true;
}

// Inside [ ] and { }, YAML cuts max(a,b) at its comma. If the last entry's value was cut so, `next` goes back
// on.
static bool mend_brackets(YamlReader *reader, const Entries *entries, const yaml_node_t *next) {
    Entry *last = entries->count ? &entries->items[entries->count - 1] : NULL;
    if (!last || last->value->type != YAML_SCALAR_NODE || next->type != YAML_SCALAR_NODE ||
        last->value->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
        last->value->data.scalar.length > MAX_EXPRESSION_LENGTH ||
        !text_open_brackets((const char *)last->value->data.scalar.value)) {
        return false;
    }
    yaml_node_t *mended = arena_copy(reader->arena, last->value, sizeof *mended);
    char *text = arena_format(reader->arena, "%s,%s", (const char *)mended->data.scalar.value,
                              (const char *)next->data.scalar.value);
    mended->data.scalar.value = (yaml_char_t *)text;
    mended->data.scalar.length += 1 + next->data.scalar.length;
    last->value = mended;
    reader->budget -= MIN_OF(reader->budget, mended->data.scalar.length);
    return true;
}

// Anything but a list is a list of one.
static bool read_list(YamlReader *reader, const yaml_node_t *node, Entries *entries) {
    if (node->type != YAML_SEQUENCE_NODE) {
        return add_entry(reader, (Entry){.value = node}, entries);
    }
    for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
        const yaml_node_t *value = node_at(reader, *item);
        bool is_flow = node->data.sequence.style == YAML_FLOW_SEQUENCE_STYLE;
        if (!spend(reader, node, 0) || (!(is_flow && mend_brackets(reader, entries, value)) &&
                                        !add_entry(reader, (Entry){.value = value}, entries))) {
            return false;
        }
    }
    return true;
}

static bool read_mapping(YamlReader *reader, const yaml_node_t *node, Entries *entries) {
    if (node->type != YAML_MAPPING_NODE) {
        return MISTAKE(reader, node, "expected lines of `key: value`, with a space after each colon");
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        Entry entry = {node_at(reader, pair->key), .value = node_at(reader, pair->value)};
        if (!read_text(reader, entry.key, &entry.name)) {
            return false;
        }
        if (node->data.mapping.style == YAML_FLOW_MAPPING_STYLE && is_blank(entry.value) &&
            mend_brackets(reader, entries, entry.key)) {
            continue;
        }
        if (text_equal(entry.name, "<<")) {
            return MISTAKE(reader, entry.key,
                           "merge keys are not read; put what entries share at the top level");
        }
        LIST_EACH (const Entry, earlier, entries) {
            if (text_equal(earlier->name, entry.name)) {
                return MISTAKE(reader, entry.key, "%s is given twice, first on line %zu", entry.name,
                               earlier->key->start_mark.line + 1);
            }
        }
        if (!add_entry(reader, entry, entries)) {
            return false;
        }
    }
    return true;
}

// A list becomes the text that its flag would take: "1,2,4".
static bool read_joined(YamlReader *reader, const yaml_node_t *node, const char **text) {
    Entries items = {0};
    Text joined = {.arena = reader->arena};
    bool ok = read_list(reader, node, &items);
    for (size_t i = 0; ok && i < items.count; i++) {
        ok = read_text(reader, items.items[i].value, text);
        text_add(&joined, "%s%s", i ? "," : "", ok ? *text : "");
    }
    *text = text_string(&joined);
    return ok;
}

// ---- Options

static Origin origin_of(const YamlReader *reader, const yaml_node_t *node, OptionTarget to) {
    const char *place = arena_format(reader->arena, "%s:%zu: %s", reader->path, node->start_mark.line + 1,
                                     option_key(to.option));
    return (Origin){place, reader->folder, to.layer};
}

static bool refuse_mapping(const YamlReader *reader, const yaml_node_t *node, OptionId option) {
    const char *form = option_table[option].argument ? option_table[option].argument : "true or false";
    return MISTAKE(reader, node, "%s: expected %s, not a mapping (no space may follow a colon in a value)",
                   option_key(option), form);
}

// A mapping inside it names the members of a structure: `light: {count: 3}` is light.count.
static bool read_pairs(YamlReader *reader, const yaml_node_t *node, const char *prefix, OptionTarget to) {
    Entries pairs = {0};
    if (!read_mapping(reader, node, &pairs)) {
        return false;
    }
    LIST_EACH (const Entry, pair, &pairs) {
        OptionValue given = {to.option, arena_format(reader->arena, "%s%s", prefix, pair->name),
                             .origin = origin_of(reader, pair->key, to)};
        bool ok = strlen(given.key) <= MAX_KEY_LENGTH ||
                  MISTAKE(reader, pair->key, "a key is longer than the limit of %d letters", MAX_KEY_LENGTH);
        if (pair->value->type == YAML_MAPPING_NODE && option_table[to.option].syntax == SYNTAX_PAIRS) {
            ok = ok && read_pairs(reader, pair->value, arena_format(reader->arena, "%s.", given.key), to);
        } else if (pair->value->type == YAML_MAPPING_NODE) {
            return refuse_mapping(reader, pair->value, to.option);
        } else if (!is_blank(pair->value)) {
            ok = ok && read_joined(reader, pair->value, &given.value) &&
                 option_list_add_value(reader->arena, to.option_list, given, reader->error);
        } else if (to.option == OPTION_DEFINE) {
            LIST_ADD(reader->arena, to.option_list, given);
        } else if (node->data.mapping.style == YAML_FLOW_MAPPING_STYLE) {
            return MISTAKE(reader, pair->key,
                           "%s has no value; inside { }, write `KEY: 1` with the space, and `KEY: [1, 2]`",
                           pair->name);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

// {indirect: NAME} is the flag's indirect:NAME.
static bool read_indirect(YamlReader *reader, const yaml_node_t *node, OptionTarget to) {
    Entries pairs = {0};
    const char *name = NULL;
    return read_mapping(reader, node, &pairs) &&
           ((pairs.count == 1 && text_equal(pairs.items[0].name, "indirect")) ||
            MISTAKE(reader, node, "groups: expected X[,Y,Z] or {indirect: NAME}")) &&
           read_text(reader, pairs.items[0].value, &name) &&
           option_list_add(reader->arena, to.option_list, to.option,
                           arena_format(reader->arena, "indirect:%s", name), origin_of(reader, node, to),
                           reader->error);
}

static bool read_argument(YamlReader *reader, const yaml_node_t *node, OptionTarget to) {
    Syntax syntax = option_table[to.option].syntax;
    if (node->type == YAML_MAPPING_NODE && to.option == OPTION_GROUPS) {
        return read_indirect(reader, node, to);
    }
    if (node->type == YAML_MAPPING_NODE) {
        return syntax == SYNTAX_PAIR || syntax == SYNTAX_PAIRS ? read_pairs(reader, node, "", to)
                                                               : refuse_mapping(reader, node, to.option);
    }
    const char *text = NULL;
    bool is_axes = to.option >= OPTION_GROUPS && to.option <= OPTION_LOCAL;
    return (is_axes || syntax == SYNTAX_PAIRS ? read_joined : read_text)(reader, node, &text) &&
           option_list_add(reader->arena, to.option_list, to.option, text, origin_of(reader, node, to),
                           reader->error);
}

static bool read_option(YamlReader *reader, const yaml_node_t *node, OptionTarget to) {
    Entries items = {0};
    if (!read_list(reader, node, &items)) {
        return false;
    }
    Syntax syntax = option_table[to.option].syntax;
    bool is_one_argument =
        syntax == SYNTAX_SWITCH || syntax == SYNTAX_ONE ||
        (syntax == SYNTAX_PAIRS && items.count && items.items[0].value->type == YAML_SCALAR_NODE);
    if (is_one_argument) {
        return read_argument(reader, node, to);
    }
    LIST_EACH (const Entry, item, &items) {
        if (!read_argument(reader, item->value, to)) {
            return false;
        }
    }
    return true;
}

static const struct {
    unsigned scope;
    const char *noun;
} levels[] = {[LAYER_FILE] = {IN_CASE},
              [LAYER_SHAPE] = {IN_SHAPE, "shape"},
              [LAYER_VARIANT] = {IN_VARIANT, "variant"},
              [LAYER_PASS] = {IN_PASS, "pass"}};

static bool read_key(YamlReader *reader, const Entry *entry, OptionList *option_list, Layer layer) {
    unsigned scope = levels[layer].scope;
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        if (option_table[option].scopes & scope && text_equal(option_key(option), entry->name)) {
            return is_blank(entry->value) ||
                   read_option(reader, entry->value, (OptionTarget){option_list, option, layer});
        }
    }
    if (text_equal(entry->name, option_key(OPTION_REPEAT)) ||
        text_equal(entry->name, option_key(OPTION_CLEAR))) {
        return MISTAKE(reader, entry->key, "%s is a key of a pass; put it in an entry of `passes`",
                       entry->name);
    }
    StringList keys = {0};
    LIST_ADD(reader->arena, &keys, layer == LAYER_FILE ? "variants" : "name");
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        if (option_table[option].scopes & scope) {
            LIST_ADD(reader->arena, &keys, option_key(option));
        }
    }
    if (layer == LAYER_FILE || layer == LAYER_VARIANT) {
        LIST_ADD(reader->arena, &keys, "passes");
    }
    if (layer != LAYER_FILE) {
        return MISTAKE(reader, entry->key, "a %s has no key '%s'%s\nIts keys are %s.", levels[layer].noun,
                       entry->name, text_suggest(reader->arena, entry->name, &keys),
                       text_list_whole(reader->arena, &keys, "and"));
    }
    LIST_ADD(reader->arena, &keys, "shapes");
    const char *hint = text_suggest(reader->arena, entry->name, &keys);
    return MISTAKE(reader, entry->key, "unknown key '%s'%s", entry->name,
                   *hint ? hint : "; if it belongs to the key above it, indent it");
}

// ---- The case

static bool read_overrides(YamlReader *reader, const yaml_node_t *node, Layer layer, Overrides *overrides);

static bool read_override(YamlReader *reader, const yaml_node_t *node, Layer layer, Override *override) {
    Entries entries = {0};
    if (!is_blank(node) && !read_mapping(reader, node, &entries)) {
        return false;
    }
    LIST_EACH (const Entry, entry, &entries) {
        bool ok = text_equal(entry->name, "name") ? read_text(reader, entry->value, &override->name)
                  : text_equal(entry->name, "passes") && layer == LAYER_VARIANT
                      ? read_overrides(reader, entry->value, LAYER_PASS, &override->passes)
                      : read_key(reader, entry, &override->option_list, layer);
        if (!ok) {
            return false;
        }
    }
    return (override->name ? *override->name != 0 : layer == LAYER_PASS) ||
           MISTAKE(reader, node, "this entry needs a `name`");
}

// Either a list of entries, or a mapping from names to entries. A shape without a `name` has its number, and
// a pass needs none.
static bool read_overrides(YamlReader *reader, const yaml_node_t *node, Layer layer, Overrides *overrides) {
    Entries entries = {0};
    if (!is_blank(node) &&
        !(node->type == YAML_SEQUENCE_NODE ? read_list : read_mapping)(reader, node, &entries)) {
        return false;
    }
    LIST_EACH (const Entry, entry, &entries) {
        Override override = {entry->name, arena_format(reader->arena, "%s:%zu", reader->path,
                                                       entry->value->start_mark.line + 1)};
        if (!override.name && layer == LAYER_SHAPE) {
            override.name = arena_format(reader->arena, "%zu", overrides->count + 1);
        }
        if (!read_override(reader, entry->value, layer, &override)) {
            return false;
        }
        LIST_EACH (const Override, earlier, overrides) {
            if (override.name && text_equal(earlier->name, override.name)) {
                return MISTAKE(reader, entry->value, "the name %s is taken by an earlier entry",
                               override.name);
            }
        }
        LIST_ADD(reader->arena, overrides, override);
    }
    return true;
}

static bool read_case(YamlReader *reader, CaseFile *file) {
    const yaml_node_t *root = yaml_document_get_root_node(&reader->document);
    if (!root || is_blank(root)) {
        return FAIL(reader->error, EXIT_BAD_INPUT,
                    "%s is empty; `unswitch inspect SHADER --template` prints a case", reader->path);
    }
    Entries entries = {0};
    bool ok = read_mapping(reader, root, &entries);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const Entry *entry = &entries.items[i];
        ok = text_equal(entry->name, "variants")
                 ? read_overrides(reader, entry->value, LAYER_VARIANT, &file->variants)
             : text_equal(entry->name, "shapes")
                 ? read_overrides(reader, entry->value, LAYER_SHAPE, &file->shapes)
             : text_equal(entry->name, "passes")
                 ? read_overrides(reader, entry->value, LAYER_PASS, &file->passes)
                 : read_key(reader, entry, &file->option_list, LAYER_FILE);
    }
    return ok;
}

bool case_file_parse(Arena *arena, const char *path, Bytes yaml, CaseFile *file, Error *error) {
    *file = (CaseFile){0};
    YamlReader reader = {arena, path, path_folder(arena, path), .budget = 2 * (size_t)MAX_CASE_BYTES,
                         .error = error};
    if (!yaml_load(path, yaml, &reader.document, error)) {
        return false;
    }
    bool ok = read_case(&reader, file);
    yaml_document_delete(&reader.document);
    return ok;
}
