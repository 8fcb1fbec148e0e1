#include "capture/folder.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "capture/plan.h"
#include "capture/snapshot.h"

// Empty unless the name starts with one.
static const char *after_hash(const char *name) {
    return strspn(name, "0123456789abcdef") == 16 ? name + 16 : "";
}

bool capture_folder_names_module(const char *name) {
    return text_equal(after_hash(name), ".spv");
}

static bool is_our_folder(const char *path) {
    return text_equal(path, SNAPSHOT_CASES) || text_equal(path, SNAPSHOT_DATA) ||
           text_equal(path, MODULES_FOLDER) || text_equal(path, PLAN_MODULES_FOLDER);
}

// What goes with the capture that it belongs to. `within` is one of our folders, or empty for the top.
static bool is_our_file(const char *within, const char *name) {
    if (!within[0]) {
        return text_equal(name, PROFILE_FILE) || text_equal(name, PLAN_FILE);
    }
    if (text_equal(within, SNAPSHOT_CASES)) {
        return text_ends_with(name, ".yaml");
    }
    if (!text_equal(within, SNAPSHOT_DATA)) {
        return capture_folder_names_module(name);
    }
    const char *ending = after_hash(name);
    return text_equal(ending, ".bin") || text_ends_with(ending, ".npy");
}

static bool check_replaceable(Arena *arena, const char *name, Error *error) {
    Profile profile;
    if (!os_file_id(path_in(arena, name, PROFILE_FILE)).exists) {
        return FAIL(error, EXIT_BAD_INPUT, "%s holds files and is no capture; give a new or empty folder",
                    name);
    }
    if (!profile_load(arena, name, &profile, error)) {
        return FAIL_AT(error, "%s is left alone, since it may be no capture; give another folder. ", name);
    }
    StringList files = os_list_folder(arena, path_in(arena, name, SNAPSHOT_CASES));
    LIST_EACH (const char *, file, &files) {
        const char *path = path_in(arena, SNAPSHOT_CASES, *file);
        if ((path_has_ending(path, ".yaml") || path_has_ending(path, ".yml")) &&
            !profile_case(&profile, path)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "%s is a case of your own, which a new capture would remove; move it, or give another "
                "folder",
                path_in(arena, name, path));
        }
    }
    return true;
}

static bool choose_place(Arena *arena, const char *name, CaptureFolder *folder, Error *error) {
    folder->name = name;
    folder->place = os_real_path(arena, name);
    folder->was_missing = !os_file_stamp(name);
    folder->held_capture = os_list_folder(arena, name).count > 0;
    if (!folder->was_missing && !os_is_folder(name)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is a file; give a folder for the capture", name);
    }
    if (folder->held_capture && !check_replaceable(arena, name, error)) {
        return false;
    }
    if (!os_make_folders(name, error)) { // already, so that -o can name a file in it
        return false;
    }
    bool is_current =
        text_starts_with(path_in(arena, os_real_path(arena, "."), ""), path_in(arena, folder->place, ""));
    if (is_current || !os_on_one_volume(folder->place, path_folder(arena, folder->place))) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s cannot be replaced whole, since %s; give a new folder, such as %s", name,
                    is_current ? "you are in it" : "it is a mount point", path_in(arena, name, "capture"));
    }
    return os_check_writable(path_in(arena, name, PROFILE_FILE), error);
}

bool capture_folder_open(Arena *arena, const char *path, CaptureFolder *folder, Error *error) {
    *folder = (CaptureFolder){0};
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    if (!length) {
        return FAIL(error, EXIT_BAD_INPUT, "the name of the capture's folder is empty");
    }
    if (!choose_place(arena, arena_copy(arena, path, length), folder, error)) {
        return false;
    }
    folder->work = os_make_unique_folder(arena, arena_format(arena, "%s.unswitch-", folder->place), error);
    if (!folder->work) {
        return false;
    }
    folder->scratch = path_in(arena, folder->work, "layer");
    folder->draft = path_in(arena, folder->work, "new");
    return os_make_folders(folder->scratch, error) &&
           os_make_folders(path_in(arena, folder->draft, SNAPSHOT_CASES), error) &&
           os_make_folders(path_in(arena, folder->draft, MODULES_FOLDER), error);
}

// A case that could not be finished may have left some. Returns the size of the rest.
static uint64_t drop_unused_data(Arena *arena, const char *draft, const Profile *profile) {
    Text cases = {.arena = arena};
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        const char *path = path_in(arena, draft, saved->file);
        Bytes yaml = os_read_head(arena, path, os_file_size(path));
        text_add_bytes(&cases, (const char *)yaml.data, yaml.size);
    }
    const char *data = path_in(arena, draft, SNAPSHOT_DATA);
    StringList names = os_list_folder(arena, data);
    uint64_t bytes = 0;
    LIST_EACH (const char *, name, &names) {
        if (strstr(text_string(&cases), *name)) {
            bytes += os_file_size(path_in(arena, data, *name));
        } else {
            os_remove_tree(path_in(arena, data, *name));
        }
    }
    return bytes;
}

static bool write_profile(const char *draft, Profile *profile, Error *error) {
    Arena arena = {0};
    profile->data_bytes = drop_unused_data(&arena, draft, profile);
    Text json = {.arena = &arena};
    profile_to_json(&json, profile);
    bool ok = os_write_file(path_in(&arena, draft, PROFILE_FILE), json.data, json.length, error);
    arena_free(&arena);
    return ok;
}

static void give_up_cases(Arena *arena, const char *draft, Profile *profile) {
    os_remove_tree(path_in(arena, draft, SNAPSHOT_CASES));
    os_remove_tree(path_in(arena, draft, MODULES_FOLDER));
    profile->cases.count = 0;
    LIST_EACH (ProfileKernel, kernel, &profile->kernels) {
        kernel->not_saved = kernel->cases.count ? "the disk is full" : kernel->not_saved;
        kernel->module_file = NULL;
        kernel->cases.count = 0;
        LIST_EACH (ProfileShape, shape, &kernel->shapes) {
            shape->case_file = NULL;
            shape->saved = false;
        }
    }
}

static bool move_users_files(Arena *arena, const char *from, const char *to, const char *within,
                             Error *error) {
    StringList names = os_list_folder(arena, path_in(arena, from, within));
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = within[0] ? path_in(arena, within, names.items[i]) : names.items[i];
        const char *old = path_in(arena, from, path);
        if (is_our_folder(path)) { // what a link leads to stays where it is
            ok = !text_equal(os_real_path(arena, old), old) || move_users_files(arena, from, to, path, error);
        } else if (!is_our_file(within, names.items[i])) {
            ok = os_make_folders(path_in(arena, to, within), error) &&
                 os_rename(old, path_in(arena, to, path), error);
        }
    }
    return ok;
}

// After a failure, `work` is forgotten if it holds something of the user's.
static bool swap(Arena *arena, CaptureFolder *folder, Error *error) {
    const char *old = path_in(arena, folder->work, "old");
    if (os_is_folder(folder->place) && !os_rename(folder->place, old, error)) {
        return false;
    }
    if (!os_rename(folder->draft, folder->place, error)) {
        folder->work = !os_is_folder(old) || os_rename(old, folder->place, &(Error){0}) ? folder->work : NULL;
        return false;
    }
    bool ok = move_users_files(arena, old, folder->place, "", error);
    folder->work = ok ? folder->work : NULL;
    return ok;
}

bool capture_folder_commit(Arena *arena, CaptureFolder *folder, Profile *profile, bool is_whole,
                           Error *error) {
    os_remove_tree(folder->scratch);
    if (!write_profile(folder->draft, profile, error)) {
        is_whole = false;
        give_up_cases(arena, folder->draft, profile);
        if (!write_profile(folder->draft, profile, error)) {
            return false;
        }
    }
    if (!is_whole && folder->held_capture) {
        const char *name = path_file_name(folder->name)[0] == '.' ? folder->place : folder->name;
        if (!choose_place(arena, arena_format(arena, "%s.partial", name), folder, error)) {
            return false;
        }
    }
    return swap(arena, folder, error);
}

void capture_folder_close(CaptureFolder *folder) {
    if (folder->work) {
        os_remove_tree(folder->work);
    }
    if (folder->was_missing) {
        os_remove_if_empty(folder->place);
    }
}

bool capture_folder_expand(Arena *arena, StringList *operands, StringList *left_out, Error *error) {
    StringList expanded = {0};
    LIST_EACH (const char *, operand, operands) {
        Profile profile;
        if (!os_is_folder(*operand)) {
            LIST_ADD(arena, &expanded, *operand);
            continue;
        }
        if (!profile_load(arena, *operand, &profile, error)) {
            return false;
        }
        size_t before = expanded.count;
        LIST_EACH (const ProfileCase, saved, &profile.cases) {
            StringList *list = saved->replay == REPLAY_FAILED ? left_out : &expanded;
            LIST_ADD(arena, list, path_in(arena, *operand, saved->file));
        }
        if (expanded.count == before) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the capture %s has no case that runs; `unswitch report %s` says why", *operand,
                        *operand);
        }
    }
    *operands = expanded;
    return true;
}
