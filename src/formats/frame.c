#include "formats/frame.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/state/boundary.h"
#include "engine/state/columns.h"

#include <stdlib.h>

typedef struct listing {
    bp_world *world;
    uint64_t ids[];
} listing;

static bp_status read_listed(void *source, size_t first, size_t count, bp_ball *balls)
{
    listing *listed = source;
    return bp_gather_by_id(listed->world, listed->ids + first, count, bp_world_get_unwrapping(listed->world), balls);
}

static bp_frame_extras survey(const listing *listed, size_t count)
{
    if (count == 0)
        return (bp_frame_extras){0};
    bp_frame_extras extras = {.lowest_id = listed->ids[0], .lowest_type = UINT32_MAX};
    const bp_column *columns = bp_inspect_columns(listed->world);
    for (size_t slot = 0; slot < count; slot++) {
        uint32_t type = bp_column_get(&columns[BP_COLUMN_TYPE], slot).bits;
        extras.lowest_type = type < extras.lowest_type ? type : extras.lowest_type;
        extras.highest_type = type > extras.highest_type ? type : extras.highest_type;
        extras.coloured |= bp_column_get(&columns[BP_COLUMN_COLOUR], slot).bits != 0;
    }
    return extras;
}

bp_status bp_frame_take(bp_frame *frame, bp_world *world)
{
    size_t count = bp_inspect_own_count(world);
    listing *listed = malloc(sizeof *listed + count * sizeof *listed->ids);
    bp_boundary boundary = bp_world_get_boundary(world);
    *frame = (bp_frame){.periodic = {bp_boundary_is_periodic(boundary, 0), bp_boundary_is_periodic(boundary, 1)},
                        .unit = bp_inspect_unit(world),
                        .step = bp_world_total(world, BP_TOTAL_STEPS),
                        .time = bp_world_measure(world, BP_QUANTITY_TIME),
                        .count = count,
                        .read = read_listed,
                        .source = listed};
    if (!listed)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory putting %zu balls in order", count);
    bp_world_get_box(world, &frame->corner[0], &frame->corner[1], &frame->side[0], &frame->side[1]);
    listed->world = world;
    bp_status status = bp_world_list_ids(world, listed->ids, count);
    if (status == BP_OK)
        frame->extras = survey(listed, count);
    frame->extras.unwrapped = bp_world_get_unwrapping(world) != 0;
    return status;
}

void bp_frame_release(bp_frame *frame)
{
    free(frame->source);
    frame->source = NULL;
}
