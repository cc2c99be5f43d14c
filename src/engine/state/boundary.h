// Converts between the public bp_boundary and one boolean for each axis. Axis 0 is x, and axis 1 is y.
#ifndef BP_ENGINE_STATE_BOUNDARY_H
#define BP_ENGINE_STATE_BOUNDARY_H

#include "ballpit.h"

#include <stdbool.h>

static inline bool bp_boundary_is_periodic(bp_boundary boundary, int axis)
{
    return boundary == BP_BOUNDARY_PERIODIC || boundary == (axis ? BP_BOUNDARY_PERIODIC_Y : BP_BOUNDARY_PERIODIC_X);
}

static inline bp_boundary bp_boundary_of(bool periodic_x, bool periodic_y)
{
    return periodic_x   ? (periodic_y ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_PERIODIC_X)
           : periodic_y ? BP_BOUNDARY_PERIODIC_Y
                        : BP_BOUNDARY_WALLS;
}

#endif
