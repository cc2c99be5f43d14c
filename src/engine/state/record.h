// Between the caller's balls and the engine's records: the limits, and the rounding.
#ifndef BP_ENGINE_STATE_RECORD_H
#define BP_ENGINE_STATE_RECORD_H

#include "engine/state/box.h"
#include "engine/state/store.h"

#define BP_ID_LIMIT ((uint64_t)1 << 63)

// Checks all but the id. The message names the cause, and not the ball.
bp_status bp_record_check(const bp_box *box, const bp_ball *ball);

// How many balls pass that check before the first that does not.
size_t bp_record_count_sound(const bp_box *box, const bp_ball *balls, size_t count);

// The ids are the balls' own, or if `first_id` is given they count up from it.
void bp_record_from_balls(const bp_box *box, const bp_ball *balls, size_t count, const uint64_t *first_id,
                          bp_record *records);

// Gives a ball's record the laps that were taken from its position.
void bp_record_count_laps(const bp_box *box, const bp_ball *ball, bp_record *record);

static inline bp_ball bp_record_to_ball(const bp_box *box, const bp_record *record)
{
    const bp_word *words = record->words;
    return (bp_ball){.x = bp_box_coordinate(box, 0, words[BP_COLUMN_X].fixed),
                     .y = bp_box_coordinate(box, 1, words[BP_COLUMN_Y].fixed),
                     .vx = words[BP_COLUMN_VX].real,
                     .vy = words[BP_COLUMN_VY].real,
                     .radius = words[BP_COLUMN_RADIUS].real,
                     .mass = words[BP_COLUMN_MASS].real,
                     .id = (uint64_t)words[BP_COLUMN_ID_HIGH].bits << 32 | words[BP_COLUMN_ID_LOW].bits,
                     .colour = words[BP_COLUMN_COLOUR].bits,
                     .type = words[BP_COLUMN_TYPE].bits};
}

// The check and the rounding of a velocity alone.
bp_status bp_record_check_velocity(double x, double y);

static inline float bp_record_velocity(double component)
{
    return (float)component + 0.0F; // never -0
}

#endif
