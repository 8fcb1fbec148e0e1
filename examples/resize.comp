// Enlarges a picture with a Lanczos filter. Its quality setting comes in a uniform buffer, as in most engines,
// so the compiler does not know how long the loops are.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, rgba8) writeonly uniform image2D enlarged;
layout(binding = 2) uniform Settings { int lobes; }; // each pixel takes 2 * lobes texels in x and in y

float sinc(float x) {
    float angle = 3.14159265 * x;
    return abs(angle) < 0.01 ? 1.0 : sin(angle) / angle;
}

float lanczos(float x) {
    return sinc(x) * sinc(x / float(lobes));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(enlarged)))) {
        return;
    }
    vec2 size = vec2(textureSize(picture, 0));
    vec2 centre = (vec2(pixel) + 0.5) * size / vec2(imageSize(enlarged));
    vec2 first = floor(centre - 0.5) + 1.5 - float(lobes);
    vec3 sum = vec3(0.0);
    float weights = 0.0;
    for (int y = 0; y < 2 * lobes; y++) {
        for (int x = 0; x < 2 * lobes; x++) {
            vec2 texel = first + vec2(x, y);
            float weight = lanczos(texel.x - centre.x) * lanczos(texel.y - centre.y);
            sum += weight * textureLod(picture, texel / size, 0.0).rgb;
            weights += weight;
        }
    }
    imageStore(enlarged, pixel, vec4(sum / weights, 1.0));
}
