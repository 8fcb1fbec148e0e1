// The `mixed` study's workload in CUDA, so that Vulkan's figures stand beside CUDA's from the same card:
// 2^24 items of 26 random types, through a switch, through a table of function pointers, after a CUB sort of
// all items or of each tile, and already sorted. Prints one CSV row for each depth, variant and tuning, after
// checking every item against the CPU. Exit status, as unswitch's: 1 for a wrong output, 3 when the device is
// missing or fails.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <cub/block/block_radix_rank.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "base/random.h"
#include "mixed.h"

namespace {

constexpr unsigned ITEMS = 1U << 24;
constexpr unsigned GROUPS = ITEMS / MIXED_THREADS;
constexpr unsigned PERIOD = 4099; // of the values, which keeps the CPU reference short
constexpr int TYPE_BITS = 5;
static_assert(OP_COUNT < 1 << TYPE_BITS, "one digit must hold every type, and the unknown one");
constexpr int WARM_UPS = 3, SAMPLES = 31;
constexpr float TOLERANCE = 1e-4F;

#define CHECK(call) check(call, #call)
void check(cudaError_t status, const char *call) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "cuda_mixed: %s: %s\n", call, cudaGetErrorString(status));
        std::exit(3);
    }
}

// ---- The work

__host__ __device__ __forceinline__ float apply(unsigned type, float v, unsigned depth) {
#define REPEAT(formula)                             \
    for (unsigned step = 0; step < depth; step++) { \
        v = (formula);                              \
    }                                               \
    return v;
#define CASE(number, formula) \
    case number:              \
        REPEAT(formula)
    switch (type) {
        FOR_EACH_OP(CASE)
    default:
        REPEAT(MIXED_DEFAULT_OP)
    }
}

template <unsigned TYPE> __device__ float apply_one(float v, unsigned depth) {
    return apply(TYPE, v, depth);
}

#define POINTER(number, formula) apply_one<number>,
__device__ float (*functions[])(float, unsigned) = {FOR_EACH_OP(POINTER) apply_one<OP_COUNT>};

__device__ unsigned thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void by_switch(const unsigned *types, const float *values, float *results, unsigned depth) {
    unsigned i = thread_index();
    results[i] = apply(types[i], values[i], depth);
}

__global__ void by_pointer(const unsigned *types, const float *values, float *results, unsigned depth) {
    unsigned i = thread_index();
    results[i] = functions[min(types[i], unsigned{OP_COUNT})](values[i], depth);
}

__global__ void by_order(const unsigned *sorted_types, const unsigned *order, const float *values,
                         float *results, unsigned depth) {
    unsigned i = thread_index();
    results[order[i]] = apply(sorted_types[i], values[order[i]], depth);
}

// ---- A sort within each tile, the peer of regroup.glsl
//
// With all of a type's bits in one digit, cub::BlockRadixSort is one ranking and two exchanges through shared
// memory. This calls the ranking itself and exchanges once, which also keeps each item's slot for the way
// back. As in regroup.glsl, loads and stores are coalesced and the switch is compiled into a rolled loop.

template <int THREADS> using RankByRaking = cub::BlockRadixRank<THREADS, TYPE_BITS, false>;
template <int THREADS> using RankByMatch = cub::BlockRadixRankMatch<THREADS, TYPE_BITS, false>;
template <int THREADS>
using RankByAtomics =
    cub::BlockRadixRankMatchEarlyCounts<THREADS, TYPE_BITS, false, cub::BLOCK_SCAN_WARP_SCANS,
                                        cub::WARP_MATCH_ATOMIC_OR>;

template <typename Rank, unsigned TILE> union TileMemory {
    typename Rank::TempStorage ranking;
    struct {
        float values[TILE];
        unsigned char types[TILE];
    } sorted;
};

template <typename Rank, int THREADS, int PER_THREAD>
__global__ __launch_bounds__(THREADS) void by_tile(const unsigned *types, const float *values, float *results,
                                                   unsigned depth) {
    constexpr unsigned TILE = THREADS * PER_THREAD;
    extern __shared__ __align__(16) unsigned char shared_bytes[];
    auto &memory = *reinterpret_cast<TileMemory<Rank, TILE> *>(shared_bytes);
    auto index = [](int turn) { return blockIdx.x * TILE + turn * THREADS + threadIdx.x; };
    auto present = [&](int turn) { return ITEMS % TILE == 0 || index(turn) < ITEMS; };

    unsigned own_types[PER_THREAD];
    float own_values[PER_THREAD];
    int slots[PER_THREAD];
#pragma unroll
    for (int turn = 0; turn < PER_THREAD; turn++) {
        unsigned i = present(turn) ? index(turn) : ITEMS - 1;
        own_types[turn] = min(types[i], unsigned{OP_COUNT});
        own_values[turn] = values[i];
    }
    Rank(memory.ranking).RankKeys(own_types, slots, cub::ShiftDigitExtractor<unsigned>(0, TYPE_BITS));
    __syncthreads(); // the sorted items overwrite the ranking's counters
#pragma unroll
    for (int turn = 0; turn < PER_THREAD; turn++) {
        memory.sorted.types[slots[turn]] = own_types[turn];
        memory.sorted.values[slots[turn]] = own_values[turn];
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned slot = threadIdx.x; slot < TILE; slot += THREADS) {
        memory.sorted.values[slot] = apply(memory.sorted.types[slot], memory.sorted.values[slot], depth);
    }
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < PER_THREAD; turn++) {
        if (present(turn)) {
            results[index(turn)] = memory.sorted.values[slots[turn]];
        }
    }
}

// ---- The host

template <typename T> class DeviceArray {
  public:
    explicit DeviceArray(size_t count) {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
    }
    explicit DeviceArray(const std::vector<T> &items) : DeviceArray(items.size()) {
        CHECK(cudaMemcpy(data, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() {
        cudaFree(data);
    }
    T *data = nullptr;
};

struct Variant {
    const char *name;
    const std::vector<unsigned> &types; // in the order of its results
    std::function<void(unsigned depth)> launch;
    std::string tuning; // tells apart the variants of one name
};

// The variants that sort within tiles: every shape with each of CUB's ways to rank.
struct TileSorts {
    const cudaDeviceProp &device;
    const std::vector<unsigned> &host_types;
    const unsigned *types;
    const float *values;
    float *results;
    std::vector<Variant> &variants;

    template <typename Rank, int THREADS, int PER_THREAD> void add_ranked(const char *ranking) const {
        constexpr unsigned TILE = THREADS * PER_THREAD;
        constexpr size_t BYTES = sizeof(TileMemory<Rank, TILE>);
        if (BYTES > device.sharedMemPerBlockOptin) {
            return;
        }
        auto kernel = by_tile<Rank, THREADS, PER_THREAD>;
        CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
        auto launch = [*this, kernel](unsigned depth) {
            kernel<<<(ITEMS + TILE - 1) / TILE, THREADS, BYTES>>>(types, values, results, depth);
        };
        std::string tuning = std::to_string(THREADS) + "x" + std::to_string(PER_THREAD) + " " + ranking;
        variants.push_back({"cub-tile-sort", host_types, launch, tuning});
    }

    template <int THREADS, int... PER_THREAD> void add() const {
        (add_ranked<RankByRaking<THREADS>, THREADS, PER_THREAD>("raking"), ...);
        (add_ranked<RankByMatch<THREADS>, THREADS, PER_THREAD>("match"), ...);
        (add_ranked<RankByAtomics<THREADS>, THREADS, PER_THREAD>("atomics"), ...);
    }
};

// What each type makes of each of the values, at index type * PERIOD + value.
std::vector<float> reference(unsigned depth, const std::vector<float> &values) {
    std::vector<float> expected(OP_COUNT * PERIOD);
    for (unsigned i = 0; i < expected.size(); i++) {
        expected[i] = apply(i / PERIOD, values[i % PERIOD], depth);
    }
    return expected;
}

void verify(const Variant &variant, unsigned depth, const std::vector<float> &expected, float *results) {
    static std::vector<float> actual(ITEMS);
    CHECK(cudaMemset(results, 0xff, ITEMS * sizeof(float))); // NaN, which passes no comparison
    variant.launch(depth);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(actual.data(), results, ITEMS * sizeof(float), cudaMemcpyDeviceToHost));
    for (unsigned i = 0; i < ITEMS; i++) {
        float wanted = expected[variant.types[i] * PERIOD + i % PERIOD];
        if (!(std::fabs(actual[i] - wanted) <= TOLERANCE)) {
            std::fprintf(stderr, "cuda_mixed: %s is wrong at depth %u: item %u is %g, expected %g\n",
                         (variant.name + (variant.tuning.empty() ? "" : " " + variant.tuning)).c_str(), depth,
                         i, actual[i], wanted);
            std::exit(1);
        }
    }
}

// All samples are queued before the first is read, so that the host's launch time stays out of them.
double median_us(const Variant &variant, unsigned depth) {
    std::vector<cudaEvent_t> marks(WARM_UPS + SAMPLES + 1);
    for (cudaEvent_t &mark : marks) {
        CHECK(cudaEventCreate(&mark));
    }
    for (cudaEvent_t mark : marks) {
        variant.launch(depth);
        CHECK(cudaEventRecord(mark));
    }
    CHECK(cudaDeviceSynchronize());
    std::vector<float> milliseconds(SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        CHECK(cudaEventElapsedTime(&milliseconds[i], marks[WARM_UPS + i], marks[WARM_UPS + i + 1]));
    }
    for (cudaEvent_t mark : marks) {
        CHECK(cudaEventDestroy(mark));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return milliseconds[SAMPLES / 2] * 1e3;
}

} // namespace

int main() {
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));

    std::vector<unsigned> types(ITEMS), indices(ITEMS);
    std::vector<float> values(ITEMS);
    for (unsigned i = 0; i < ITEMS; i++) {
        types[i] = random_at(1, i) % OP_COUNT;
        values[i] =
            OP_INPUT_LOW + (OP_INPUT_HIGH - OP_INPUT_LOW) * random_bits_to_unit(random_at(2, i % PERIOD));
    }
    std::iota(indices.begin(), indices.end(), 0U);
    std::vector<unsigned> presorted = types;
    std::sort(presorted.begin(), presorted.end());

    DeviceArray<unsigned> d_types(types), d_presorted(presorted), d_indices(indices), d_keys(ITEMS),
        d_order(ITEMS);
    DeviceArray<float> d_values(values), d_results(ITEMS);
    size_t scratch_bytes = 0;
    auto sort = [&](void *scratch) {
        CHECK(cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, d_types.data, d_keys.data,
                                              d_indices.data, d_order.data, ITEMS, 0, TYPE_BITS));
    };
    sort(nullptr); // only asks for the size
    DeviceArray<char> d_scratch(scratch_bytes);

    auto in_place = [&](auto kernel, const unsigned *kinds) {
        return [&, kernel, kinds](unsigned depth) {
            kernel<<<GROUPS, MIXED_THREADS>>>(kinds, d_values.data, d_results.data, depth);
        };
    };
    auto after_sort = [&](unsigned depth) {
        sort(d_scratch.data);
        by_order<<<GROUPS, MIXED_THREADS>>>(d_keys.data, d_order.data, d_values.data, d_results.data, depth);
    };
    std::vector<Variant> variants = {
        {"switch", types, in_place(by_switch, d_types.data)},
        {"pointers", types, in_place(by_pointer, d_types.data)},
        {"cub-sort", types, after_sort},
        {"presorted", presorted, in_place(by_switch, d_presorted.data)},
    };
    const TileSorts tile_sorts{device, types, d_types.data, d_values.data, d_results.data, variants};
    tile_sorts.add<128, 8, 16>();
    tile_sorts.add<256, 4, 6, 8, 16, 32>();
    tile_sorts.add<512, 4, 6, 8, 16, 32>();
    tile_sorts.add<1024, 4, 8>();

    std::printf("device,depth,variant,tuning,median_us\n");
    for (unsigned depth : {1U, 16U, 64U, 256U}) {
        const std::vector<float> expected = reference(depth, values);
        for (const Variant &variant : variants) {
            verify(variant, depth, expected, d_results.data);
            std::printf("%s,%u,%s,%s,%.1f\n", device.name, depth, variant.name, variant.tuning.c_str(),
                        median_us(variant, depth));
        }
    }
    return 0;
}
