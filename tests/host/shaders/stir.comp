// The kernel of most scenes. stir.c has the same for the CPU.
#version 450
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push { uint count, mode, steps, add; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    uint x = source[i];
    for (uint n = 0; n < steps; n++) {
        switch (mode) {
        case 0: x = x * FACTOR + 1; break;
        case 1: x = (x ^ x >> 7) * FACTOR; break;
        case 2: x = (x << 5 | x >> 27) + FACTOR; break;
        default: x += FACTOR / (x % 251 + 1); break;
        }
    }
    target[i] = x + add;
}
