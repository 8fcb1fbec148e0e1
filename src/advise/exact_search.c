#include "advise/exact_search.h"

MemberSets exact_search_sets(Arena *arena, const ExactSearch *search) {
    MemberSets sets = {0};
    KeySet members = search->exact;
    for (size_t i = 0; search->rounds < MOST_EXACT_ROUNDS && i < search->open.count; i++) {
        members = key_set_with(arena, members, search->count, search->open.items[i], true);
        LIST_ADD(arena, &sets, (MemberSet){members});
    }
    return sets;
}

void exact_search_take(ExactSearch *search, const bool *passed) {
    size_t longest = search->open.count;
    while (longest && !passed[longest - 1]) {
        longest--;
    }
    for (size_t i = 0; i < longest; i++) {
        search->exact[search->open.items[i]] = true;
    }
    size_t placed = MIN_OF(longest + 1, search->open.count);
    search->open.items += placed;
    search->open.count -= placed;
    search->rounds++;
}
