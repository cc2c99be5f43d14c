// Settles what a scene leaves open. The number of balls, their packing and the box are tied, so that any two give the
// third; and a group takes from the scene's options what it does not say itself.
#ifndef BP_SCENE_SIZING_H
#define BP_SCENE_SIZING_H

#include "scene/scene.h"

// Lays what was typed over the scene's options. If balls, packing and box are then all given, one that was not typed
// gives way.
void bp_sizing_merge(bp_scene *scene, const bp_options *typed);

// The area that so many balls of the options' radii cover.
double bp_sizing_area(const bp_options *options, uint64_t balls);

// Afterwards the scene has a box, and at least one group of either kind; and every group has a count, radius, mass and
// heat. Errors: ARGUMENT, LIMIT.
bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *typed);

#endif
