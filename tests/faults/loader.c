// A stand-in for the Vulkan loader that passes every call on, and misbehaves as the environment asks. Tests
// put its folder first in LD_LIBRARY_PATH, so the tool has no code of its own for them.
//
//   FAULT_LOG=FILE    gets the name of each call that succeeded
//   FAULT_CALL=NAME   the call to spoil; without it, any that can fail
//   FAULT_DROP=NAME   a command to leave out
//   FAULT_AT=N        which of those calls, from 1
//   SLOW_BUILDS=MS    each build takes that much longer; "overlap" is logged when two run at once
//   FATAL_VALUE=N     building a pipeline whose first constant is N crashes
//   FAULT=KIND        memory, lost, crash or hang, for that call; or one of these for the whole run:
//     no-timestamps, zero-stamps, fast-stamps, narrow-stamps (36 bits that wrap, and a fractional period),
//     statistics, discrete, two-queues (of equal speed), fast-queue, idle-twin, dip (with
//     DIPPED_PIPELINES=N), cache (work takes next to no time unless its submission has a fill)
//   FAULT_CLOCK=KIND  times that no load can change; see counted_clock.h
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "faults/counted_clock.h"
#include "faults/lies.h"

bool is_set(const char *variable, const char *value) {
    const char *actual = getenv(variable);
    return actual && strcmp(actual, value) == 0;
}

void log_call(const char *name) {
    const char *path = getenv("FAULT_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", name);
        fclose(log);
    }
}

void crash(void) {
    signal(SIGSEGV, SIG_DFL); // past a sanitizer's handler
    raise(SIGSEGV);
}

static VkResult planned_result(const char *name) {
    static atomic_long calls;
    const char *at = getenv("FAULT_AT");
    if (!at || (getenv("FAULT_CALL") && !is_set("FAULT_CALL", name)) || ++calls != strtol(at, NULL, 10)) {
        return VK_SUCCESS;
    }
    if (is_set("FAULT", "crash")) {
        crash();
    }
    while (is_set("FAULT", "hang")) {
        pause();
    }
    return is_set("FAULT", "lost") ? VK_ERROR_DEVICE_LOST : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

#define DEFINE_REAL(name, ...) PFN_##name real_##name;
FALLIBLE_CALLS(DEFINE_REAL)
LOGGED_CALLS(DEFINE_REAL)
QUERIES(DEFINE_REAL)

// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own
#define DEFINE_FALLIBLE(name, call, parameters, arguments)                          \
    static VkResult VKAPI_CALL spoiled_##name parameters {                          \
        VkResult result = planned_result(#name);                                    \
        /* The work is real, so it must end before the tool is told that it has. */ \
        if (result == VK_SUCCESS || strcmp(#name, "vkWaitForFences") == 0) {        \
            VkResult real = call##_##name arguments;                                \
            result = result == VK_SUCCESS ? real : result;                          \
        }                                                                           \
        if (result == VK_SUCCESS) {                                                 \
            log_call(#name);                                                        \
        }                                                                           \
        return result;                                                              \
    }

#define DEFINE_LOGGED(name, parameters, arguments)     \
    static void VKAPI_CALL spoiled_##name parameters { \
        if (is_dropped(#name)) {                       \
            return;                                    \
        }                                              \
        if (object) {                                  \
            log_call(#name);                           \
        }                                              \
        note_call(#name);                              \
        real_##name arguments;                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

FALLIBLE_CALLS(DEFINE_FALLIBLE)
LOGGED_CALLS(DEFINE_LOGGED)

static PFN_vkVoidFunction substitute(const char *wanted, PFN_vkVoidFunction real) {
    real = getenv("FAULT_CLOCK") ? counted_clock_function(wanted, real) : real;
#define SUBSTITUTE(name, ...)                                \
    if (strcmp(wanted, #name) == 0) {                        \
        real_##name = real ? (PFN_##name)real : real_##name; \
        return (PFN_vkVoidFunction)spoiled_##name;           \
    }
    FALLIBLE_CALLS(SUBSTITUTE)
    LOGGED_CALLS(SUBSTITUTE)
    QUERIES(SUBSTITUTE)
    return real;
}

static PFN_vkGetDeviceProcAddr real_device_lookup;

static PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *name) {
    return substitute(name, real_device_lookup(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    static PFN_vkGetInstanceProcAddr real_lookup;
    if (!real_lookup) {
        void *symbol = dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
        memcpy(&real_lookup, &symbol, sizeof symbol);
    }
    PFN_vkVoidFunction real = real_lookup(instance, name);
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) {
        real_device_lookup = (PFN_vkGetDeviceProcAddr)real;
        return (PFN_vkVoidFunction)device_lookup;
    }
    return substitute(name, real);
}
