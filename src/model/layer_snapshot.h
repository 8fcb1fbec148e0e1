// RECORD_SNAPSHOT of layer_protocol.h: what one dispatch was given, and what it left. The record is a
// LayerSnapshot, then its LayerResources, LayerBinds and LayerAddresses, and last a text with a zero. That is
// empty, or says why the dispatch could not be saved.
#pragma once

#include <inttypes.h>

#include "model/image.h"

// Contents lie beside the logs, as raw bytes under their hash, which is never 0.
#define LAYER_DATA_NAME "%016" PRIx64 ".bin"
#define LAYER_NO_RESOURCE UINT32_MAX

typedef struct {
    uint32_t shape;
    uint32_t groups[3]; // of an indirect dispatch too
    uint32_t resource_count, bind_count, address_count;
    uint32_t reads_only_zeros; // as a warm-up often does
} LayerSnapshot;

typedef struct {
    uint32_t format;    // TexelFormat
    uint32_t dimension; // ImageDimension
    uint32_t size[3];
    uint32_t layers, levels;
} LayerImage;

// Ranges of one piece of memory that overlap, or the part of an image that views show, or a sampler.
typedef struct {
    uint64_t bytes;
    uint64_t before;
    uint64_t after; // 0 when the module cannot write it
    uint32_t kind;  // ResourceKind
    uint32_t is_read;
    LayerImage image;
    char sampler[100]; // as --sampler takes it
} LayerResource;

// One descriptor. They are in the order of set, binding and element.
typedef struct {
    uint32_t set, binding, element;
    uint32_t resource, sampler; // places among the resources, or LAYER_NO_RESOURCE
    uint32_t unused;
    uint64_t first, count; // bytes of a buffer or texel buffer; levels of an image
} LayerBind;

// Eight bytes of the push block or of a buffer that point into a buffer.
typedef struct {
    uint32_t holder; // LAYER_NO_RESOURCE for the push block
    uint32_t target;
    uint64_t at, offset;
} LayerAddress;
