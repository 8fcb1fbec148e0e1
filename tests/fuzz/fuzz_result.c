// Any bytes as a result file. What is read must go into every format, and its JSON must be read again.
#include <stdlib.h>

#include "render/markdown.h"
#include "render/terminal.h"
#include "report/diff.h"
#include "report/diff_report.h"
#include "report/export_csv.h"
#include "report/export_gbench.h"
#include "report/html_page.h"
#include "json/result.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_every_format(Text *out, const Result *results, size_t count) {
    Report report = {results, count, .details = count > 1};
    Document document = report_document(out->arena, &report);
    Diff diff = diff_results(out->arena, results, &results[count - 1], 5);
    diff_add_changes(&document, &diff, false);
    document_to_terminal(out, &document, (TerminalStyle){.color = true, .columns = 60});
    document_to_markdown(out, &document);
    diff_json(out, &diff);
    page_html(out, &report);
    export_csv(out, results, count);
    export_gbench(out, results);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Result results[2];
    Error error;
    if (result_from_json(&arena, (Bytes){data, size}, &results[0], &error)) {
        Text out = {.arena = &arena};
        result_to_json(&out, &results[0]);
        if (!result_from_json(&arena, (Bytes){(const uint8_t *)out.data, out.length}, &results[1], &error)) {
            abort();
        }
        write_every_format(&out, results, 1 + size % 2);
    }
    arena_free(&arena);
    return 0;
}
