// The values of --image and --sampler. The caller sets a resource's id, label and checks, and adds the place
// to an error.
//
//   image    FORMAT:SIZE[:mips[=N]][:forced][:FILL]    SIZE is W[xH[xD]], whose last counts an array's layers
//            FORMAT[:SIZE][:mips[=N]][:forced]:@FILE   PNG, .npy, or with a SIZE raw texels
//   sampler  see model/sampler.h
//
// The order of use: image_syntax_parse; image_syntax_serve for each binding that takes the image; and only
// then image_syntax_expect. An image that no binding took stays unsettled, and must be left out of the
// experiment.
#pragma once

#include "model/experiment.h"
#include "model/expression.h"
#include "source/file_cache.h"
#include "spirv/binding.h"

// Sets the kind, image, type, count and fill. A SIZE is cut at each `x` that is not part of a name: `WxH`
// with names is written `(W)x(H)` or `W x H`.
bool image_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                        Resource *image, Error *error);

// Sets the kind, the sampler and `id.is_sampler`.
bool sampler_syntax_parse(Arena *arena, const char *text, Resource *sampler, Error *error);

// Whether a resource of any kind can serve the binding; a combined image sampler is asked once for each of
// its two. The first binding settles what an image's sizes mean, and with that its count and its smaller
// levels.
bool image_syntax_serve(Arena *arena, Resource *resource, const Binding *binding, Error *error);

// Sets `expected` from a file. `path` is as `given` spells it.
bool image_syntax_expect(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                         Resource *image, Error *error);

// What follows `BINDING=` in the line for a missing input: "rgba8:WxH:FILL", "nearest|linear".
const char *image_syntax_wanted(Arena *arena, const Binding *binding);
const char *sampler_syntax_wanted(const Binding *binding);

// The value that parses back to it, for an image up to its fill or file: "rgba8:64x64x6:mips=3". A file of
// raw texels may then hold `fill.bytes` or `expected` as they are.
const char *image_syntax_format(Arena *arena, const Image *image);
