// What a file on disk is, for those who are about to replace it.
#pragma once

typedef enum {
    FILE_NOTHING, // it is missing, empty, or no regular file
    FILE_MODULE,  // SPIR-V
    FILE_SHADER_SOURCE,
    FILE_OTHER,
} FileKind;

// Follows links. Source is known by its ending, or by opening with #version.
FileKind file_kind(const char *path);
