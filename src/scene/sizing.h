// Works out the sizes and counts that a scene does not specify. The number of balls, their radius, the packing (the
// fraction of the area that they cover) and the box are related, so that any three give the fourth. The scene's balls
// are divided among its groups, and each group takes from the scene's options the keys that it does not set itself.
#ifndef BP_SCENE_SIZING_H
#define BP_SCENE_SIZING_H

#include "scene/scene.h"

// Copies the options that are given in `overrides` to the scene. If that makes balls, packing and box all given, one of
// them is marked as not given again: the first of packing, balls and box that `overrides` does not give.
void bp_sizing_merge(bp_scene *scene, const bp_options *overrides);

// Returns the area that a number of balls cover, with the radii in the options.
double bp_sizing_area(const bp_options *options, uint64_t balls);

// Gives the scene a box and at least one group or file group, and gives every group a count, radius, mass and
// temperature. options.balls is then the sum of the counts. Errors: ARGUMENT, LIMIT.
bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *overrides);

#endif
