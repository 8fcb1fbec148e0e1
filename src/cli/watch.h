// `run --watch`: waiting for a save, and comparing each run with the one before.
#pragma once

#include "model/result.h"
#include "options/command_line.h"
#include "source/watchlist.h"

typedef struct {
    Arena arena;
    Result result;
} WatchedRun;

typedef struct {
    Arena arena;
    Watchlist files; // what the latest run read, up to the point where it failed if it did
    WatchedRun latest, previous;
} Watch;

// Empties the list of files, for the next run to fill.
Watchlist *watch_restart(Watch *watch);

// Shows how `latest` differs from `previous`, and makes it the previous one. A run that measured nothing is
// dropped, so that the next is compared with the last one that did.
void watch_compare(Watch *watch, const Options *options);

// Returns once a file has changed. Fails only on Ctrl-C.
bool watch_wait(Watch *watch, Error *error);

void watch_close(Watch *watch);
