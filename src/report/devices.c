#include "report/devices.h"

#include "json/values.h"

static void add_abilities(Text *out, const DeviceInfo *device) {
    const struct {
        bool has;
        const char *what;
    } abilities[] = {
        {true, "check outputs"},
        {device->tick_ns > 0, "take times"},
        {device->has_statistics, "report registers and code size"},
        {device->has_float64, "run f64"},
        {device->has_callable_shaders, "make indirect calls"},
        {device->has_subgroup_size_control, "fix the subgroup size"},
    };
    StringList lists[2] = {{0}, {0}};
    for (size_t i = 0; i < COUNT_OF(abilities); i++) {
        LIST_ADD(out->arena, &lists[abilities[i].has], abilities[i].what);
    }
    text_add(out, "   can        %s\n", text_join(out->arena, &lists[true], ", "));
    if (lists[false].count) {
        text_add(out, "   cannot     %s\n", text_join(out->arena, &lists[false], ", "));
    }
}

// The default comes first.
static StringList queue_list(Arena *arena, const DeviceInfo *device) {
    StringList names = {0};
    QueueKind kinds[] = {device->first_queue, device_other_queue(device, device->first_queue)};
    for (size_t i = 0; i < COUNT_OF(kinds) && kinds[i]; i++) {
        LIST_ADD(arena, &names, queue_name(kinds[i]));
    }
    return names;
}

static void add_device(Text *out, const DeviceInfo *device) {
    const DeviceLimits *limits = &device->limits;
    text_add(out, "   driver     %s, Vulkan %s\n", device->driver, device->vulkan);
    text_add(out, "   kind       %s%s\n", device_kind_name(device->kind),
             device->kind == DEVICE_SOFTWARE
                 ? ": it proves correctness, and its times tell nothing about GPUs"
                 : "");
    if (device->unusable) {
        text_add(out, "   cannot     run anything: %s\n", device->unusable);
        return;
    }
    add_abilities(out, device);
    StringList queues = queue_list(out->arena, device);
    text_add(out, "   queues     %s\n", text_join(out->arena, &queues, ", "));
    text_add(out, "   subgroups  %u threads", device->subgroup_size);
    if (device->min_subgroup_size != device->max_subgroup_size) {
        text_add(out, " (%u to %u)", device->min_subgroup_size, device->max_subgroup_size);
    }
    text_add(out, "\n   limits     %u threads and %s shared in a workgroup, %s pushed, %s in a buffer\n",
             limits->workgroup_threads, text_size(out->arena, limits->shared_bytes),
             text_size(out->arena, limits->push_bytes), text_size(out->arena, limits->storage_buffer_bytes));
}

void report_devices(Text *out, const DeviceInfo *devices, size_t count, size_t chosen) {
    for (size_t i = 0; i < count; i++) {
        text_add(out, "%s%-2zu %s%s\n", i ? "\n" : "", i, devices[i].name,
                 i == chosen && !devices[i].unusable ? "  (default)" : "");
        add_device(out, &devices[i]);
    }
}

void report_devices_json(Text *out, const DeviceInfo *devices, size_t count, size_t chosen) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const DeviceInfo *device = &devices[i];
        const DeviceLimits *limits = &device->limits;
        StringList queues = queue_list(out->arena, device);
        json_array_append_new(list,
                              json_pack("{sI ss ss ss ss sb ss? sb sb sb sb sb sI so s{sI sI sI sI}}", //
                                        "index", (json_int_t)i,                                        //
                                        "name", device->name,                                          //
                                        "driver", device->driver,                                      //
                                        "vulkan", device->vulkan,                                      //
                                        "kind", device_kind_name(device->kind),                        //
                                        "default", i == chosen && !devices[i].unusable,                //
                                        "unusable", device->unusable,                                  //
                                        "timestamps", device->tick_ns > 0,                             //
                                        "statistics", device->has_statistics,                          //
                                        "float64", device->has_float64,                                //
                                        "callable_shaders", device->has_callable_shaders,              //
                                        "subgroup_size_control", device->has_subgroup_size_control,    //
                                        "subgroup_size", (json_int_t)device->subgroup_size,            //
                                        "queues", json_of_texts(out->arena, &queues),                  //
                                        "limits",                                                      //
                                        "workgroup_threads", (json_int_t)limits->workgroup_threads,    //
                                        "shared_bytes", (json_int_t)limits->shared_bytes,              //
                                        "push_bytes", (json_int_t)limits->push_bytes,                  //
                                        "storage_buffer_bytes", (json_int_t)limits->storage_buffer_bytes));
    }
    json_print(out, json_pack("{so}", "devices", list));
}
