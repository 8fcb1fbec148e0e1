#include "worker/job.h"

#include <string.h>

enum {
    ARGUMENT = 'A',
    KEY = 'K',
    MODULE = 'M',
    FILE_DATA = 'F',
    LARGE_FILE = 'L',
    ONE_AT_A_TIME = '1',
    REPLAYED = 'R',
    NOTES = 'N',
    DEADLINE = 'D',
    TARGET = 'T',
    SHIM = 'S',
    DEVICE = 'V',
    END = 'E'
};

static bool send_text(OsWorker *worker, char kind, const char *text) {
    return os_worker_send(worker, kind, text, strlen(text));
}

bool job_send(OsWorker *worker, const Job *job) {
    bool ok = true;
    LIST_EACH (const char *const, argument, &job->arguments) {
        ok = ok && send_text(worker, ARGUMENT, *argument);
    }
    LIST_EACH (const CachedFile, module, &job->modules) {
        ok = ok && send_text(worker, KEY, module->key) &&
             os_worker_send(worker, MODULE, module->code.words, module->code.count * sizeof(uint32_t));
    }
    LIST_EACH (const CachedFile, file, &job->data) {
        ok = ok && send_text(worker, KEY, file->key) &&
             os_worker_send(worker, FILE_DATA, file->bytes.data, file->bytes.size);
    }
    LIST_EACH (const char *const, path, &job->large_files) {
        ok = ok && send_text(worker, LARGE_FILE, *path);
    }
    LIST_EACH (const double, time, &job->replayed_ns) {
        ok = ok && os_worker_send(worker, REPLAYED, time, sizeof *time);
    }
    ok = ok && (!job->notes.size || os_worker_send(worker, NOTES, job->notes.data, job->notes.size)) &&
         os_worker_send(worker, DEADLINE, &job->deadline_ns, sizeof job->deadline_ns);
    ok = ok && (!job->target || send_text(worker, TARGET, job->target)) &&
         (!job->route.shim || send_text(worker, SHIM, job->route.shim)) &&
         (!job->route.device || send_text(worker, DEVICE, job->route.device));
    return ok && (!job->one_at_a_time || send_text(worker, ONE_AT_A_TIME, "")) && send_text(worker, END, "");
}

bool job_receive(Arena *arena, OsWorker *parent, Job *job) {
    *job = (Job){0};
    const char *key = NULL;
    for (;;) {
        char kind = 0; // stays so while the parent is quiet
        Bytes message = {0};
        if (os_worker_receive(parent, 1000, arena, &kind, &message) == OS_CLOSED) {
            return false;
        }
        const void *data = message.data;
        switch (kind) {
        case ARGUMENT:
            LIST_ADD(arena, &job->arguments, data);
            break;
        case KEY:
            key = data;
            break;
        case MODULE:
            LIST_ADD(arena, &job->modules,
                     (CachedFile){key, .code = {data, message.size / sizeof(uint32_t)}});
            break;
        case FILE_DATA:
            LIST_ADD(arena, &job->data, (CachedFile){key, message});
            break;
        case LARGE_FILE:
            LIST_ADD(arena, &job->large_files, data);
            break;
        case ONE_AT_A_TIME:
            job->one_at_a_time = true;
            break;
        case REPLAYED:
            LIST_ADD(arena, &job->replayed_ns, *(const double *)data);
            break;
        case NOTES:
            job->notes = message;
            break;
        case DEADLINE:
            memcpy(&job->deadline_ns, data, sizeof job->deadline_ns);
            break;
        case TARGET:
            job->target = data;
            break;
        case SHIM:
            job->route.shim = data;
            break;
        case DEVICE:
            job->route.device = data;
            break;
        case END:
            return true;
        default:
            break;
        }
    }
}
