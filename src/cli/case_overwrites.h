// Which files a case will write, held to the rule of cli/overwrites.h before anything runs.
#pragma once

#include "case/case.h"

// The case's files must have a watchlist, and every shape must have been opened, so that the list is whole.
bool case_check_overwrites(const Case *loaded, Error *error);
