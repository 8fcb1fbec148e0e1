// Linked into sanitized programs, so that LeakSanitizer reports our leaks and not lavapipe's. Vulkan objects
// that we fail to destroy are found by the stand-in loader instead.
#include <dlfcn.h>

// A leak can be traced to its library only while that is loaded.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libvulkan_lvp\nleak:libVkLayer\n";
}

// GCC 12's sanitizer misreads a library's thread-local block that lies 16 bytes into a page, and then
// crashes.
const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)
