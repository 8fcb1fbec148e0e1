#version 450
// c = a * b, for matrices that are stored row by row. A workgroup makes one tile of c: it takes DEPTH columns of a
// and rows of b into shared memory at a time, and each of its threads keeps ROWS by COLUMNS sums in registers.
// Every constant sizes an array or the workgroup, so none can be pushed. They can only be tuned.

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint ROWS = 1;
layout(constant_id = 3) const uint COLUMNS = 1;
layout(constant_id = 4) const uint DEPTH = 8;
layout(constant_id = 5) const uint PADDING = 0; // moves the rows of a's tile to other banks

const uint TILE_ROWS = gl_WorkGroupSize.y * ROWS;
const uint TILE_COLUMNS = gl_WorkGroupSize.x * COLUMNS;
const uint THREADS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint A_STRIDE = DEPTH + PADDING;

layout(push_constant) uniform Sizes {
    uint m; // rows of a and c
    uint n; // columns of b and c
    uint k; // columns of a, and rows of b
};

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };

shared float a_tile[TILE_ROWS * A_STRIDE];
shared float b_tile[DEPTH * TILE_COLUMNS];

// What lies outside a matrix counts as zero.
void load_tiles(uvec2 corner, uint start) {
    for (uint i = gl_LocalInvocationIndex; i < TILE_ROWS * DEPTH; i += THREADS) {
        uint row = corner.y + i / DEPTH;
        uint column = start + i % DEPTH;
        a_tile[i / DEPTH * A_STRIDE + i % DEPTH] = row < m && column < k ? a[row * k + column] : 0;
    }
    for (uint i = gl_LocalInvocationIndex; i < DEPTH * TILE_COLUMNS; i += THREADS) {
        uint row = start + i / TILE_COLUMNS;
        uint column = corner.x + i % TILE_COLUMNS;
        b_tile[i] = row < k && column < n ? b[row * n + column] : 0;
    }
}

// Of one of this thread's sums, in the tile. Neighbouring threads take neighbouring columns.
uvec2 place_of(uint sum) {
    return uvec2(sum % COLUMNS, sum / COLUMNS) * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy;
}

void main() {
    uvec2 corner = gl_WorkGroupID.xy * uvec2(TILE_COLUMNS, TILE_ROWS);
    float sums[ROWS * COLUMNS];
    for (uint i = 0; i < ROWS * COLUMNS; i++) {
        sums[i] = 0;
    }
    for (uint start = 0; start < k; start += DEPTH) {
        load_tiles(corner, start);
        barrier();
        for (uint step = 0; step < DEPTH; step++) {
            for (uint i = 0; i < ROWS * COLUMNS; i++) {
                uvec2 place = place_of(i);
                sums[i] += a_tile[place.y * A_STRIDE + step] * b_tile[step * TILE_COLUMNS + place.x];
            }
        }
        barrier();
    }
    for (uint i = 0; i < ROWS * COLUMNS; i++) {
        uvec2 place = corner + place_of(i);
        if (place.y < m && place.x < n) {
            c[place.y * n + place.x] = sums[i];
        }
    }
}
