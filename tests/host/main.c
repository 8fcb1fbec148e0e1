#include "host.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_UNSUPPORTED = 77 };

static const Scene *const tables[] = {kernel_scenes,  descriptor_scenes, buffer_scenes,  memory_scenes,
                                      image_scenes,   texture_scenes,    command_scenes, process_scenes,
                                      unusual_scenes, load_scenes};

void fail(const char *what, const char *detail) {
    fprintf(stderr, "host: %s: %s\n", what, detail);
    _Exit(EXIT_FAILURE);
}

void check_result(VkResult result, const char *call) {
    if (result != VK_SUCCESS) {
        char text[32];
        snprintf(text, sizeof text, "VkResult %d", result);
        fail(call, text);
    }
}

// Null past the last.
static const Scene *scene_at(uint32_t index) {
    for (uint32_t t = 0; t < COUNT_OF(tables); t++) {
        for (const Scene *scene = tables[t]; scene->name; scene++) {
            if (index-- == 0) {
                return scene;
            }
        }
    }
    return NULL;
}

static int usage(void) {
    fputs("usage: host SCENE [NUMBER...] [SCENE [NUMBER...]]...\n"
          "Prints a checksum for each scene. Exits 1 if an output is wrong, and 77 if the device can run "
          "none.\n"
          "The scene `all` stands for those with nothing after their name:\n",
          stderr);
    const Scene *scene;
    for (uint32_t i = 0; (scene = scene_at(i)); i++) {
        fprintf(stderr, "  %-22s%s\n", scene->name, scene->arguments ? scene->arguments : "");
    }
    return EXIT_USAGE;
}

static bool play(const Scene *scene, const uint32_t *numbers) {
    Host host;
    if (!host_open(&host, scene->name, scene->needs)) {
        printf("%s unsupported\n", scene->name);
        return false;
    }
    memcpy(host.numbers, numbers, sizeof host.numbers);
    scene->play(&host);
    host_close(&host);
    printf("%s %08x\n", scene->name, host.checksum);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        return usage();
    }
    setvbuf(stdout, NULL, _IOLBF, 0); // scenes fork and crash
    CHECK(volkInitialize());
    bool played = false;
    for (int word = 1; word < argc;) {
        const char *name = argv[word++];
        uint32_t numbers[3] = {0};
        for (uint32_t i = 0; i < COUNT_OF(numbers) && word < argc && isdigit(*argv[word]); i++) {
            numbers[i] = (uint32_t)strtoul(argv[word++], NULL, 10);
        }
        // This keeps the driver loaded. NVIDIA's has failed to load for about the 31st time in a process.
        VkInstance keeper = VK_NULL_HANDLE;
        if (strcmp(name, "all") == 0) {
            CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL,
                                   &keeper));
        }
        bool known = false;
        const Scene *scene;
        for (uint32_t i = 0; (scene = scene_at(i)); i++) {
            if (strcmp(name, scene->name) == 0 || (strcmp(name, "all") == 0 && !scene->arguments)) {
                known = true;
                played |= play(scene, numbers);
            }
        }
        if (keeper) {
            volkLoadInstance(keeper);
            vkDestroyInstance(keeper, NULL);
        }
        if (!known) {
            return usage();
        }
    }
    return played ? EXIT_SUCCESS : EXIT_UNSUPPORTED;
}
