// Any bytes as the file of tune's --log. What is read goes to a worker as JSON, which must be read again.
#include <stdlib.h>

#include "tune/journal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Journal journal;
    Error error;
    if (journal_parse(&arena, (Bytes){data, size}, &journal, &error)) {
        LIST_EACH (const JournalEntry, entry, &journal.trials) {
            journal_cost(entry);
            params_format(&arena, &entry->values);
        }
        Text out = {.arena = &arena};
        journal_print(&out, &journal);
        if (!journal_parse(&arena, (Bytes){(const uint8_t *)out.data, out.length}, &journal, &error)) {
            abort();
        }
    }
    arena_free(&arena);
    return 0;
}
