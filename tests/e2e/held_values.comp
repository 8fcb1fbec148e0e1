#version 450
// Keeps HELD values in registers through a loop, so that enough of them spill.
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint HELD = 4;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Push { uint rounds; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    uint held[HELD];
    [[unroll]] for (uint j = 0; j < HELD; j++) held[j] = data[i * HELD + j];
    for (uint round = 0; round < rounds; round++)
        [[unroll]] for (uint j = 0; j < HELD; j++) held[j] = held[j] * held[(j + 1) % HELD] + round;
    [[unroll]] for (uint j = 0; j < HELD; j++) data[i * HELD + j] = held[j];
}
