#include "case/spec.h"

#include "base/text.h"

Moves case_spec_moves(Arena *arena, const CaseSpec *spec) {
    Moves moves = {0};
    StringList names = {0};
    LIST_EACH (const CasePoint, point, &spec->points) {
        LIST_EACH (const CasePass, pass, &point->passes) {
            LIST_EACH (const Move, move, &pass->moves) {
                if (!text_list_has(&names, move->key.name)) {
                    LIST_ADD(arena, &names, move->key.name);
                    LIST_ADD(arena, &moves, *move);
                }
            }
        }
    }
    return moves;
}
