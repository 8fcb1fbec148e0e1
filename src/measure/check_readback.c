#include "measure/check_readback.h"

#include <string.h>

#include "base/os.h"
#include "data/fill.h"
#include "data/sort.h"

// Small enough that a piece and what it is compared with stay in the CPU's cache.
enum { PIECE_BYTES = 128 << 10 };

typedef struct {
    Scan *scan;
    const Resource *resource;
    uint64_t seed;
    Arena *arena;
    Arena scratch;
    OsFile *dump;
    uint8_t *before, *expected; // one piece each
    uint8_t *whole;
} Scanner;

static void make_fill(const Scanner *scanner, uint64_t offset, void *out, size_t size) {
    if (resource_is_output(scanner->resource)) {
        fill_word(scanner->scan->poison, offset, out, size);
    } else {
        fill_part(scanner->resource, scanner->seed, offset, out, size);
    }
}

// Returns how many elements are left marked.
static uint32_t mark_unwritten(Scanner *scanner, uint64_t first, const uint8_t *data, uint32_t count,
                               uint32_t equal) {
    Scan *scan = scanner->scan;
    size_t size = scalar_size(scanner->resource->type);
    if (equal == 0 || (scan->is_second && !scan->unwritten)) {
        return 0;
    }
    if (!scan->unwritten) {
        scan->unwritten = ARENA_NEW(scanner->arena, uint8_t, scanner->resource->count / 8 + 1);
    }
    uint32_t marked = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *byte = &scan->unwritten[(first + i) / 8];
        uint8_t bit = (uint8_t)(1U << (first + i) % 8);
        if (equal == count || memcmp(data + i * size, scanner->before + i * size, size) == 0) {
            *byte |= scan->is_second ? 0 : bit;
            marked += (*byte & bit) != 0;
        }
    }
    return marked;
}

static void keep_piece(Scanner *scanner, uint64_t offset, const uint8_t *data, size_t size, bool changed) {
    Scan *scan = scanner->scan;
    bool is_sorted_later = scanner->resource->unordered && scan->reference.size;
    if (!scanner->whole && ((scan->keep_in && changed) || is_sorted_later)) {
        scanner->whole = ARENA_NEW(scan->keep_in ? scan->keep_in : &scanner->scratch, uint8_t,
                                   resource_size(scanner->resource));
        make_fill(scanner, 0, scanner->whole, offset); // nothing had changed up to here
    }
    if (scanner->whole) {
        memcpy(scanner->whole + offset, data, size);
    }
}

static const uint8_t *expected_piece(Scanner *scanner, uint64_t offset, size_t size) {
    Bytes reference = scanner->scan->reference;
    if (scanner->scan->against_fill) {
        return scanner->before;
    }
    if (reference.size == 0 || scanner->resource->unordered) {
        return NULL;
    }
    fill_repeat(reference, offset, scanner->expected, size);
    return scanner->expected;
}

static void scan_piece(Scanner *scanner, uint64_t offset, const uint8_t *data, size_t size) {
    Scan *scan = scanner->scan;
    ScalarType type = scanner->resource->type;
    bool is_output = resource_is_output(scanner->resource);
    uint64_t first = offset / scalar_size(type);
    uint32_t count = (uint32_t)(size / scalar_size(type));
    if (!is_output || offset == 0) { // every piece of poison is like the first
        make_fill(scanner, offset, scanner->before, size);
    }
    uint32_t equal = count_equal_elements(type, data, scanner->before, count);
    scan->untouched += is_output ? mark_unwritten(scanner, first, data, count, equal) : equal;
    keep_piece(scanner, offset, data, size, is_output || equal < count);
    const uint8_t *expected = expected_piece(scanner, offset, size);
    if (expected) {
        output_diff_add(&scan->diff, first, data, expected, count);
    }
}

static bool scan_chunk(void *context, GpuChunk chunk, Error *error) {
    Scanner *scanner = context;
    for (size_t done = 0; done < chunk.size; done += PIECE_BYTES) {
        scan_piece(scanner, chunk.offset + done, (const uint8_t *)chunk.data + done,
                   MIN_OF(chunk.size - done, (size_t)PIECE_BYTES));
    }
    return !scanner->dump || os_file_write(scanner->dump, chunk.data, chunk.size, error);
}

static void finish(Scanner *scanner) {
    Scan *scan = scanner->scan;
    const Resource *resource = scanner->resource;
    if (resource->unordered && scan->sortable &&
        !same_elements(resource->type, scanner->whole, scan->sortable, resource->count)) {
        sort_elements(resource->type, scanner->whole, resource->count);
        sort_elements(resource->type, scan->sortable, resource->count);
        output_diff_add(&scan->diff, 0, scanner->whole, scan->sortable, resource->count);
    }
    scan->kept = scan->keep_in ? scanner->whole : NULL;
}

bool scan_buffer(LoadedExperiment *loaded, Arena *arena, Scan *scan, Error *error) {
    Scanner scanner = {.scan = scan,
                       .resource = scan->held->resource,
                       .seed = loaded->engine->settings->seed,
                       .arena = arena};
    if (scan->dump_to) {
        scanner.dump = os_file_create(scan->dump_to, error);
        if (!scanner.dump) {
            return false;
        }
    }
    scanner.before = ARENA_NEW(&scanner.scratch, uint8_t, PIECE_BYTES);
    scanner.expected = ARENA_NEW(&scanner.scratch, uint8_t, PIECE_BYTES);
    scan->untouched = 0;
    scan->diff = output_diff_start(scanner.resource->type, scanner.resource->tolerance, scan->reference);
    bool ok = gpu_buffer_read(loaded->engine->gpu, scan->held->storage->memory, scan_chunk, &scanner, error);
    if (ok) {
        finish(&scanner);
        ok = !scanner.dump || os_file_commit(scanner.dump, error);
    } else {
        os_file_discard(scanner.dump);
    }
    arena_free(&scanner.scratch);
    return ok;
}

const Scan *scan_of(const Scans *scans, const Resource *resource) {
    LIST_EACH (const Scan, scan, scans) {
        if (scan->held->resource == resource) {
            return scan;
        }
    }
    return NULL;
}
