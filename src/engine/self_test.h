// The test that a device must pass before it is trusted: a small world that calls on most of the rules, and the
// divisions and square roots of floats that are hardest to round.
#ifndef BP_ENGINE_SELF_TEST_H
#define BP_ENGINE_SELF_TEST_H

#include "ballpit.h"

bp_status bp_self_test_create(bp_world **world);

// Steps two such worlds, and refuses the second's device if they come to differ, or if it rounds otherwise.
bp_status bp_self_test_compare(bp_world *on_host, bp_world *on_device);

#endif
