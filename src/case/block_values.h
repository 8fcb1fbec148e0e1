// The push block and the uniform buffers of a pass, filled member by member.
#pragma once

#include "case/pass.h"

// Takes a pass that has its constants and its binds. A uniform buffer that has a resource gets no block.
bool blocks_fill(const PassMaker *maker);

// Lists the members that are missing, and hands the bytes to the dispatch and to the pass's uniforms.
void blocks_finish(const PassMaker *maker);

FilledBlock *block_find(const CasePass *pass, const Binding *uniform); // null when it has none

// The address that the member holds, or holds half of; null for a number.
const AddressPatch *block_address_at(const FilledBlock *block, const BlockMember *member);

// A key that finds the member again.
const char *block_member_name(Arena *arena, const CasePass *pass, const FilledBlock *block,
                              const BlockMember *member);
