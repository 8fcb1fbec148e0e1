#include "report/export_gbench.h"

#include "base/utf8.h"
#include "model/format.h"
#include "json/values.h"

// Its readers print names to terminals as they are.
static json_t *printable(Arena *arena, const char *text) {
    return json_string(utf8_printable(arena, text));
}

static void add_counter(json_t *benchmark, const char *name, double value) {
    if (value > 0) {
        json_object_set_new(benchmark, name, json_of_number(value));
    }
}

static json_t *benchmark_json(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant,
                              size_t index) {
    const char *name = arena_format(arena, "%s/%s", experiment->id, variant->name);
    json_t *benchmark =
        json_pack("{s:o, s:I, s:i, s:o, s:s, s:i, s:i, s:i}", "name", printable(arena, name), "family_index",
                  (json_int_t)index, "per_family_instance_index", 0, "run_name", printable(arena, name),
                  "run_type", "iteration", "repetitions", 1, "repetition_index", 0, "threads", 1);
    json_object_set_new(benchmark, "iterations", json_integer((json_int_t)variant->samples_ns.count));
    json_object_set_new(benchmark, "real_time", json_of_number(variant->median_ns));
    json_object_set_new(benchmark, "cpu_time", json_of_number(variant->median_ns));
    json_object_set_new(benchmark, "time_unit", json_string("ns"));
    add_counter(benchmark, "ratio", variant->ratio.value);
    add_counter(benchmark, "registers", result_registers(variant));
    add_counter(benchmark, "compile_ns", variant->compile_ns);
    return benchmark;
}

void export_gbench(Text *out, const Result *result) {
    Arena *arena = out->arena;
    json_t *benchmarks = json_array();
    json_t *untimed = json_object(); // as benchmarks they would need a time, and 0 reads as a great speed-up
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            if (variant_has_time(variant)) {
                json_array_append_new(
                    benchmarks, benchmark_json(arena, experiment, variant, json_array_size(benchmarks)));
            } else {
                const char *name = arena_format(arena, "%s/%s", experiment->id, variant->name);
                json_object_set_new(untimed, utf8_printable(arena, name),
                                    json_string(status_name(variant->status)));
            }
        }
    }
    json_t *context =
        json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "executable", "unswitch", "library_version",
                  printable(arena, result->version), "device", printable(arena, result->device.name),
                  "driver", printable(arena, result->device.driver), "command",
                  printable(arena, format_command(arena, &result->settings.command)), "untimed", untimed);
    json_print(out, json_pack("{s:o, s:o}", "context", context, "benchmarks", benchmarks));
}
