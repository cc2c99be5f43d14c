// The hardware that can step a world: OpenCL devices, and the processor's instruction sets. ballpit.h has the public
// calls; these are for the project's other code, such as the command line and step.c.
#ifndef BP_ENGINE_DEVICE_H
#define BP_ENGINE_DEVICE_H

#include "ballpit.h"
#include "engine/state/work.h"

// Returns the description of an OpenCL device, or NULL if the number is past the last.
const bp_device_info *bp_device_get_info(size_t number);

// Checks that a string has a form that bp_world_set_device accepts. The device need not exist.
bp_status bp_device_check_name(const char *device);

// Returns whether this build and this processor can run an instruction set.
bool bp_device_has_simd(bp_simd simd);

// Chooses the back end for a step or a search for overlaps, the device's or the host's, and calls its `prepare`.
bp_status bp_device_prepare(bp_world *world);

#endif
