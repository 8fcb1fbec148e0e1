// Telling raw numbers from files that would be misread as such.
#pragma once

#include "base/error.h"
#include "model/scalar.h"

// Refuses numbers as text, and compressed files. Any bytes can still be given inside a .npy file.
bool raw_data_check(const char *path, Bytes file, ScalarType type, Error *error);
