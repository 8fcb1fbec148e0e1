// A profile for people.
#pragma once

#include "capture/profile.h"
#include "render/document.h"

typedef struct {
    const Profile *profile;
    const char *folder; // for the commands to run next; null when it could not be written
    bool details;       // every kernel, case and push member; else what fits one screen
} ProfileView;

Document profile_document(Arena *arena, const ProfileView *view);

// "unswitch COMMAND FOLDER REST", quoted for a shell.
const char *capture_command_line(Arena *arena, const char *command, const char *folder,
                                 const StringList *rest);
