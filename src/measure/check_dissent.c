#include "measure/check_dissent.h"

#include "base/text.h"
#include "data/fill.h"
#include "measure/check_readback.h"

enum { MOST_LEADERS = 3 }; // each costs a run of all the others

#define DEFAULTS_ADVICE "If those are placeholders, give the baseline real values with --spec"

typedef LIST(LoadedVariant *) Dissenters;

static void add_to_reason(LoadedExperiment *loaded, LoadedVariant *variant, const char *line) {
    loaded_reject(loaded, variant, variant->result->status, "%s\n%s", variant->result->reason, line);
}

// Without `leader`, keeps what it writes in `scans`.
static bool run_and_scan(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, const Scans *leader,
                         Scans *scans, Error *error) {
    bool ok = loaded_run(loaded, variant, POISON_WORD, error);
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (ok && held->storage && held->writable && !held->resource->ignored) {
            const Scan *led = leader ? scan_of(leader, held->resource) : NULL;
            Scan scan = {held, led ? scan_contents(led) : (Bytes){0}, .keep_in = leader ? NULL : arena};
            scan.against_fill = leader && !scan.reference.size;
            ok = scan_buffer(loaded, arena, &scan, error);
            LIST_ADD(arena, scans, scan);
        }
    }
    return ok;
}

static bool wrote_and_matches(const Scans *scans) {
    bool wrote = false;
    LIST_EACH (const Scan, scan, scans) {
        if (scan->diff.differing) {
            return false;
        }
        wrote |= scan_written(scan) > 0;
    }
    return wrote;
}

// The group is the leader, and the later dissenters that match it.
static bool find_group(LoadedExperiment *loaded, LoadedVariant *leader, Dissenters *group, Error *error) {
    Arena kept = {0};
    Scans led = {0};
    bool ok = run_and_scan(loaded, &kept, leader, NULL, &led, error);
    LIST_ADD(&loaded->arena, group, leader);
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (ok && variant > leader && variant->dissents) {
            Arena own = {0};
            Scans scans = {0};
            ok = run_and_scan(loaded, &own, variant, &led, &scans, error);
            if (ok && wrote_and_matches(&scans)) {
                LIST_ADD(&loaded->arena, group, variant);
            }
            arena_free(&own);
        }
    }
    arena_free(&kept);
    return ok;
}

// Forms of one point agree whether that point is right or not.
static void report_group(LoadedExperiment *loaded, const Dissenters *group) {
    Arena *arena = &loaded->arena;
    StringList names = {0};
    bool has_two_points = false;
    LIST_EACH (LoadedVariant *, variant, group) {
        LIST_ADD(arena, &names, (*variant)->variant->name);
        has_two_points |=
            !params_match(&(*variant)->variant->origin.tuned, &group->items[0]->variant->origin.tuned);
        (*variant)->dissents = false;
    }
    const char *line = arena_format(
        arena, "%s agree with each other, and not with %s, which has the defaults. " DEFAULTS_ADVICE,
        text_list(arena, &names, "and"), loaded->result->variants.items[0].name);
    for (size_t i = 0; has_two_points && i < group->count; i++) {
        add_to_reason(loaded, group->items[i], line);
    }
}

static bool stands_alone(const LoadedExperiment *loaded) {
    LIST_EACH (const LoadedVariant, variant, &loaded->variants) {
        if (variant > loaded->variants.items && variant->result->status == STATUS_OK) {
            return false;
        }
    }
    LIST_EACH (const Resource, resource, &loaded->experiment->resources) {
        if (resource->expected.size) {
            return false;
        }
    }
    return loaded->variants.count > 1;
}

bool explain_dissent(LoadedExperiment *loaded, Error *error) {
    LoadedVariant *baseline = loaded->variants.items;
    if (loaded->experiment != loaded->timed || !baseline->variant->origin.tuned.count ||
        !stands_alone(loaded)) {
        return true;
    }
    if (baseline->result->status == STATUS_WRONG) {
        if (baseline->dissents) {
            add_to_reason(loaded, baseline, "It has the defaults of the tuned keys. " DEFAULTS_ADVICE);
        }
        return true;
    }
    size_t leaders = 0;
    LIST_EACH (LoadedVariant, leader, &loaded->variants) {
        if (leader->dissents && leaders++ < MOST_LEADERS) {
            Dissenters group = {0};
            if (!find_group(loaded, leader, &group, error)) {
                return false;
            }
            report_group(loaded, &group);
        }
    }
    return true;
}
