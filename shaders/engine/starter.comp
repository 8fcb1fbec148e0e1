#version 460
// module starter:
// Never run. Compiling it gives a new thread the memory that a compiler works in.

layout(local_size_x = 64) in;
// Each thread takes another, since a driver builds two equal pipelines only once.
layout(constant_id = 0) const uint SALT = 0;
layout(binding = 0) buffer Data { uint data[]; };

#define STEP(n) value = (value & (n)) != 0 ? value * value + SALT : value ^ data[value >> (n)];
#define FOUR(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3)

void main() {
    uint value = gl_GlobalInvocationID.x;
    for (uint i = 0; i < data[0]; i++) {
        FOUR(1) FOUR(5) FOUR(9) FOUR(13) FOUR(17) FOUR(21) FOUR(25)
    }
    data[gl_GlobalInvocationID.x] = value;
}
