#include "measure/compiled_code.h"

#include <math.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "measure/dump_names.h"
#include "measure/embedded_spirv.h"

// No driver says how much its chip can hold, but each says so of a shader that takes next to nothing.
static bool read_full_occupancy(Engine *engine, bool robust, Error *error) {
    Dispatch trivial = {built_in_shader("evict")};
    GpuPipeline *pipeline = gpu_pipeline(engine->gpu, &trivial, robust, error);
    if (!pipeline || !gpu_admit(engine->gpu, pipeline, &trivial, error)) {
        return false;
    }
    gpu_pipeline_facts(pipeline)->is_instrument = true;
    if (!gpu_pipeline_build(engine->gpu, pipeline, error)) {
        return false;
    }
    engine->most_in_flight = code_in_flight(&gpu_pipeline_facts(pipeline)->statistics, false);
    return true;
}

static bool facts_of(LoadedExperiment *loaded, const PipelineFacts *pipeline, CodeFacts *code, Error *error) {
    Engine *engine = loaded->engine;
    *code = code_facts_completed((CodeFacts){0}, &pipeline->statistics);
    // Of several executables only the largest figure is at hand, and the smallest would count.
    double in_flight =
        pipeline->executables == 1 ? code_in_flight(&pipeline->statistics, pipeline->has_shared_memory) : 0;
    if (in_flight > 0 && engine->most_in_flight == 0 &&
        !read_full_occupancy(engine, loaded->timed->robust, error)) {
        return false;
    }
    code->occupancy = engine->most_in_flight > 0 ? fmin(1, in_flight / engine->most_in_flight) : 0;
    if (engine->settings->compile_only && (pipeline->disassembly || pipeline->executables == 1)) {
        code->hash = code_hash(engine->results, pipeline->disassembly, &pipeline->statistics);
    }
    return true;
}

static bool save(LoadedExperiment *loaded, const Variant *variant, size_t pass, const char *disassembly,
                 Error *error) {
    static const char lack[] = "The driver gives no machine code, so --isa saved none.";
    if (!disassembly) {
        if (!text_list_has(&loaded->result->warnings, lack)) {
            loaded_warn(loaded, "%s", lack);
        }
        return true;
    }
    Arena *arena = &loaded->arena;
    const Experiment *experiment = loaded->timed;
    const char *root = loaded->engine->settings->isa_folder;
    const char *folder = dump_folder_of(
        arena, experiment->study ? arena_format(arena, "%s/%s", root, experiment->study) : root,
        &experiment->params);
    const char *name = dump_isa_name(arena, variant->name, variant->passes.count > 1 ? pass + 1 : 0);
    return os_make_folders(folder, error) &&
           os_write_file(arena_format(arena, "%s/%s", folder, name), disassembly, strlen(disassembly), error);
}

bool compiled_code_record(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    const Settings *settings = loaded->engine->settings;
    VariantResult *result = variant->result;
    size_t recorded = 0;
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        if (!variant->pipelines[i]) {
            continue;
        }
        const PipelineFacts *pipeline = gpu_pipeline_facts(variant->pipelines[i]);
        CodeFacts code;
        if (!facts_of(loaded, pipeline, &code, error) ||
            (settings->isa_folder && !save(loaded, variant->variant, i, pipeline->disassembly, error))) {
            return false;
        }
        result->code = recorded++ ? code_facts_join(loaded->engine->results, result->code, code) : code;
        if (pipeline->disassembly && loaded->timed->study) {
            result->equality_tests.known = true;
            result->equality_tests.value +=
                (double)code_count_equality_tests(&loaded->arena, pipeline->disassembly);
        }
    }
    return true;
}
