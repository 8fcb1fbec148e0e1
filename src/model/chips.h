// The chips that Mesa's drivers compile for when they are not there, and how each driver is brought to it.
#pragma once

#include "base/arena.h"

#define LOCAL_TARGET "local"      // the device of this machine
#define USUAL_TARGET "amd:navi21" // every Mesa since 22.3 knows it

typedef enum { VENDOR_AMD, VENDOR_NVK, VENDOR_ADRENO, VENDOR_APPLE, VENDOR_COUNT } ChipVendor;

typedef struct {
    const char *name; // "amd:navi21"
    ChipVendor vendor;
    const char *products;
    const char *ids[2]; // what drivers call it: the present name, then that of older ones
} Chip;

extern const Chip chip_table[];
extern const size_t chip_count;

// In any case. An unknown name fails with the list of the known ones; LOCAL_TARGET gives null.
bool chip_find(Arena *arena, const char *name, const Chip **chip, Error *error);

// What has to be installed for it, in Debian's names.
const char *chip_packages(const Chip *chip);

// One way to make a process see the chip.
typedef struct {
    const char *kind;       // "null device" or "shim"
    StringList environment; // NAME=VALUE, or a NAME to remove
    const char *shim;       // the library that must have been preloaded; may be null
    const char *device;     // part of the name of the device that must then appear
} ChipRoute;

typedef LIST(ChipRoute) ChipRoutes;

// To be tried in turn. `preloaded` is the present LD_PRELOAD, and may be null.
ChipRoutes chip_routes(Arena *arena, const Chip *chip, const char *preloaded);
