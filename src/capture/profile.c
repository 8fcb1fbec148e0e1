#include "capture/profile.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "json/records.h"

enum { LARGEST_FILE = 256 << 20 };

static const char *replay_choice(int value) {
    return (const char *[]){
        [REPLAY_MATCHES] = "matches", [REPLAY_DIFFERS] = "differs", [REPLAY_FAILED] = "failed"}[value];
}

static const JsonChoices replays = {replay_choice, REPLAY_FAILED + 1};

static const JsonField shape_fields[] = {
    {FIELD(ProfileShape, push, FIELD_BYTES)},
    {FIELD(ProfileShape, groups, FIELD_GRID)},
    {FIELD(ProfileShape, indirect, FIELD_BOOL)},
    {FIELD(ProfileShape, binds, FIELD_HASH)},
    {FIELD(ProfileShape, dispatches, FIELD_U64), .required = true},
    {FIELD(ProfileShape, samples, FIELD_U32)},
    {FIELD(ProfileShape, median_ns, FIELD_MEASURED)},
    {FIELD(ProfileShape, gpu_ns, FIELD_MEASURED)},
    {FIELD_AS("case", ProfileShape, case_file, FIELD_TEXT)},
    {FIELD(ProfileShape, saved, FIELD_BOOL)},
};
static const JsonRecord shape_record = RECORD(ProfileShape, shape_fields);

static const JsonField member_fields[] = {
    {FIELD(ProfileMember, offset, FIELD_U32), .required = true},
    {FIELD(ProfileMember, bytes, FIELD_U32)},
    {FIELD(ProfileMember, name, FIELD_TEXT)},
    {FIELD(ProfileMember, distinct, FIELD_U64)},
    {FIELD(ProfileMember, or_more, FIELD_BOOL)},
};
static const JsonRecord member_record = RECORD(ProfileMember, member_fields);

static const JsonField constant_fields[] = {
    {FIELD(LayerConstant, id, FIELD_U32), .required = true},
    {FIELD(LayerConstant, bytes, FIELD_U32), .required = true},
    {FIELD(LayerConstant, bits, FIELD_U64), .required = true},
};
static const JsonRecord constant_record = RECORD(LayerConstant, constant_fields);

static const JsonField kernel_fields[] = {
    {FIELD(ProfileKernel, name, FIELD_NAME), .required = true},
    {FIELD(ProfileKernel, debug_name, FIELD_TEXT)},
    {FIELD(ProfileKernel, device, FIELD_TEXT)},
    {FIELD(ProfileKernel, hash, FIELD_HASH)},
    {FIELD(ProfileKernel, module_hash, FIELD_HASH)},
    {FIELD_AS("module", ProfileKernel, module_file, FIELD_TEXT)},
    {FIELD(ProfileKernel, entry, FIELD_TEXT)},
    {FIELD(ProfileKernel, constants, FIELD_RECORDS), .record = &constant_record},
    {FIELD(ProfileKernel, subgroup_size, FIELD_U32)},
    {FIELD(ProfileKernel, robust, FIELD_BOOL)},
    {FIELD(ProfileKernel, shader_object, FIELD_BOOL)},
    {FIELD(ProfileKernel, pipelines, FIELD_U32)},
    {FIELD(ProfileKernel, compile_ns, FIELD_MEASURED)},
    {FIELD(ProfileKernel, dispatches, FIELD_U64), .required = true},
    {FIELD(ProfileKernel, median_ns, FIELD_MEASURED)},
    {FIELD(ProfileKernel, gpu_ns, FIELD_MEASURED)},
    {FIELD(ProfileKernel, push, FIELD_RECORDS), .record = &member_record},
    {FIELD(ProfileKernel, cases, FIELD_STRINGS)},
    {FIELD(ProfileKernel, not_saved, FIELD_TEXT)},
    {FIELD(ProfileKernel, other_shapes, FIELD_U64)},
    {FIELD(ProfileKernel, other_dispatches, FIELD_U64)},
    {FIELD(ProfileKernel, other_gpu_ns, FIELD_MEASURED)},
    {FIELD(ProfileKernel, shapes, FIELD_RECORDS), .record = &shape_record},
};
static const JsonRecord kernel_record = RECORD(ProfileKernel, kernel_fields);

static const JsonField case_fields[] = {
    {FIELD(ProfileCase, file, FIELD_NAME), .required = true},
    {FIELD(ProfileCase, kernel, FIELD_NAME), .required = true},
    {FIELD(ProfileCase, dispatches, FIELD_U64)},
    {FIELD(ProfileCase, gpu_ns, FIELD_MEASURED)},
    {FIELD(ProfileCase, program_ns, FIELD_MEASURED)},
    {FIELD(ProfileCase, weak, FIELD_BOOL)},
    {FIELD(ProfileCase, replay, FIELD_CHOICE), .choices = &replays},
    {FIELD(ProfileCase, reason, FIELD_TEXT)},
    {FIELD(ProfileCase, replay_ns, FIELD_MEASURED)},
    {FIELD(ProfileCase, warm_ns, FIELD_MEASURED)},
    {FIELD(ProfileCase, cold_ns, FIELD_MEASURED)},
    {FIELD(ProfileCase, other_work_bytes, FIELD_U64)},
    {FIELD(ProfileCase, cold, FIELD_BOOL)},
};
static const JsonRecord case_record = RECORD(ProfileCase, case_fields);

static const JsonField device_fields[] = {
    {FIELD(ProfileDevice, name, FIELD_TEXT)},
    {FIELD(ProfileDevice, driver, FIELD_TEXT)},
    {FIELD_AS("vendor_id", ProfileDevice, ids.vendor, FIELD_U32)},
    {FIELD_AS("device_id", ProfileDevice, ids.device, FIELD_U32)},
    {FIELD_AS("driver_version", ProfileDevice, ids.driver_version, FIELD_U32)},
};
static const JsonRecord device_record = RECORD(ProfileDevice, device_fields);

static const JsonField profile_fields[] = {
    {FIELD(Profile, version, FIELD_TEXT)},
    {FIELD(Profile, date, FIELD_TEXT)},
    {FIELD(Profile, device, FIELD_RECORD), .record = &device_record, .required = true},
    {FIELD(Profile, command, FIELD_STRINGS), .required = true},
    {FIELD(Profile, exit_status, FIELD_U32)},
    {FIELD(Profile, processes, FIELD_U32)},
    {FIELD(Profile, wall_ns, FIELD_MEASURED)},
    {FIELD(Profile, dispatches, FIELD_U64)},
    {FIELD(Profile, gpu_ns, FIELD_MEASURED)},
    {FIELD(Profile, busy_ns, FIELD_MEASURED)},
    {FIELD(Profile, timed_dispatches, FIELD_U64)},
    {FIELD(Profile, layer_host_ns, FIELD_MEASURED)},
    {FIELD(Profile, layer_copy_ns, FIELD_MEASURED)},
    {FIELD(Profile, after_ns, FIELD_MEASURED)},
    {FIELD(Profile, data_bytes, FIELD_U64)},
    {FIELD(Profile, warnings, FIELD_STRINGS)},
    {FIELD(Profile, cases, FIELD_RECORDS), .record = &case_record},
    {FIELD(Profile, kernels, FIELD_RECORDS), .record = &kernel_record, .required = true},
};
static const JsonRecord profile_record = RECORD(Profile, profile_fields);

const ProfileKernel *profile_kernel(const Profile *profile, const char *name) {
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        if (text_equal(kernel->name, name)) {
            return kernel;
        }
    }
    return NULL;
}

const ProfileCase *profile_case(const Profile *profile, const char *file) {
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if (text_equal(saved->file, file)) {
            return saved;
        }
    }
    return NULL;
}

const ProfileShape *profile_saved_shape(const ProfileKernel *kernel, const ProfileCase *saved) {
    for (size_t i = 0; kernel && i < kernel->shapes.count; i++) {
        const ProfileShape *shape = &kernel->shapes.items[i];
        if (shape->saved && text_equal(shape->case_file, saved->file)) {
            return shape;
        }
    }
    return NULL;
}

uint64_t profile_pushed(const ProfileShape *shape, uint32_t offset, uint32_t bytes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < MIN_OF(bytes, sizeof bits) && offset + i < shape->push.size; i++) {
        bits |= (uint64_t)shape->push.data[offset + i] << 8 * i;
    }
    return bits;
}

void profile_to_json(Text *out, const Profile *profile) {
    json_record_print(out, PROFILE_SCHEMA, &profile_record, profile);
}

static bool check_inside(const char *file, Error *error) {
    return !file || path_stays_inside(file) ||
           FAIL(error, EXIT_BAD_INPUT, "damaged profile: %s is outside the capture's folder", file);
}

static bool check_files(const Profile *profile, Error *error) {
    bool ok = true;
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        ok = ok && check_inside(saved->file, error);
    }
    LIST_EACH (const ProfileKernel, kernel, &profile->kernels) {
        ok = ok && check_inside(kernel->module_file, error);
        LIST_EACH (const char *, file, &kernel->cases) {
            ok = ok && check_inside(*file, error);
        }
        LIST_EACH (const ProfileShape, shape, &kernel->shapes) {
            ok = ok && check_inside(shape->case_file, error);
        }
    }
    return ok;
}

bool profile_from_json(Arena *arena, Bytes json, Profile *profile, Error *error) {
    static const JsonFileKind kind = {"profile", PROFILE_SCHEMA, &profile_record, "`unswitch capture`"};
    *profile = (Profile){0};
    json_t *top = json_record_parse(arena, json, &kind, profile, error);
    json_decref(top);
    return top && check_files(profile, error);
}

bool profile_load(Arena *arena, const char *folder, Profile *profile, Error *error) {
    const char *path =
        arena_format(arena, "%s%s" PROFILE_FILE, folder, text_ends_with(folder, "/") ? "" : "/");
    if (!os_file_id(path).exists) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is no capture: it has no " PROFILE_FILE
                    "; make one with `unswitch capture DIR -- PROGRAM`",
                    folder);
    }
    Arena scratch = {0};
    Bytes json;
    bool read = os_read_file(&scratch, path, LARGEST_FILE, &json, error) &&
                (profile_from_json(arena, json, profile, error) || FAIL_AT(error, "%s: ", path));
    arena_free(&scratch);
    return read;
}
