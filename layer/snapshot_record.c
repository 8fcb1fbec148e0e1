#include "snapshot_record.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Saving *saving;
    const StagedDispatch *staged;
    uint32_t *resource_of_piece; // plus one; 0 while nothing uses the piece
    bool reads, reads_data;
    SnapshotRecord record;
} RecordMaker;

// ---- Resources

static void swap_red_and_blue(uint8_t *texels, uint64_t bytes) {
    for (uint8_t *texel = texels; texel + 4 <= texels + bytes; texel += 4) {
        uint8_t first = texel[0];
        texel[0] = texel[2];
        texel[2] = first;
    }
}

static Content add_content(RecordMaker *maker, const Piece *piece, uint64_t place) {
    const Staging *staging = &maker->staged->staging;
    uint64_t bytes = piece_bytes_to(piece, piece->end);
    if (piece->lead->texels.is_bgra) {
        swap_red_and_blue(staging_at(staging, place), bytes);
    }
    LIST(Bytes) parts = {0};
    for (uint64_t done = 0; done < bytes; done += parts.items[parts.count - 1].size) {
        LIST_ADD(maker->arena, &parts, staging_part(staging, place + done, bytes - done));
    }
    Content content = content_of(parts.items, parts.count);
    LIST_ADD(maker->arena, &maker->record.contents, content);
    return content;
}

static bool has_data(Content content) {
    for (const Bytes *part = content.parts; part < content.parts + content.part_count; part++) {
        if (part->data[0] || memcmp(part->data, part->data + 1, part->size - 1) != 0) {
            return true;
        }
    }
    return false;
}

static LayerResource resource_of(RecordMaker *maker, const Piece *piece, PieceCopies copies) {
    Content before = add_content(maker, piece, copies.before);
    LayerResource resource = {before.bytes, before.hash,
                              piece->is_written ? add_content(maker, piece, copies.after).hash : 0,
                              piece->lead->texels.format ? RESOURCE_IMAGE : RESOURCE_BUFFER, piece->is_read};
    if (resource.kind == RESOURCE_IMAGE) {
        Image image = piece_image(piece);
        resource.image = (LayerImage){image.format,
                                      image.dimension,
                                      {image.size[0], image.size[1], image.size[2]},
                                      image.layers,
                                      image.levels};
    }
    maker->reads |= piece->is_read;
    maker->reads_data = maker->reads_data || (piece->is_read && has_data(before));
    maker->record.merit |= resource.after && resource.after != resource.before ? TAKE_CHANGES_OUTPUT : 0;
    return resource;
}

// Returns its place among the resources. A piece that was only a wrong guess never gets one.
static uint32_t use_piece(RecordMaker *maker, uint32_t piece) {
    const StagedDispatch *staged = maker->staged;
    if (!maker->resource_of_piece[piece]) {
        LayerResource resource =
            resource_of(maker, &staged->reach.pieces.items[piece], staged->copies[piece]);
        LIST_ADD(maker->arena, &maker->record.resources, resource);
        maker->resource_of_piece[piece] = (uint32_t)maker->record.resources.count;
    }
    return maker->resource_of_piece[piece] - 1;
}

static uint64_t offset_in_piece(const Reach *reach, const Span *span) {
    return span->first - reach->pieces.items[span->piece].start;
}

// The samplers come first, so that they keep their places.
static void add_binds(RecordMaker *maker) {
    const Reach *reach = &maker->staged->reach;
    LIST_EACH (const Sampler, sampler, &reach->samplers) {
        LayerResource resource = {.kind = RESOURCE_SAMPLER};
        snprintf(resource.sampler, sizeof resource.sampler, "%s", sampler_format(maker->arena, *sampler));
        LIST_ADD(maker->arena, &maker->record.resources, resource);
    }
    LIST_EACH (const LayerBind, found, &reach->binds) {
        LayerBind bind = *found;
        if (bind.resource != LAYER_NO_RESOURCE) {
            const Span *span = &reach->spans.items[bind.resource];
            bind.resource = use_piece(maker, span->piece);
            bind.first = offset_in_piece(reach, span);
            bind.count = span->end - span->first;
        }
        LIST_ADD(maker->arena, &maker->record.binds, bind);
    }
}

// ---- Addresses

static VkDeviceAddress value_of(const StagedDispatch *staged, const AddressMember *member) {
    VkDeviceAddress value = member->pushed;
    if (member->span != LAYER_NO_RESOURCE) {
        const Span *holder = &staged->reach.spans.items[member->span];
        uint64_t place =
            staged->copies[holder->piece].before + offset_in_piece(&staged->reach, holder) + member->offset;
        for (size_t i = 0; i < sizeof value; i++) { // it may lie in two chunks
            ((uint8_t *)&value)[i] = *staging_at(&staged->staging, place + i);
        }
    }
    return value;
}

// Of the spans that were copied for the sake of an address, the one that goes furthest past this one.
static const Span *target_of(const Reach *reach, VkDeviceAddress address, uint64_t *offset) {
    const Span *target = NULL;
    uint64_t furthest = 0;
    LIST_EACH (const Span, span, &reach->spans) {
        uint64_t within = address - span->buffer.address - span->buffer.range.offset;
        if (span->is_target && within < span->buffer.range.bytes &&
            span->buffer.range.bytes - within > furthest) {
            furthest = span->buffer.range.bytes - within;
            target = span;
            *offset = offset_in_piece(reach, span) + within;
        }
    }
    return target;
}

// A value that leads into no buffer is a number; the tool knows whether the member can be one.
static void add_address(RecordMaker *maker, const AddressMember *member) {
    const Reach *reach = &maker->staged->reach;
    AddressHints *hints = &maker->record.hints;
    VkDeviceAddress value = value_of(maker->staged, member);
    LayerAddress address = {LAYER_NO_RESOURCE, .at = member->offset};
    const Span *target = target_of(reach, value, &address.offset);
    if (member->span != LAYER_NO_RESOURCE &&
        (target || buffer_at_address(maker->saving, value).range.bytes)) {
        const Span *holder = &reach->spans.items[member->span];
        address.holder = use_piece(maker, holder->piece);
        address.at += offset_in_piece(reach, holder);
        if (hints->count < MOST_ADDRESS_HINTS) {
            hints->addresses[hints->count++] = value;
        }
        if (!target) {
            maker->record.refusal =
                "a uniform block gives it the address of a buffer that the layer did not foresee";
        }
    }
    if (target) {
        address.target = use_piece(maker, target->piece);
        LIST_ADD(maker->arena, &maker->record.addresses, address);
    }
}

// Nothing in a module says that an integer is an address. So where no block gives one, the data is searched.
// Cooperative matrices are spared: they get addresses from the device, and their data may look like anything.
static bool reads_hidden_address(const RecordMaker *maker, const ShaderInterface *interface) {
    enum { COOPERATIVE_MATRIX_BLOCK_LOADS = 5434, MOST_SEARCHED_BYTES = 1 << 16 };
    bool may_hide = interface->uses_addresses && !maker->record.addresses.count;
    LIST_EACH (const uint32_t, capability, &interface->capabilities) {
        may_hide &= *capability != COOPERATIVE_MATRIX_BLOCK_LOADS;
    }
    const StagedDispatch *staged = maker->staged;
    for (uint32_t i = 0; may_hide && i < staged->reach.spans.count; i++) {
        const Span *span = &staged->reach.spans.items[i];
        uint64_t bytes =
            span->is_read && !span->is_target && !span->texels.format ? span->buffer.range.bytes : 0;
        for (uint32_t at = 0; at + sizeof(VkDeviceAddress) <= MIN_OF(bytes, MOST_SEARCHED_BYTES);
             at += sizeof(VkDeviceAddress)) {
            VkDeviceAddress value = value_of(staged, &(AddressMember){i, at});
            if (value && buffer_at_address(maker->saving, value).range.bytes) {
                return true;
            }
        }
    }
    return false;
}

// ---- The whole

SnapshotRecord snapshot_record_of(Arena *arena, Saving *saving, const StagedDispatch *staged,
                                  LayerSnapshot head) {
    const Reach *reach = &staged->reach;
    if (reach->grid.bytes) {
        memcpy(head.groups, staging_at(&staged->staging, staged->grid_copy), sizeof head.groups);
    }
    if (!head.groups[0] || !head.groups[1] || !head.groups[2]) {
        return (SnapshotRecord){.refusal = "its grid is empty"};
    }
    RecordMaker maker = {arena, saving, staged, ARENA_NEW(arena, uint32_t, reach->pieces.count)};
    SnapshotRecord *record = &maker.record;
    add_binds(&maker);
    LIST_EACH (const AddressMember, member, &reach->address_members) {
        add_address(&maker, member);
    }
    if (!record->refusal && reads_hidden_address(&maker, reach->interface)) {
        record->refusal = REACH_STORED_ADDRESSES;
    }
    head.resource_count = (uint32_t)record->resources.count;
    head.bind_count = (uint32_t)record->binds.count;
    head.address_count = (uint32_t)record->addresses.count;
    head.reads_only_zeros = maker.reads && !maker.reads_data;
    record->head = head;
    record->merit |= head.reads_only_zeros ? 0 : TAKE_READS_DATA;
    return *record;
}

#define BYTES_OF_LIST(list) ((Bytes){(const uint8_t *)(list).items, (list).count * sizeof *(list).items})

void snapshot_record_log(const SnapshotRecord *record) {
    log_record(RECORD_SNAPSHOT,
               PARTS(BYTES_OF(record->head), BYTES_OF_LIST(record->resources), BYTES_OF_LIST(record->binds),
                     BYTES_OF_LIST(record->addresses), BYTES_OF("")));
    log_flush();
}
