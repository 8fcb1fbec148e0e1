#include "tune/journal.h"

#include <math.h>

#include "base/os.h"
#include "tune/search.h"
#include "json/records.h"

static const char *phase_name(int phase) {
    return (const char *[]){"done", "building", "running", "suspect"}[phase];
}

static const JsonChoices phases = {phase_name, PHASE_COUNT};
static const JsonChoices outcomes = {trial_outcome_name, TRIAL_OUTCOMES};

static const JsonField entry_fields[] = {
    {FIELD(JournalEntry, values, FIELD_PARAMS), .required = true},
    {FIELD(JournalEntry, phase, FIELD_CHOICE), .choices = &phases},
    {FIELD(JournalEntry, outcome, FIELD_CHOICE), .choices = &outcomes, .required = true},
    {FIELD(JournalEntry, reason, FIELD_TEXT)},
    {FIELD(JournalEntry, ratios, FIELD_SAMPLES)},
};
static const JsonRecord entry_record = RECORD(JournalEntry, entry_fields);

static const JsonField journal_fields[] = {
    {FIELD(Journal, shaders, FIELD_HASH), .required = true},
    {FIELD(Journal, inputs, FIELD_HASH), .required = true},
    {FIELD(Journal, device, FIELD_TEXT)},
    {FIELD(Journal, driver, FIELD_TEXT)},
    {FIELD(Journal, trials, FIELD_RECORDS), .record = &entry_record, .required = true},
};
static const JsonRecord journal_record = RECORD(Journal, journal_fields);

static const JsonFileKind journal_kind = {"log", 1, &journal_record, "`unswitch tune --log FILE`"};

void journal_print(Text *out, const Journal *journal) {
    json_record_print(out, journal_kind.schema, &journal_record, journal);
}

bool journal_parse(Arena *arena, Bytes json, Journal *journal, Error *error) {
    *journal = (Journal){0};
    json_t *document = json_record_parse(arena, json, &journal_kind, journal, error);
    json_decref(document);
    return document != NULL;
}

static void mix(uint64_t *hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *hash = random_at(*hash, ((const uint8_t *)data)[i]);
    }
}

static void mix_text(uint64_t *hash, const char *text) {
    mix(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

// The space itself may change between runs, and so may the paths of shaders.
static bool decides_times(OptionId option) {
    bool names_space = option == OPTION_TUNE || option == OPTION_WHERE || option == OPTION_FORMS;
    return (option >= OPTION_DEFINE && option < OPTION_DUMP && option != OPTION_INCLUDE && !names_space) ||
           option == OPTION_EVICT || option == OPTION_OTHER_WORK || option == OPTION_QUEUE;
}

// A module shows nothing of the code that other values of a macro select.
static void mix_shader(Arena *arena, Journal *journal, const CaseShader *shader, bool tunes_macros) {
    ShaderCode code = shader->compiled.code;
    Bytes source = tunes_macros ? os_read_head(arena, shader->path, os_file_size(shader->path)) : (Bytes){0};
    mix(&journal->shaders, code.words, code.count * sizeof *code.words);
    mix(&journal->shaders, source.data, source.size);
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        OptionList values =
            decides_times(option) ? option_all(arena, &shader->option_list, option) : (OptionList){0};
        LIST_EACH (const OptionValue, given, &values) {
            mix_text(&journal->inputs, option_key(option));
            mix_text(&journal->inputs, given->key);
            mix_text(&journal->inputs, given->value);
        }
    }
}

bool journal_start(const TuneSpace *space, Journal *journal, Error *error) {
    const Case *loaded = space->loaded;
    *journal = (Journal){0};
    bool tunes_macros = false;
    LIST_EACH (const TuneAxis, axis, &space->axes) {
        tunes_macros |= axis->fixed_by == OPTION_DEFINE;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        const ShapeEntry *entry = &loaded->shapes.items[i];
        OptionList option_list = option_list_join(&scratch, &entry->option_list, &entry->swept);
        CaseVariants variants;
        ok = case_variants_load(&scratch, loaded->files, &option_list, &loaded->variants, &variants, error);
        CaseShaders shaders =
            ok ? case_shaders_of(&scratch, variants.items, variants.count) : (CaseShaders){0};
        uint64_t of_first_shape = journal->shaders;
        LIST_EACH (const CaseShader, shader, &shaders) {
            mix_shader(&scratch, journal, shader, tunes_macros);
        }
        journal->shaders = i ? of_first_shape : journal->shaders;
        mix_text(&journal->inputs, params_format(&scratch, &space->shapes.items[i].present));
        arena_free(&scratch);
    }
    return ok;
}

// Null when it is sound. `seen` gathers the points.
static const char *fault_of(const JournalEntry *entry, const TuneSpace *space, TuneSearch *seen) {
    bool has_times = entry->outcome == TRIAL_TIMED || entry->outcome == TRIAL_DROPPED;
    if (entry->phase != PHASE_DONE || entry->ratios.count != (has_times ? space->shapes.count : 0) ||
        !(journal_cost(entry) > 0)) {
        return "does not have the times that its outcome needs";
    }
    GridPoint point;
    return tune_space_find(space, &entry->values, &point) && !tune_search_add(seen, &point)
               ? "repeats an earlier one"
               : NULL;
}

bool journal_check_case(const Journal *journal, const Journal *ours, TuneSpace *space, Error *error) {
    if (journal->shaders != ours->shaders || journal->inputs != ours->inputs) {
        return FAIL(error, EXIT_BAD_INPUT, "its times are for %s",
                    journal->shaders != ours->shaders ? "another shader"
                                                      : "other inputs, checks, tuned keys or present values");
    }
    if (!journal->device) {
        return FAIL(error, EXIT_BAD_INPUT, "damaged log: it names no device");
    }
    Arena scratch = {0};
    TuneSearch seen = {&scratch, &space->grid};
    const char *fault = NULL;
    size_t read = 0;
    while (!fault && read < journal->trials.count) {
        fault = fault_of(&journal->trials.items[read++], space, &seen);
    }
    arena_free(&scratch);
    return !fault || FAIL(error, EXIT_BAD_INPUT, "damaged log: trial %zu %s", read, fault);
}

double journal_cost(const JournalEntry *entry) {
    double sum = 0;
    LIST_EACH (const double, ratio, &entry->ratios) {
        sum += log(*ratio);
    }
    return entry->ratios.count ? exp(sum / (double)entry->ratios.count) : (double)INFINITY;
}
