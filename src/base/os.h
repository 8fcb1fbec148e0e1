// Every call to the operating system beyond standard C. The os_*.c files make them for Linux and its kin.
#pragma once

#include <stdio.h>

#include "base/arena.h"

// Call once, first, with argv[0]. A closed pipe or a file-size limit then makes a write fail instead of
// ending the process.
void os_start(const char *program);

uint64_t os_now_ns(void); // monotonic
void os_sleep_ms(unsigned milliseconds);
void os_set_environment(const char *name, const char *value);

bool os_library_is_loaded(const char *name); // into this process
void os_forbid_core_dumps(void);

bool os_glob_matches(const char *glob, const char *text); // as a shell does: * ? [a-z]

bool os_is_terminal(FILE *stream);
unsigned os_terminal_columns(FILE *stream); // 0 when the stream is no terminal

// While caught, Ctrl-C, a hang-up and a request to terminate only set a flag, which stays set.
void os_catch_interrupts(bool caught);
bool os_interrupted(void);

// ---- Files. Errors have the status EXIT_BAD_INPUT and name the path.

// The bytes are aligned for any type and followed by a zero byte. A file past `limit` bytes is refused.
bool os_read_file(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error);

// Up to `size` bytes from the start of a regular file, as above; none when it cannot be read.
Bytes os_read_head(Arena *arena, const char *path, size_t size);

// Changes whenever the file does; 0 when there is none.
uint64_t os_file_stamp(const char *path);

// 0 for anything but a regular file.
uint64_t os_file_size(const char *path);

// What a regular file is, under any of its names. Anything else does not exist in this sense.
typedef struct {
    bool exists;
    uint64_t device, number;
} OsFileId;

OsFileId os_file_id(const char *path);

static inline bool os_same_file(OsFileId a, OsFileId b) {
    return a.exists && b.exists && a.device == b.device && a.number == b.number;
}

// Where the path leads, through links, once the folders in it that are missing have been made.
const char *os_real_path(Arena *arena, const char *path);

// The names in a folder, in no order; none when it cannot be read.
StringList os_list_folder(Arena *arena, const char *path);

// A file that appears whole or not at all: bytes go to a neighbour, which takes the name on commit.
// Commit and discard both free the object, and discard accepts null. A signal that would end the process
// waits for them, and a worker that dies before them has its neighbour removed by os_worker_finish.
typedef struct OsFile OsFile;
OsFile *os_file_create(const char *path, Error *error);
bool os_file_write(OsFile *file, const void *data, size_t size, Error *error);
bool os_file_commit(OsFile *file, Error *error);
void os_file_discard(OsFile *file);

bool os_write_file(const char *path, const void *data, size_t size, Error *error);

// Whether os_write_file could succeed now, so that a long run does not end on a mistyped path.
bool os_check_writable(const char *path, Error *error);

// Writes and flushes; reports a full disk or a closed pipe.
bool os_write_stream(FILE *stream, const void *data, size_t size, Error *error); // stdout or stderr

static inline bool os_write_stdout(const void *data, size_t size, Error *error) {
    return os_write_stream(stdout, data, size, error);
}

bool os_is_folder(const char *path);
bool os_rename(const char *from, const char *to, Error *error);
bool os_link(const char *from, const char *to); // a second name for a file, where the disk allows one
void os_remove_tree(const char *path);          // as far as it can; follows no link
void os_remove_if_empty(const char *path);      // a folder

// Whether both exist, and os_rename could move a file from one folder to the other.
bool os_on_one_volume(const char *a, const char *b);

// A new private folder, whose path is `start` and some letters.
const char *os_make_unique_folder(Arena *arena, const char *start, Error *error);

bool os_make_folders(const char *path, Error *error);

// A signal that would end the process waits until the folder is removed.
const char *os_make_temporary_folder(Arena *arena, Error *error);
void os_remove_temporary_folder(const char *path); // with the files in it

// ---- Threads

unsigned os_cores(void); // that this thread may use

// How long this thread has been ready to run, but had no CPU; 0 where the system does not say.
uint64_t os_thread_waited_ns(void);

// Set the first two members. It must stay where it is until it is finished or its pool drained.
typedef struct OsTask {
    void (*run)(void *context);
    void *context;
    enum { OS_TASK_IDLE, OS_TASK_WAITING, OS_TASK_RUNNING } state;
    struct OsTask *earlier, *later;
} OsTask;

// Up to that many threads, which take tasks in the order in which they were started.
typedef struct OsPool OsPool;
OsPool *os_pool_open(unsigned threads);
void os_pool_close(OsPool *pool); // accepts null
OsPool *os_shared_pool(void);     // with the caller, one thread for each core

void os_task_start(OsPool *pool, OsTask *task);

// Waits for it, or runs it here if no thread has begun it. So a pool works without threads too.
void os_task_finish(OsPool *pool, OsTask *task);

// The same, but it only makes the task the next, so that no more run at once than the pool has threads.
void os_task_wait(OsPool *pool, OsTask *task);

// Drops the tasks that have not begun, and waits for the others.
void os_pool_drain(OsPool *pool);

// Calls `run` for each index below `count`, on the cores that no task is using, and returns when all have.
void os_parallel(size_t count, void (*run)(void *context, size_t index), void *context);

// ---- Other programs

typedef struct {
    bool succeeded;     // it exited with status 0
    const char *output; // standard output and standard error, together
} OsRun;

// Runs `arguments` (null-terminated; the first is looked up in PATH) with no shell and no standard input.
// Fails when the program cannot start or is still running after `timeout_s`. Then, or on a signal that would
// end this process, it is ended with all that it started.
bool os_run(Arena *arena, const char *const *arguments, double timeout_s, OsRun *run, Error *error);

typedef struct {
    int status; // as a shell gives it: 128 more than the signal's number
    int signal; // that ended it; 0 when it exited
    uint64_t wall_ns;
    bool was_interrupted; // it was asked to stop, and may have exited as if it had finished
} OsExit;

// Runs a command in this program's place: with its streams, and getting the signals that are meant for it.
// Waits for that process alone. Each change to its environment is NAME=VALUE, or a NAME to remove. Fails only
// when it cannot start.
bool os_run_attached(const StringList *command, const StringList *changes, OsExit *ending, Error *error);

const char *os_exit_text(Arena *arena, OsExit ending); // "exited with status 1"
_Noreturn void os_exit_as(OsExit ending);              // by the same status or signal

const char *os_own_program(Arena *arena); // its path

// ---- A worker: this program started again, which may crash or hang without taking its parent along

// Either end of the channel between the two.
typedef struct {
    int process;
    int channel;
    Arena arena;
    StringList temporary_files; // that the worker has made
    FILE *errors;               // its standard error, where that is kept
} OsWorker;

typedef enum { OS_RECEIVED, OS_QUIET, OS_CLOSED } OsReceipt;

// `changes` to its environment are as for os_run_attached. With any, what it prints is kept for its OsEnding.
bool os_worker_start(OsWorker *worker, const StringList *changes, Error *error);

// For main: whether this process was started as a worker. If so, it now ignores Ctrl-C and dies with its
// parent.
bool os_worker_attach(int count, char **arguments, OsWorker *parent);

// False when the other end is gone. The kind is from 1 to 126.
bool os_worker_send(OsWorker *to, char kind, const void *data, size_t size);

// Waits up to `wait_ms` for the next message, whose bytes are followed by a zero byte.
OsReceipt os_worker_receive(OsWorker *worker, unsigned wait_ms, Arena *arena, char *kind, Bytes *message);

typedef struct {
    enum { OS_ENDED_WELL, OS_KILLED, OS_CRASHED } kind;
    const char *text;    // "Segmentation fault", "exit status 3"
    const char *printed; // the end of what was kept; null when there is nothing
} OsEnding;

// Waits for the worker to end, after killing it if asked.
OsEnding os_worker_finish(OsWorker *worker, bool kill_it, Arena *arena);
