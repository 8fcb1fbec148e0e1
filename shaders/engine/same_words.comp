#version 460
// module same_words:
// Counts the words that two buffers share. A dispatch that does less than it should can only count too few.

layout(local_size_x = 256) in;
layout(binding = 0) buffer Count { uint count; };
layout(binding = 1) readonly buffer First { uint first[]; };
layout(binding = 2) readonly buffer Second { uint second[]; };

shared uint in_group;

void main() {
    if (gl_LocalInvocationID.x == 0) {
        in_group = 0;
    }
    barrier();
    uint same = 0;
    for (uint i = gl_GlobalInvocationID.x; i < first.length(); i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        same += uint(first[i] == second[i]);
    }
    atomicAdd(in_group, same);
    barrier();
    if (gl_LocalInvocationID.x == 0) {
        atomicAdd(count, in_group);
    }
}
