#include "measure/device_choice.h"

#include "measure/embedded_spirv.h"
#include "measure/instruments.h"

enum { QUESTION = 0x1234567, ANSWER = QUESTION * 3 + 1 };

static bool ask(Gpu *gpu, QueueKind queue, uint32_t *answer, Error *error) {
    Instrument test = {{built_in_shader("known_answer")}};
    bool ok = gpu_start(gpu, (GpuMode){.queue = queue}, error) &&
              instrument_open(gpu, false, &test, sizeof *answer, error) &&
              gpu_buffer_fill(gpu, test.buffer, QUESTION, error) && instrument_ask(gpu, &test, answer, error);
    instrument_close(gpu, &test);
    return ok;
}

// Adds to the idle devices of `desc`, until gpu_open finds one that works or refuses the best that is left.
static Gpu *open_first_working(GpuDesc *desc, QueueKind queue, Error *error) {
    for (;;) {
        Gpu *gpu = gpu_open(desc, error);
        uint32_t answer = 0;
        if (!gpu || !ask(gpu, queue, &answer, error)) {
            gpu_close(gpu, &(Error){0});
            return NULL;
        }
        if (answer == ANSWER || gpu_index(gpu) >= 64) {
            return gpu;
        }
        desc->idle |= (uint64_t)1 << gpu_index(gpu);
        gpu_close(gpu, &(Error){0});
    }
}

Gpu *device_open_working(const GpuDesc *desc, QueueKind queue, Error *error) {
    GpuDesc narrowed = *desc;
    return open_first_working(&narrowed, queue, error);
}

bool device_list_working(Arena *arena, const GpuDesc *desc, GpuList *list, Error *error) {
    GpuDesc narrowed = *desc;
    Error ignored; // a list is still of use when no device works
    gpu_close(open_first_working(&narrowed, QUEUE_ANY, &ignored), &ignored);
    return gpu_list(arena, &narrowed, list, error);
}
