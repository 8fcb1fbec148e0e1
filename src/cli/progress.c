#include "cli/progress.h"

#include <math.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/text.h"
#include "base/utf8.h"

#define CLEAR_LINE "\r\033[K"

Progress progress_start(void) {
    uint64_t now = os_now_ns();
    return (Progress){.shown = os_is_terminal(stderr) && !text_equal(getenv("TERM"), "dumb"),
                      .start_ns = now,
                      .drawn_ns = now};
}

static void add_counts(Text *line, const Progress *progress, uint64_t now) {
    text_add(line, "[%zu/%zu", progress->done, progress->total);
    if (progress->done) {
        double each_ns = (double)(progress->counted_ns - progress->start_ns) / (double)progress->done;
        double left_ns =
            each_ns * (double)(progress->total - progress->done) - (double)(now - progress->counted_ns);
        text_add(line, ", about %.0f s left", fmax(ceil(left_ns / 1e9), 1));
    }
    text_add(line, "] ");
}

static void draw(Progress *progress, const char *activity) {
    uint64_t now = os_now_ns();
    if (!progress->shown || now - progress->drawn_ns < 100000000) {
        return;
    }
    progress->drawn_ns = now;
    Arena arena = {0};
    Text line = {.arena = &arena};
    if (progress->total > 1) {
        add_counts(&line, progress, now);
    }
    text_add(&line, "%s", utf8_printable(&arena, activity));
    unsigned columns = os_terminal_columns(stderr);
    // A line that wraps cannot be erased.
    fprintf(stderr, CLEAR_LINE "%s", utf8_shorten(&arena, text_string(&line), (columns ? columns : 80) - 1));
    arena_free(&arena);
}

void progress_show(void *context, const char *activity, size_t done, size_t total) {
    Progress *progress = context;
    progress->counted_ns = done == progress->done ? progress->counted_ns : os_now_ns();
    progress->done = done;
    progress->total = total;
    if (activity) {
        draw(progress, activity);
    } else if (progress->shown) {
        fputs(CLEAR_LINE, stderr);
    }
}
