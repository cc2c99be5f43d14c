// Validates the caller's balls (bp_ball, in doubles), and converts them to and from the engine's records (bp_record, in
// fixed point and floats).
#ifndef BP_ENGINE_STATE_RECORD_H
#define BP_ENGINE_STATE_RECORD_H

#include "engine/state/box.h"
#include "engine/state/store.h"

#define BP_ID_LIMIT ((uint64_t)1 << 63) // every id is below this

// Checks everything except the id against the limits. The message gives the cause, and does not say which ball it was.
bp_status bp_record_check(const bp_box *box, const bp_ball *ball);

// The same check, of a velocity alone.
bp_status bp_record_check_velocity(double x, double y);

// Returns the index of the first ball that fails bp_record_check, or `count` if all pass.
size_t bp_record_find_invalid(const bp_box *box, const bp_ball *balls, size_t count);

// Rounds valid balls to records, with their positions wrapped. If `count_images` is set, the image counts (columns.h)
// get the number of periods by which each was wrapped. The ids count up from *first_id, or are the balls' own if that
// is NULL.
void bp_record_from_balls(const bp_box *box, const bp_ball *balls, size_t count, const uint64_t *first_id,
                          bool count_images, bp_record *records);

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

static inline bp_ball bp_record_read_ball(const bp_box *box, const bp_store *store, size_t slot)
{
    bp_record record = bp_store_get(store, slot);
    return bp_record_to_ball(box, &record);
}

// Rounds one component of a velocity as it is stored.
static inline float bp_record_velocity(double component)
{
    return (float)component + 0.0F; // adding zero turns -0 into 0
}

#endif
