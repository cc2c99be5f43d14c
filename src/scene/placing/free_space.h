// Estimates how many balls could stand between a region's obstacles, in a time that does not grow with the region, so
// that a hopeless group is refused before any of it is thrown in.
#ifndef BP_SCENE_PLACING_FREE_SPACE_H
#define BP_SCENE_PLACING_FREE_SPACE_H

#include "scene/placing/line_tree.h"
#include "scene/random.h"

// False only if there is room for far fewer than `count` balls of that radius. *room gets about how many.
bool bp_free_space_may_hold(const bp_line_tree *lines, const bp_region *region, double radius, uint64_t count,
                            bp_stream stream, double *room);

#endif
