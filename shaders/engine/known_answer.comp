#version 450
// module known_answer:
// Shows that a device executes what it is given: see src/measure/device_choice.c.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Word { uint word; };

void main() {
    word = word * 3 + 1;
}
