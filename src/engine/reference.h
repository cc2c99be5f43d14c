// The reference back end (backend.h): the definition of a substep, written as plainly as possible. It takes time in
// proportion to the square of the number of balls. Tests require every other back end to give the same results, bit for
// bit.
#ifndef BP_ENGINE_REFERENCE_H
#define BP_ENGINE_REFERENCE_H

#include "engine/world.h"

extern const bp_backend bp_reference_backend;

// Frees the back end's scratch memory, if the world has ever used it.
void bp_reference_destroy(bp_world *world);

#endif
