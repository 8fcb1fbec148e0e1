#version 460
// module restore:
// Gives a buffer its first contents, or repeats a single word through it. A copy command would do the same, but
// on NVIDIA's GPUs it also empties the instruction caches.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < target.length(); i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        target[i] = source[min(i, source.length() - 1)];
    }
}
