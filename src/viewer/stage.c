#include "viewer/stage.h"

#include <stdlib.h>

#define USUAL_STEPS_PER_SECOND 60

static bp_status remove_all(bp_world *world)
{
    size_t count = bp_world_count(world);
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    if (!ids)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to empty the scene");
    bp_status status = bp_world_list_ids(world, ids, count);
    if (status == BP_OK)
        status = bp_world_remove(world, ids, count);
    free(ids);
    return status;
}

static bp_status open_pane(bp_stage *stage, int pane)
{
    const bp_cast *cast = &stage->cast;
    bp_start *start = &stage->starts[pane];
    bp_status status = cast->starter(cast->scene, &cast->typed, start);
    if (status == BP_OK && cast->compare)
        status = bp_world_set_mode(start->world, pane == 0 ? BP_MODE_ELASTIC : BP_MODE_SWAP);
    if (status == BP_OK && cast->has_pointer && start->hints.spawn && !bp_options_given(&cast->typed, BP_OPTION_BALLS))
        status = remove_all(start->world);
    if (status == BP_OK) {
        bp_inspect_track_touches(start->world, true);
        stage->meters[pane] = bp_meter_start(start->world);
    }
    return status;
}

bp_status bp_stage_open(bp_stage *stage, const bp_cast *cast)
{
    *stage = (bp_stage){.cast = *cast, .pane_count = cast->compare ? 2 : 1};
    bp_status status = BP_OK;
    for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++)
        status = open_pane(stage, pane);
    if (status != BP_OK)
        bp_stage_close(stage);
    stage->warmup_left = stage->starts[0].options.warmup;
    return status;
}

void bp_stage_close(bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++)
        bp_world_destroy(stage->starts[pane].world);
    stage->pane_count = 0;
}

bp_status bp_stage_restart(bp_stage *stage)
{
    bp_stage fresh;
    bp_status status = bp_stage_open(&fresh, &stage->cast);
    if (status == BP_OK) {
        bp_stage_close(stage);
        *stage = fresh;
    }
    return status;
}

bp_status bp_stage_step(bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++) {
        bp_status status = bp_meter_step(&stage->meters[pane], stage->starts[pane].world);
        if (status != BP_OK)
            return status;
    }
    if (stage->warmup_left == 0)
        stage->steps++;
    else if (--stage->warmup_left == 0)
        for (int pane = 0; pane < stage->pane_count; pane++)
            stage->meters[pane] = bp_meter_start(stage->starts[pane].world);
    return BP_OK;
}

double bp_stage_pace(const bp_stage *stage)
{
    const bp_start *start = &stage->starts[0];
    return start->hints.pace > 0 ? start->hints.pace : USUAL_STEPS_PER_SECOND * bp_world_get_dt(start->world);
}

void bp_stage_close_interval(bp_stage *stage, double seconds)
{
    for (int pane = 0; pane < stage->pane_count; pane++)
        bp_meter_close_interval(&stage->meters[pane], stage->starts[pane].world, seconds);
}

bp_status bp_stage_capture(bp_stage *stage, bp_moment *moment)
{
    moment->pane_count = stage->pane_count;
    moment->warming_up = stage->warmup_left > 0;
    bp_status status = BP_OK;
    for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++) {
        moment->readouts[pane] = bp_meter_read(&stage->meters[pane], stage->starts[pane].world);
        status = bp_snapshot_take(&moment->snapshots[pane], stage->starts[pane].world);
    }
    return status;
}

void bp_stage_free_moment(bp_moment *moment)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        bp_snapshot_free(&moment->snapshots[pane]);
}
