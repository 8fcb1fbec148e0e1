// A uniform block, an array of buffers and a second set.
#version 450
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(set = 0, binding = 0) uniform Settings { uint add; };
layout(set = 0, binding = 3) readonly buffer Source { uint words[]; } sources[2];
layout(set = 1, binding = 0) writeonly buffer Target { uint target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    target[i] = sources[0].words[i] * FACTOR + sources[1].words[i] + add;
}
