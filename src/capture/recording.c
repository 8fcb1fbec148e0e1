#include "capture/recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"
#include "capture/snapshot.h"
#include "spirv/read.h"

enum { LARGEST_RECORD = 16 << 20, IDS_IN_A_PAGE = 1024 };
#define LONGEST_DISPATCH_NS 1e13

typedef struct {
    Recording *recording;
    const char *path;
    Arena arena;                             // for what ends with this log
    NumberMap devices, kernels, shape_pages; // by id
    uint64_t shapes_named;
    Random random;
    uint8_t *buffer;
    size_t capacity;
    LogPlace place; // of the record in hand
} LogReader;

// Copies the start of `rest`, and steps over it.
static bool take(Bytes *rest, void *into, size_t size) {
    if (rest->size < size) {
        return false;
    }
    memcpy(into, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
    return true;
}

#define TAKE(rest, variable) take(rest, &(variable), sizeof(variable))

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)data + at, MIN_OF(size - at, sizeof word));
        hash = random_at(hash ^ word, 0);
    }
    return random_at(hash, size);
}

static void warn(Recording *recording, const char *warning) {
    enum { MOST_WARNINGS = 8 };
    if (recording->warnings.count < MOST_WARNINGS && !text_list_has(&recording->warnings, warning)) {
        LIST_ADD(recording->arena, &recording->warnings, arena_string(recording->arena, warning));
    }
}

void recording_note_lost_data(Recording *recording) {
    warn(recording, "Some of the program's data could not be written, so cases may be missing.");
}

static bool add_device(LogReader *reader, Bytes content) {
    Recording *recording = reader->recording;
    LayerDevice facts;
    if (!TAKE(&content, facts)) {
        return false;
    }
    facts.name[sizeof facts.name - 1] = '\0';
    LayerDevice *device = NULL;
    LIST_EACH (LayerDevice *, known, &recording->devices) {
        bool is_same = text_equal((*known)->name, facts.name) &&
                       memcmp(&(*known)->ids, &facts.ids, sizeof facts.ids) == 0 &&
                       (*known)->has_graphics_queue == facts.has_graphics_queue;
        device = is_same ? *known : device;
    }
    if (!device) {
        device = arena_copy(recording->arena, &facts, sizeof facts);
        LIST_ADD(recording->arena, &recording->devices, device);
    }
    number_map_put(&reader->arena, &reader->devices, facts.id, device);
    return true;
}

static bool add_module(LogReader *reader, Bytes content) {
    Recording *recording = reader->recording;
    RecordedModule module = {.words = reader->place};
    if (!TAKE(&content, module.hash)) {
        return false;
    }
    module.words.offset += sizeof module.hash;
    module.words.bytes -= (uint32_t)sizeof module.hash;
    if (!number_map_find(&recording->modules, module.hash)) {
        number_map_put(recording->arena, &recording->modules, module.hash,
                       arena_copy(recording->arena, &module, sizeof module));
    }
    return true;
}

static bool add_kernel(LogReader *reader, Bytes content) {
    Recording *recording = reader->recording;
    Arena *arena = recording->arena;
    LayerKernel facts;
    if (!TAKE(&content, facts) || facts.constant_count > content.size / sizeof(LayerConstant)) {
        return false;
    }
    const LayerDevice *device = number_map_find(&reader->devices, facts.device);
    if (!device) {
        return false;
    }
    uint64_t key = random_at(facts.hash, (uintptr_t)device);
    RecordedKernel *kernel = number_map_find(&recording->kernels_by_hash, key);
    if (!kernel) {
        size_t constant_bytes = facts.constant_count * sizeof(LayerConstant);
        kernel = ARENA_NEW(arena, RecordedKernel, 1);
        *kernel =
            (RecordedKernel){facts, device, number_map_find(&recording->modules, facts.module),
                             arena_copy(arena, content.data, constant_bytes),
                             arena_copy(arena, content.data + constant_bytes, content.size - constant_bytes)};
        number_map_put(arena, &recording->kernels_by_hash, key, kernel);
        LIST_ADD(arena, &recording->kernels, kernel);
    }
    number_map_put(&reader->arena, &reader->kernels, facts.id, kernel);
    return true;
}

static bool add_build(LogReader *reader, Bytes content) {
    LayerBuild build;
    RecordedKernel *kernel = TAKE(&content, build) ? number_map_find(&reader->kernels, build.kernel) : NULL;
    if (kernel) {
        kernel->pipelines++;
        kernel->compile_ns = MAX_OF(kernel->compile_ns, (double)build.compile_ns);
    }
    return kernel != NULL;
}

// The last one counts, since a pipeline is named after its module is.
static bool add_name(LogReader *reader, Bytes content) {
    uint32_t id = 0;
    RecordedKernel *kernel = TAKE(&content, id) ? number_map_find(&reader->kernels, id) : NULL;
    if (kernel && !text_equal(kernel->debug_name, (const char *)content.data)) {
        kernel->debug_name = arena_copy(reader->recording->arena, content.data, content.size);
    }
    return kernel != NULL;
}

static RecordedShape *new_shape(Recording *recording, uint64_t key, RecordedShape value) {
    RecordedShape *shape = arena_alloc(recording->arena, 1, sizeof value + value.push.size);
    *shape = value;
    shape->push.data = memcpy(shape + 1, value.push.data, value.push.size);
    number_map_put(recording->arena, &recording->shapes_by_hash, key, shape);
    LIST_ADD(recording->arena, &value.kernel->shapes, shape);
    return shape;
}

static RecordedShape *pool_of(Recording *recording, RecordedShape value) {
    RecordedShape *pool = number_map_find(&recording->shapes_by_hash, value.family);
    if (!pool && recording->pool_count >= RECORDING_MOST_POOLS) {
        value.family = (uintptr_t)value.kernel;
        pool = number_map_find(&recording->shapes_by_hash, value.family);
    }
    if (!pool) {
        value.varying = ARENA_NEW(recording->arena, uint8_t, value.push.size);
        pool = new_shape(recording, value.family, value);
        recording->pool_count++;
    }
    for (size_t i = 0; i < MIN_OF(pool->push.size, value.push.size); i++) {
        pool->varying[i] |= pool->push.data[i] != value.push.data[i];
    }
    return pool;
}

static RecordedShape *shape_with_id(const LogReader *reader, uint32_t id) {
    RecordedShape **page = number_map_find(&reader->shape_pages, id / IDS_IN_A_PAGE);
    return page ? page[id % IDS_IN_A_PAGE] : NULL;
}

static bool add_shape(LogReader *reader, Bytes content) {
    Recording *recording = reader->recording;
    LayerShape facts;
    RecordedKernel *kernel = TAKE(&content, facts) ? number_map_find(&reader->kernels, facts.kernel) : NULL;
    if (!kernel || content.size > LAYER_MAX_PUSH_BYTES || facts.id > ++reader->shapes_named + IDS_IN_A_PAGE) {
        return false;
    }
    RecordedShape value = {kernel, content, .groups = {facts.groups[0], facts.groups[1], facts.groups[2]},
                           .indirect = facts.is_indirect, .binds = facts.binds};
    value.family = hash_bytes(random_at((uintptr_t)kernel, facts.binds) + value.indirect, facts.groups,
                              sizeof facts.groups);
    value.call =
        hash_bytes(hash_bytes(value.indirect, facts.groups, sizeof facts.groups), content.data, content.size);
    uint64_t key = hash_bytes(value.family, content.data, content.size);
    RecordedShape *shape = number_map_find(&recording->shapes_by_hash, key);
    if (!shape && recording->shape_count < RECORDING_MOST_SHAPES) {
        shape = new_shape(recording, key, value);
        recording->shape_count++;
    }
    RecordedShape **page = number_map_find(&reader->shape_pages, facts.id / IDS_IN_A_PAGE);
    if (!page) {
        page = ARENA_NEW(&reader->arena, RecordedShape *, IDS_IN_A_PAGE);
        number_map_put(&reader->arena, &reader->shape_pages, facts.id / IDS_IN_A_PAGE, page);
    }
    page[facts.id % IDS_IN_A_PAGE] = shape ? shape : pool_of(recording, value);
    return true;
}

static bool add_counts(LogReader *reader, Bytes content) {
    for (LayerCount count; TAKE(&content, count);) {
        RecordedShape *shape = shape_with_id(reader, count.shape);
        if (!shape) {
            return false;
        }
        shape->dispatches += count.dispatches;
    }
    return true;
}

static void add_sample(LogReader *reader, RecordedShape *shape, LayerTime time) {
    Recording *recording = reader->recording;
    SampleKind kind = shape->kernel->timed_log != recording->logs ? SAMPLE_FIRST
                      : time.beside_copies                        ? SAMPLE_BESIDE_COPIES
                                                                  : SAMPLE_CLEAN;
    shape->kernel->timed_log = recording->logs;
    recording->timed_dispatches++;
    if (kind > shape->sample_kind) {
        shape->sample_kind = kind;
        shape->sample_count = 0;
        shape->stood_for = 0;
        shape->samples_ns.count = 0;
    }
    if (kind < shape->sample_kind || shape->sample_count == UINT32_MAX) {
        return;
    }
    shape->sample_count++;
    for (uint32_t i = MIN_OF(MAX_OF(time.stands_for, 1), LAYER_SPARSEST_TIMING); i > 0; i--) {
        uint64_t replaced = random_below(&reader->random, ++shape->stood_for);
        if (shape->samples_ns.count < RECORDING_MOST_SAMPLES) {
            LIST_ADD(recording->arena, &shape->samples_ns, time.ns);
        } else if (replaced < RECORDING_MOST_SAMPLES) {
            shape->samples_ns.items[replaced] = time.ns;
        }
    }
}

static bool add_times(LogReader *reader, Bytes content) {
    for (LayerTime time; TAKE(&content, time);) {
        RecordedShape *shape = shape_with_id(reader, time.shape);
        if (!shape) {
            return false;
        }
        if (time.ns >= 0 && time.ns < LONGEST_DISPATCH_NS) { // else the device's counter was reset
            add_sample(reader, shape, time);
        }
    }
    return true;
}

static bool add_stretch(LogReader *reader, Bytes content) {
    Recording *recording = reader->recording;
    LayerStretch facts;
    if (!TAKE(&content, facts)) {
        return false;
    }
    RecordedStretch stretch = {facts.ns};
    for (size_t i = 0; i < LAYER_STRETCH_DISPATCHES; i++) {
        stretch.shapes[i] = shape_with_id(reader, facts.shapes[i]);
        if (!stretch.shapes[i]) {
            return false;
        }
    }
    if (!(facts.ns >= 0 && facts.ns < LONGEST_DISPATCH_NS)) {
        return true;
    }
    uint64_t place = random_below(&reader->random, ++recording->stretch_count);
    if (recording->stretches.count < RECORDING_MOST_STRETCHES) {
        LIST_ADD(recording->arena, &recording->stretches, stretch);
    } else if (place < RECORDING_MOST_STRETCHES) {
        recording->stretches.items[place] = stretch;
    }
    return true;
}

static bool add_snapshot(LogReader *reader, Bytes content) {
    uint32_t id = 0;
    Bytes start = content;
    RecordedShape *shape = TAKE(&start, id) ? shape_with_id(reader, id) : NULL;
    Arena scratch = {0};
    Snapshot snapshot;
    bool is_sound = shape && snapshot_parse(&scratch, content, &snapshot);
    if (is_sound && snapshot.refusal && !shape->kernel->refusal) {
        shape->kernel->refusal = arena_string(reader->recording->arena, snapshot.refusal);
    }
    if (is_sound && !snapshot.refusal && !shape->varying && snapshot.merit >= shape->merit) {
        shape->snapshot = reader->place;
        shape->merit = snapshot.merit;
    }
    arena_free(&scratch);
    return is_sound;
}

static bool withdraw_snapshot(LogReader *reader, Bytes content) {
    uint32_t id = 0;
    RecordedShape *shape = TAKE(&content, id) ? shape_with_id(reader, id) : NULL;
    if (shape && shape->snapshot.log == reader->path) {
        shape->merit = 0;
    }
    return shape != NULL;
}

static bool add_cost(LogReader *reader, Bytes content) {
    LayerCost cost = {0};
    bool is_whole = TAKE(&content, cost);
    reader->recording->cost.host_ns += cost.host_ns;
    reader->recording->cost.copy_ns += cost.copy_ns;
    return is_whole;
}

// The content is followed by a zero byte.
static bool add_record(LogReader *reader, uint32_t kind, Bytes content) {
    LayerStart start;
    switch (kind) {
    case RECORD_START:
        return TAKE(&content, start) && start.protocol == LAYER_PROTOCOL;
    case RECORD_DEVICE:
        return add_device(reader, content);
    case RECORD_MODULE:
        return add_module(reader, content);
    case RECORD_KERNEL:
        return add_kernel(reader, content);
    case RECORD_BUILD:
        return add_build(reader, content);
    case RECORD_NAME:
        return add_name(reader, content);
    case RECORD_SHAPE:
        return add_shape(reader, content);
    case RECORD_COUNTS:
        return add_counts(reader, content);
    case RECORD_TIMES:
        return add_times(reader, content);
    case RECORD_STRETCH:
        return add_stretch(reader, content);
    case RECORD_SNAPSHOT:
        return add_snapshot(reader, content);
    case RECORD_COST:
        return add_cost(reader, content);
    case RECORD_WITHDRAWN:
        return withdraw_snapshot(reader, content);
    case RECORD_DATA_LOST:
        recording_note_lost_data(reader->recording);
        return true;
    case RECORD_STOPPED:
        warn(reader->recording,
             arena_format(&reader->arena, "Recording stopped before the program did: %.200s.", content.data));
        return true;
    default:
        return false;
    }
}

// Of a module, which stays in the log, only the hash.
static bool read_content(LogReader *reader, FILE *file, LayerRecord header, Bytes *content) {
    size_t size = header.kind == RECORD_MODULE ? MIN_OF(header.bytes, sizeof(uint64_t)) : header.bytes;
    if (size > LARGEST_RECORD) {
        return false;
    }
    if (LAYER_PADDED(size) >= reader->capacity) {
        reader->capacity = 2 * LAYER_PADDED(size) + 1;
        reader->buffer = ARENA_NEW(&reader->arena, uint8_t, reader->capacity);
    }
    long skipped = (long)(LAYER_PADDED(header.bytes) - LAYER_PADDED(size));
    bool is_read = fread(reader->buffer, 1, LAYER_PADDED(size), file) == LAYER_PADDED(size) &&
                   (!skipped || fseek(file, skipped, SEEK_CUR) == 0);
    reader->buffer[size] = 0;
    *content = (Bytes){reader->buffer, size};
    return is_read;
}

void recording_add_log(Recording *recording, const char *path) {
    LogReader reader = {recording, arena_string(recording->arena, path)};
    uint64_t size = os_file_size(path); // a process that is still running may add to it for ever
    FILE *file = size ? fopen(path, "rb") : NULL;
    recording->logs++;
    uint64_t at = 0;
    for (LayerRecord header; file && at + sizeof header <= size && fread(&header, sizeof header, 1, file);) {
        reader.place = (LogPlace){reader.path, at + sizeof header, header.bytes};
        at = reader.place.offset + LAYER_PADDED(header.bytes);
        bool is_known = header.kind >= RECORD_START && header.kind <= RECORD_STOPPED;
        if (is_known && at > size) {
            break; // the process ended as it wrote this
        }
        Bytes content;
        bool is_first = reader.place.offset == sizeof header;
        if (is_first != (header.kind == RECORD_START) || !read_content(&reader, file, header, &content) ||
            !add_record(&reader, header.kind, content)) {
            warn(recording, is_first ? "A process's log is damaged, or from the layer of another version of "
                                       "unswitch, and is left out."
                                     : "A process's log is damaged, so its later dispatches are left out.");
            break;
        }
    }
    if (file) {
        fclose(file);
    } else {
        warn(recording, "A process left no log that can be read; the disk may be full.");
    }
    arena_free(&reader.arena);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void recording_add_folder(Recording *recording, const char *folder) {
    Arena arena = {0};
    StringList names = os_list_folder(&arena, folder);
    if (names.count) {
        qsort(names.items, names.count, sizeof *names.items, by_text); // which is the order of their starts
    }
    LIST_EACH (const char *, name, &names) {
        if (path_has_ending(*name, LAYER_LOG_ENDING)) {
            recording_add_log(recording, arena_format(&arena, "%s/%s", folder, *name));
        }
    }
    arena_free(&arena);
}

Bytes recording_fetch(Arena *arena, LogPlace place) {
    uint8_t *data = ARENA_NEW(arena, uint8_t, (size_t)place.bytes + 1);
    FILE *file = fopen(place.log, "rb");
    bool is_read = file && fseek(file, (long)place.offset, SEEK_SET) == 0 &&
                   fread(data, 1, place.bytes, file) == place.bytes;
    if (file) {
        fclose(file);
    }
    return (Bytes){data, is_read ? place.bytes : 0};
}

Shader recording_shader(Arena *arena, const RecordedKernel *kernel) {
    Shader shader = {.entry = kernel->entry};
    if (!kernel->module ||
        !spirv_read(arena, recording_fetch(arena, kernel->module->words), &shader.code, &(Error){0})) {
        shader.code = (ShaderCode){0};
    }
    for (uint32_t i = 0; i < kernel->facts.constant_count; i++) {
        LIST_ADD(arena, &shader.spec,
                 (SpecValue){kernel->constants[i].id, {.bits = kernel->constants[i].bits}});
    }
    return shader;
}
