#include "measure/engine.h"

bool engine_start(Engine *engine, bool robust, QueueKind queue, Error *error) {
    bool is_ready = gpu_is_ready(engine->gpu, robust);
    if (!is_ready || queue != gpu_queue(engine->gpu)) {
        instruments_close(engine->gpu, &engine->instruments);
    }
    gpu_use_queue(engine->gpu, queue);
    return is_ready || gpu_start(engine->gpu, robust, error);
}
