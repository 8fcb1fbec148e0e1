// Which resource each descriptor of a pass takes: that of its `bind`, or else of its own name or number.
//
//   NAME[@OFFSET[+BYTES]]    a buffer or a texel buffer
//   NAME[@LEVEL[+LEVELS]]    an image
//   IMAGE[@...][:SAMPLER]    a combined image sampler
#pragma once

#include "case/pass.h"

// Takes a pass that has its interface. Every descriptor that is used gets a bind, or is listed as missing,
// but for a uniform buffer whose members can be given.
bool binds_set(const PassMaker *maker);

// Takes NAME[@OFFSET[+BYTES]] apart. What is left out is 0.
bool binds_parse_range(const PassMaker *maker, const char *text, const char **name, uint64_t *offset,
                       uint64_t *range);
