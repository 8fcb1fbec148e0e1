// Reads the case and settles its options. It opens no file that the case names, and runs no compiler.
#include "options/case_yaml.h"
#include "options/command_line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    CaseFile file;
    Error error;
    if (case_file_parse(&arena, "cases/fuzz.yaml", (Bytes){data, size}, &file, &error)) {
        options_settle(&arena, &(Options){COMMAND_RUN, .option_list = file.option_list}, &error);
    }
    arena_free(&arena);
    return 0;
}
