// The definition of a substep, written plainly. Every other back end must equal it bit for bit.
#ifndef BP_ENGINE_REFERENCE_H
#define BP_ENGINE_REFERENCE_H

#include "engine/world.h"

extern const bp_backend bp_reference_backend;

void bp_reference_destroy(bp_world *world);

#endif
