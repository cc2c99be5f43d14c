// Between the caller's balls and the engine's records: the limits, and the rounding.
#ifndef BP_ENGINE_STATE_RECORD_H
#define BP_ENGINE_STATE_RECORD_H

#include "engine/state/box.h"
#include "engine/state/store.h"

#define BP_ID_LIMIT ((uint64_t)1 << 63)

// Checks all but the id. The message names the cause, and not the ball.
bp_status bp_record_check(const bp_box *box, const bp_ball *ball);

bp_record bp_record_from_ball(const bp_box *box, const bp_ball *ball, uint64_t id);
bp_ball bp_record_to_ball(const bp_box *box, const bp_record *record);

#endif
