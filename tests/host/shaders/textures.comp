// Samples between texels, between levels and past edges. SCENE_* says which images there are.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) writeonly buffer Target { uint target[]; };

#if defined(SCENE_kinds)
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform sampler2DArray levels;

uint look_up(vec2 at) {
    return packUnorm4x8(textureLod(cube, vec3(at - 3.5, at.x - at.y), 0)) +
           3 * packUnorm4x8(textureLod(volume, vec3(at, at.x) / 6 - 0.1, 0)) +
           5 * packUnorm4x8(textureLod(levels, vec3(at / 5, 0), at.x / 3.3));
}
#elif defined(SCENE_pyramid)
layout(binding = 1) uniform sampler2D levels;
layout(binding = 2, rgba8) uniform writeonly image2D second;

uint look_up(vec2 at) {
    vec4 mean = textureLod(levels, (at + 0.5) / 8, 0);
    imageStore(second, ivec2(at), mean);
    return packUnorm4x8(mean) + packUnorm4x8(textureLod(levels, at / 8, 2));
}
#elif defined(SCENE_depths)
layout(binding = 1) uniform sampler2D depths;

uint look_up(vec2 at) {
    return floatBitsToUint(texelFetch(depths, ivec2(2 * at), 0).r);
}
#else
layout(binding = 1) uniform sampler2D luma;
layout(binding = 2) uniform sampler2D chroma;

uint look_up(vec2 at) {
    return packUnorm4x8(vec4(textureLod(luma, 2 * at, 0).r, textureLod(chroma, at, 0).rg, 1));
}
#endif

void main() {
    target[gl_LocalInvocationIndex] = look_up(vec2(gl_LocalInvocationID.xy)) * FACTOR;
}
