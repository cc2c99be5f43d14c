// The device's copy of the walls, as rules/lines.h has them.
#ifndef BP_ENGINE_GPU_LINES_H
#define BP_ENGINE_GPU_LINES_H

#include "engine/gpu/state.h"

// Queues whatever has changed since the last substep.
bp_status bp_gpu_lines_send(bp_world *world);

#endif
