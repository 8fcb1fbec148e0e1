// Building pipelines on other threads. Such a thread touches only its own pipeline until that is collected.
#include "gpu/internal.h"

static void run_build(void *context) {
    GpuPipeline *pipeline = context;
    Error error;
    if (!pipeline_compile(pipeline->gpu, pipeline, &error)) {
        pipeline->failure = arena_copy(&pipeline->arena, &error, sizeof error);
    }
}

static void count_requests(Gpu *gpu, size_t requests) {
    if (gpu->desc.on_building_beside && !requests != !gpu->requests) {
        gpu->desc.on_building_beside(gpu->desc.context, requests > 0);
    }
    gpu->requests = requests;
}

void gpu_allow_builders(Gpu *gpu, unsigned threads) {
    gpu->builders = os_pool_open(threads);
}

void builders_stop(Gpu *gpu) {
    if (!gpu->requests) {
        return;
    }
    os_pool_drain(gpu->builders);
    LIST_EACH (GpuPipeline *, pipeline, &gpu->pipelines) {
        (*pipeline)->is_requested = false;
        (*pipeline)->failure = NULL;
    }
    count_requests(gpu, 0);
}

void gpu_pipeline_request(Gpu *gpu, GpuPipeline *pipeline) {
    if (gpu->builders && !pipeline->is_requested && !pipeline->handle) {
        count_requests(gpu, gpu->requests + 1);
        pipeline->is_requested = true;
        pipeline->build = (OsTask){run_build, pipeline};
        os_task_start(gpu->builders, &pipeline->build);
    }
}

bool gpu_pipeline_build(Gpu *gpu, GpuPipeline *pipeline, Error *error) {
    if (!pipeline->is_requested && pipeline->handle) {
        return true;
    }
    watch_driver(&gpu->desc, true);
    if (pipeline->is_requested) {
        os_task_wait(gpu->builders, &pipeline->build);
        pipeline->is_requested = false;
        count_requests(gpu, gpu->requests - 1);
    } else {
        run_build(pipeline);
    }
    watch_driver(&gpu->desc, false);
    if (pipeline->failure) {
        *error = *pipeline->failure;
        pipeline->failure = NULL;
        pipeline_unbuild(gpu, pipeline);
        return false;
    }
    return pipeline->needs.is_compute || gpu->desc.only_compiles ||
           ray_tracing_make_shader_table(gpu, pipeline, error);
}
