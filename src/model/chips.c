#include "model/chips.h"

#include "base/text.h"

static const struct {
    const char *driver; // in the name of its manifest
    const char *device; // in the names of its devices
    const char *shim;
    const char *variable; // that tells the shim its chip
    const char *packages;
} vendors[VENDOR_COUNT] = {
    [VENDOR_AMD] = {"radeon", "RADV", "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID",
                    "a mesa-vulkan-drivers that knows the chip, and from Mesa 26 on mesa-drm-shim"},
    [VENDOR_NVK] = {"nouveau", "NVK", "libnouveau_noop_drm_shim.so", "NOUVEAU_CHIPSET",
                    "mesa-vulkan-drivers and mesa-drm-shim, of Debian 13 or later"},
    [VENDOR_ADRENO] = {"freedreno", "Adreno", "libfreedreno_noop_drm_shim.so", "FD_GPU_ID",
                       "mesa-vulkan-drivers and mesa-drm-shim, of Mesa 26"},
    [VENDOR_APPLE] = {"asahi", "Apple", "libasahi_noop_drm_shim.so", NULL,
                      "mesa-vulkan-drivers and mesa-drm-shim, of Mesa 26"},
};

const Chip chip_table[] = {
    {"amd:polaris10", VENDOR_AMD, "GCN 4: RX 480, RX 580", {"polaris10"}},
    {"amd:vega10", VENDOR_AMD, "GCN 5: RX Vega 56, 64", {"vega10"}},
    {"amd:renoir", VENDOR_AMD, "GCN 5: in Ryzen 4000", {"renoir"}},
    {"amd:navi10", VENDOR_AMD, "RDNA 1: RX 5700", {"navi10"}},
    {"amd:navi21", VENDOR_AMD, "RDNA 2: RX 6800, RX 6900", {"navi21"}},
    {"amd:vangogh", VENDOR_AMD, "RDNA 2: Steam Deck", {"vangogh"}},
    {"amd:navi31", VENDOR_AMD, "RDNA 3: RX 7900", {"navi31", "gfx1100"}},
    {"amd:strix1", VENDOR_AMD, "RDNA 3.5: in Ryzen AI 300", {"strix1", "gfx1150"}},
    {"amd:gfx1201", VENDOR_AMD, "RDNA 4: RX 9070", {"gfx1201"}},
    {"nvk:tu102", VENDOR_NVK, "Turing: RTX 2080 Ti", {"162"}},
    {"nvk:ga102", VENDOR_NVK, "Ampere: RTX 3090", {"172"}},
    {"nvk:ad102", VENDOR_NVK, "Ada: RTX 4090", {"192"}},
    {"adreno:a660", VENDOR_ADRENO, "Snapdragon 888", {"660"}},
    {"adreno:a750", VENDOR_ADRENO, "Snapdragon 8 Gen 3", {"750"}},
    {"adreno:a830", VENDOR_ADRENO, "Snapdragon 8 Elite", {"830"}},
    {"apple:m1", VENDOR_APPLE, "M1", {"m1"}},
};

const size_t chip_count = COUNT_OF(chip_table);

bool chip_find(Arena *arena, const char *name, const Chip **chip, Error *error) {
    StringList names = {0};
    const char *nearest = NULL;
    for (*chip = chip_table; *chip < chip_table + chip_count; (*chip)++) {
        const char *bare = NULL;
        text_cut(arena, (*chip)->name, ':', &bare);
        if (text_equal_any_case(name, (*chip)->name)) {
            return true;
        }
        nearest = text_equal_any_case(name, bare) ? (*chip)->name : nearest;
        LIST_ADD(arena, &names, (*chip)->name);
    }
    *chip = NULL;
    LIST_ADD(arena, &names, LOCAL_TARGET);
    return text_equal_any_case(name, LOCAL_TARGET) ||
           FAIL(error, EXIT_BAD_INPUT,
                "there is no target '%s'%s\nThe targets are %s. `unswitch compile --list` shows those that "
                "work here.",
                name,
                nearest ? arena_format(arena, "; did you mean %s?", nearest)
                        : text_suggest(arena, name, &names),
                text_list_whole(arena, &names, "and"));
}

const char *chip_packages(const Chip *chip) {
    return vendors[chip->vendor].packages;
}

static ChipRoute route_start(Arena *arena, const Chip *chip, const char *kind) {
    ChipRoute route = {kind};
    LIST_ADD(arena, &route.environment,
             arena_format(arena, "VK_LOADER_DRIVERS_SELECT=*%s*", vendors[chip->vendor].driver));
    LIST_ADD(arena, &route.environment, "NODEVICE_SELECT=1"); // that layer would call the display server
    return route;
}

// A RADV that has no null device passes over the variable and opens a real card, so the name must be the
// chip's.
static ChipRoute by_null_device(Arena *arena, const Chip *chip, const char *id) {
    ChipRoute route = route_start(arena, chip, "null device");
    LIST_ADD(arena, &route.environment, arena_format(arena, "RADV_FORCE_FAMILY=%s", id));
    route.device = arena_format(arena, "(RADV %s)", id);
    return route;
}

static ChipRoute by_shim(Arena *arena, const Chip *chip, const char *id, const char *preloaded) {
    ChipRoute route = route_start(arena, chip, "shim");
    route.shim = vendors[chip->vendor].shim;
    route.device = vendors[chip->vendor].device;
    LIST_ADD(arena, &route.environment, "RADV_FORCE_FAMILY");
    LIST_ADD(arena, &route.environment,
             arena_format(arena, "LD_PRELOAD=%s %s", preloaded ? preloaded : "", route.shim));
    if (vendors[chip->vendor].variable) {
        LIST_ADD(arena, &route.environment, arena_format(arena, "%s=%s", vendors[chip->vendor].variable, id));
    }
    return route;
}

// The null device comes first, so that installing a shim changes no figure.
ChipRoutes chip_routes(Arena *arena, const Chip *chip, const char *preloaded) {
    ChipRoutes routes = {0};
    for (size_t i = 0; chip->vendor == VENDOR_AMD && i < COUNT_OF(chip->ids) && chip->ids[i]; i++) {
        LIST_ADD(arena, &routes, by_null_device(arena, chip, chip->ids[i]));
    }
    for (size_t i = 0; i < COUNT_OF(chip->ids) && chip->ids[i]; i++) {
        LIST_ADD(arena, &routes, by_shim(arena, chip, chip->ids[i], preloaded));
    }
    return routes;
}
