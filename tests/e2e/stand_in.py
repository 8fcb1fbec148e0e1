"""A small run, for tests over the stand-in loader of tests/faults."""

KERNEL = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint STEP = 1;
layout(binding = 0) buffer B { uint data[]; };
void main() { data[gl_GlobalInvocationID.x] += STEP; }
"""
RUN = ("run", "kernel.comp", "--buffer", "0=u32:64:index", "--groups", 1, "--max-time", 0.001)
