// What this machine can step a world on.
#ifndef BP_ENGINE_DEVICES_H
#define BP_ENGINE_DEVICES_H

#include "ballpit.h"
#include "engine/state/work.h"

// An OpenCL device by its number, or NULL past the last.
const bp_device_facts *bp_devices_get(size_t number);

// Whether bp_world_set_device would understand a name.
bp_status bp_devices_check_name(const char *device);

// Whether this build and this processor can run an instruction set.
bool bp_devices_have_simd(bp_simd simd);

#endif
