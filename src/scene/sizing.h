// Works out what a scene leaves open. The number of balls, their radius, the packing and the box are related, so that
// any three give the fourth. The scene's balls are divided among its groups, and each group takes from the scene's
// options the keys that it does not set itself.
#ifndef BP_SCENE_SIZING_H
#define BP_SCENE_SIZING_H

#include "scene/scene.h"

// Overrides the scene's options with those in `typed`. If that makes balls, packing and box all given, one that was not
// in `typed` is marked as not given: the first such of packing, balls and box.
void bp_sizing_merge(bp_scene *scene, const bp_options *typed);

// Returns the area that a number of balls cover, with the radii in the options.
double bp_sizing_area(const bp_options *options, uint64_t balls);

// Gives the scene a box and at least one group of either kind, and gives every group a count, radius, mass and
// temperature. options.balls is then the sum of the counts. Errors: ARGUMENT, LIMIT.
bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *typed);

#endif
