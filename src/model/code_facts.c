#include "model/code_facts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"

// Drivers share names but not units, so a row may ask for another statistic that only its driver has.
typedef struct {
    const char *name;
    double scale;
    const char *beside;
} StatisticSource;

#define ADRENO "Max Waves Per Core"
#define APPLE "FSCIB"

static const StatisticSource register_sources[] = {
    {"Register Count", 1},         // NVIDIA
    {"VGPRs", 1},                  // RADV
    {"Number of GPRs", 1},         // NVK
    {"GPRs", 0.5, APPLE},          // of 16 bits
    {"GPRs", 1},                   //
    {"Registers used", 4, ADRENO}, // vectors of four
    {"Registers used", 1},         // Mali
    {"Max live registers", 1},     // Intel, as is the next
    {"GRF registers", 1},          //
    {"Temp count", 1},             // PowerVR
};

static const StatisticSource spill_sources[] = {
    {"Spilled VGPRs", 1},     // RADV, whose scalar registers spill into vector ones
    {"Spills to memory", 1},  // NVK
    {"STP Count", 1, ADRENO}, // stores to private memory
    {"Spills", 1},            // Apple, Mali, Intel
    {"Spill Count", 1},       // Intel, in older Mesa
    {"Spill count", 1},       // PowerVR
};

static const StatisticSource scratch_sources[] = {
    {"Local Memory Size", 1},        // NVIDIA
    {"Scratch size", 1},             // RADV, PowerVR
    {"SLM size", 1, "Max warps/SM"}, // NVK
    {"Scratch", 1},                  // Apple
    {"Scratch Memory Size", 1},      // Intel
};

static const StatisticSource size_sources[] = {
    {"Binary Size", 1},
    {"Code size", 4, ADRENO}, // in words
    {"Code size", 1},
    {"Code Size", 1},
};

static const StatisticSource in_flight_sources[] = {
    {"Subgroups per SIMD", 1}, // RADV
    {ADRENO, 1},
};

// These pass over shared memory.
static const StatisticSource in_flight_by_registers_sources[] = {
    {"Max warps/SM", 1}, // NVK
    {"Threads", 1},      // Apple, Mali
};

static KnownNumber first_of(const Params *statistics, const StatisticSource *sources, size_t count) {
    for (const StatisticSource *source = sources; source < sources + count; source++) {
        const Param *found = params_find(statistics, source->name);
        if (found && !found->text && found->number >= 0 &&
            (!source->beside || params_find(statistics, source->beside))) {
            return (KnownNumber){true, ceil(found->number * source->scale)};
        }
    }
    return (KnownNumber){0};
}

static KnownNumber spills_of(const Params *statistics) {
    // NVIDIA counts spills and indexed arrays together, so only the absence of both is known.
    const Param *local = params_find(statistics, "Local Memory Size");
    return local && !local->text && local->number == 0
               ? (KnownNumber){true, 0}
               : first_of(statistics, spill_sources, COUNT_OF(spill_sources));
}

CodeFacts code_facts_completed(CodeFacts facts, const Params *statistics) {
    if (facts.registers == 0) {
        facts.registers = first_of(statistics, register_sources, COUNT_OF(register_sources)).value;
    }
    if (!facts.spills.known) {
        facts.spills = spills_of(statistics);
    }
    if (facts.code_bytes == 0) {
        facts.code_bytes = first_of(statistics, size_sources, COUNT_OF(size_sources)).value;
    }
    facts.has_scratch |= first_of(statistics, scratch_sources, COUNT_OF(scratch_sources)).value > 0;
    return facts;
}

double code_in_flight(const Params *statistics, bool has_shared_memory) {
    KnownNumber whole = first_of(statistics, in_flight_sources, COUNT_OF(in_flight_sources));
    return whole.known || has_shared_memory ? whole.value
                                            : first_of(statistics, in_flight_by_registers_sources,
                                                       COUNT_OF(in_flight_by_registers_sources))
                                                  .value;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) {
        hash = random_at(hash, (unsigned char)*text);
    }
    return hash;
}

static const char *hash_digits(Arena *arena, uint64_t hash) {
    return arena_format(arena, "%016" PRIx64, hash);
}

CodeFacts code_facts_join(Arena *arena, CodeFacts a, CodeFacts b) {
    return (CodeFacts){
        fmax(a.registers, b.registers),
        a.spills.known && b.spills.known ? (KnownNumber){true, fmax(a.spills.value, b.spills.value)}
                                         : (KnownNumber){0},
        fmin(a.occupancy, b.occupancy),
        fmax(a.code_bytes, b.code_bytes),
        a.hash && b.hash ? hash_digits(arena, hash_text(hash_text(0, a.hash), b.hash)) : NULL,
        a.has_scratch || b.has_scratch,
    };
}

const char *code_hash(Arena *arena, const char *disassembly, const Params *statistics) {
    const Param *checksum = params_find(statistics, "Hash"); // RADV's, of code and constant data
    if (!disassembly && !checksum) {
        return NULL;
    }
    uint64_t hash = checksum ? hash_text(0, param_format_value(arena, checksum)) : 0;
    // Adreno's comments number the shaders of a process.
    bool is_comment = false;
    for (const char *at = disassembly; at && *at; at++) {
        is_comment = at == disassembly || at[-1] == '\n' ? *at == ';' : is_comment;
        hash = is_comment ? hash : random_at(hash, (unsigned char)*at);
    }
    return hash_digits(arena, hash);
}

int code_compare_spills(CodeFacts a, CodeFacts b) {
    if (a.spills.known && b.spills.known && (a.spills.value > 0 || b.spills.value > 0)) {
        return (a.spills.value > b.spills.value) - (a.spills.value < b.spills.value);
    }
    bool are_known = (a.spills.known || a.has_scratch) && (b.spills.known || b.has_scratch);
    return are_known ? a.has_scratch - b.has_scratch : 0;
}

// The same instructions take more of the chip with more shared memory, or in smaller subgroups.
bool code_is_same(CodeFacts a, CodeFacts b) {
    return a.hash && text_equal(a.hash, b.hash) && a.code_bytes == b.code_bytes &&
           a.registers == b.registers && a.occupancy == b.occupancy;
}

// As in s_cmp_eq_u32, isetp.ne.i32 and cmps.u.eq.
static bool tests_equality(const char *line) {
    static const char *const relations[] = {"_eq_", "_lg_", "_ne_", ".eq", ".ne"};
    const char *comparison = strstr(line, "cmp") ? strstr(line, "cmp") : strstr(line, "setp");
    for (size_t i = 0; comparison && i < COUNT_OF(relations); i++) {
        const char *relation = strstr(comparison, relations[i]);
        if (relation && relation < comparison + strcspn(comparison, " \t")) {
            return true;
        }
    }
    return false;
}

size_t code_count_equality_tests(Arena *arena, const char *disassembly) {
    StringList lines = text_split(arena, disassembly, '\n');
    size_t count = 0;
    LIST_EACH (const char *, line, &lines) {
        count += tests_equality(*line);
    }
    return count;
}

const char *code_format_occupancy(Arena *arena, double occupancy) {
    return occupancy > 0 ? arena_format(arena, "%.0f%%", 100 * occupancy) : NULL;
}

const char *code_format_spills(Arena *arena, CodeFacts facts) {
    if (facts.has_scratch && facts.spills.value == 0) {
        return "scratch";
    }
    return facts.spills.known ? arena_format(arena, "%.0f", facts.spills.value) : NULL;
}

const char *code_format_bytes(Arena *arena, double bytes) {
    return bytes > 0 ? arena_format(arena, "%.0f B", bytes) : NULL;
}

static bool both_differ(double a, double b) {
    return a > 0 && b > 0 && a != b;
}

const char *code_contrast(Arena *arena, CodeFacts facts, CodeFacts other) {
    StringList parts = {0};
    if (both_differ(facts.registers, other.registers)) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "%.0f registers against %.0f", facts.registers, other.registers));
    }
    if (both_differ(facts.occupancy, other.occupancy)) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "%s occupancy against %s", code_format_occupancy(arena, facts.occupancy),
                              code_format_occupancy(arena, other.occupancy)));
    }
    if (facts.spills.known && other.spills.known && facts.spills.value != other.spills.value) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "%.0f spill%s against %.0f", facts.spills.value,
                              facts.spills.value == 1 ? "" : "s", other.spills.value));
    } else if (code_compare_spills(facts, other)) {
        LIST_ADD(arena, &parts,
                 facts.has_scratch ? "scratch memory against none" : "no scratch memory against some");
    }
    if (both_differ(facts.code_bytes, other.code_bytes)) {
        LIST_ADD(arena, &parts,
                 arena_format(arena, "%.0f bytes of code against %.0f", facts.code_bytes, other.code_bytes));
    }
    return parts.count ? text_list_whole(arena, &parts, "and") : NULL;
}
