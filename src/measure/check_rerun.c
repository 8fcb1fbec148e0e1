#include "measure/check_rerun.h"

#include "data/fill.h"
#include "measure/check_guards.h"
#include "measure/check_verdict.h"

typedef struct {
    LoadedExperiment *loaded;
    Arena *arena;
    LoadedVariant *variant;
    Error *error;
} Rerunner;

static bool reads_an_output(const LoadedVariant *variant) {
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->read && resource_is_output(held->resource)) {
            return true;
        }
    }
    return false;
}

static bool reads_what_it_writes(const LoadedVariant *variant) {
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->read && held->written) {
            return true;
        }
    }
    return false;
}

static bool is_never_written(const Scan *first) {
    return !first->held->written && !first->held->cleared && !scan_written(first);
}

// Reading back is most of what a check costs. It can teach nothing about a buffer that was written in full,
// has expected values, and is out of the reach of poison and guard zones.
static bool needs_second_scan(const LoadedVariant *variant, const Scan *first) {
    const Resource *resource = first->held->resource;
    return first->unwritten ||
           (!resource->ignored && (!resource->expected.size || reads_what_it_writes(variant)));
}

// After a run on that poison.
static bool find_change(const Rerunner *runner, Scans *scans, uint32_t poison, Rerun *rerun) {
    LIST_EACH (Scan, first, scans) {
        if (is_never_written(first)) {
            first->held->storage->holds_fill = !resource_is_output(first->held->resource);
            continue;
        }
        if (!needs_second_scan(runner->variant, first)) {
            continue;
        }
        Scan again = scan_rerun(first, poison);
        if (!scan_buffer(runner->loaded, runner->arena, &again, runner->error)) {
            return false;
        }
        if (first->unwritten && poison == OTHER_POISON_WORD) {
            first->untouched = again.untouched;
        }
        first->is_unsteady = again.diff.differing > 0;
        if (again.diff.differing && !rerun->first) {
            rerun->first = first;
            rerun->again = again;
        }
    }
    return true;
}

bool rerun_variant(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                   Error *error) {
    *rerun = (Rerun){0};
    bool ok = run_between_guards(loaded, variant, OTHER_POISON_WORD, &rerun->stray, error) &&
              (!loaded->timed->robust || loaded_run(loaded, variant, OTHER_POISON_WORD, error));
    rerun->run_ns = variant->run_ns;
    return ok && find_change(&(Rerunner){loaded, arena, variant, error}, scans, OTHER_POISON_WORD, rerun);
}

// A minimum or a maximum passes over the first poison, a NaN, and often over the second.
static bool try_extreme_poisons(const Rerunner *runner, Scans *scans, Rerun *rerun) {
    static const uint32_t poisons[] = {HIGH_POISON_WORD, LOW_POISON_WORD, 0};
    bool ok = true;
    for (size_t i = 0; ok && !rerun->first && i < COUNT_OF(poisons); i++) {
        ok = loaded_run(runner->loaded, runner->variant, poisons[i], runner->error) &&
             find_change(runner, scans, poisons[i], rerun);
    }
    return ok;
}

typedef enum { CAUSE_CHANCE, CAUSE_POISON, CAUSE_GUARDS } ChangeCause;

// A cause counts only if the change comes and goes with it.
static bool find_cause(const Rerunner *runner, const Rerun *rerun, ChangeCause *cause) {
    LoadedExperiment *loaded = runner->loaded;
    uint32_t poison = rerun->again.poison;
    Scan as_first = scan_rerun(rerun->first, POISON_WORD);
    Scan poisoned = scan_rerun(rerun->first, poison);
    Scan guarded = poisoned;
    const char *stray = NULL;
    *cause = CAUSE_CHANCE;
    if (!loaded_run(loaded, runner->variant, POISON_WORD, runner->error) ||
        !scan_buffer(loaded, runner->arena, &as_first, runner->error) ||
        !loaded_run(loaded, runner->variant, poison, runner->error) ||
        !scan_buffer(loaded, runner->arena, &poisoned, runner->error)) {
        return false;
    }
    if (as_first.diff.differing || poisoned.diff.differing) {
        bool follows = !as_first.diff.differing && poisoned.diff.differing == rerun->again.diff.differing;
        *cause = follows ? CAUSE_POISON : CAUSE_CHANCE;
        return true;
    }
    if (loaded->timed->robust || !reads_what_it_writes(runner->variant)) {
        return true;
    }
    bool ok = run_between_guards(loaded, runner->variant, poison, &stray, runner->error) &&
              scan_buffer(loaded, runner->arena, &guarded, runner->error);
    *cause = guarded.diff.differing == rerun->again.diff.differing ? CAUSE_GUARDS : CAUSE_CHANCE;
    return ok;
}

static void judge_change(LoadedExperiment *loaded, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                         ChangeCause cause) {
    Arena *arena = &loaded->arena;
    const char *name = resource_describe(arena, rerun->first->held->resource);
    if (cause == CAUSE_POISON && !reads_an_output(variant)) { // it writes only part of some element
        LIST_EACH (Scan, scan, scans) {
            scan->is_unsteady = false;
        }
    } else if (cause == CAUSE_POISON) {
        reject_as_wrong(
            loaded, variant,
            arena_format(arena,
                         "what it leaves in %s depends on what an output held before it ran. Give "
                         "each buffer that it reads before writing a fill, such as zero",
                         name));
    } else if (cause == CAUSE_GUARDS) {
        reject_as_wrong(loaded, variant,
                        arena_format(arena,
                                     "what it leaves in %s depends on what lies outside a buffer. Check its "
                                     "indices, or give --robust if your program turns that on",
                                     name));
    } else if (!rerun->first->keep_in) {
        reject_as_wrong(loaded, variant,
                        arena_format(arena, "its first run was right, but in another, %s",
                                     describe_mismatch(loaded, variant, &(Scans){&rerun->again, 1})));
    } else {
        loaded_warn(
            loaded,
            "Two runs of %s left different values in %s. If atomics decide the order, use --unordered; if "
            "they decide the rounding, --rtol; otherwise look for a race.",
            variant->variant->name, name);
    }
}

bool judge_rerun(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                 Error *error) {
    Rerunner runner = {loaded, arena, variant, error};
    if (reads_an_output(variant) && !loaded->timed->writes_scratch_first &&
        !try_extreme_poisons(&runner, scans, rerun)) {
        return false;
    }
    if (!rerun->first) {
        return true;
    }
    ChangeCause cause;
    if (!find_cause(&runner, rerun, &cause)) {
        return false;
    }
    judge_change(loaded, variant, scans, rerun, cause);
    return true;
}
