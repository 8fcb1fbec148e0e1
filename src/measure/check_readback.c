#include "measure/check_readback.h"

#include <string.h>

#include "base/os.h"
#include "data/elements.h"
#include "data/fill.h"
#include "data/summary.h"

// Small enough that a piece and what it is compared with stay in the CPU's cache. Stored digests depend on
// it.
enum { PIECE_BYTES = 128 << 10 };

typedef struct {
    Scan *scan;
    const Resource *resource;
    uint64_t seed;
    Arena *arena;
    Arena scratch;
    OsFile *dump;
    uint8_t *before, *expected, *other_poison; // one piece each
    uint8_t *whole;
} Scanner;

static void mark_unwritten(Scanner *scanner, MemberRun run, const void *numbers, const void *poison) {
    Scan *scan = scanner->scan;
    size_t size = scalar_size(run.member->type);
    if (!scan->unwritten) {
        scan->unwritten = ARENA_NEW(scanner->arena, uint8_t, resource_size(scanner->resource) / 8 + 1);
    }
    for (size_t i = 0; i < run.count; i++) {
        uint64_t offset = member_offset(run.member, run.first + i);
        bool holds_poison = element_load(numbers, i, size) == element_load(poison, i, size);
        scan->unwritten[offset / 8] |= (uint8_t)(holds_poison << offset % 8);
    }
}

static void count_changes(Scanner *scanner, const BufferMember *member, BufferPiece piece) {
    Scan *scan = scanner->scan;
    BufferPiece before = {scanner->before, piece.offset, piece.size};
    RunSpace spaces[2];
    for (MemberRun run = run_first(member, piece); run.count; run = run_next(run)) {
        const void *now = run_gather(run, piece, spaces[0]);
        const void *then = run_gather(run, before, spaces[1]);
        uint32_t equal = count_equal_elements(member->type, now, then, (uint32_t)run.count);
        scan->untouched += equal;
        if (resource_is_output(scanner->resource) && equal) {
            mark_unwritten(scanner, run, now, then);
        } else if (!resource_is_output(scanner->resource) && equal < run.count) {
            scan->moved += count_moved_elements(member->type, now, then, (uint32_t)run.count);
        }
    }
}

// Gives the numbers that neither run wrote the first poison, so that the two runs compare as equal.
static void restore_unwritten(Scanner *scanner, const BufferMember *member, BufferPiece piece,
                              uint8_t *data) {
    Scan *scan = scanner->scan;
    size_t size = scalar_size(member->type);
    uint64_t end = member_count_within(member, piece.offset + piece.size);
    for (uint64_t i = member_count_within(member, piece.offset); i < end; i++) {
        uint64_t offset = member_offset(member, i);
        size_t at = (size_t)(offset - piece.offset);
        if (scan->unwritten[offset / 8] >> offset % 8 & 1 &&
            element_load(data + at, 0, size) == element_load(scanner->other_poison + at, 0, size)) {
            element_store(data + at, 0, size, element_load(scanner->before + at, 0, size));
            scan->untouched++;
        }
    }
}

static void find_untouched(Scanner *scanner, BufferPiece piece, uint8_t *data) {
    const Scan *scan = scanner->scan;
    const BufferLayout *layout = &scan->held->layout;
    BufferMember all = member_plain(layout->members.items[0].type, resource_size(scanner->resource));
    for (size_t i = 0; i < (layout->is_dense ? 1 : layout->members.count); i++) {
        const BufferMember *member = layout->is_dense ? &all : &layout->members.items[i];
        if (!scan->is_rerun) {
            count_changes(scanner, member, piece);
        } else if (scan->unwritten) {
            restore_unwritten(scanner, member, piece, data);
        }
    }
}

static void keep_piece(Scanner *scanner, BufferPiece piece) {
    Scan *scan = scanner->scan;
    const Resource *resource = scanner->resource;
    if (!scanner->whole &&
        (scan->keep_in ? resource_is_output(resource) || memcmp(piece.data, scanner->before, piece.size) != 0
                       : resource->unordered && scan->reference.size)) {
        scanner->whole =
            ARENA_NEW(scan->keep_in ? scan->keep_in : &scanner->scratch, uint8_t, resource_size(resource));
        fill_part(resource, scanner->seed, 0, scanner->whole, piece.offset); // nothing had changed up to here
    }
    if (scanner->whole) {
        memcpy(scanner->whole + piece.offset, piece.data, piece.size);
    }
}

static const uint8_t *expected_piece(Scanner *scanner, BufferPiece piece) {
    Bytes reference = scanner->scan->reference;
    if (scanner->scan->against_fill) {
        return scanner->before;
    }
    if (reference.size == 0 || scanner->resource->unordered) {
        return NULL;
    }
    fill_repeat(reference, piece.offset, scanner->expected, piece.size);
    return scanner->expected;
}

static void scan_piece(Scanner *scanner, uint64_t offset, uint8_t *data, size_t size) {
    Scan *scan = scanner->scan;
    const Resource *resource = scanner->resource;
    BufferPiece piece = {data, offset, size};
    // Every piece of poison is like the first.
    if (resource_is_output(resource) ? offset == 0 : !scan->is_rerun || scan->against_fill) {
        fill_part(resource, scanner->seed, offset, scanner->before, size);
    }
    find_untouched(scanner, piece, data);
    keep_piece(scanner, piece);
    if (!scan->is_rerun && (scan->reference.size || scan->keep_in)) {
        scan->digest += summary_digest(&scan->held->layout, resource->unordered, piece);
    }
    const uint8_t *expected = expected_piece(scanner, piece);
    if (expected) {
        buffer_diff_add(&scan->diff, piece, expected);
    }
}

static bool scan_chunk(void *context, GpuChunk chunk, Error *error) {
    Scanner *scanner = context;
    for (size_t done = 0; done < chunk.size; done += PIECE_BYTES) {
        scan_piece(scanner, chunk.offset + done, (uint8_t *)chunk.data + done,
                   MIN_OF(chunk.size - done, (size_t)PIECE_BYTES));
    }
    return !scanner->dump || os_file_write(scanner->dump, chunk.data, chunk.size, error);
}

static void finish(Scanner *scanner) {
    Scan *scan = scanner->scan;
    if (scanner->resource->unordered && scan->reference.size) {
        buffer_diff_add_unordered(&scan->diff, (Bytes){scanner->whole, scan->reference.size},
                                  scan->reference);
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
    if (scan->unwritten) {
        scanner.other_poison = ARENA_NEW(&scanner.scratch, uint8_t, PIECE_BYTES);
        fill_word(scan->poison, 0, scanner.other_poison, PIECE_BYTES);
    }
    scan->diff = buffer_diff_start(arena, &scan->held->layout, scanner.resource->tolerance, scan->reference);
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

Scan scan_rerun(const Scan *first, uint32_t poison) {
    return (Scan){.held = first->held,
                  .reference = first->kept ? scan_contents(first) : first->reference,
                  .against_fill = first->against_fill || (first->keep_in && !first->kept),
                  .unwritten = first->unwritten,
                  .is_rerun = true,
                  .poison = poison};
}

const Scan *scan_of(const Scans *scans, const Resource *resource) {
    LIST_EACH (const Scan, scan, scans) {
        if (scan->held->resource == resource) {
            return scan;
        }
    }
    return NULL;
}
