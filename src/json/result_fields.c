#include "json/result_fields.h"

_Static_assert(sizeof(Status) == sizeof(int), "FIELD_CHOICE copies an enum as an int");

static const char *status_choice(int value) {
    return status_name((Status)value);
}

static const char *verdict_choice(int value) {
    return verdict_name((Verdict)value);
}

static const char *kind_choice(int value) {
    return device_kind_name((DeviceKind)value);
}

static const char *queue_choice(int value) {
    return queue_name((QueueKind)value);
}

static const char *quantity_choice(int value) {
    return (const char *[]){
        [PLOT_RATIO] = "ratio", [PLOT_TIME] = "time", [PLOT_REGISTERS] = "registers"}[value];
}

static const char *reference_choice(int value) {
    return (const char *[]){[REFERENCE_NONE] = "none",
                            [REFERENCE_EXPECTED] = "expected",
                            [REFERENCE_BASELINE] = "baseline",
                            [REFERENCE_VARIANTS] = "variants",
                            [REFERENCE_IGNORED] = "ignored"}[value];
}

static const char *form_choice(int value) {
    return form_name((Form)value);
}

static const char *type_choice(int value) {
    return scalar_type_name((ScalarType)value);
}

static const JsonChoices forms = {form_choice, FORM_UBO + 1};
const JsonChoices json_scalar_types = {type_choice, SCALAR_TYPE_COUNT};
static const JsonChoices references = {reference_choice, REFERENCE_IGNORED + 1};
static const JsonChoices statuses = {status_choice, STATUS_SKIPPED + 1};
static const JsonChoices verdicts = {verdict_choice, VERDICT_UNCLEAR + 1};
static const JsonChoices kinds = {kind_choice, DEVICE_SOFTWARE + 1};
static const JsonChoices queues = {queue_choice, QUEUE_KINDS};
static const JsonChoices quantities = {quantity_choice, PLOT_REGISTERS + 1};

static const JsonField device_fields[] = {
    {FIELD(DeviceInfo, name, FIELD_TEXT)},         {FIELD(DeviceInfo, driver, FIELD_TEXT)},
    {FIELD(DeviceInfo, vulkan, FIELD_TEXT)},       {FIELD(DeviceInfo, kind, FIELD_CHOICE), .choices = &kinds},
    {FIELD(DeviceInfo, subgroup_size, FIELD_U32)}, {FIELD(DeviceInfo, tick_ns, FIELD_MEASURED)},
};
static const JsonRecord device_record = RECORD(DeviceInfo, device_fields);

static const JsonField target_fields[] = {
    {FIELD(CompileTarget, name, FIELD_NAME), .required = true},
    {FIELD(CompileTarget, route, FIELD_TEXT)},
    {FIELD(CompileTarget, device, FIELD_RECORD), .record = &device_record},
};
static const JsonRecord target_record = RECORD(CompileTarget, target_fields);

static const JsonField settings_fields[] = {
    {FIELD(Settings, command, FIELD_STRINGS)},
    {FIELD_AS("threshold", Settings, threshold_percent, FIELD_NUMBER)},
    {FIELD(Settings, max_time_s, FIELD_NUMBER)},
    {FIELD(Settings, seed, FIELD_U64)},
    {FIELD(Settings, evict, FIELD_BOOL)},
    {FIELD(Settings, other_work_bytes, FIELD_U64)},
    {FIELD_AS("check", Settings, check_only, FIELD_BOOL)},
    {FIELD(Settings, compile_only, FIELD_BOOL)},
    {FIELD(Settings, validate, FIELD_BOOL)},
    {FIELD(Settings, jobs, FIELD_U32)},
    {FIELD(Settings, queue, FIELD_CHOICE), .choices = &queues},
};
static const JsonRecord settings_record = RECORD(Settings, settings_fields);

static const JsonField ratio_fields[] = {
    {FIELD(Ratio, value, FIELD_NUMBER), .required = true},
    {FIELD(Ratio, low, FIELD_NUMBER), .required = true},
    {FIELD(Ratio, high, FIELD_NUMBER), .required = true},
    {FIELD(Ratio, verdict, FIELD_CHOICE), .choices = &verdicts, .required = true},
};
static const JsonRecord ratio_record = RECORD(Ratio, ratio_fields);

// A variant's verdict stands beside its ratio, not in it.
static const JsonRecord interval_record = {sizeof(Ratio), ratio_fields, COUNT_OF(ratio_fields) - 1};

static const JsonField sums_fields[] = {
    {FIELD(WeightedSums, sums, FIELD_NUMBERS), .required = true},
    {FIELD(WeightedSums, slack, FIELD_NUMBER), .required = true},
};
static const JsonRecord sums_record = RECORD(WeightedSums, sums_fields);

static const JsonField floats_fields[] = {
    {FIELD(FloatSummary, exact, FIELD_U64), .required = true},
    {FIELD(FloatSummary, plain, FIELD_RECORD), .record = &sums_record, .required = true},
    {FIELD(FloatSummary, compressed, FIELD_RECORD), .record = &sums_record, .required = true},
    {FIELD(FloatSummary, scales, FIELD_U64), .required = true},
    {FIELD(FloatSummary, level, FIELD_NUMBER)},
};
static const JsonRecord floats_record = RECORD(FloatSummary, floats_fields);

static const JsonField summary_fields[] = {
    {FIELD(OutputSummary, digest, FIELD_U64), .required = true},
    {FIELD(OutputSummary, floats, FIELD_OPTIONAL), .record = &floats_record},
};
static const JsonRecord summary_record = RECORD(OutputSummary, summary_fields);

static const JsonField output_fields[] = {
    {FIELD(OutputResult, name, FIELD_TEXT)},
    {FIELD_AS("set", OutputResult, slot.set, FIELD_U32)},
    {FIELD_AS("binding", OutputResult, slot.binding, FIELD_U32)},
    {FIELD(OutputResult, named, FIELD_BOOL)},
    {FIELD(OutputResult, count, FIELD_U64)},
    {FIELD(OutputResult, written, FIELD_U64)},
    {FIELD(OutputResult, in_place, FIELD_BOOL)},
    {FIELD(OutputResult, compared, FIELD_BOOL)},
    {FIELD(OutputResult, max_error, FIELD_NUMBER)},
    {FIELD(OutputResult, unordered, FIELD_BOOL)},
    {FIELD(OutputResult, reference, FIELD_CHOICE), .choices = &references},
    {FIELD(OutputResult, summary, FIELD_OPTIONAL), .record = &summary_record},
};
static const JsonRecord output_record = RECORD(OutputResult, output_fields);

static const JsonField pass_fields[] = {
    {FIELD(PassResult, name, FIELD_NAME), .required = true},
    {FIELD(PassResult, repeat, FIELD_U32)},
    {FIELD(PassResult, median_ns, FIELD_MEASURED)},
    {FIELD(PassResult, share, FIELD_MEASURED)},
};
static const JsonRecord pass_record = RECORD(PassResult, pass_fields);

static const JsonField variant_fields[] = {
    {FIELD(VariantResult, name, FIELD_NAME), .required = true},
    {FIELD(VariantResult, status, FIELD_CHOICE), .choices = &statuses, .required = true},
    {FIELD(VariantResult, reason, FIELD_TEXT)},
    {FIELD(VariantResult, note, FIELD_TEXT)},
    {FIELD(VariantResult, median_ns, FIELD_MEASURED), .required = true},
    {FIELD(VariantResult, near_floor, FIELD_BOOL)},
    {FIELD(VariantResult, other_queue_ns, FIELD_MEASURED)},
    {FIELD_AS("verdict", VariantResult, ratio.verdict, FIELD_CHOICE), .choices = &verdicts},
    {FIELD(VariantResult, ratio, FIELD_RATIO), .record = &interval_record},
    {FIELD(VariantResult, compile_ns, FIELD_MEASURED)},
    {FIELD(VariantResult, break_even, FIELD_MEASURED)},
    {FIELD_AS("registers", VariantResult, code.registers, FIELD_MEASURED)},
    {FIELD_AS("spills", VariantResult, code.spills, FIELD_KNOWN)},
    {FIELD_AS("occupancy", VariantResult, code.occupancy, FIELD_MEASURED)},
    {FIELD_AS("code_bytes", VariantResult, code.code_bytes, FIELD_MEASURED)},
    {FIELD_AS("code_hash", VariantResult, code.hash, FIELD_TEXT)},
    {FIELD(VariantResult, driver_statistics, FIELD_PARAMS)},
    {FIELD(VariantResult, outputs, FIELD_RECORDS), .record = &output_record},
    {FIELD(VariantResult, passes, FIELD_RECORDS), .record = &pass_record},
    {FIELD(VariantResult, samples_ns, FIELD_SAMPLES)},
};
static const JsonRecord variant_record = RECORD(VariantResult, variant_fields);

static const JsonChoices outcomes = {trial_outcome_name, TRIAL_OUTCOMES};

static const JsonField tuned_point_fields[] = {
    {FIELD(TunedPoint, values, FIELD_PARAMS), .required = true},
    {FIELD(TunedPoint, outcome, FIELD_CHOICE), .choices = &outcomes, .required = true},
    {FIELD(TunedPoint, reason, FIELD_TEXT)},
    {FIELD(TunedPoint, ratio, FIELD_MEASURED)},
};
static const JsonRecord tuned_point_record = RECORD(TunedPoint, tuned_point_fields);

static const JsonField tuning_fields[] = {
    {FIELD(Tuning, best, FIELD_PARAMS), .required = true},
    {FIELD(Tuning, present, FIELD_PARAMS)},
    {FIELD(Tuning, paste, FIELD_TEXT)},
    {FIELD(Tuning, best_overall, FIELD_PARAMS)},
    {FIELD(Tuning, paste_overall, FIELD_TEXT)},
    {FIELD_AS("confirmed", Tuning, is_confirmed, FIELD_BOOL)},
    {FIELD(Tuning, tried, FIELD_U64)},
    {FIELD(Tuning, space, FIELD_NUMBER)},
    {FIELD(Tuning, space_is_estimate, FIELD_BOOL)},
    {FIELD(Tuning, combinations, FIELD_NUMBER)},
    {FIELD(Tuning, points, FIELD_RECORDS), .record = &tuned_point_record},
};
static const JsonRecord tuning_record = RECORD(Tuning, tuning_fields);

static const JsonField experiment_fields[] = {
    {FIELD(ExperimentResult, id, FIELD_NAME), .required = true},
    {FIELD(ExperimentResult, study, FIELD_TEXT)},
    {FIELD(ExperimentResult, params, FIELD_PARAMS)},
    {FIELD(ExperimentResult, warnings, FIELD_STRINGS)},
    {FIELD(ExperimentResult, floor_ns, FIELD_MEASURED)},
    {FIELD(ExperimentResult, other_work_bytes, FIELD_U64)},
    {FIELD(ExperimentResult, resolution_ns, FIELD_MEASURED)},
    {FIELD(ExperimentResult, host_clock_ratio, FIELD_MEASURED)},
    {FIELD(ExperimentResult, clock_slowdown, FIELD_MEASURED)},
    {FIELD(ExperimentResult, warm_up_ns, FIELD_MEASURED)},
    {FIELD(ExperimentResult, sampling_ns, FIELD_MEASURED)},
    {FIELD(ExperimentResult, tuning, FIELD_OPTIONAL), .record = &tuning_record},
    {FIELD_AS("baseline", ExperimentResult, variants, FIELD_FIRST_NAME)},
    {FIELD(ExperimentResult, variants, FIELD_RECORDS), .record = &variant_record, .required = true},
};
static const JsonRecord experiment_record = RECORD(ExperimentResult, experiment_fields);

static const JsonField finding_fields[] = {
    {FIELD(Finding, study, FIELD_TEXT)},      {FIELD(Finding, text, FIELD_NAME), .required = true},
    {FIELD(Finding, question, FIELD_TEXT)},   {FIELD(Finding, answer, FIELD_TEXT)},
    {FIELD(Finding, experiment, FIELD_TEXT)},
};
static const JsonRecord finding_record = RECORD(Finding, finding_fields);

static const JsonField term_fields[] = {
    {FIELD(Term, name, FIELD_NAME), .required = true},
    {FIELD(Term, meaning, FIELD_NAME), .required = true},
};
static const JsonRecord term_record = RECORD(Term, term_fields);

static const JsonField study_fields[] = {
    {FIELD(StudyKey, name, FIELD_TEXT)},
    {FIELD(StudyKey, question, FIELD_NAME), .required = true},
    {FIELD(StudyKey, variants, FIELD_RECORDS), .record = &term_record},
    {FIELD(StudyKey, params, FIELD_RECORDS), .record = &term_record},
};
static const JsonRecord study_record = RECORD(StudyKey, study_fields);

static const JsonField mark_fields[] = {
    {FIELD(PlotMark, x, FIELD_NUMBER), .required = true},
    {FIELD(PlotMark, label, FIELD_TEXT)},
};
static const JsonRecord mark_record = RECORD(PlotMark, mark_fields);

static const JsonField plot_fields[] = {
    {FIELD(Plot, name, FIELD_NAME), .required = true},
    {FIELD(Plot, study, FIELD_TEXT)},
    {FIELD(Plot, title, FIELD_TEXT)},
    {FIELD(Plot, where, FIELD_PARAMS)},
    {FIELD(Plot, x, FIELD_NAME), .required = true},
    {FIELD(Plot, x_label, FIELD_TEXT)},
    {FIELD(Plot, y, FIELD_CHOICE), .choices = &quantities, .required = true},
    {FIELD(Plot, log_x, FIELD_BOOL)},
    {FIELD(Plot, log_y, FIELD_BOOL)},
    {FIELD(Plot, variants, FIELD_STRINGS)},
    {FIELD(Plot, marks, FIELD_RECORDS), .record = &mark_record},
};
static const JsonRecord plot_record = RECORD(Plot, plot_fields);

static const JsonField worth_fields[] = {
    {FIELD(Worth, key, FIELD_NAME), .required = true},
    {FIELD(Worth, shape, FIELD_TEXT)},
    {FIELD(Worth, value, FIELD_TEXT)},
    {FIELD(Worth, in_company, FIELD_RATIO), .record = &ratio_record},
    {FIELD(Worth, alone, FIELD_RATIO), .record = &ratio_record},
    {FIELD(Worth, saved_ns, FIELD_NUMBER)},
    {FIELD(Worth, saved_low_ns, FIELD_NUMBER)},
    {FIELD(Worth, saved_high_ns, FIELD_NUMBER)},
    {FIELD(Worth, registers_specialized, FIELD_MEASURED)},
    {FIELD(Worth, registers_pushed, FIELD_MEASURED)},
    {FIELD(Worth, compile_ns, FIELD_MEASURED)},
    {FIELD(Worth, break_even, FIELD_MEASURED)},
};
static const JsonRecord worth_record = RECORD(Worth, worth_fields);

static const JsonField place_fields[] = {
    {FIELD(ValuePlace, form, FIELD_CHOICE), .choices = &forms, .required = true},
    {FIELD(ValuePlace, at, FIELD_U32), .required = true},
};
static const JsonRecord place_record = RECORD(ValuePlace, place_fields);

static const JsonField value_change_fields[] = {
    {FIELD(ValueChange, key, FIELD_NAME), .required = true},
    {FIELD(ValueChange, type, FIELD_CHOICE), .choices = &json_scalar_types, .required = true},
    {FIELD(ValueChange, value, FIELD_NAME), .required = true},
    {FIELD(ValueChange, from, FIELD_RECORD), .record = &place_record, .required = true},
    {FIELD(ValueChange, to, FIELD_RECORD), .record = &place_record, .required = true},
    {FIELD(ValueChange, name, FIELD_NAME), .required = true},
    {FIELD(ValueChange, declared, FIELD_NAME), .required = true},
    {FIELD(ValueChange, replaces, FIELD_TEXT)},
};
static const JsonRecord value_change_record = RECORD(ValueChange, value_change_fields);

static const JsonField change_fields[] = {
    {FIELD(SourceChange, shapes, FIELD_TEXT)},
    {FIELD(SourceChange, values, FIELD_RECORDS), .record = &value_change_record},
    {FIELD(SourceChange, lacks_names, FIELD_BOOL)},
    {FIELD(SourceChange, push_name, FIELD_TEXT)},
    {FIELD(SourceChange, push_bytes_before, FIELD_U32)},
    {FIELD(SourceChange, push_bytes, FIELD_U32)},
    {FIELD(SourceChange, uniform_bytes, FIELD_U32)},
    {FIELD(SourceChange, uniform_set, FIELD_U32)},
    {FIELD(SourceChange, uniform_binding, FIELD_U32)},
    {FIELD(SourceChange, notes, FIELD_STRINGS)},
};
static const JsonRecord change_record = RECORD(SourceChange, change_fields);

static const JsonField advice_fields[] = {
    {FIELD(Advice, specialize, FIELD_STRINGS)},
    {FIELD(Advice, push, FIELD_STRINGS)},
    {FIELD(Advice, pinned, FIELD_STRINGS)},
    {FIELD(Advice, unused, FIELD_STRINGS)},
    {FIELD(Advice, undecided, FIELD_STRINGS)},
    {FIELD(Advice, faster_pushed, FIELD_STRINGS)},
    {FIELD(Advice, uniform, FIELD_STRINGS)},
    {FIELD(Advice, worths, FIELD_RECORDS), .record = &worth_record},
    {FIELD(Advice, changes, FIELD_RECORDS), .record = &change_record},
};
static const JsonRecord advice_record = RECORD(Advice, advice_fields);

static const JsonField result_fields[] = {
    {FIELD(Result, version, FIELD_TEXT)},
    {FIELD(Result, date, FIELD_TEXT)},
    {FIELD(Result, device, FIELD_RECORD), .record = &device_record, .required = true},
    {FIELD(Result, targets, FIELD_RECORDS), .record = &target_record},
    {FIELD(Result, settings, FIELD_RECORD), .record = &settings_record},
    {FIELD(Result, incomplete, FIELD_TEXT)},
    {FIELD(Result, studies, FIELD_RECORDS), .record = &study_record},
    {FIELD(Result, findings, FIELD_RECORDS), .record = &finding_record},
    {FIELD(Result, advice, FIELD_OPTIONAL), .record = &advice_record},
    {FIELD(Result, plots, FIELD_RECORDS), .record = &plot_record},
    {FIELD(Result, experiments, FIELD_RECORDS), .record = &experiment_record, .required = true},
};
const JsonRecord result_record = RECORD(Result, result_fields);
