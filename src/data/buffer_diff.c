#include "data/buffer_diff.h"

#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "data/elements.h"
#include "data/magnitude.h"
#include "data/sort.h"

static OutputDiff start_member(const BufferMember *member, Tolerance tolerance, Bytes reference) {
    uint64_t sample[SAMPLED_ELEMENTS];
    size_t size = scalar_size(member->type);
    size_t taken = 0;
    for (size_t i = 0; reference.size && i < MIN_OF(member->count, (uint64_t)SAMPLED_ELEMENTS); i++) {
        uint64_t offset = member_offset(member, sampled_index(i, member->count)) % reference.size;
        if (offset + size <= reference.size) {
            memcpy((uint8_t *)sample + taken++ * size, reference.data + offset, size);
        }
    }
    OutputDiff diff = output_diff_start(member->type, tolerance, (Bytes){(uint8_t *)sample, taken * size});
    diff.member = member;
    return diff;
}

BufferDiff buffer_diff_start(Arena *arena, const BufferLayout *layout, Tolerance tolerance, Bytes reference) {
    BufferDiff diff = {layout, ARENA_NEW(arena, OutputDiff, layout->members.count)};
    for (size_t i = 0; i < layout->members.count; i++) {
        diff.members[i] = start_member(&layout->members.items[i], tolerance, reference);
        if (i == 0 || diff.members[i].atol < diff.strictest.atol) {
            diff.strictest = diff.members[i];
        }
    }
    return diff;
}

static void add_numbers(BufferDiff *diff, OutputDiff *member, uint64_t first, const void *actual,
                        const void *expected, size_t count) {
    uint64_t before = member->differing;
    output_diff_add(member, first, actual, expected, count);
    diff->differing += member->differing - before;
    diff->max_error = MAX_OF(diff->max_error, member->max_error);
}

bool buffer_diff_passes(const BufferDiff *diff, BufferPiece actual, const uint8_t *expected,
                        double *max_error) {
    OutputDiff trial = diff->strictest; // which spares an array of vectors the taking apart
    if (memcmp(actual.data, expected, actual.size) != 0 &&
        !(diff->layout->is_dense &&
          output_diff_all_pass(&trial, actual.data, expected, actual.size / scalar_size(trial.type)))) {
        return false;
    }
    *max_error = MAX_OF(*max_error, trial.max_error);
    return true;
}

void buffer_diff_add(BufferDiff *diff, BufferPiece actual, const uint8_t *expected) {
    if (buffer_diff_passes(diff, actual, expected, &diff->max_error)) {
        return;
    }
    BufferPiece reference = {expected, actual.offset, actual.size};
    RunSpace actual_space;
    RunSpace expected_space;
    for (OutputDiff *each = diff->members; each < diff->members + diff->layout->members.count; each++) {
        for (MemberRun run = run_first(each->member, actual); run.count; run = run_next(run)) {
            add_numbers(diff, each, run.first, run_gather(run, actual, actual_space),
                        run_gather(run, reference, expected_space), run.count);
        }
    }
}

// Returns whether the member has the very same values in both.
static bool add_member_unordered(BufferDiff *diff, OutputDiff *each, Bytes actual, Bytes expected) {
    const BufferMember *member = each->member;
    if (member_is_contiguous(member) && same_elements(member->type, actual.data + member->offset,
                                                      expected.data + member->offset, member->count)) {
        return true;
    }
    Arena scratch = {0};
    void *got = member_copy(&scratch, member, actual);
    void *wanted = member_copy(&scratch, member, expected);
    bool same = same_elements(member->type, got, wanted, member->count);
    if (!same) {
        sort_elements(member->type, got, member->count);
        sort_elements(member->type, wanted, member->count);
        add_numbers(diff, each, 0, got, wanted, member->count);
    }
    arena_free(&scratch);
    return same;
}

// Depends on which values of the two share a record, and not on the order of records or within one.
static uint64_t pairing_digest(const BufferMember *const pair[2], Bytes whole) {
    uint64_t digest = 0;
    uint64_t next[2] = {0};
    for (uint64_t record = 1; next[0] < pair[0]->count || next[1] < pair[1]->count; record++) {
        uint64_t sum = 0;
        for (size_t side = 0; side < 2; side++) {
            const BufferMember *member = pair[side];
            size_t size = scalar_size(member->type);
            uint64_t bytes = MIN_OF(member->offset + record * member->repeats[0].stride, whole.size);
            for (uint64_t end = member_count_within(member, bytes); next[side] < end; next[side]++) {
                const uint8_t *number = whole.data + member_offset(member, next[side]);
                sum += random_at(side, element_load(number, 0, size));
            }
        }
        digest += random_at(0, sum);
    }
    return digest;
}

// Rounded values cannot be found again by their bits, so only the members that match exactly are paired.
void buffer_diff_add_unordered(BufferDiff *diff, Bytes actual, Bytes expected) {
    const BufferMember *pair[2] = {0};
    for (OutputDiff *each = diff->members; each < diff->members + diff->layout->members.count; each++) {
        if (!add_member_unordered(diff, each, actual, expected) || !each->member->record) {
            continue;
        }
        if (!pair[0] || pair[0]->record != each->member->record) {
            pair[0] = each->member;
            continue;
        }
        pair[1] = each->member;
        if (!diff->parted[0] && pairing_digest(pair, actual) != pairing_digest(pair, expected)) {
            memcpy(diff->parted, pair, sizeof pair);
            diff->differing++;
        }
    }
}

const char *buffer_diff_describe(Arena *arena, const BufferDiff *diff) {
    Text text = {.arena = arena};
    StringList others = {0};
    bool is_image = diff->members[0].member->image != NULL;
    for (const OutputDiff *each = diff->members; each < diff->members + diff->layout->members.count; each++) {
        if (each->differing && text.length) {
            LIST_ADD(arena, &others, each->member->name);
        } else if (each->differing) {
            if (each->member->name) {
                text_add(&text, "in %s%s, ", is_image ? "channel " : "", each->member->name);
            }
            text_add(&text, "%s", output_diff_describe(arena, each, each->member->count));
        }
    }
    if (others.count) {
        text_add(&text, "\n%s%s differ%s too",
                 !is_image          ? ""
                 : others.count > 1 ? "channels "
                                    : "channel ",
                 text_list(arena, &others, "and"), others.count > 1 ? "" : "s");
    }
    if (diff->parted[0] && !text.length) {
        text_add(&text, "%s and %s each have the right values, but not in the same records",
                 diff->parted[0]->name, diff->parted[1]->name);
    }
    return text_string(&text);
}
