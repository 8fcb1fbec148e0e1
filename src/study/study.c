#include "study/study.h"

#include <stdlib.h>

#include "base/text.h"

enum { FEWEST_ITEMS = 1 << 12 };

static int compare_order(const void *a, const void *b) {
    return (*(const Study *const *)a)->order - (*(const Study *const *)b)->order;
}

Studies study_all(Arena *arena) {
    Studies studies = {0};
    for (const Study *const *study = built_in_studies; *study; study++) {
        LIST_ADD(arena, &studies, *study);
    }
    if (studies.count) {
        qsort(studies.items, studies.count, sizeof *studies.items, compare_order);
    }
    return studies;
}

uint32_t study_items(const DeviceInfo *device, bool quick) {
    // The studies need about a third of this memory. Asking for more gives less work to small GPUs, which are
    // slow.
    enum { WORKGROUP = 256, ITEM_BYTES = 8, BUFFERS = 48 };
    uint32_t items = device->kind == DEVICE_SOFTWARE   ? (quick ? 1U << 14 : 1U << 16)
                     : device->kind == DEVICE_DISCRETE ? 1U << 24
                                                       : 1U << 21;
    const DeviceLimits *limits = &device->limits;
    while (items > FEWEST_ITEMS && (items / WORKGROUP > limits->groups[0] ||
                                    (uint64_t)items * ITEM_BYTES > MIN_OF(limits->storage_buffer_bytes,
                                                                          limits->memory_bytes / BUFFERS))) {
        items /= 2;
    }
    return items;
}

typedef struct {
    const Study *study;
    const StudyContext *context;
    const StudyTable *table;
} StudyRows;

// The run's own queue stays out of the id: results of either queue then match, and `diff` says that it
// differs.
static const char *id_of(const StudyContext *context, const Params *row) {
    Params named = {0};
    LIST_EACH (const Param, param, row) {
        if (!text_equal(param->name, "queue") || queue_named(param->text) != context->queue) {
            LIST_ADD(context->arena, &named, *param);
        }
    }
    return arena_format(context->arena, "%s/%s", context->name, params_format(context->arena, &named));
}

static bool make_row(Arena *arena, const void *data, size_t index, Experiment *experiment, Error *error) {
    (void)error;
    const StudyRows *rows = data;
    const Params *row = &rows->table->items[index];
    StudyContext context = *rows->context;
    context.arena = arena;
    *experiment = (Experiment){
        .id = id_of(&context, row),
        .study = context.name,
        .params = params_copy(arena, row),
        .queue = queue_named(params_text(row, "queue")),
        .optional = true,
        .writes_scratch_first = true,
        .has_fixed_tolerance = true,
        .probes_have_own_inputs = true,
        .reference_name = "the CPU reference",
    };
    rows->study->build(&context, experiment);
    return true;
}

static ExperimentSet set_of(const StudyRows *rows) {
    return (ExperimentSet){rows->table->count, make_row, rows, .makes_on_any_thread = true};
}

bool study_run(Bench *bench, const Studies *studies, bool quick, Error *error) {
    StudyContext context = {
        .device = bench_device(bench),
        .settings = bench_settings(bench),
        .quick = quick,
        .items = bench_settings(bench)->compile_only ? FEWEST_ITEMS : study_items(bench_device(bench), quick),
        .arena = bench_arena(bench),
        .result = bench_result(bench),
        .queue = bench_result(bench)->settings.queue,
    };
    StudyTable *tables = ARENA_NEW(context.arena, StudyTable, studies->count);
    for (size_t i = 0; i < studies->count; i++) {
        context.name = studies->items[i]->name;
        studies->items[i]->plan(&context, &tables[i]);
        bench_expect(bench, tables[i].count);
        // The shaders are the same for fewer items, whose references take less making.
        StudyContext small = context;
        small.items = FEWEST_ITEMS;
        ExperimentSet set = set_of(&(StudyRows){studies->items[i], &small, &tables[i]});
        if (!bench_foresee(bench, &set, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < studies->count; i++) {
        const Study *study = studies->items[i];
        size_t first = context.result->experiments.count;
        context.name = study->name;
        LIST_ADD(context.arena, &context.result->studies,
                 (StudyKey){study->name, study->key->question, study->key->variants, study->key->params});
        ExperimentSet set = set_of(&(StudyRows){study, &context, &tables[i]});
        if (!bench_measure_all(bench, &set, error)) {
            return false;
        }
        Result own = {.experiments = {context.result->experiments.items + first, tables[i].count}};
        if (!result_has_wrong_variant(&own) && !context.settings->check_only) {
            (context.settings->compile_only ? study->read_code : study->conclude)(&context);
            bench_publish(bench);
        }
    }
    return true;
}

bool study_choose(Arena *arena, const StringList *wanted, Studies *chosen, Error *error) {
    Studies all = study_all(arena);
    StringList names = {0};
    LIST_EACH (const Study *, study, &all) {
        LIST_ADD(arena, &names, (*study)->name);
        if (wanted->count == 0 || text_list_has(wanted, (*study)->name)) {
            LIST_ADD(arena, chosen, *study);
        }
    }
    LIST_EACH (const char *const, name, wanted) {
        if (!text_list_has(&names, *name)) {
            const char *nearest = text_nearest(*name, &names);
            return FAIL(error, EXIT_BAD_INPUT, "there is no study '%s'. %sThe studies are: %s", *name,
                        nearest ? arena_format(arena, "Did you mean '%s'? ", nearest) : "",
                        text_join(arena, &names, ", "));
        }
    }
    return true;
}
