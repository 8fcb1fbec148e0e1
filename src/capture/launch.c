#include "capture/launch.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "model/layer_protocol.h"

// The folder of its manifest: in a build tree, or installed under any prefix.
static const char *find_layer(Arena *arena, Error *error) {
    const char *own_folder = path_folder(arena, os_real_path(arena, os_own_program(arena)));
    const char *places[] = {"layer", UNSWITCH_INSTALLED_LAYER};
    const char *folder = NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        folder = os_real_path(arena, path_from(arena, own_folder, places[i]));
        StringList names = os_list_folder(arena, folder);
        LIST_EACH (const char *, name, &names) {
            if (path_has_ending(*name, ".json")) {
                return folder;
            }
        }
    }
    error_set(error, EXIT_BAD_INPUT,
              "the Vulkan layer of unswitch is not in %s; install all of unswitch, with `cmake --install`",
              folder);
    return NULL;
}

static const char *put_first(Arena *arena, const char *variable, const char *ours) {
    const char *theirs = getenv(variable);
    return theirs && *theirs ? arena_format(arena, "%s=%s:%s", variable, ours, theirs)
                             : arena_format(arena, "%s=%s", variable, ours);
}

bool launch_program(Arena *arena, const LaunchDesc *desc, OsExit *ending, Error *error) {
    const char *folder = find_layer(arena, error);
    if (!folder) {
        return false;
    }
    if (strchr(folder, ':')) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "Vulkan's loader cannot use %s, whose path has a colon; move unswitch", folder);
    }
    // The first layer is nearest the program, so validation sees what ours adds. Some loaders go by the order
    // of the names and others by that of the paths. All ignore added paths once VK_LAYER_PATH is set.
    StringList changes = {0};
    LIST_ADD(arena, &changes, put_first(arena, "VK_INSTANCE_LAYERS", LAYER_NAME));
    LIST_ADD(arena, &changes,
             put_first(arena, getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", folder));
    const char *inherited[] = {LAYER_CAPTURE_FOLDER, LAYER_DATA_BUDGET, LAYER_ONLY, LAYER_APPLY_FOLDER};
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        LIST_ADD(arena, &changes, inherited[i]);
    }
    LIST_EACH (const char *, setting, &desc->settings) {
        LIST_ADD(arena, &changes, *setting);
    }
    return os_run_attached(&desc->command, &changes, ending, error);
}

const char *launch_why_not_loaded(void) {
    return "Either it used no Vulkan, or the layer could not reach it: a program that clears its "
           "environment, "
           "is set-user-ID, runs in a sandbox or container, or is built for another processor never loads "
           "it. "
           "VK_LOADER_DEBUG=layer shows what Vulkan's loader tried.";
}
