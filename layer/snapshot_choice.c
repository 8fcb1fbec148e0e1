#include "snapshot_choice.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/layer_snapshot.h"

#define SMALL_IN_BUDGET 256 // a snapshot that fits so often is taken on the chance that it helps
#define CHANCES_FOR_A_KERNEL 64
#define CHANCES_FOR_A_FAMILY 4
#define MOST_IN_A_FAMILY 16
#define MOST_ATTEMPTS_FOR_A_FAMILY 64
#define RETAKE_FACTOR 8 // of a family's count, since the first dispatches often work on little
#define NOTABLE_SHARE 0.002
#define ALIKE_TIMES 0.15 // tighter than the tool's rule, which has better times
#define WORTH_REPLACING 1.25

struct Take {
    Shape shape_then;   // its id and family
    const Shape *shape; // whose time it has: its own, or its family's if the shape is not remembered
    uint64_t serial;
    uint32_t merit;
    Content *contents; // null until it is kept
    size_t content_count;
    double bytes;    // of those
    double worth_ns; // while room is sought
};

typedef struct FamilyTakes {
    Take *takes[MOST_IN_A_FAMILY]; // under way or kept
    uint32_t count, attempts, failures;
    bool is_small;               // by the last
    uint64_t taken_at, next_try; // by the family's count
    bool was_refused;
} FamilyTakes;

struct SnapshotChoice {
    DataStore *store;
    LIST(Take *) kept;
    uint64_t last_serial;
};

SnapshotChoice *choice_open(DataStore *store) {
    return layer_copy(&(SnapshotChoice){store}, sizeof(SnapshotChoice));
}

void choice_close(SnapshotChoice *choice) {
    if (choice) {
        LIST_EACH (Take *, take, &choice->kept) {
            free((*take)->contents);
            free(*take);
        }
        free(choice->kept.items);
        free(choice);
    }
}

// ---- Taking

static bool times_are_alike(const Shape *a, const Shape *b) {
    return !(a->typical_ns > 0 && b->typical_ns > 0) ||
           fabs(a->typical_ns - b->typical_ns) <= ALIKE_TIMES * a->typical_ns;
}

// What a family's snapshots do for one of its shapes.
typedef struct {
    bool has_own, has_alike, has_good; // one that is under way may yet be good
} Cover;

static Cover cover_of(const FamilyTakes *family, const Shape *shape) {
    Cover cover = {0};
    for (uint32_t i = 0; i < family->count; i++) {
        const Take *take = family->takes[i];
        cover.has_own |= take->shape_then.id == shape->id;
        cover.has_alike |= times_are_alike(take->shape, shape);
        cover.has_good |= !take->contents || take->merit == TAKE_BEST;
    }
    return cover;
}

bool choice_wants(const Shapes *shapes, const Shape *shape, const Kernel *kernel) {
    const Shape *all = &shape->family->all;
    bool may_try = kernel->attempts < CHANCES_FOR_A_KERNEL || shape_share(shapes, all) >= NOTABLE_SHARE;
    if (!may_try || (!shape->family->takes && !(shape->family->takes = LAYER_NEW(FamilyTakes, 1)))) {
        return false;
    }
    const FamilyTakes *family = shape->family->takes;
    if (all->recorded < family->next_try || family->count == MOST_IN_A_FAMILY ||
        family->attempts >= MOST_ATTEMPTS_FOR_A_FAMILY) {
        return false;
    }
    Cover cover = cover_of(family, shape);
    bool has_chances = family->attempts < CHANCES_FOR_A_FAMILY;
    bool is_notable = !cover.has_own && shape_share(shapes, shape) >= NOTABLE_SHARE;
    if (!family->count || (is_notable && !cover.has_alike) ||
        (!cover.has_good && has_chances && all->recorded >= 2 * family->taken_at)) {
        return true;
    }
    return family->is_small &&
           (all->recorded >= RETAKE_FACTOR * family->taken_at || (!cover.has_own && has_chances) ||
            (is_notable && family->count < MOST_IN_A_FAMILY / 2));
}

void choice_skip(const Shape *shape) {
    uint64_t recorded = shape->family->all.recorded;
    shape->family->takes->next_try = recorded + recorded / 4 + 1;
}

void choice_refuse(const Shape *shape, const char *reason) {
    FamilyTakes *family = shape->family->takes;
    if (!family->was_refused) {
        LayerSnapshot head = {shape->id};
        log_record(RECORD_SNAPSHOT, PARTS(BYTES_OF(head), {(const uint8_t *)reason, strlen(reason) + 1}));
    }
    family->was_refused = true;
    choice_skip(shape);
}

Take *choice_begin(const SnapshotChoice *choice, const Shapes *shapes, const Shape *shape, Kernel *kernel,
                   uint64_t bytes) {
    FamilyTakes *family = shape->family->takes;
    Take begun = {*shape, shape == &shapes->forgotten ? &shape->family->all : shape};
    Take *take = family->count < MOST_IN_A_FAMILY ? layer_copy(&begun, sizeof begun) : NULL;
    if (take) {
        family->takes[family->count++] = take;
        family->attempts++;
        family->is_small = bytes <= store_budget(choice->store) / SMALL_IN_BUDGET;
        family->taken_at = shape->family->all.recorded;
        kernel->attempts++;
    }
    return take;
}

static void take_free(Take *take) {
    FamilyTakes *family = take->shape_then.family->takes;
    for (uint32_t i = 0; i < family->count; i++) {
        if (family->takes[i] == take) {
            family->takes[i] = family->takes[--family->count];
        }
    }
    free(take->contents);
    free(take);
}

// It counts as no attempt, but copies that come to nothing grow rare.
void choice_drop(Take *take) {
    const Family *of = take->shape_then.family;
    of->takes->attempts--;
    if (++of->takes->failures >= CHANCES_FOR_A_FAMILY) {
        of->takes->next_try = 2 * of->all.recorded;
    }
    take_free(take);
}

void choice_fail(Take *take, const char *reason) {
    choice_refuse(&take->shape_then, reason);
    choice_drop(take);
}

// ---- Keeping

static bool is_preferred(const Take *a, const Take *b) {
    return a->merit != b->merit ? a->merit > b->merit : a->serial > b->serial;
}

// The time for which it would stand: none if a better one can stand in for it.
static double worth_ns(const Take *take) {
    const Family *of = take->shape_then.family;
    for (uint32_t i = 0; i < of->takes->count; i++) {
        const Take *other = of->takes->takes[i];
        if (other->contents && is_preferred(other, take) && times_are_alike(other->shape, take->shape)) {
            return 0;
        }
    }
    return fmax(shape_gpu_ns(take->shape), shape_gpu_ns(&of->all));
}

static int by_worth_of_a_byte(const void *first, const void *second) {
    const Take *a = *(Take *const *)first;
    const Take *b = *(Take *const *)second;
    double difference = b->worth_ns / (b->bytes + 1) - a->worth_ns / (a->bytes + 1);
    return (difference > 0) - (difference < 0);
}

static void release_contents(DataStore *store, const Take *take) {
    for (size_t i = 0; i < take->content_count; i++) {
        store_release(store, &take->contents[i]);
    }
}

// Of contents that it has just released, which therefore need no memory.
static void claim_contents(DataStore *store, const Take *take) {
    for (size_t i = 0; i < take->content_count; i++) {
        store_claim(store, &take->contents[i]);
    }
}

static bool has_room(const SnapshotChoice *choice, uint64_t bytes) {
    return store_excess(choice->store) + (int64_t)bytes <= 0;
}

// Moves to the end of the list the takes that must go, for `bytes` more than are claimed. False if they are
// worth more than what would replace them.
static bool find_room(SnapshotChoice *choice, uint64_t bytes, double offered_ns, size_t *victims) {
    Take **takes = choice->kept.items;
    size_t staying = choice->kept.count;
    *victims = 0;
    if (has_room(choice, bytes) || !staying) {
        return has_room(choice, bytes);
    }
    LIST_EACH (Take *, take, &choice->kept) {
        (*take)->worth_ns = worth_ns(*take);
    }
    qsort(takes, staying, sizeof(Take *), by_worth_of_a_byte);
    while (staying && !has_room(choice, bytes)) {
        release_contents(choice->store, takes[--staying]);
    }
    bool fits = has_room(choice, bytes);
    double lost_ns = 0;
    for (size_t i = staying; i < choice->kept.count; i++) { // the last to go may leave room for smaller ones
        Take *take = takes[i];
        claim_contents(choice->store, take);
        if (has_room(choice, bytes)) {
            takes[i] = takes[staying];
            takes[staying++] = take;
        } else {
            release_contents(choice->store, take);
            lost_ns += take->worth_ns;
        }
    }
    for (size_t i = staying; i < choice->kept.count; i++) {
        claim_contents(choice->store, takes[i]);
    }
    *victims = choice->kept.count - staying;
    return fits && lost_ns * WORTH_REPLACING <= offered_ns;
}

// Only after a refusal, since data that is already stored costs nothing, and only a copy shows that.
bool choice_could_keep(SnapshotChoice *choice, const Shape *shape, uint64_t bytes) {
    size_t victims = 0;
    double offered_ns = fmax(shape_gpu_ns(shape), shape_gpu_ns(&shape->family->all));
    return !shape->family->takes->failures || find_room(choice, bytes, offered_ns, &victims);
}

static void remove_data(DataStore *store, Take *take) {
    release_contents(store, take);
    for (size_t i = 0; i < take->content_count; i++) {
        if (!store_has_users(store, &take->contents[i])) {
            store_settle(store, &take->contents[i]);
        }
    }
}

static void evict(SnapshotChoice *choice, size_t place) {
    Take *take = choice->kept.items[place];
    choice->kept.items[place] = choice->kept.items[--choice->kept.count];
    log_record(RECORD_WITHDRAWN, PARTS(BYTES_OF(take->shape_then.id)));
    log_flush(); // or after a crash the log would name files that are gone
    remove_data(choice->store, take);
    take_free(take);
}

// Returns null, or why not.
static const char *store_data(SnapshotChoice *choice, Take *take, const Content *contents, size_t count) {
    static _Thread_local char reason[128];
    while (take->content_count < count && store_claim(choice->store, &contents[take->content_count])) {
        take->bytes += (double)contents[take->content_count++].bytes;
    }
    size_t victims = 0;
    if (take->content_count < count || !find_room(choice, 0, worth_ns(take), &victims)) {
        return take->content_count < count ? LAYER_NO_MEMORY : CHOICE_PAST_BUDGET;
    }
    while (victims--) {
        const Take *victim = choice->kept.items[choice->kept.count - 1];
        if (victim->worth_ns > 0) {
            victim->shape_then.family->takes->failures++;
            choice_refuse(&victim->shape_then, CHOICE_PAST_BUDGET);
        }
        evict(choice, choice->kept.count - 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (!store_settle(choice->store, &contents[i])) {
            bool is_past_budget = errno == STORE_PAST_BUDGET;
            snprintf(reason, sizeof reason, "its data could not be written (%s)", strerror(errno));
            if (!is_past_budget) {
                log_record(RECORD_DATA_LOST, NULL, 0);
            }
            return is_past_budget ? CHOICE_PAST_BUDGET : reason;
        }
    }
    return NULL;
}

// The tool keeps one snapshot of a shape. Returns the list's length if there is none.
static size_t place_of_shape(const SnapshotChoice *choice, uint32_t id) {
    size_t place = 0;
    while (place < choice->kept.count && choice->kept.items[place]->shape_then.id != id) {
        place++;
    }
    return place;
}

bool choice_keep(SnapshotChoice *choice, Take *take, uint32_t merit, const Content *contents, size_t count) {
    size_t earlier = place_of_shape(choice, take->shape_then.id);
    take->merit = merit;
    take->serial = ++choice->last_serial;
    if (earlier < choice->kept.count && is_preferred(choice->kept.items[earlier], take)) {
        take_free(take);
        return false;
    }
    take->contents = layer_copy(contents, count * sizeof *contents);
    const char *why_not = take->contents ? store_data(choice, take, contents, count) : LAYER_NO_MEMORY;
    earlier = place_of_shape(choice, take->shape_then.id);
    if (why_not || !LAYER_ADD(&choice->kept, take)) {
        remove_data(choice->store, take);
        choice_fail(take, why_not ? why_not : LAYER_NO_MEMORY);
        return false;
    }
    if (choice->kept.items[earlier] != take) {
        evict(choice, earlier);
    }
    return true;
}
