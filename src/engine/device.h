// Which back end steps a world: its device's, or the host's.
#ifndef BP_ENGINE_DEVICE_H
#define BP_ENGINE_DEVICE_H

#include "engine/world.h"

// Selects the back end for a step or a survey, and has it prepare.
bp_status bp_device_prepare(bp_world *world);

#endif
