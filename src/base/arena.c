#include "base/arena.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One block for each allocation, so that sanitizers see every overrun.
typedef struct ArenaBlock {
    struct ArenaBlock *older;
    max_align_t data[];
} ArenaBlock;

static _Thread_local jmp_buf *way_out;

bool arena_try(void (*work)(void *context), void *context) {
    jmp_buf *const outer = way_out;
    jmp_buf here;
    if (setjmp(here)) {
        way_out = outer;
        return false;
    }
    way_out = &here;
    work(context);
    way_out = outer;
    return true;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    bool fits = size == 0 || count <= (SIZE_MAX - sizeof(ArenaBlock)) / size;
    ArenaBlock *block = fits ? calloc(1, sizeof(ArenaBlock) + count * size) : NULL;
    if (!block && way_out) {
        longjmp(*way_out, 1);
    }
    if (!block) {
        fprintf(stderr, "unswitch: the host has no memory left for %.0f MiB; use smaller buffers\n",
                (double)count * (double)size / (1 << 20));
        _Exit(EXIT_DEVICE_FAILED);
    }
    block->older = arena->newest;
    arena->newest = block;
    return block->data;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count < 4 ? 4 : count * 2;
    void *larger = arena_alloc(arena, *capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}
