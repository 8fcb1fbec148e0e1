#include "measure/instruments.h"

#include <string.h>

#include "measure/embedded_spirv.h"
#include "model/settings.h"
#include "stats/stats.h"

// Its pipeline, and its buffer of zeros. Null on failure.
static GpuPipeline *prepare(Gpu *gpu, bool robust, Instrument *instrument, uint64_t buffer_bytes,
                            Error *error) {
    GpuPipeline *pipeline = gpu_pipeline(gpu, &instrument->dispatch, robust, error);
    if (!pipeline) {
        return NULL;
    }
    gpu_pipeline_facts(pipeline)->is_instrument = true;
    instrument->buffer = gpu_buffer_create(gpu, buffer_bytes, error);
    bool ok = instrument->buffer && gpu_buffer_fill(gpu, instrument->buffer, 0, error) &&
              gpu_pipeline_build(gpu, pipeline, error);
    return ok ? pipeline : NULL;
}

// On that part of its buffer.
static GpuWork *create_work(Gpu *gpu, const Instrument *instrument, GpuPipeline *pipeline, uint64_t offset,
                            uint64_t bytes, Error *error) {
    GpuDescriptor bound[] = {
        {instrument->buffer, offset, whole_words(bytes)}, instrument->inputs[0], instrument->inputs[1]};
    return gpu_work_create(gpu, &(GpuPass){&instrument->dispatch, pipeline, bound}, 1, error);
}

bool instrument_open(Gpu *gpu, bool robust, Instrument *instrument, uint64_t buffer_bytes, Error *error) {
    GpuPipeline *pipeline = prepare(gpu, robust, instrument, buffer_bytes, error);
    instrument->work = pipeline ? create_work(gpu, instrument, pipeline, 0, buffer_bytes, error) : NULL;
    return instrument->work != NULL;
}

bool instrument_can_bind(const Gpu *gpu, uint64_t bytes) {
    return whole_words(bytes) <= MIN_OF(gpu_info(gpu)->limits.storage_buffer_bytes, (uint64_t)INT32_MAX);
}

static bool take_word(void *word, GpuChunk chunk, Error *error) {
    (void)error;
    memcpy(word, chunk.data, sizeof(uint32_t));
    return true;
}

bool instrument_ask(Gpu *gpu, const Instrument *instrument, uint32_t *answer, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_work(gpu, instrument->work);
    return gpu_submit(gpu, NULL, error) && gpu_buffer_read(gpu, instrument->buffer, take_word, answer, error);
}

bool instruments_open(Gpu *gpu, bool robust, Instruments *instruments, Error *error) {
    const DeviceInfo *info = gpu_info(gpu);
    instruments->empty.dispatch = (Dispatch){.shader = built_in_shader("empty")};
    instruments->gauge.dispatch = (Dispatch){.shader = built_in_shader("gauge"), .groups = {64}};
    return instrument_open(gpu, robust, &instruments->empty, 4, error) &&
           (info->kind == DEVICE_SOFTWARE || instrument_open(gpu, robust, &instruments->gauge, 4, error));
}

static void close_eviction(Gpu *gpu, Eviction *eviction) {
    for (size_t i = 0; i < eviction->window_count; i++) {
        gpu_work_destroy(gpu, eviction->windows[i]);
    }
    instrument_close(gpu, &eviction->instrument);
    *eviction = (Eviction){0};
}

bool instruments_open_eviction(Gpu *gpu, bool robust, Instruments *instruments, uint64_t bytes,
                               Error *error) {
    enum { GROUP_BYTES = 16384 };
    Eviction *eviction = &instruments->eviction;
    if (eviction->bytes == bytes) {
        return true;
    }
    close_eviction(gpu, eviction);
    const DeviceInfo *info = gpu_info(gpu);
    uint64_t room =
        MIN_OF(EVICTION_BYTES, MIN_OF(info->limits.storage_buffer_bytes, info->limits.memory_bytes / 4));
    uint64_t window_bytes = MIN_OF(bytes, room);
    uint64_t count = MIN_OF(room / window_bytes, MOST_EVICTION_WINDOWS);
    Instrument *reader = &eviction->instrument;
    reader->dispatch = (Dispatch){built_in_shader("evict"), .groups = {(uint32_t)(bytes / GROUP_BYTES)}};
    GpuPipeline *pipeline = prepare(gpu, robust, reader, count * window_bytes, error);
    if (!pipeline) {
        return false;
    }
    for (; eviction->window_count < count; eviction->window_count++) {
        GpuWork *work =
            create_work(gpu, reader, pipeline, eviction->window_count * window_bytes, window_bytes, error);
        if (!work) {
            return false;
        }
        eviction->windows[eviction->window_count] = work;
    }
    eviction->bytes = bytes;
    return true;
}

void instruments_record_eviction(Gpu *gpu, Instruments *instruments) {
    Eviction *eviction = &instruments->eviction;
    gpu_record_work(gpu, eviction->windows[eviction->turn++ % eviction->window_count]);
}

void instrument_close(Gpu *gpu, Instrument *instrument) {
    gpu_work_destroy(gpu, instrument->work);
    gpu_buffer_destroy(gpu, instrument->buffer);
    *instrument = (Instrument){0};
}

void instruments_close(Gpu *gpu, Instruments *instruments) {
    instrument_close(gpu, &instruments->empty);
    instrument_close(gpu, &instruments->gauge);
    close_eviction(gpu, &instruments->eviction);
}

bool instrument_time(Gpu *gpu, const Instrument *instrument, size_t count, double *median_ns, Error *error) {
    GpuTimes times;
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        gpu_record_timed_work(gpu, instrument->work);
    }
    if (!gpu_submit(gpu, &times, error)) {
        return false;
    }
    *median_ns = stats_median(times.brackets_ns, count);
    return true;
}
