// A program's buffers, the memory that they lie in, their addresses, and views of them as texels.
#pragma once

#include "saving.h"

typedef struct {
    VkBuffer buffer;
    uint64_t serial;
    VkDeviceSize offset, bytes;
    bool is_open; // it runs to the end of its buffer
} BufferRange;

typedef struct {
    BufferRange range;
    VkFormat format;
} TexelView;

// Of a buffer that the program must keep alive meanwhile. Zeros for one that is unknown.
BufferRange buffer_range(Saving *saving, VkBuffer handle, VkDeviceSize offset, VkDeviceSize range);

// Where a range lies. Ranges of different buffers may share memory.
typedef struct {
    BufferRange range;       // zeros when its buffer or memory is gone
    uint64_t space;          // its allocation; all imports of the host's memory are one
    uint64_t base;           // of its buffer, in that space
    VkDeviceAddress address; // of its buffer; 0 when the program has not asked for it
    bool is_imported;
    const char *flaw; // why it cannot be copied: "is sparse"; usually null
} BufferPlace;

BufferPlace buffer_place(Saving *saving, BufferRange range);

// The range runs from the address to the end of its buffer.
BufferPlace buffer_at_address(Saving *saving, VkDeviceAddress address);

// Whole buffers that have addresses and could be held, roughly the newest first. Returns how many.
size_t buffers_with_addresses(Saving *saving, BufferPlace *places, size_t most, uint64_t most_bytes);

// A program may destroy a buffer that its shader never touched, while a snapshot's copy still refers to it.
// One that is held is destroyed only when the last hold ends, as is its memory.
typedef struct {
    struct TrackedBuffer *buffer; // null when it is gone
    struct TrackedMemory *memory;
} BufferHold;

BufferHold buffer_hold(Saving *saving, BufferRange range);
void buffer_release(Device *device, BufferHold hold); // an empty one too

void buffers_close(Saving *saving);

extern const Hook buffer_hooks[];
