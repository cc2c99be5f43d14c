// Runs LeakSanitizer early, in builds that have it. Once an OpenGL driver is unloaded, the memory that its globals
// pointed to looks leaked. Calling bp_leaks_check just before the driver is unloaded reports only real leaks, and
// replaces the check at exit.
#ifndef BP_RENDER_LEAKS_H
#define BP_RENDER_LEAKS_H

#if defined(__SANITIZE_ADDRESS__)
#define BP_LEAKS_CHECKED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BP_LEAKS_CHECKED
#endif
#endif

#ifdef BP_LEAKS_CHECKED
#include <sanitizer/lsan_interface.h>
#endif

static inline void bp_leaks_check(void)
{
#ifdef BP_LEAKS_CHECKED
    __lsan_do_leak_check();
#endif
}

#endif
