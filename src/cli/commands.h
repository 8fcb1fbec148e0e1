// One function for each command. On failure, main prints the error and exits with its status.
#pragma once

#include "options/command_line.h"

bool command_devices(Arena *arena, const Options *options, Error *error);
bool command_study(Arena *arena, const Options *options, Error *error);
bool command_inspect(Arena *arena, const Options *options, Error *error);
bool command_run(Arena *arena, const Options *options, Error *error);
bool command_advise(Arena *arena, const Options *options, Error *error);
bool command_advise_capture(Arena *arena, const Options *options, Error *error); // its operand is a folder
bool command_tune(Arena *arena, const Options *options, Error *error);
bool command_compile(Arena *arena, const Options *options, Error *error);
bool command_capture(Arena *arena, const Options *options, Error *error);
bool command_apply(Arena *arena, const Options *options, Error *error);
bool command_rewrite(Arena *arena, const Options *options, Error *error);
bool command_report(Arena *arena, const Options *options, Error *error);
bool command_diff(Arena *arena, const Options *options, Error *error);
bool command_help(Arena *arena, const Options *options, Error *error);

// To standard error, with the program's name in front.
void print_error(const Error *error);
