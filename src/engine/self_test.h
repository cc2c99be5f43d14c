// The test that an OpenCL device must pass before it is used. It must step a small world to the same bits as the CPU,
// and correctly round the float divisions and square roots that are hardest to round.
#ifndef BP_ENGINE_SELF_TEST_H
#define BP_ENGINE_SELF_TEST_H

#include "ballpit.h"

// Creates the test's world. The caller destroys it, even after a failure.
bp_status bp_self_test_create(bp_world **world);

// Tests the device with this number. The message of a failure says what was wrong.
bp_status bp_self_test_run(size_t number);

#endif
