#include "measure/check_readback.h"

#include <string.h>

#include "base/os.h"
#include "data/elements.h"
#include "data/fill.h"
#include "data/summary.h"
#include "measure/check_repeat.h"

// Small enough that a piece and what it is compared with stay in the CPU's cache. Stored digests depend on
// it.
enum { PIECE_BYTES = 128 << 10 };

// More threads than this only wait for memory.
enum { MOST_LANES = 8, PIECES_IN_CHUNK = GPU_CHUNK_BYTES / PIECE_BYTES };

typedef struct {
    uint64_t untouched, moved, digest;
    double max_error;
    bool has_unwritten, has_change;
} LaneFindings;

// One thread's share of a chunk's pieces.
typedef struct {
    uint8_t *before, *expected; // one piece each
    LaneFindings found;
} Lane;

typedef struct {
    Scan *scan;
    const Resource *resource;
    uint64_t seed;
    Arena *arena;
    Arena scratch;
    OsFile *dump;
    uint8_t *other_poison; // one piece
    uint8_t *whole;
    LIST(Lane) lanes;
    GpuChunk chunk;
    bool may_differ[PIECES_IN_CHUNK];
} Scanner;

static void mark_unwritten(const Scanner *scanner, MemberRun run, const void *numbers, const void *poison) {
    size_t size = scalar_size(run.member->type);
    for (size_t i = 0; scanner->scan->unwritten && i < run.count; i++) {
        uint64_t offset = member_offset(run.member, run.first + i);
        bool holds_poison = element_load(numbers, i, size) == element_load(poison, i, size);
        scanner->scan->unwritten[offset / 8] |= (uint8_t)(holds_poison << offset % 8);
    }
}

static void count_changes(const Scanner *scanner, Lane *lane, const BufferMember *member, BufferPiece piece) {
    BufferPiece before = {lane->before, piece.offset, piece.size};
    RunSpace spaces[2];
    for (MemberRun run = run_first(member, piece); run.count; run = run_next(run)) {
        const void *now = run_gather(run, piece, spaces[0]);
        const void *then = run_gather(run, before, spaces[1]);
        uint32_t equal = count_equal_elements(member->type, now, then, (uint32_t)run.count);
        lane->found.untouched += equal;
        if (resource_is_output(scanner->resource) && equal) {
            mark_unwritten(scanner, run, now, then);
            lane->found.has_unwritten = true;
        } else if (!resource_is_output(scanner->resource) && equal < run.count) {
            lane->found.moved += count_moved_elements(member->type, now, then, (uint32_t)run.count);
        }
    }
}

// Gives the numbers that neither run wrote the first poison, so that the two runs compare as equal.
static void restore_unwritten(const Scanner *scanner, Lane *lane, const BufferMember *member,
                              BufferPiece piece) {
    uint8_t *data = (uint8_t *)scanner->chunk.data + (piece.offset - scanner->chunk.offset);
    size_t size = scalar_size(member->type);
    uint64_t end = member_count_within(member, piece.offset + piece.size);
    for (uint64_t i = member_count_within(member, piece.offset); i < end; i++) {
        uint64_t offset = member_offset(member, i);
        size_t at = (size_t)(offset - piece.offset);
        if (scanner->scan->unwritten[offset / 8] >> offset % 8 & 1 &&
            element_load(data + at, 0, size) == element_load(scanner->other_poison + at, 0, size)) {
            element_store(data + at, 0, size, element_load(lane->before + at, 0, size));
            lane->found.untouched++;
        }
    }
}

static void find_untouched(const Scanner *scanner, Lane *lane, BufferPiece piece) {
    const Scan *scan = scanner->scan;
    const BufferLayout *layout = &scan->held->layout;
    BufferMember all = member_plain(layout->members.items[0].type, resource_size(scanner->resource));
    for (size_t i = 0; i < (layout->is_dense ? 1 : layout->members.count); i++) {
        const BufferMember *member = layout->is_dense ? &all : &layout->members.items[i];
        if (!scan->is_rerun) {
            count_changes(scanner, lane, member, piece);
        } else if (scan->unwritten) {
            restore_unwritten(scanner, lane, member, piece);
        }
    }
}

// Every piece of poison is like the first, which each lane has from the start.
static void recall_before(const Scanner *scanner, Lane *lane, BufferPiece piece) {
    const Scan *scan = scanner->scan;
    if (!resource_is_output(scanner->resource) && (!scan->is_rerun || scan->against_fill)) {
        fill_part(scanner->resource, scanner->seed, piece.offset, lane->before, piece.size);
    }
}

// After recall_before.
static const uint8_t *expected_piece(const Scanner *scanner, Lane *lane, BufferPiece piece) {
    Bytes reference = scanner->scan->reference;
    if (scanner->scan->against_fill) {
        return lane->before;
    }
    if (reference.size == 0 || scanner->resource->unordered) {
        return NULL;
    }
    if (piece.offset + piece.size <= reference.size && (uintptr_t)reference.data % sizeof(uint64_t) == 0) {
        return reference.data + piece.offset;
    }
    fill_repeat(reference, piece.offset, lane->expected, piece.size);
    return lane->expected;
}

static size_t count_pieces(uint64_t size) {
    return (size_t)((size + PIECE_BYTES - 1) / PIECE_BYTES);
}

static BufferPiece piece_at(GpuChunk chunk, size_t index) {
    size_t start = index * PIECE_BYTES;
    return (BufferPiece){(uint8_t *)chunk.data + start, chunk.offset + start,
                         MIN_OF(chunk.size - start, (size_t)PIECE_BYTES)};
}

static void scan_lane(void *context, size_t index) {
    Scanner *scanner = context;
    const Scan *scan = scanner->scan;
    Lane *lane = &scanner->lanes.items[index];
    lane->found = (LaneFindings){0};
    for (size_t i = index; i < count_pieces(scanner->chunk.size); i += scanner->lanes.count) {
        BufferPiece piece = piece_at(scanner->chunk, i);
        recall_before(scanner, lane, piece);
        find_untouched(scanner, lane, piece);
        if (scanner->whole) {
            memcpy(scanner->whole + piece.offset, piece.data, piece.size);
        } else if (scan->keep_in) {
            lane->found.has_change |= memcmp(piece.data, lane->before, piece.size) != 0;
        }
        if (!scan->is_rerun && (scan->reference.size || scan->keep_in)) {
            lane->found.digest += summary_digest(&scan->held->layout, scanner->resource->unordered, piece);
        }
        const uint8_t *expected = expected_piece(scanner, lane, piece);
        scanner->may_differ[i] =
            expected && !buffer_diff_passes(&scan->diff, piece, expected, &lane->found.max_error);
    }
}

// What is seldom needed is allocated only when a chunk shows the need. Returns whether this one did.
static bool make_room(Scanner *scanner) {
    Scan *scan = scanner->scan;
    uint64_t size = resource_size(scanner->resource);
    bool made = false;
    LIST_EACH (const Lane, lane, &scanner->lanes) {
        if (lane->found.has_unwritten && !scan->unwritten) {
            scan->unwritten = ARENA_NEW(scanner->arena, uint8_t, size / 8 + 1);
            made = true;
        }
        if (lane->found.has_change && !scanner->whole) {
            scanner->whole = ARENA_NEW(scan->keep_in, uint8_t, size);
            fill_part(scanner->resource, scanner->seed, 0, scanner->whole, scanner->chunk.offset);
            made = true;
        }
    }
    return made;
}

static bool scan_chunk(void *context, GpuChunk chunk, Error *error) {
    Scanner *scanner = context;
    Scan *scan = scanner->scan;
    scanner->chunk = chunk;
    storage_hide_addresses(scan->held->storage, chunk);
    do {
        os_parallel(scanner->lanes.count, scan_lane, scanner);
    } while (make_room(scanner));
    LIST_EACH (const Lane, lane, &scanner->lanes) {
        scan->untouched += lane->found.untouched;
        scan->moved += lane->found.moved;
        scan->digest += lane->found.digest;
        scan->diff.max_error = MAX_OF(scan->diff.max_error, lane->found.max_error);
    }
    // In order, since the first differences are the ones to show.
    for (size_t i = 0; i < count_pieces(chunk.size); i++) {
        if (scanner->may_differ[i]) {
            BufferPiece piece = piece_at(chunk, i);
            recall_before(scanner, scanner->lanes.items, piece);
            buffer_diff_add(&scan->diff, piece, expected_piece(scanner, scanner->lanes.items, piece));
        }
    }
    return !scanner->dump || os_file_write(scanner->dump, chunk.data, chunk.size, error);
}

static void prepare(Scanner *scanner) {
    Scan *scan = scanner->scan;
    const Resource *resource = scanner->resource;
    uint64_t size = resource_size(resource);
    size_t piece_bytes = (size_t)MIN_OF(size, (uint64_t)PIECE_BYTES);
    for (size_t i = 0; i < MIN_OF(MIN_OF(os_cores(), (size_t)MOST_LANES), count_pieces(size) / 4 + 1); i++) {
        Lane lane = {ARENA_NEW(&scanner->scratch, uint8_t, piece_bytes),
                     ARENA_NEW(&scanner->scratch, uint8_t, piece_bytes)};
        fill_word(POISON_WORD, 0, lane.before, piece_bytes);
        LIST_ADD(&scanner->scratch, &scanner->lanes, lane);
    }
    if (scan->unwritten) {
        scanner->other_poison = ARENA_NEW(&scanner->scratch, uint8_t, piece_bytes);
        fill_word(scan->poison, 0, scanner->other_poison, piece_bytes);
    }
    if (scan->keep_in ? resource_is_output(resource) : resource->unordered && scan->reference.size) {
        scanner->whole = ARENA_NEW(scan->keep_in ? scan->keep_in : &scanner->scratch, uint8_t, size);
    }
}

static void finish(Scanner *scanner) {
    Scan *scan = scanner->scan;
    if (scanner->resource->unordered && scan->reference.size) {
        buffer_diff_add_unordered(&scan->diff, (Bytes){scanner->whole, scan->reference.size},
                                  scan->reference);
    }
    scan->kept = scan->keep_in ? scanner->whole : NULL;
}

static bool read_back(LoadedExperiment *loaded, Arena *arena, Scan *scan, Error *error) {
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
    prepare(&scanner);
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

bool scan_buffer(LoadedExperiment *loaded, Arena *arena, Scan *scan, Error *error) {
    scan->diff =
        buffer_diff_start(arena, &scan->held->layout, scan->held->resource->tolerance, scan->reference);
    bool is_repeat = false;
    return repeat_recall(loaded, scan, &is_repeat, error) &&
           (is_repeat || (read_back(loaded, arena, scan, error) && repeat_remember(loaded, scan, error)));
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
