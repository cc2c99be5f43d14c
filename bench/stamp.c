#include "bench/stamp.h"

#include "ballpit.h"
#include "base/platform.h"

#include <stdio.h>
#include <sys/utsname.h>

bp_stamp bp_stamp_take(void)
{
    bp_stamp stamp = {
        .processors = bp_platform_processors(),
        .memory = (double)bp_platform_memory(),
        .system = "unknown",
        .version = bp_version(),
        .compiler = BP_COMPILER,
        .build = BP_BUILD,
    };
    bp_platform_processor_name(stamp.processor, sizeof stamp.processor);
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(stamp.system, sizeof stamp.system, "%.64s %.64s", system.sysname, system.machine);
    return stamp;
}

void bp_stamp_describe(const bp_stamp *stamp, char *text, size_t size)
{
    snprintf(text, size, "ballpit %s (%s, %s) on %s, %d processor%s, %.3g GiB, %s%s%s", stamp->version, stamp->compiler,
             stamp->build, stamp->processor, stamp->processors, stamp->processors == 1 ? "" : "s",
             stamp->memory / (1 << 30), stamp->system, stamp->renderer ? "; drawn by " : "",
             stamp->renderer ? stamp->renderer : "");
}
