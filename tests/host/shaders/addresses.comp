// Reaches its buffers by two addresses, which PLACE_* puts in one of three kinds of block, or stores as integers.
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };

#if defined(PLACE_pushed)
layout(push_constant) uniform
#elif defined(PLACE_uniform)
layout(binding = 0) uniform
#else
layout(binding = 0) readonly buffer
#endif
#if defined(PLACE_integer)
Addresses { uvec2 source, target; };
#else
Addresses { Words source, target; };
#endif

void main() {
    uint i = gl_GlobalInvocationID.x;
    Words(target).words[i] = Words(source).words[i] * FACTOR;
}
