// A checkpoint's records: the engine's own words, so that nothing is rounded on the way.
#include "engine/checkpoint/checkpoint.h"

#include "engine/balls.h"
#include "engine/rules/touch.h"
#include "engine/state/record.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

enum { WORD = 4, BATCH = 256 };

// The order in the file, which stays as it is if bp_column_id changes.
static const bp_column_id order[] = {BP_COLUMN_ID_LOW, BP_COLUMN_ID_HIGH, BP_COLUMN_X,       BP_COLUMN_Y,
                                     BP_COLUMN_VX,     BP_COLUMN_VY,      BP_COLUMN_RADIUS,  BP_COLUMN_MASS,
                                     BP_COLUMN_COLOUR, BP_COLUMN_TYPE,    BP_COLUMN_TOUCHED, BP_COLUMN_BOUNCES,
                                     BP_COLUMN_LAPS_X, BP_COLUMN_LAPS_Y};

_Static_assert(sizeof order / sizeof *order == BP_COLUMN_COUNT &&
                   WORD * BP_COLUMN_COUNT == BP_CHECKPOINT_LONG_RECORD_SIZE,
               "a new field of the balls needs a new version");

size_t bp_checkpoint_record_size(const bp_world *world)
{
    return bp_world_get_unwrapping(world) ? BP_CHECKPOINT_LONG_RECORD_SIZE : BP_CHECKPOINT_RECORD_SIZE;
}

void bp_checkpoint_pack_records(const bp_world *world, size_t first, size_t count, uint8_t *records)
{
    size_t words = bp_checkpoint_record_size(world) / WORD;
    bp_balls_fetch(world);
    for (size_t slot = first; slot < first + count; slot++) {
        bp_record record = bp_balls_get_record(world, slot);
        for (size_t i = 0; i < words; i++, records += WORD)
            bp_checkpoint_put(records, record.words[order[i]].bits, WORD);
    }
}

uint64_t bp_checkpoint_sum(const bp_checkpoint_layout *layout, const uint8_t *records, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += XXH3_64bits(records + i * layout->record_size, layout->record_size);
    return sum;
}

static bp_status check_record(const bp_world *world, const bp_record *record)
{
    const bp_box *box = &world->box;
    bp_ball ball = bp_record_to_ball(box, record);
    bool possible = ball.id < world->history.next_id && isfinite(ball.vx) && isfinite(ball.vy);
    for (int axis = 0; axis < 2; axis++) {
        int32_t position = record->words[BP_COLUMN_X + axis].fixed;
        possible &= position >= 0 && position <= box->size[axis] - (box->period[axis] != 0);
    }
    ball.vx = ball.vy = 0; // a run may pass the limit on the speeds that a caller gives
    if (possible && bp_record_check(box, &ball) == BP_OK)
        return BP_OK;
    return bp_error_set(BP_ERROR_FORMAT, "it is damaged: ball %" PRIu64 ": %s", ball.id,
                        possible ? bp_error_message() : "its id, position or velocity is impossible");
}

bp_status bp_checkpoint_add_records(bp_world *world, const bp_checkpoint_layout *layout, const uint8_t *records,
                                    size_t count)
{
    bp_status status = BP_OK;
    for (size_t first = 0; first < count && status == BP_OK; first += BATCH) {
        bp_record batch[BATCH];
        size_t size = count - first < BATCH ? count - first : BATCH;
        for (bp_record *record = batch; record < batch + size; record++) {
            *record = (bp_record){0};
            for (size_t i = 0; i < layout->record_size / WORD; i++, records += WORD)
                record->words[order[i]].bits = (uint32_t)bp_checkpoint_get(records, WORD);
            uint32_t *touched = &record->words[BP_COLUMN_TOUCHED].bits;
            if (layout->version == 1 && *touched) // which kept the substep, and no age
                *touched = bp_touch_word(1, *touched);
            if ((status = check_record(world, record)) != BP_OK)
                return status;
            // The search for pairs relies on this bound. If it does not hold, the next step measures it afresh.
            float vx = record->words[BP_COLUMN_VX].real;
            float vy = record->words[BP_COLUMN_VY].real;
            if (vx * vx + vy * vy > world->control.top_speed_squared)
                bp_balls_changed(world, BP_CHANGED_VALUES);
        }
        status = bp_balls_add_records(world, batch, size);
    }
    return status;
}
