// Samples to the right of each texel, so that the result shows both the filter and the rule at the edge.
#version 450
layout(local_size_x = 16, local_size_y = 2) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) uniform sampler2D combined[2];
layout(binding = 1) uniform texture2D separate;
layout(binding = 2) uniform sampler immutable;
layout(binding = 3) writeonly buffer Target { uint target[]; };

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    vec2 size = vec2(textureSize(combined[0], 0));
    vec2 between = (vec2(at) + vec2(1, 0.5)) / size;
    vec2 next = (vec2(at) + vec2(1.5, 0.5)) / size;
    target[at.y * gl_WorkGroupSize.x + at.x] =
        packUnorm4x8(textureLod(combined[0], between, 0)) * FACTOR +
        packUnorm4x8(textureLod(combined[1], between, 0)) +
        packUnorm4x8(textureLod(sampler2D(separate, immutable), next, 0)) * 3;
}
