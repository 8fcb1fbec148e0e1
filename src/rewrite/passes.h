// The steps of which spirv_rewrite makes every rewrite. Each adds to an edit of the entry point's module.
//
//   member --to_spec--> constant --to_baked--> literal
//                          `--to_push or to_ubo, then to_run_time (which calls to_hoisted)--> read
#pragma once

#include "rewrite/edit.h"
#include "rewrite/rewrite.h"
#include "spirv/entry_point.h"

// A number in a push or uniform block.
typedef struct {
    uint32_t variable; // its id; 0 while the value has no location
    Words indices;
    uint32_t offset;
    ScalarType type;
} Location;

// One key on its way to another form.
typedef struct {
    const Move *move;
    uint32_t spec_id; // its own, or the one that to_spec gives a member
    Location location;
} Mover;

typedef LIST(Mover) Movers;

// Null unless the instruction declares a mover's specialization constant.
const Mover *mover_of(const Module *module, const Instruction *constant, const Movers *movers);

// Turns the members among the movers into specialization constants, and notes where they lie.
// `reaches_others` says that another entry point reads one of them through a function that it shares.
bool to_spec(Edit *edit, const SpirvEntry *entry, Movers *movers, bool *reaches_others, Error *error);

size_t fuse_sums(Edit *edit, const SpirvEntry *entry); // returns how many

void to_baked(Edit *edit, const SpirvEntry *entry, const Movers *movers);

// Each adds a member for every mover that has no location.
void to_push(Edit *edit, const SpirvEntry *entry, Movers *movers);
void to_ubo(Edit *edit, const SpirvEntry *entry, Movers *movers, Slot slot);

// Reads the movers' constants from their locations, and computes what was derived from them.
bool to_run_time(Edit *edit, const SpirvEntry *entry, const Movers *movers, bool hoist, Error *error);

// ---- For to_push and to_ubo (block_members.c)

// Where new members would end if they started at `offset`.
uint64_t block_end(const Movers *movers, uint64_t offset);

// Ends the OpTypeStruct that was added there last, which has `members` already, with the new ones.
void block_add_members(Edit *edit, Destination to, uint32_t structure, uint32_t members, uint32_t offset,
                       uint32_t variable, Movers *movers);

// A new block of just the new members. Returns its variable.
uint32_t block_create(Edit *edit, const SpirvEntry *entry, SpvStorageClass storage, Movers *movers);

// From SPIR-V 1.4 an entry point lists every global variable that it uses; before, it must not list blocks.
void block_list_in_interface(Edit *edit, const SpirvEntry *entry, uint32_t variable);

uint64_t push_block_end(const SpirvEntry *entry); // where new members may start

// Whether another entry point uses the push block, so that it grows for that one too.
bool push_block_is_shared(const SpirvEntry *entry);
