#include "measure/experiment_maker.h"

#include "base/os.h"

typedef struct MadeExperiment {
    OsTask task;
    const ExperimentSet *set;
    size_t index;
    Arena arena;
    Experiment experiment;
    bool ok;
    Error error;
} MadeExperiment;

static void make(void *context) {
    MadeExperiment *made = context;
    arena_free(&made->arena);
    made->ok =
        made->set->make(&made->arena, made->set->context, made->index, &made->experiment, &made->error);
}

ExperimentMaker maker_open(const ExperimentSet *set, size_t ahead) {
    ExperimentMaker maker = {.set = set, .ahead = set->makes_on_any_thread ? ahead : 0};
    maker.ring = ARENA_NEW(&maker.arena, MadeExperiment, maker.ahead + 1);
    return maker;
}

const Experiment *maker_next(ExperimentMaker *maker, Error *error) {
    for (; maker->started <= maker->taken + maker->ahead && maker->started < maker->set->count;
         maker->started++) {
        MadeExperiment *made = &maker->ring[maker->started % (maker->ahead + 1)];
        *made = (MadeExperiment){{make, made}, maker->set, maker->started, made->arena};
        if (maker->ahead) {
            os_task_start(os_shared_pool(), &made->task);
        } else {
            make(made);
        }
    }
    MadeExperiment *next = &maker->ring[maker->taken++ % (maker->ahead + 1)];
    os_task_finish(os_shared_pool(), &next->task);
    if (!next->ok) {
        *error = next->error;
    }
    return next->ok ? &next->experiment : NULL;
}

void maker_close(ExperimentMaker *maker) {
    for (MadeExperiment *made = maker->ring; made <= maker->ring + maker->ahead; made++) {
        os_task_finish(os_shared_pool(), &made->task);
        arena_free(&made->arena);
    }
    arena_free(&maker->arena);
}
