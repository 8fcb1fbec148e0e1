// Runs a program under our Vulkan layer, which is on for it and its children alone.
#pragma once

#include "base/os.h"

typedef struct {
    StringList command;  // the program and its arguments
    StringList settings; // "NAME=VALUE", with the names of model/layer_protocol.h
} LaunchDesc;

// Runs it once, as os_run_attached does. Fails only when it could not be started, or the layer is missing.
// A command ends with os_exit_as(*ending) unless the status is 0.
bool launch_program(Arena *arena, const LaunchDesc *desc, OsExit *ending, Error *error);

// For a program that left no sign of the layer: the likely causes, as sentences.
const char *launch_why_not_loaded(void);
