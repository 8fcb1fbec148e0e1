// Adds the total of all earlier spans to each span that scan.comp left. It looks that up in the scanned
// totals, or with ADD_UP_TOTALS works it out from the plain ones.
#version 450

layout(constant_id = 0) const uint BLOCK = 256;
layout(local_size_x = 256, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Totals { uint totals[]; };
layout(binding = 1) buffer Scanned { uint scanned[]; };

#ifdef ADD_UP_TOTALS
shared uint earlier;

uint total_before(uint group, uint thread) {
    uint sum = 0;
    for (uint other = thread; other < group; other += BLOCK) {
        sum += totals[other];
    }
    if (thread == 0) {
        earlier = 0;
    }
    barrier();
    atomicAdd(earlier, sum);
    barrier();
    return earlier;
}
#else
uint total_before(uint group, uint thread) {
    return group > 0 ? totals[group - 1] : 0;
}
#endif

void main() {
    uint group = gl_WorkGroupID.x;
    uint thread = gl_LocalInvocationID.x;
    uint span = (scanned.length() + gl_NumWorkGroups.x - 1) / gl_NumWorkGroups.x;
    uint end = min((group + 1) * span, scanned.length());
    uint offset = total_before(group, thread);
    for (uint index = group * span + thread; index < end; index += BLOCK) {
        scanned[index] += offset;
    }
}
