// Steps the viewer's worlds, saves them, and captures the data from which a picture is drawn. worlds.h defines the
// terms, and worlds_open.c builds the worlds.
#include "viewer/worlds.h"

#include "engine/inspect.h"
#include "engine/instrument.h"
#include "engine/measure/gather.h"
#include "viewer/thread.h"

#include <math.h>
#include <string.h>

#define TRAIL_SPACING 0.1 // the least distance between the points of a trail, in radii of its ball

// Finding a ball costs a pass over the world, so a trail is updated only every (1 + balls / TRAILED_BALLS) steps.
enum { TRAILED_BALLS = 30000 };

// ---- Stepping -------------------------------------------------------------------------------------------------------

// Finds the trail's ball. If the ball has moved, its previous position is added to the trail, unless that is too close
// to the trail's last point.
static bp_status update_trail(bp_trail *trail, bp_world *world)
{
    if (trail->id == BP_NO_BALL)
        return BP_OK;
    double unit = bp_inspect_unit(world);
    bp_body old = trail->ball.body;
    bool was_found = trail->found;
    bp_gather_filter wanted = BP_GATHER_ALL;
    wanted.id = trail->id;
    size_t found = 0;
    bp_status status = bp_gather(world, wanted, &trail->ball, 1, &found);
    trail->found = found == 1;

    const int32_t *now = trail->ball.body.position;
    bp_point position = {old.position[0] * unit, old.position[1] * unit};
    const bp_point *last = &trail->points[(trail->count - 1) % BP_TRAIL_LENGTH];
    if (was_found && (now[0] != old.position[0] || now[1] != old.position[1]) &&
        (trail->count == 0 || hypot(position.x - last->x, position.y - last->y) > TRAIL_SPACING * old.radius))
        trail->points[trail->count++ % BP_TRAIL_LENGTH] = position;
    return status;
}

double bp_worlds_time(const bp_worlds *worlds)
{
    const bp_experiment *experiment = &worlds->experiment;
    if (experiment->source.playback != BP_PLAYBACK_PLAYING)
        return bp_world_measure(worlds->starts[0].world, BP_QUANTITY_TIME);
    bp_frame_stamp stamp = experiment->stamp;
    return !isnan(stamp.time) ? stamp.time : !isnan(stamp.step) ? stamp.step : (double)experiment->source.frame + 1;
}

bool bp_worlds_can_back_up(const bp_worlds *worlds)
{
    return bp_world_count(worlds->starts[0].world) <= BP_MAX_BACKUP_BALLS;
}

bp_status bp_worlds_back_up_start(bp_worlds *worlds)
{
    bp_experiment *experiment = &worlds->experiment;
    bp_backup *backup = NULL;
    bp_status status = experiment->start_outdated ? bp_backup_create(worlds->starts, 1, &backup) : BP_OK;
    experiment->start_outdated = false;
    if (backup) {
        bp_backup_release(experiment->custom_start);
        experiment->custom_start = backup;
        // The backup already has the temperature and the walls' offsets, so Restart need not set them again.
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
        status = update_trail(&worlds->trails[pane], world);
    return status;
}

bp_status bp_worlds_step(bp_worlds *worlds)
{
    bp_experiment *experiment = &worlds->experiment;
    if (bp_worlds_is_playback(&experiment->info))
        return bp_worlds_show_frame(worlds, (experiment->source.frame + 1) % experiment->info.frame_count);
    bp_status status = bp_worlds_back_up_start(worlds);
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++)
        status = step_pane(worlds, pane);
    if (status != BP_OK) {
        experiment->timeline = ++worlds->serial; // the failed step may have changed the worlds
        return status;
    }
    if (experiment->warmup_left == 0) {
        experiment->steps++;
    } else if (--experiment->warmup_left == 0) {
        for (int pane = 0; pane < worlds->pane_count; pane++)
            worlds->meters[pane] = bp_meter_start(worlds->starts[pane].world, worlds->pane_count > 1);
    }
    return BP_OK;
}

void bp_worlds_note_edit(bp_worlds *worlds)
{
    worlds->experiment.timeline = ++worlds->serial;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        worlds->meters[pane].edited = true;
        worlds->snapshot_histories[pane].field.valid = false;
    }
}

void bp_worlds_close_interval(bp_worlds *worlds, double seconds)
{
    for (int pane = 0; pane < worlds->pane_count; pane++)
        bp_meter_close_interval(&worlds->meters[pane], worlds->starts[pane].world, seconds);
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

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
    if (!bp_files_stores_walls(path) && bp_census_has_custom_walls(worlds->starts[0].world))
        return;
    worlds->experiment.unsaved = false;
    worlds->experiment.saved_serial = ++worlds->serial;
}

bp_status bp_worlds_save(bp_worlds *worlds, const char *path)
{
    const bp_scene_source *source = &worlds->experiment.source;
    bp_worlds_attach_hints(worlds);
    bool replaces = bp_files_exist(path);
    bp_scene_name *name = NULL;
    bp_status status = bp_worlds_intern_name(worlds, path, &name);
    if (!name || (status = source->saver(source->scene, &source->overrides, path, worlds->starts[0].world)) != BP_OK)
        return status;
    name->experiment = worlds->experiment.id;
    if (replaces)
        worlds->overwrite_serial = ++worlds->serial;
    bp_worlds_note_saved(worlds, path);
    return BP_OK;
}

bp_status bp_worlds_autosave(bp_worlds *worlds, char path[BP_PATH_SIZE])
{
    path[0] = '\0';
    if (!worlds->experiment.unsaved)
        return BP_OK;
    bp_files_autosave_name(path);
    return bp_worlds_save(worlds, path);
}

// ---- Capturing frames -----------------------------------------------------------------------------------------------

// Adds to a frame what depends on the request: the balls in sight, and the inspected ball and wall.
static bp_status take_snapshots(bp_worlds *worlds, const bp_frame_request *request, bp_frame_data *frame)
{
    bp_snapshot_view snapshot_view = request->snapshot_view;
    bp_status status = BP_OK;
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        bp_world *world = worlds->starts[pane].world;
        bp_trail *trail = &worlds->trails[pane];
        if (trail->id != request->inspected_ball)
            *trail = (bp_trail){.id = request->inspected_ball};
        status = update_trail(trail, world);
        if (pane == 0 && request->following && trail->found)
            snapshot_view.camera.centre = bp_snapshot_position(&frame->snapshots[0], &trail->ball, 0);
        if (status == BP_OK)
            status = bp_snapshot_take(&frame->snapshots[pane], &worlds->snapshot_histories[pane], world, &snapshot_view,
                                      &worlds->scales);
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
    frame->frame_index = experiment->source.frame;
    frame->stamp = experiment->stamp;
    frame->warming_up = experiment->warmup_left > 0;
    frame->unsaved = experiment->unsaved;
    frame->wall.id = BP_NO_WALL;
    bp_status status = BP_OK;
    // The panes share their colour scales, so every pane is sampled to fit the scales before any is coloured.
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        bp_world *world = worlds->starts[pane].world;
        bp_snapshot *snapshot = &frame->snapshots[pane];
        status =
            bp_snapshot_sample(snapshot, &worlds->snapshot_histories[pane], world, BP_METER_SAMPLE, &worlds->scales);
        if (status == BP_OK)
            status = bp_meter_read(&worlds->meters[pane], world, bp_worlds_time(worlds), snapshot, &frame->info.hints);
        frame->readouts[pane] = worlds->meters[pane].readout;
    }
    if (status == BP_OK && request && request->scene_serial == experiment->info.scene_serial)
        status = take_snapshots(worlds, request, frame);
    memcpy(frame->trails, worlds->trails, sizeof frame->trails);
    frame->scales = worlds->scales;
    return status;
}

void bp_worlds_free_frame(bp_frame_data *frame)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        bp_snapshot_free(&frame->snapshots[pane]);
}
