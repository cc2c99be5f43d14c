// Which back end steps a world: its device's, or the host's.
#ifndef BP_ENGINE_DEVICE_H
#define BP_ENGINE_DEVICE_H

#include "engine/world.h"

// Refuses what bp_world_set_device would for its form.
bp_status bp_device_check_word(const char *device);

// Selects the back end for a step or a survey, and has it prepare.
bp_status bp_device_prepare(bp_world *world);

#endif
