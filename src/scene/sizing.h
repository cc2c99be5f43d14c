// Works out the sizes and counts that a scene does not specify. The number of balls, their radius, the packing (the
// fraction of the area that they cover) and the box are related, so any three determine the fourth. The radius is
// derived only if the other three are all set explicitly. The scene's balls are divided among its groups, and a group
// inherits the scene's value for each option that it does not set.
#ifndef BP_SCENE_SIZING_H
#define BP_SCENE_SIZING_H

#include "scene/scene.h"

// Copies the options that the user set, in `overrides`, to the scene. If packing, balls and box would then all be set,
// where the scene had left one open, one of the scene's own values is dropped so that it can be derived. Packing is
// dropped first, then balls, then box. A value from `overrides` is never dropped.
void bp_sizing_merge(bp_scene *scene, const bp_options *overrides);

// Returns the area that `balls` balls are expected to cover, if their radii follow the options.
double bp_sizing_area(const bp_options *options, uint64_t balls);

// Call after bp_sizing_merge. Sets the scene's box, and the count, radius, mass and temperature of each generated group
// of balls. A scene with no group, not even one read from a file, gets a default group. options.balls is then the sum
// of the counts. Errors: ARGUMENT, LIMIT.
bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *overrides);

#endif
