// The part of worlds.h that steps, saves and looks at the worlds. starting.c has the rest.
#include "viewer/worlds.h"

#include "engine/instrument.h"
#include "viewer/thread.h"

#include <math.h>
#include <string.h>

enum { TRAILED_BALLS = 30000 }; // a trail gains a point in every step for up to this many, and more seldom for more

double bp_worlds_time(const bp_worlds *worlds)
{
    const bp_experiment *experiment = &worlds->experiment;
    if (experiment->source.playback != BP_PLAYBACK_PLAYING)
        return bp_world_measure(worlds->starts[0].world, BP_QUANTITY_TIME);
    bp_frame_stamp stamp = experiment->stamp;
    return !isnan(stamp.time) ? stamp.time : !isnan(stamp.step) ? stamp.step : (double)experiment->source.frame + 1;
}

bp_status bp_worlds_keep_start(bp_worlds *worlds)
{
    bp_experiment *experiment = &worlds->experiment;
    bp_world_copy *copy = NULL;
    bp_status status = experiment->rearranged ? bp_worlds_copy(worlds->starts[0].world, &copy) : BP_OK;
    experiment->rearranged = false;
    if (copy) {
        bp_worlds_release_copy(experiment->start);
        experiment->start = copy;
        experiment->temperature = 0;
        experiment->origin_count = 0;
    }
    return status;
}

static bp_status step_pane(bp_worlds *worlds, int pane)
{
    bp_world *world = worlds->starts[pane].world;
    bp_instrument_between_substeps(world, bp_thread_yield);
    bp_status status = bp_meter_step(&worlds->meters[pane], world, &worlds->experiment.info.hints);
    if (status == BP_OK && worlds->experiment.steps % (1 + bp_world_count(world) / TRAILED_BALLS) == 0)
        status = bp_trail_follow(&worlds->trails[pane], world);
    return status;
}

bp_status bp_worlds_step(bp_worlds *worlds)
{
    bp_experiment *experiment = &worlds->experiment;
    if (experiment->info.frame_count > 0)
        return bp_worlds_show_frame(worlds, (experiment->source.frame + 1) % experiment->info.frame_count);
    bp_status status = bp_worlds_keep_start(worlds);
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++)
        status = step_pane(worlds, pane);
    if (status != BP_OK) {
        experiment->timeline = ++worlds->serial; // a part of the step may have been taken
        return status;
    }
    if (experiment->warmup_left == 0) {
        experiment->steps++;
    } else if (--experiment->warmup_left == 0) {
        for (int pane = 0; pane < worlds->pane_count; pane++) {
            worlds->meters[pane] = bp_meter_start(worlds->starts[pane].world);
            worlds->meters[pane].wants_maxwell_distance = worlds->pane_count > 1;
        }
    }
    return BP_OK;
}

void bp_worlds_note_edit(bp_worlds *worlds)
{
    worlds->experiment.timeline = ++worlds->serial;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        worlds->meters[pane].edited = true;
        worlds->observers[pane].mean.valid = false;
    }
}

void bp_worlds_close_interval(bp_worlds *worlds, double seconds)
{
    for (int pane = 0; pane < worlds->pane_count; pane++)
        bp_meter_close_interval(&worlds->meters[pane], worlds->starts[pane].world, seconds);
}

void bp_worlds_attach_hints(bp_worlds *worlds)
{
    bp_hints hints = worlds->experiment.info.hints;
    hints.pace_factor = worlds->pace_factor;
    if (worlds->colouring != BP_COLOURING_AUTOMATIC)
        hints.colouring = worlds->colouring;
    bp_hints_attach(&hints, worlds->starts[0].world);
}

void bp_worlds_note_saved(bp_worlds *worlds, const char *path)
{
    if (!bp_files_hold_walls(path) && bp_census_has_special_walls(worlds->starts[0].world))
        return;
    worlds->experiment.unsaved = false;
    worlds->experiment.filed = ++worlds->serial;
}

bp_status bp_worlds_save(bp_worlds *worlds, const char *path)
{
    const bp_scene_source *source = &worlds->experiment.source;
    bp_worlds_attach_hints(worlds);
    bool replaces = bp_files_exist(path);
    bp_scene_name *name = NULL;
    bp_status status = bp_worlds_keep_name(worlds, path, &name);
    if (!name || (status = source->saver(source->scene, &source->typed, path, worlds->starts[0].world)) != BP_OK)
        return status;
    name->experiment = worlds->experiment.id;
    if (replaces)
        worlds->last_replacing = ++worlds->serial;
    bp_worlds_note_saved(worlds, path);
    return BP_OK;
}

bp_status bp_worlds_rescue(bp_worlds *worlds, char path[BP_PATH_SIZE])
{
    path[0] = '\0';
    if (!worlds->experiment.unsaved)
        return BP_OK;
    bp_files_name_rescue(path);
    return bp_worlds_save(worlds, path);
}

static bp_status take_pictures(bp_worlds *worlds, const bp_frame_request *request, bp_frame_data *frame)
{
    bp_lens lens = request->lens;
    bp_status status = BP_OK;
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        bp_world *world = worlds->starts[pane].world;
        bp_trail *trail = &worlds->trails[pane];
        if (trail->id != request->inspected)
            *trail = (bp_trail){.id = request->inspected};
        status = bp_trail_follow(trail, world);
        if (pane == 0 && request->following && trail->found)
            lens.camera.centre = bp_snapshot_place(&frame->snapshots[0], &trail->ball, 0);
        if (status == BP_OK)
            status = bp_snapshot_take(&frame->snapshots[pane], &worlds->observers[pane], world, &lens, &worlds->scales);
    }
    if (status == BP_OK && request->inspected_wall != BP_NO_WALL &&
        bp_world_read_wall(worlds->starts[0].world, request->inspected_wall, &frame->wall) != BP_OK)
        frame->wall.id = BP_NO_WALL;
    return status;
}

bp_status bp_worlds_capture(bp_worlds *worlds, const bp_frame_request *request, bp_frame_data *frame)
{
    const bp_experiment *experiment = &worlds->experiment;
    frame->info = experiment->info;
    frame->pane_count = worlds->pane_count;
    frame->playing = experiment->source.frame;
    frame->stamp = experiment->stamp;
    frame->warming_up = experiment->warmup_left > 0;
    frame->unsaved = experiment->unsaved;
    frame->wall.id = BP_NO_WALL;
    bp_status status = BP_OK;
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        bp_world *world = worlds->starts[pane].world;
        bp_snapshot *snapshot = &frame->snapshots[pane];
        status = bp_snapshot_sample(snapshot, &worlds->observers[pane], world, BP_METER_SAMPLE, &worlds->scales);
        if (status == BP_OK)
            status = bp_meter_read(&worlds->meters[pane], world, bp_worlds_time(worlds), snapshot, &frame->info.hints);
        frame->readouts[pane] = worlds->meters[pane].readout;
    }
    if (status == BP_OK && request && request->opening == experiment->info.opening)
        status = take_pictures(worlds, request, frame);
    memcpy(frame->trails, worlds->trails, sizeof frame->trails);
    frame->scales = worlds->scales;
    return status;
}

void bp_worlds_free_frame(bp_frame_data *frame)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        bp_snapshot_free(&frame->snapshots[pane]);
}
