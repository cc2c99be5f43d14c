// Given to the loader by LD_AUDIT, this makes a machine look as if it had no libcsv, inih or libgomp: they can be found
// only inside the Python package. See rtld-audit(7).
#include <stdint.h>
#include <string.h>

unsigned la_version(unsigned version);
const char *la_objsearch(const char *name, const uintptr_t *cookie, unsigned flag);

unsigned la_version(unsigned version)
{
    return version;
}

// The loader asks about the bare name first, and then about each path that it would try.
const char *la_objsearch(const char *name, const uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    (void)flag;
    if (strstr(name, "/site-packages/ballpit/"))
        return name;
    return strstr(name, "/libcsv.") || strstr(name, "/libinih.") || strstr(name, "/libgomp.") ? NULL : name;
}
