// Running sums. Each workgroup scans its own span of the input, BLOCK values at a time, and notes the span's
// total. With one workgroup that is a whole scan; with more, scan_add.comp must finish it.
#version 450

layout(constant_id = 0) const uint BLOCK = 256;
layout(local_size_x = 256, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Scanned { uint scanned[]; };
layout(binding = 2) writeonly buffer Totals { uint totals[]; };

shared uint sums[BLOCK];

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint span = (values.length() + gl_NumWorkGroups.x - 1) / gl_NumWorkGroups.x;
    uint end = min((gl_WorkGroupID.x + 1) * span, values.length());
    uint total = 0;
    for (uint first = gl_WorkGroupID.x * span; first < end; first += BLOCK) {
        uint index = first + thread;
        uint sum = index < end ? values[index] : 0;
        for (uint distance = 1; distance < BLOCK; distance *= 2) {
            sums[thread] = sum;
            barrier();
            sum += thread >= distance ? sums[thread - distance] : 0;
            barrier();
        }
        if (index < end) {
            scanned[index] = total + sum;
        }
        sums[thread] = sum;
        barrier();
        total += sums[BLOCK - 1];
        barrier();
    }
    if (thread == 0) {
        totals[gl_WorkGroupID.x] = total;
    }
}
