// Any bytes as a capture's profile.json. What is read must make a report, and its JSON must be read again.
#include <stdlib.h>

#include "capture/profile_report.h"
#include "render/html.h"
#include "render/terminal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Profile profile;
    Error error;
    if (profile_from_json(&arena, (Bytes){data, size}, &profile, &error)) {
        Text out = {.arena = &arena};
        profile_to_json(&out, &profile);
        if (!profile_from_json(&arena, (Bytes){(const uint8_t *)out.data, out.length}, &profile, &error)) {
            abort();
        }
        Document document = profile_document(&arena, &(ProfileView){&profile, "DIR", size % 2});
        document_to_terminal(&out, &document, (TerminalStyle){.color = true, .columns = 60});
        document_to_html(&out, &document);
    }
    arena_free(&arena);
    return 0;
}
