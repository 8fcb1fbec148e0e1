#include "worker/tune_job.h"

#include "model/format.h"
#include "tune/tuner.h"

// ---- The worker

static void send_trial(void *link, const JournalEntry *entry) {
    Arena arena = {0};
    Text json = {.arena = &arena};
    JournalEntry copy = *entry;
    journal_print(&json, &(Journal){.trials = {&copy, 1}});
    link_send(link, MESSAGE_NOTE, json.data, json.length);
    arena_free(&arena);
}

static bool measure_tuning(Bench *bench, const void *desc, Error *error) {
    return tune_run(bench, desc, error);
}

bool tune_job_serve(WorkerLink *link, const Job *job, const Case *loaded, Error *error) {
    Arena arena = {0};
    TuneSpace space;
    Journal earlier;
    TuneDesc desc = {&space, &earlier, loaded->options.trials, job->deadline_ns, link, send_trial};
    bool ok = tune_space_open(&arena, loaded, &space, error) &&
              journal_parse(&arena, job->notes, &earlier, error) &&
              measure_job_serve(link, &loaded->options.settings, measure_tuning, &desc, error);
    tune_space_close(&space);
    arena_free(&arena);
    return ok;
}

// ---- The parent

typedef struct {
    Arena *arena;
    const TuneSupervision *desc;
    const Result *result;
    bool runs_a_suspect;
} TrialCollector;

static bool finish_trial(const TrialCollector *collector, Error *error) {
    Journal *journal = collector->desc->journal;
    journal->device = format_device(&collector->result->device);
    journal->driver = format_driver(&collector->result->device);
    return collector->desc->on_trial(collector->desc->progress.context, error);
}

static bool take_trial(void *context, Bytes json, Error *error) {
    TrialCollector *collector = context;
    Journal *journal = collector->desc->journal;
    Journal news;
    if (!journal_parse(collector->arena, json, &news, error) || news.trials.count != 1) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the measuring process sent a damaged trial");
    }
    const JournalEntry *entry = news.trials.items;
    JournalEntry *known = NULL;
    for (size_t i = journal->trials.count; !known && i-- > 0;) {
        JournalEntry *other = &journal->trials.items[i];
        bool may_change = other->phase != PHASE_DONE || entry->phase == PHASE_DONE; // as a finalist's does
        known = may_change && params_equal(&other->values, &entry->values) ? other : NULL;
    }
    collector->runs_a_suspect = known && known->phase == PHASE_SUSPECT;
    if (known) {
        *known = *entry;
    } else {
        LIST_ADD(collector->arena, &journal->trials, *entry);
    }
    return entry->phase != PHASE_DONE || finish_trial(collector, error);
}

// Returns whether another worker can get further. A crash may come from another thread's build, or from what
// an earlier point did to the process, so it counts only against a point that was alone.
static bool assign_blame(TrialCollector *collector, WorkerEnding ending, Error *error) {
    Journal *journal = collector->desc->journal;
    bool is_certain =
        collector->runs_a_suspect || (ending != WORKER_CRASHED && ending != WORKER_CRASHED_BUILDING);
    bool has_culprit = false;
    bool has_suspects = false;
    LIST_EACH (JournalEntry, entry, &journal->trials) {
        if (entry->phase == PHASE_RUNNING && is_certain) {
            *entry = (JournalEntry){entry->values, PHASE_DONE, TRIAL_CRASHED,
                                    arena_string(collector->arena, error->message)};
            has_culprit = true;
        } else if (entry->phase == PHASE_RUNNING || entry->phase == PHASE_BUILDING) {
            entry->phase = PHASE_SUSPECT;
            has_suspects = true;
        }
    }
    size_t kept = 0;
    LIST_EACH (const JournalEntry, entry, &journal->trials) {
        if (!has_culprit || entry->phase == PHASE_DONE) { // the others may be proposed again
            journal->trials.items[kept++] = *entry;
        }
    }
    journal->trials.count = kept;
    return has_culprit ? finish_trial(collector, error) : has_suspects;
}

bool tune_job_collect(Arena *arena, const TuneSupervision *desc, Result *result, Error *error) {
    for (;;) {
        Arena scratch = {0};
        Text notes = {.arena = &scratch};
        journal_print(&notes, desc->journal);
        Job job = desc->job;
        job.notes = (Bytes){(const uint8_t *)notes.data, notes.length};
        TrialCollector collector = {arena, desc, result};
        ProgressSink sink = desc->progress;
        sink.note_context = &collector;
        sink.on_note = take_trial;
        WorkerEnding ending = measure_job_collect(arena, &job, sink, result, error);
        arena_free(&scratch);
        if (ending == WORKER_DONE || error->status != EXIT_DEVICE_FAILED ||
            !assign_blame(&collector, ending, error)) {
            return ending == WORKER_DONE;
        }
    }
}
