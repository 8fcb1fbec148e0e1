#version 450
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) uniform samplerBuffer source;
layout(binding = 1, r32ui) writeonly uniform uimageBuffer target;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    imageStore(target, i, uvec4(packUnorm4x8(texelFetch(source, i)) * FACTOR));
}
