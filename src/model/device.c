#include "model/device.h"

#include "base/text.h"

const char *device_kind_name(DeviceKind kind) {
    static const char *const names[] = {
        [DEVICE_OTHER] = "other",     [DEVICE_DISCRETE] = "discrete", [DEVICE_INTEGRATED] = "integrated",
        [DEVICE_VIRTUAL] = "virtual", [DEVICE_SOFTWARE] = "software",
    };
    return names[kind];
}

const char *queue_name(QueueKind queue) {
    static const char *const names[] = {[QUEUE_GRAPHICS] = "graphics", [QUEUE_COMPUTE] = "compute"};
    return names[queue];
}

QueueKind queue_named(const char *name) {
    QueueKind queue = QUEUE_COMPUTE;
    while (queue != QUEUE_ANY && !text_equal(queue_name(queue), name)) {
        queue--;
    }
    return queue;
}

QueueKind device_queue(const DeviceInfo *device, QueueKind wanted) {
    return device->has_queue[wanted] ? wanted : device->first_queue;
}

QueueKind device_other_queue(const DeviceInfo *device, QueueKind queue) {
    QueueKind other = queue == QUEUE_GRAPHICS ? QUEUE_COMPUTE : QUEUE_GRAPHICS;
    return device->has_queue[other] ? other : QUEUE_ANY;
}
