// A radix sort from the highest digit, of keys that order as unsigned numbers.
#include "data/sort.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/os.h"
#include "base/random.h"
#include "data/elements.h"
#include "data/slices.h"

enum {
    FEWEST_FOR_RADIX = 24,
    NARROW_BITS = 8, // a digit whose buckets all stay in the nearest cache
    WIDE_BITS = 12,  // a digit that reaches past a float's exponent, or that is only counted
};

typedef struct {
    uint8_t *data;
    size_t size; // of a key
    size_t count;
    unsigned bits; // the keys differ in no more than this many low bits
} SortKeys;

typedef struct {
    SortKeys keys;
    unsigned shift; // of the digit
    size_t buckets;
    size_t ends[1 << WIDE_BITS]; // of each bucket
} Partition;

static inline void insertion_sort(size_t size, void *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t moving = element_load(keys, i, size);
        size_t place = i;
        for (; place > 0 && element_load(keys, place - 1, size) > moving; place--) {
            element_store(keys, place, size, element_load(keys, place - 1, size));
        }
        element_store(keys, place, size, moving);
    }
}

static size_t bucket_start(const Partition *partition, size_t bucket) {
    return bucket ? partition->ends[bucket - 1] : 0;
}

static inline void find_ends(size_t size, Partition *partition) {
    const SortKeys keys = partition->keys;
    const unsigned shift = partition->shift;
    const size_t mask = partition->buckets - 1;
    memset(partition->ends, 0, partition->buckets * sizeof *partition->ends);
    for (size_t i = 0; i < keys.count; i++) {
        partition->ends[element_load(keys.data, i, size) >> shift & mask]++;
    }
    for (size_t bucket = 1; bucket <= mask; bucket++) {
        partition->ends[bucket] += partition->ends[bucket - 1];
    }
}

// Keys that differ only in their last digit can be written anew from its counts.
static inline void write_buckets(size_t size, const Partition *partition) {
    void *keys = partition->keys.data;
    uint64_t shared = element_load(keys, 0, size) & ~(uint64_t)(partition->buckets - 1);
    for (size_t bucket = 0, i = 0; bucket < partition->buckets; bucket++) {
        for (size_t end = partition->ends[bucket]; i < end; i++) {
            element_store(keys, i, size, shared | bucket);
        }
    }
}

// Each swap sends one key home. The key that it displaces waits for the next round: to follow that one at
// once would make every cache miss wait for the one before.
static inline void swap_into_buckets(size_t size, const Partition *partition) {
    void *keys = partition->keys.data;
    const unsigned shift = partition->shift;
    const size_t mask = partition->buckets - 1;
    size_t next[COUNT_OF(partition->ends)];
    for (size_t bucket = 0; bucket <= mask; bucket++) {
        next[bucket] = bucket_start(partition, bucket);
    }
    for (size_t homeless = partition->keys.count; homeless > 0;) {
        for (size_t bucket = 0; bucket <= mask; bucket++) {
            size_t end = partition->ends[bucket];
            homeless -= end - next[bucket];
            for (size_t here = next[bucket]; here < end; here++) {
                uint64_t key = element_load(keys, here, size);
                size_t home = next[key >> shift & mask]++;
                element_store(keys, here, size, element_load(keys, home, size));
                element_store(keys, home, size, key);
            }
        }
    }
}

static unsigned digit_bits(SortKeys keys) {
    bool is_first_or_last = keys.bits == 8 * keys.size || keys.bits <= WIDE_BITS;
    unsigned bits = MIN_OF(keys.bits, is_first_or_last ? (unsigned)WIDE_BITS : NARROW_BITS);
    while (keys.count >> (bits - 1) == 0) {
        bits--; // most buckets would be empty
    }
    return bits;
}

static void sort_keys(SortKeys keys);

static void sort_bucket(void *context, size_t bucket) {
    const Partition *partition = context;
    SortKeys all = partition->keys;
    size_t start = bucket_start(partition, bucket);
    size_t count = partition->ends[bucket] - start;
    if (count >= FEWEST_FOR_RADIX) {
        sort_keys((SortKeys){all.data + start * all.size, all.size, count, partition->shift});
    } else {
        WITH_CONSTANT_SIZE(all.size, insertion_sort, all.data + start * all.size, count);
    }
}

static void sort_keys(SortKeys keys) {
    Partition partition; // too large to clear for each bucket
    partition.keys = keys;
    partition.shift = keys.bits - digit_bits(keys);
    partition.buckets = (size_t)1 << (keys.bits - partition.shift);
    WITH_CONSTANT_SIZE(keys.size, find_ends, &partition);
    if (partition.shift == 0) {
        WITH_CONSTANT_SIZE(keys.size, write_buckets, &partition);
        return;
    }
    WITH_CONSTANT_SIZE(keys.size, swap_into_buckets, &partition);
    if (keys.count > SLICE_LENGTH) {
        os_parallel(partition.buckets, sort_bucket, &partition);
        return;
    }
    for (size_t bucket = 0; bucket < partition.buckets; bucket++) {
        sort_bucket(&partition, bucket);
    }
}

typedef struct {
    void *elements;
    size_t size;
    uint64_t sign;     // 0 for an unsigned type
    uint64_t infinity; // 0 for an integer type
} KeyCoding;

// A NaN loses its sign.
static inline void encode(size_t size, KeyCoding coding, Slice slice) {
    for (size_t i = slice.first; i < slice.first + slice.count; i++) {
        uint64_t bits = element_load(coding.elements, i, size);
        uint64_t negative = -(uint64_t)((bits ^ coding.sign) <= coding.infinity);
        uint64_t of_float = (~bits & negative) | ((bits | coding.sign) & ~negative);
        element_store(coding.elements, i, size, coding.infinity ? of_float : bits ^ coding.sign);
    }
}

static inline void decode(size_t size, KeyCoding coding, Slice slice) {
    for (size_t i = slice.first; i < slice.first + slice.count; i++) {
        uint64_t key = element_load(coding.elements, i, size);
        element_store(coding.elements, i, size,
                      coding.infinity && !(key & coding.sign) ? ~key : key ^ coding.sign);
    }
}

static void encode_slice(void *context, Slice slice) {
    const KeyCoding *coding = context;
    WITH_CONSTANT_SIZE(coding->size, encode, *coding, slice);
}

static void decode_slice(void *context, Slice slice) {
    const KeyCoding *coding = context;
    WITH_CONSTANT_SIZE(coding->size, decode, *coding, slice);
}

void sort_elements(ScalarType type, void *elements, size_t count) {
    if (count == 0) {
        return;
    }
    size_t size = scalar_size(type);
    unsigned bits = 8 * (unsigned)size;
    bool is_float = scalar_is_float(type);
    KeyCoding coding = {elements, size, is_float || scalar_is_signed(type) ? (uint64_t)1 << (bits - 1) : 0,
                        is_float ? scalar_from_double(type, (double)INFINITY).bits : 0};
    for_each_slice(count, encode_slice, &coding);
    sort_keys((SortKeys){elements, size, count, bits});
    for_each_slice(count, decode_slice, &coding);
}

typedef struct {
    const void *a, *b;
    size_t size;
    atomic_uint_fast64_t difference; // of their digests
} DigestBalance;

static void balance_slice(void *context, Slice slice) {
    DigestBalance *balance = context;
    size_t size = balance->size;
    uint64_t difference = 0;
    for (size_t i = slice.first; i < slice.first + slice.count; i++) {
        difference +=
            random_at(0, element_load(balance->a, i, size)) - random_at(0, element_load(balance->b, i, size));
    }
    balance->difference += difference;
}

bool same_elements(ScalarType type, const void *a, const void *b, size_t count) {
    DigestBalance balance = {a, b, scalar_size(type), 0};
    for_each_slice(count, balance_slice, &balance);
    return balance.difference == 0;
}
