// What the rest of the engine may ask of the step.
#ifndef BP_ENGINE_STEP_H
#define BP_ENGINE_STEP_H

#include "engine/world.h"

// What the substep controller would be told, were a step to start now.
bp_control_facts bp_step_facts(const bp_world *world);

#endif
