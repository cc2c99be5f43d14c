// A substep on the device. The caller looks for a failure of the queue; a status here is a lack of room.
#ifndef BP_ENGINE_GPU_SUBSTEP_H
#define BP_ENGINE_GPU_SUBSTEP_H

#include "engine/gpu/state.h"

// Makes room, once the balls are on the device.
bp_status bp_gpu_substep_plan(bp_world *world);

// As bp_backend's substep and survey.
bp_status bp_gpu_substep(bp_world *world, double flight);
bp_status bp_gpu_substep_survey(bp_world *world);

#endif
