#version 450
layout(local_size_x = 16, local_size_y = 2) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0, rgba8) readonly uniform image2D sources[2];
layout(binding = 1, r32ui) uniform uimage2D target;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    uint sum = packUnorm4x8(imageLoad(sources[0], at)) * FACTOR + packUnorm4x8(imageLoad(sources[1], at));
    imageStore(target, at, imageLoad(target, at) + sum);
}
