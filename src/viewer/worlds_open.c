// Builds and replaces the viewer's worlds (see worlds.h): opening a scene, Reset, Restart, going back to a backup, and
// showing a trajectory's frames. All of these go through replace_worlds, which builds the new worlds before it destroys
// the old ones, so that a failure changes nothing.
#include "viewer/worlds.h"

#include "base/error.h"
#include "base/platform.h"
#include "engine/instrument.h"
#include "viewer/tools.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_STEPS_PER_SECOND 60 // the pace of a scene that sets none

// ---- Building one world ---------------------------------------------------------------------------------------------

static bp_status remove_all_balls(bp_world *world)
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

// Opens the source's trajectory, if it is to be played and is not open yet, and resolves BP_PLAYBACK_IF_ANY. Indexing a
// long file is slow, so the last trajectory stays open until another is needed.
static bp_status open_trajectory(bp_worlds *worlds, bp_scene_source *source)
{
    if (source->playback == BP_PLAYBACK_NONE ||
        (source->playback != BP_PLAYBACK_IF_ANY && source->scene == worlds->trajectory_name))
        return BP_OK;
    bp_trajectory_file file;
    bp_status status = bp_files_open_trajectory(source->scene, &source->overrides, &file);
    if (status != BP_OK)
        return status;
    if (!file.reader) {
        source->playback = BP_PLAYBACK_NONE;
        return BP_OK;
    }
    bp_files_close_trajectory(&worlds->trajectory);
    worlds->trajectory = file;
    worlds->trajectory_name = source->scene;
    if (source->playback == BP_PLAYBACK_IF_ANY)
        source->playback = BP_PLAYBACK_PLAYING;
    return BP_OK;
}

// Builds a world from the experiment's scene, or from the current frame of its trajectory.
static bp_status start_from_source(bp_worlds *worlds, bp_experiment *experiment, bp_start *start)
{
    const bp_scene_source *source = &experiment->source;
    if (source->playback != BP_PLAYBACK_NONE)
        return bp_files_read_frame(&worlds->trajectory, source->frame, &source->overrides, start, &experiment->stamp);
    // In a comparison, the scene "gas" gives all its balls one speed by default. With Maxwell's distribution of speeds
    // from the start, the elastic and the swap mode would look the same.
    bp_options overrides = source->overrides;
    if (source->compare && strcmp(source->scene, "gas") == 0 && !bp_options_given(&overrides, BP_OPTION_SPEEDS)) {
        overrides.speeds = BP_SPEEDS_EQUAL;
        bp_options_set_given(&overrides, BP_OPTION_SPEEDS);
    }
    bp_status status = source->starter(source->scene, &overrides, start);
    // A scene in which moving the mouse adds balls starts empty, unless the user gave a number of balls.
    if (status == BP_OK && source->has_pointer && start->hints.spawn && !bp_options_given(&overrides, BP_OPTION_BALLS))
        status = remove_all_balls(start->world);
    return status;
}

static struct bp_wall_origin *find_origin(bp_experiment *experiment, uint32_t wall)
{
    for (size_t index = 0; index < experiment->origin_count; index++)
        if (experiment->origins[index].wall == wall)
            return &experiment->origins[index];
    return NULL;
}

void bp_worlds_note_wall_origin(bp_worlds *worlds, uint32_t id)
{
    bp_experiment *experiment = &worlds->experiment;
    struct bp_wall_origin *origin = find_origin(experiment, id);
    if (!origin && experiment->origin_count < BP_MAX_WALL_ORIGINS)
        origin = &experiment->origins[experiment->origin_count++];
    bp_wall wall = {0};
    (void)bp_world_read_wall(worlds->starts[0].world, id, &wall);
    if (origin)
        *origin = (struct bp_wall_origin){id, wall.x, wall.y};
}

// For Restart: gives a new world the present walls and settings, and the temperature that the user has set. A wall that
// has a velocity goes back to where it started, and any other stays where it is. An `origin` is the offset at which a
// wall started; without one, NaN keeps the new world's offset. Walls may get new ids, so the origins of the `restarted`
// experiment are listed again.
static bp_status carry_setup_over(bp_worlds *worlds, bp_experiment *restarted, bp_world *world)
{
    bp_setup setup;
    bp_status status = bp_backup_read_setup(&setup, worlds->starts[0].world);
    const bp_wall *moved[BP_MAX_WALL_ORIGINS];
    size_t moved_count = 0;
    for (size_t index = 0; index < setup.wall_count; index++) {
        bp_wall *wall = &setup.walls[index];
        const struct bp_wall_origin *origin = find_origin(&worlds->experiment, wall->id);
        if (wall->vx == 0 && wall->vy == 0)
            continue;
        wall->x = origin ? origin->x : NAN;
        wall->y = origin ? origin->y : NAN;
        if (origin)
            moved[moved_count++] = wall;
    }
    if (worlds->pane_count > 1) // a comparison overrides the mode, so the user did not choose it
        setup.mode = bp_world_get_mode(world);
    if (status == BP_OK)
        status = bp_backup_apply_setup(&setup, world, setup.walls);
    for (restarted->origin_count = 0; restarted->origin_count < moved_count; restarted->origin_count++) {
        const bp_wall *wall = moved[restarted->origin_count];
        restarted->origins[restarted->origin_count] = (struct bp_wall_origin){wall->id, wall->x, wall->y};
    }
    bp_backup_free_setup(&setup);
    if (status == BP_OK && restarted->temperature > 0)
        status = bp_tools_set_temperature(world, worlds->meters[0].max_mass, restarted->temperature);
    return status;
}

// ---- Replacing the worlds -------------------------------------------------------------------------------------------

static void destroy_worlds(bp_worlds *worlds)
{
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        bp_world_destroy(worlds->starts[pane].world);
        bp_snapshot_free_history(&worlds->snapshot_histories[pane]);
    }
}

// Replaces the worlds and their experiment. The new worlds are loaded from `backup` or, if that is NULL, built from the
// experiment's source. With `keep_setup`, they get the old worlds' walls and settings. The meters, the trails and the
// colour scales are left to the caller.
static bp_status replace_worlds(bp_worlds *worlds, bp_experiment experiment, const bp_backup *backup, bool keep_setup)
{
    bp_status status = backup ? BP_OK : open_trajectory(worlds, &experiment.source);
    if (experiment.source.playback == BP_PLAYBACK_PLAYING)
        experiment.source.compare = false;
    int pane_count = experiment.source.compare ? 2 : 1;
    bp_start starts[BP_MAX_PANES] = {0};
    for (int pane = 0; pane < pane_count && status == BP_OK; pane++) {
        if (backup) {
            starts[pane] = worlds->starts[0];
            status = bp_backup_load(backup, pane, worlds->starts[0].world, &starts[pane].world);
        } else {
            status = start_from_source(worlds, &experiment, &starts[pane]);
        }
        if (status == BP_OK && keep_setup)
            status = carry_setup_over(worlds, &experiment, starts[pane].world);
    }
    if (status != BP_OK) {
        for (int pane = 0; pane < pane_count; pane++)
            bp_world_destroy(starts[pane].world);
        return status;
    }

    destroy_worlds(worlds);
    bp_backup_retain(experiment.custom_start);
    bp_backup_release(worlds->experiment.custom_start);
    worlds->experiment = experiment;
    worlds->pane_count = pane_count;
    for (int pane = 0; pane < pane_count; pane++) {
        bp_world *world = starts[pane].world;
        worlds->starts[pane] = starts[pane];
        worlds->snapshot_histories[pane] = bp_snapshot_start_history(world);
        bp_instrument_track_touches(world, true);
        if (pane_count > 1)
            (void)bp_world_set_mode(world, pane == 0 ? BP_MODE_ELASTIC : BP_MODE_SWAP);
    }
    return BP_OK;
}

static void forget_trails(bp_worlds *worlds)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        worlds->trails[pane] = (bp_trail){.id = BP_NO_BALL};
}

// Restarts the meters, the trails and the colour scales. A scale that the command line fixed is kept for as long as the
// scene is the same.
static void reset_measurements(bp_worlds *worlds, bool same_scene)
{
    bp_colour_scales old = worlds->scales;
    bp_colour_reset_scales(&worlds->scales);
    for (int colour_mode = 0; colour_mode < BP_COLOUR_MODE_COUNT && same_scene; colour_mode++)
        if (old.fixed[colour_mode])
            bp_colour_fix_scale(&worlds->scales, (bp_colour_mode)colour_mode, old.maxima[colour_mode]);
    forget_trails(worlds);
    for (int pane = 0; pane < worlds->pane_count; pane++)
        worlds->meters[pane] = bp_meter_start(worlds->starts[pane].world, worlds->pane_count > 1);
}

// ---- Opening a scene ------------------------------------------------------------------------------------------------

// Returns the world's gravity if that is not 0, or if the box has no floor. Otherwise it returns a gravity under which
// the balls' mean height would be about a twelfth of the box's. If all the balls have one velocity, it instead returns
// a gravity under which a ball falls the height of the box in 300 steps.
static bp_point suitable_gravity(const bp_world *world, const bp_snapshot *snapshot)
{
    bp_point present;
    bp_world_get_gravity(world, &present.x, &present.y);
    if (present.x != 0 || present.y != 0 || snapshot->periodic[1])
        return present;
    double spread = snapshot->stats.velocity_deviation, fall_time = 300 * snapshot->dt;
    return (bp_point){0, spread > 0 ? -12 * spread * spread / snapshot->height
                                    : -2 * snapshot->height / (fall_time * fall_time)};
}

// Returns the most balls that the user can ask for, or 0 if the scene fixes their number.
static uint64_t max_balls_of(bp_scene_kind kind, const bp_hints *hints)
{
    if (kind == BP_SCENE_BUILT_IN && hints->max_balls > 0)
        return hints->max_balls;
    bool is_choice = kind == BP_SCENE_BUILT_IN || (kind == BP_SCENE_FILE && !hints->has_fixed_counts);
    return is_choice ? bp_platform_memory() / BP_BYTES_PER_BALL : 0;
}

// Fills in the part of the scene's info that is measured from its balls. Sampling the balls here also fits the colour
// scales, so that the scales do not depend on how many steps pass before the first picture.
static bp_status describe_scene(bp_worlds *worlds)
{
    const bp_start *start = &worlds->starts[0];
    bp_scene_info *info = &worlds->experiment.info;
    const bp_scene_source *source = &worlds->experiment.source;
    bp_snapshot snapshot = {0};
    bp_status status =
        bp_snapshot_sample(&snapshot, &worlds->snapshot_histories[0], start->world, BP_METER_SAMPLE, &worlds->scales);
    if (status == BP_OK)
        status = bp_meter_read(&worlds->meters[0], start->world, bp_worlds_time(worlds), &snapshot, &info->hints);
    const bp_ball_stats *stats = &snapshot.stats;
    double radius = stats->count ? stats->typical_radius : fmin(snapshot.width, snapshot.height) / 40;
    double gentle_speed = radius / 20 / snapshot.dt, temperature = worlds->meters[0].readout.now[BP_METRIC_TEMPERATURE];
    info->seed = start->options.seed;
    info->max_balls = max_balls_of(info->kind, &info->hints);
    info->frame_count = source->playback == BP_PLAYBACK_PLAYING ? worlds->trajectory.frame_count : 0;
    info->extremes = worlds->snapshot_histories[0].extremes;
    info->pace = info->hints.pace > 0 ? info->hints.pace : DEFAULT_STEPS_PER_SECOND * snapshot.dt;
    info->gravity = suitable_gravity(start->world, &snapshot);
    info->temperature =
        temperature > 0 ? temperature : (stats->count ? stats->typical_mass : 1) * gentle_speed * gentle_speed;
    info->speed = fmax(fmax(stats->rms_speed, stats->falling_speed / 2), stats->rms_speed > 0 ? 0 : 2 * gentle_speed);
    info->starts_empty = stats->count == 0;
    bp_snapshot_free(&snapshot);
    return status;
}

bp_status bp_worlds_intern_name(bp_worlds *worlds, const char *text, bp_scene_name **interned)
{
    bp_scene_name *name = worlds->names;
    while (name && strcmp(name->text, text) != 0)
        name = name->next;
    if (!name) {
        size_t size = strlen(text) + 1;
        if (!(name = calloc(1, sizeof *name + size)))
            return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for the name %s", text);
        memcpy(name->text, text, size);
        name->next = worlds->names;
        worlds->names = name;
    }
    *interned = name;
    return BP_OK;
}

// Starts a new experiment from a source. With `resets_view` it gets a new scene_serial, which makes the view reset.
static bp_status open_scene(bp_worlds *worlds, bp_scene_source source, bool resets_view)
{
    const bp_scene_info old = worlds->experiment.info;
    bp_scene_name *name = NULL;
    bp_status status = bp_worlds_intern_name(worlds, source.scene, &name);
    if (!name)
        return status;
    source.scene = name->text;
    if ((status = replace_worlds(worlds, (bp_experiment){.source = source}, NULL, false)) != BP_OK)
        return status;

    bp_experiment *experiment = &worlds->experiment;
    const bp_start *start = &worlds->starts[0];
    bp_scene_kind kind = bp_files_kind(source.scene);
    experiment->id = name->experiment = ++worlds->serial;
    experiment->info =
        (bp_scene_info){.scene = source.scene,
                        .file = kind == BP_SCENE_BUILT_IN ? old.file : source.scene,
                        .scene_serial = resets_view ? ++worlds->serial : old.scene_serial,
                        .kind = kind,
                        .hints = kind == BP_SCENE_CHECKPOINT ? bp_hints_from_world(start->world) : start->hints};
    experiment->saved_serial = kind == BP_SCENE_BUILT_IN ? 0 : experiment->id;
    experiment->timeline = ++worlds->serial;
    experiment->warmup_left = experiment->source.playback == BP_PLAYBACK_PLAYING ? 0 : start->options.warmup;
    reset_measurements(worlds, source.scene == old.scene);
    return describe_scene(worlds);
}

bp_status bp_worlds_open(bp_worlds *worlds, const bp_scene_source *source)
{
    *worlds = (bp_worlds){.first_source = *source};
    bp_status status = open_scene(worlds, *source, false);
    worlds->first_source.scene = worlds->experiment.source.scene;
    if (status != BP_OK)
        bp_worlds_close(worlds);
    return status;
}

void bp_worlds_close(bp_worlds *worlds)
{
    destroy_worlds(worlds);
    bp_backup_release(worlds->experiment.custom_start);
    bp_files_close_trajectory(&worlds->trajectory);
    for (bp_scene_name *name = worlds->names, *next; name; name = next) {
        next = name->next;
        free(name);
    }
    *worlds = (bp_worlds){0};
}

// Returns the source for a scene that the user has chosen. The command line's options for the balls and the physics
// were meant for the first scene, so any other scene gets only the remaining options.
static bp_scene_source source_of_scene(const bp_worlds *worlds, const char *scene)
{
    bp_scene_source source = worlds->first_source;
    source.compare = worlds->experiment.source.compare;
    if (strcmp(scene, source.scene) == 0)
        return source;
    bp_options kept = source.overrides;
    for (int id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_table[id].topic & (BP_TOPIC_START | BP_TOPIC_PHYSICS) || id == BP_OPTION_WARMUP)
            bp_options_clear_given(&kept, (bp_option_id)id);
    source.overrides = bp_options_default();
    bp_options_overlay(&source.overrides, &kept);
    source.scene = scene;
    source.playback = BP_PLAYBACK_IF_ANY;
    return source;
}

bp_status bp_worlds_reset(bp_worlds *worlds, bp_scene_choice choice)
{
    bp_scene_source source = choice.scene ? source_of_scene(worlds, choice.scene) : worlds->experiment.source;
    if (source.playback == BP_PLAYBACK_SIMULATED)
        source.playback = BP_PLAYBACK_PLAYING;
    source.frame = 0;
    if (choice.balls) {
        source.overrides.balls = choice.balls;
        bp_options_set_given(&source.overrides, BP_OPTION_BALLS);
        // The number of balls and the packing fraction together decide the size of the box.
        if (bp_options_given(&source.overrides, BP_OPTION_PACKING))
            bp_options_clear_given(&source.overrides, BP_OPTION_BOX);
    }
    return open_scene(worlds, source, choice.scene || choice.balls);
}

// ---- Going back, and playing a trajectory ---------------------------------------------------------------------------

bp_status bp_worlds_restart(bp_worlds *worlds, bool next_seed, bool compare)
{
    bp_status status = bp_worlds_back_up_start(worlds);
    bp_experiment restarted = worlds->experiment;
    restarted.source.compare = compare;
    restarted.steps = 0;
    restarted.timeline = ++worlds->serial;
    if (next_seed) {
        restarted.source.overrides.seed = ++restarted.info.seed;
        bp_options_set_given(&restarted.source.overrides, BP_OPTION_SEED);
        restarted.custom_start = NULL;
    }
    if (status != BP_OK || (status = replace_worlds(worlds, restarted, restarted.custom_start, true)) != BP_OK)
        return status;
    worlds->experiment.warmup_left = restarted.custom_start ? 0 : worlds->starts[0].options.warmup;
    reset_measurements(worlds, true);
    return BP_OK;
}

bp_status bp_worlds_restore(bp_worlds *worlds, const bp_experiment *experiment, const bp_backup *backup)
{
    bool same_view = experiment->info.scene_serial == worlds->experiment.info.scene_serial;
    bool same_scene = experiment->info.scene == worlds->experiment.info.scene;
    bp_status status = replace_worlds(worlds, *experiment, backup, false);
    if (status != BP_OK)
        return status;
    if (!backup) {
        worlds->experiment.timeline = ++worlds->serial;
        worlds->experiment.steps = 0;
    }
    bp_colour_scales scales = worlds->scales;
    reset_measurements(worlds, same_scene);
    if (same_view)
        worlds->scales = scales;
    return BP_OK;
}

// Replaces the worlds by the same run at another time, and keeps the meters and the colour scales.
static bp_status jump(bp_worlds *worlds, const bp_experiment *experiment, const bp_backup *backup)
{
    bp_status status = replace_worlds(worlds, *experiment, backup, false);
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++)
        bp_meter_jump(&worlds->meters[pane], worlds->starts[pane].world, bp_worlds_time(worlds));
    return status;
}

bp_status bp_worlds_load(bp_worlds *worlds, const bp_backup *backup)
{
    forget_trails(worlds);
    return jump(worlds, &worlds->experiment, backup);
}

bp_status bp_worlds_show_frame(bp_worlds *worlds, size_t frame)
{
    bp_experiment next = worlds->experiment;
    if (frame != next.source.frame + 1)
        forget_trails(worlds);
    next.source.frame = frame;
    return jump(worlds, &next, NULL);
}

void bp_worlds_simulate(bp_worlds *worlds)
{
    worlds->experiment.source.playback = BP_PLAYBACK_SIMULATED;
    worlds->experiment.info.frame_count = 0;
    worlds->experiment.timeline = ++worlds->serial;
    reset_measurements(worlds, true);
}
