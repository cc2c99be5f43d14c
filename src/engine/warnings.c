// Where the physics could not be kept.
#include "engine/world.h"

uint32_t bp_world_warnings(const bp_world *world)
{
    return world ? world->warnings : 0;
}

const char *bp_warning_message(bp_warning warning)
{
    switch (warning) {
    case BP_WARNING_OVERLAP:
        return "balls stay deeply overlapped, because they have too little room or too few substeps; they are not hard "
               "discs, and energy and pressure are not to be trusted";
    case BP_WARNING_COARSE:
        return "the fixed number of substeps lets a ball move further than the smallest radius at once, so collisions "
               "may be missed; take more, or automatic ones";
    case BP_WARNING_CRUSHED:
        return "a ball is crushed between walls that leave it no room; it stays where it is, and may end on the wrong "
               "side of one";
    default:
        return "";
    }
}
