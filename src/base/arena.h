// Memory. Data lives in an arena and is freed with it, all at once. `Arena arena = {0}` is an empty one.
// Allocation never returns null: when the host has no memory left, the process ends with a message and
// status 3.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

typedef struct {
    struct ArenaBlock *newest;
} Arena;

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

bool bytes_equal(Bytes a, Bytes b);

// Runs `work`, and returns false where the process would have ended for lack of memory. The work is then left
// at that point, so it must hold nothing but arenas.
bool arena_try(void (*work)(void *context), void *context);

// Zeroed, and aligned for any type.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

// The copy is followed by a zero byte, so it also makes a string of part of one.
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);

// Null stays null.
char *arena_string(Arena *arena, const char *text);

__attribute__((returns_nonnull)) PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
__attribute__((returns_nonnull, format(printf, 2, 0))) char *arena_vformat(Arena *arena, const char *format,
                                                                           va_list arguments);

// Leaves the arena empty and ready for use.
void arena_free(Arena *arena);

// A growing array in an arena; zero is empty. Growth copies the items, so a pointer taken before LIST_ADD
// stays readable but may no longer be the list's item. A copy of a list shares its items: add to only one of
// the two.
#define LIST(Type)       \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define LIST_ADD(arena, list, ...)                                                                  \
    ((list)->items =                                                                                \
         arena_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

// LIST_EACH (const Variant, variant, &experiment->variants) { ... }
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name take none
#define LIST_EACH(Type, item, list) \
    for (Type *item = (list)->items; item && item < (list)->items + (list)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// Returns storage with room for one more item. For LIST_ADD.
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity,
                                                  size_t size);

typedef LIST(const char *) StringList;
