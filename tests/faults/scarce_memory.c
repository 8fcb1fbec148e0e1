// Linked into a second copy of the layer, whose allocations fail after the first FAULT_ALLOCATIONS.
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

static bool has_memory(void) {
    static atomic_long made;
    const char *most = getenv("FAULT_ALLOCATIONS");
    return !most || made++ < strtol(most, NULL, 10);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return has_memory() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return has_memory() ? __real_realloc(memory, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)
