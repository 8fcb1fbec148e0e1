// What the os_*.c files share. Nothing else includes it.
#pragma once

#include "base/arena.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
extern char **environ;
#endif

const char *posix_own_program(void); // argv[0]

char **posix_changed_environment(Arena *arena, const StringList *changes); // see os_run_attached

// Returns how many bytes came before the end of the file. errno is 0 unless a fault came first.
size_t posix_read_fully(int descriptor, void *data, size_t size);
bool posix_write_fully(int descriptor, const void *data, size_t size);
bool posix_is_readable(int descriptor, unsigned wait_ms);

// Returns the process's wait status, after killing it if asked.
int posix_wait_for(int process, bool kill_it);

// Between these, a signal that would end the process waits, so that what is temporary can be removed first.
// They nest.
void posix_hold_signals(void);
void posix_release_signals(void);
bool posix_signal_is_waiting(void);

// A worker can be killed at any moment, so its parent removes the file if it is still there afterwards. Call
// it before making the file. Does nothing in any other process.
void posix_announce_temporary(const char *path);
