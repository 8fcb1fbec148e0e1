// How a fill names members of a buffer.
//
//   d  blocks.d  blocks[].d   any part of a member's path, through all the arrays around it
//   position                  a vector or a structure: all of its members
//   @2                        the member whose first number is at that byte
#pragma once

#include "base/error.h"
#include "model/buffer_layout.h"

// Declarations that agree on the bytes and their types count as one.
bool members_find(Arena *arena, const BufferMembers *declared, const char *key, BufferMembers *found,
                  Error *error);
