// Copies chosen rows out of a table, as an embedding lookup does. It has no descriptors: the addresses of its
// three buffers come in the push block.
#version 450
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 256) in;

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Table { float numbers[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Chosen { uint rows[]; };
layout(buffer_reference, buffer_reference_align = 4) writeonly buffer Copied { float numbers[]; };

layout(push_constant) uniform Arguments {
    Table table;
    Chosen chosen;
    Copied copied;
    uint count; // of chosen rows
    uint width; // of a row; every thread divides by it
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < count * width) {
        copied.numbers[index] = table.numbers[chosen.rows[index / width] * width + index % width];
    }
}
