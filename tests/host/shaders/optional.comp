// Has bindings that it reads only when `mode` is 0, so that a scene need not give them.
#version 460
#ifdef OPTION_rays
#extension GL_EXT_ray_query : require
#endif
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint count, mode; };

#if defined(OPTION_buffers)
layout(binding = 1) readonly buffer Extra { uint word; } extras[3];

uint optional() { return extras[0].word + extras[1].word + extras[2].word; }
#elif defined(OPTION_images)
layout(binding = 1, r32ui) uniform readonly uimage2D extras[3];

uint optional() { return imageLoad(extras[2], ivec2(0)).x; }
#else
layout(binding = 1) uniform accelerationStructureEXT extras;

uint optional() {
    rayQueryEXT ray;
    rayQueryInitializeEXT(ray, extras, 0, 0xff, vec3(0), 0, vec3(1), 1);
    return uint(rayQueryProceedEXT(ray));
}
#endif

void main() {
    uint i = gl_GlobalInvocationID.x;
    words[i] = words[i] * FACTOR + (mode == 0 ? optional() : 0);
}
