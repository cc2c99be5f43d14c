// The part of worlds.h that makes and replaces worlds: from a scene, from a trajectory's frame, or from a copy.
#include "viewer/worlds.h"

#include "base/error.h"
#include "base/platform.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/instrument.h"
#include "viewer/setup.h"
#include "viewer/tools.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_STEPS_PER_SECOND 60

bp_status bp_worlds_keep_name(bp_worlds *worlds, const char *text, bp_scene_name **kept)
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
    *kept = name;
    return BP_OK;
}

bp_status bp_worlds_copy(const bp_world *world, bp_world_copy **copy)
{
    bp_world_copy made = {.users = 1};
    bp_status status = bp_checkpoint_save_bytes(world, &made.bytes, &made.size);
    *copy = status == BP_OK ? malloc(sizeof **copy) : NULL;
    if (*copy) {
        **copy = made;
        return BP_OK;
    }
    free(made.bytes);
    return status != BP_OK ? status : bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to copy the world");
}

void bp_worlds_release_copy(bp_world_copy *copy)
{
    if (!copy || --copy->users > 0)
        return;
    free(copy->bytes);
    free(copy);
}

// ---- Making worlds --------------------------------------------------------------------------------------------------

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

// Indexing a long trajectory takes a while, so the last one stays open.
static bp_status open_trajectory(bp_worlds *worlds, bp_scene_source *source)
{
    if (source->playback == BP_PLAYBACK_NONE ||
        (source->playback != BP_PLAYBACK_IF_ANY && source->scene == worlds->trajectory_name))
        return BP_OK;
    bp_frame_file *file = NULL;
    bp_status status = bp_files_open_frames(source->scene, &source->typed, &file);
    if (status != BP_OK)
        return status;
    if (!file) {
        source->playback = BP_PLAYBACK_NONE;
        return BP_OK;
    }
    bp_files_close_frames(worlds->trajectory);
    worlds->trajectory = file;
    worlds->trajectory_name = source->scene;
    if (source->playback == BP_PLAYBACK_IF_ANY)
        source->playback = BP_PLAYBACK_PLAYING;
    return BP_OK;
}

static bp_status start_from_source(bp_worlds *worlds, bp_experiment *experiment, bp_start *start)
{
    const bp_scene_source *source = &experiment->source;
    if (source->playback != BP_PLAYBACK_NONE)
        return bp_files_read_frame(worlds->trajectory, source->frame, &source->typed, start, &experiment->stamp);
    // A gas that starts with Maxwell's speeds looks the same under both rules, so a comparison starts it at one speed.
    bp_options typed = source->typed;
    if (source->compare && strcmp(source->scene, "gas") == 0 && !bp_options_given(&typed, BP_OPTION_SPEEDS)) {
        typed.speeds = BP_SPEEDS_EQUAL;
        bp_options_mark(&typed, BP_OPTION_SPEEDS);
    }
    bp_status status = source->starter(source->scene, &typed, start);
    if (status == BP_OK && source->has_pointer && start->hints.spawn && !bp_options_given(&typed, BP_OPTION_BALLS))
        status = remove_all(start->world);
    return status;
}

// A checkpoint does not say how the work is done, so that is taken from the world which it replaces.
static bp_status start_from_copy(const bp_worlds *worlds, const bp_world_copy *copy, bp_start *start)
{
    const bp_world *old = worlds->starts[0].world;
    *start = worlds->starts[0];
    bp_status status = bp_checkpoint_load_bytes(&start->world, copy->bytes, copy->size);
    if (status == BP_OK)
        status = bp_world_set_threads(start->world, bp_world_get_threads(old));
    if (status == BP_OK)
        status = bp_world_set_simd(start->world, bp_world_get_simd(old));
    if (status == BP_OK)
        status = bp_world_set_broadphase(start->world, bp_world_get_broadphase(old));
    return status == BP_OK ? bp_world_set_device(start->world, bp_world_get_device(old)) : status;
}

static int pane_count_of(const bp_experiment *experiment)
{
    return experiment->source.compare ? 2 : 1;
}

static bp_status discard_on_failure(bp_start starts[BP_MAX_PANES], bp_status status)
{
    for (int pane = 0; pane < BP_MAX_PANES && status != BP_OK; pane++)
        bp_world_destroy(starts[pane].world);
    return status;
}

// Makes each pane's world from its copy or, if `copies` is NULL, from the experiment's source. After a failure, the
// caller must discard the starts.
static bp_status make_starts(bp_worlds *worlds, bp_experiment *experiment, bp_world_copy *const *copies,
                             bp_start starts[BP_MAX_PANES])
{
    bp_status status = copies ? BP_OK : open_trajectory(worlds, &experiment->source);
    if (experiment->source.playback == BP_PLAYBACK_PLAYING)
        experiment->source.compare = false;
    for (int pane = 0; pane < pane_count_of(experiment) && status == BP_OK; pane++)
        status = copies ? start_from_copy(worlds, copies[pane], &starts[pane])
                        : start_from_source(worlds, experiment, &starts[pane]);
    return status;
}

// ---- Putting them on show -------------------------------------------------------------------------------------------

static void destroy_worlds(bp_worlds *worlds)
{
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        bp_world_destroy(worlds->starts[pane].world);
        bp_snapshot_free_observer(&worlds->observers[pane]);
    }
}

// Replaces the worlds and their experiment. The meters, the trails and the scales are left to the caller.
static void install(bp_worlds *worlds, const bp_experiment *experiment, const bp_start starts[BP_MAX_PANES])
{
    destroy_worlds(worlds);
    if (experiment->start)
        experiment->start->users++;
    bp_worlds_release_copy(worlds->experiment.start);
    worlds->experiment = *experiment;
    worlds->pane_count = pane_count_of(experiment);
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        bp_world *world = starts[pane].world;
        worlds->starts[pane] = starts[pane];
        worlds->observers[pane] = bp_snapshot_observe(world);
        bp_instrument_track_touches(world, true);
        if (worlds->pane_count > 1)
            (void)bp_world_set_mode(world, pane == 0 ? BP_MODE_ELASTIC : BP_MODE_SWAP);
    }
}

static void forget_trails(bp_worlds *worlds)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        worlds->trails[pane] = (bp_trail){.id = BP_NO_BALL};
}

// A scale that the command line fixed stays so for as long as the scene does.
static void measure_afresh(bp_worlds *worlds, bool same_scene)
{
    bp_scales old = worlds->scales;
    bp_shading_forget(&worlds->scales);
    for (int shade = 0; shade < BP_SHADE_COUNT && same_scene; shade++)
        if (old.fixed[shade])
            bp_shading_fix(&worlds->scales, (bp_shade)shade, old.tops[shade]);
    forget_trails(worlds);
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        worlds->meters[pane] = bp_meter_start(worlds->starts[pane].world);
        worlds->meters[pane].wants_maxwell_distance = worlds->pane_count > 1;
    }
}

// The scene's own gravity, or else one that gathers its gas in the lower part of the box. If the balls are all at rest,
// it drops one through the box in 300 steps.
static bp_point suitable_gravity(const bp_world *world, const bp_snapshot *snapshot)
{
    bp_point own;
    bp_world_get_gravity(world, &own.x, &own.y);
    if (own.x != 0 || own.y != 0 || snapshot->wraps[1])
        return own;
    double spread = snapshot->population.speed_spread, fall_time = 300 * snapshot->dt;
    return (bp_point){0, spread > 0 ? -12 * spread * spread / snapshot->height
                                    : -2 * snapshot->height / (fall_time * fall_time)};
}

static uint64_t most_balls_of(bp_scene_kind kind, const bp_hints *hints)
{
    if (kind == BP_SCENE_BUILT_IN && hints->most_balls > 0)
        return hints->most_balls;
    bool is_choice = kind == BP_SCENE_BUILT_IN || (kind == BP_SCENE_FILE && !hints->all_counted);
    return is_choice ? bp_platform_memory() / BP_BYTES_PER_BALL : 0;
}

// Fills in the scene's info. This also sets the colour scales, so that they do not depend on how many steps have passed
// when the first picture is taken.
static bp_status describe_scene(bp_worlds *worlds)
{
    const bp_start *start = &worlds->starts[0];
    bp_scene_info *info = &worlds->experiment.info;
    const bp_scene_source *source = &worlds->experiment.source;
    bp_snapshot snapshot = {0};
    bp_status status =
        bp_snapshot_sample(&snapshot, &worlds->observers[0], start->world, BP_METER_SAMPLE, &worlds->scales);
    if (status == BP_OK)
        status = bp_meter_read(&worlds->meters[0], start->world, bp_worlds_time(worlds), &snapshot, &info->hints);
    const bp_population *population = &snapshot.population;
    double radius = population->count ? population->radius : fmin(snapshot.width, snapshot.height) / 40;
    double gentle_speed = radius / 20 / snapshot.dt, temperature = worlds->meters[0].readout.now[BP_GAUGE_TEMPERATURE];
    info->seed = start->options.seed;
    info->most_balls = most_balls_of(info->kind, &info->hints);
    info->frame_count = source->playback == BP_PLAYBACK_PLAYING ? bp_files_count_frames(worlds->trajectory) : 0;
    info->extremes = worlds->observers[0].extremes;
    info->pace = info->hints.pace > 0 ? info->hints.pace : USUAL_STEPS_PER_SECOND * snapshot.dt;
    info->gravity = suitable_gravity(start->world, &snapshot);
    info->temperature =
        temperature > 0 ? temperature : (population->count ? population->mass : 1) * gentle_speed * gentle_speed;
    info->speed =
        fmax(fmax(population->speed, population->falling_speed / 2), population->speed > 0 ? 0 : 2 * gentle_speed);
    info->came_empty = population->count == 0;
    bp_snapshot_free(&snapshot);
    return status;
}

static bp_status open_scene(bp_worlds *worlds, const bp_scene_source *source, bool is_new_opening)
{
    const bp_scene_info *old = &worlds->experiment.info;
    bp_experiment fresh = {.source = *source};
    bp_start starts[BP_MAX_PANES] = {0};
    bp_scene_name *name = NULL;
    bp_status status = bp_worlds_keep_name(worlds, source->scene, &name);
    if (!name)
        return status;
    const char *scene = fresh.source.scene = name->text;
    status = make_starts(worlds, &fresh, NULL, starts);
    if (discard_on_failure(starts, status) != BP_OK)
        return status;
    fresh.id = name->experiment = ++worlds->serial;
    bp_scene_kind kind = bp_files_kind(scene);
    fresh.info = (bp_scene_info){.scene = scene,
                                 .file = kind == BP_SCENE_BUILT_IN ? old->file : scene,
                                 .opening = is_new_opening ? ++worlds->serial : old->opening,
                                 .kind = kind,
                                 .hints = kind == BP_SCENE_CHECKPOINT ? bp_hints_of(starts[0].world) : starts[0].hints};
    fresh.filed = kind == BP_SCENE_BUILT_IN ? 0 : fresh.id;
    fresh.timeline = ++worlds->serial;
    fresh.warmup_left = fresh.source.playback == BP_PLAYBACK_PLAYING ? 0 : starts[0].options.warmup;
    bool same_scene = scene == old->scene;
    install(worlds, &fresh, starts);
    measure_afresh(worlds, same_scene);
    return describe_scene(worlds);
}

bp_status bp_worlds_open(bp_worlds *worlds, const bp_scene_source *source)
{
    *worlds = (bp_worlds){.first_source = *source};
    bp_status status = open_scene(worlds, source, false);
    worlds->first_source.scene = worlds->experiment.source.scene;
    if (status != BP_OK)
        bp_worlds_close(worlds);
    return status;
}

void bp_worlds_close(bp_worlds *worlds)
{
    destroy_worlds(worlds);
    bp_worlds_release_copy(worlds->experiment.start);
    bp_files_close_frames(worlds->trajectory);
    for (bp_scene_name *name = worlds->names, *next; name; name = next) {
        next = name->next;
        free(name);
    }
    *worlds = (bp_worlds){0};
}

// What was typed of the balls and their rules was meant for the first scene alone.
static bp_scene_source source_of_scene(const bp_worlds *worlds, const char *scene)
{
    bp_scene_source source = worlds->first_source;
    source.compare = worlds->experiment.source.compare;
    if (strcmp(scene, source.scene) == 0)
        return source;
    bp_options kept = source.typed;
    for (int id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_table[id].topic & (BP_TOPIC_START | BP_TOPIC_PHYSICS) || id == BP_OPTION_WARMUP)
            bp_options_forget(&kept, (bp_option_id)id);
    source.typed = bp_options_default();
    bp_options_overlay(&source.typed, &kept);
    source.scene = scene;
    source.playback = BP_PLAYBACK_IF_ANY;
    return source;
}

bp_status bp_worlds_reset(bp_worlds *worlds, bp_choice choice)
{
    bp_scene_source source = choice.scene ? source_of_scene(worlds, choice.scene) : worlds->experiment.source;
    if (source.playback == BP_PLAYBACK_SIMULATED)
        source.playback = BP_PLAYBACK_PLAYING;
    source.frame = 0;
    if (choice.balls) {
        source.typed.balls = choice.balls;
        bp_options_mark(&source.typed, BP_OPTION_BALLS);
        if (bp_options_given(&source.typed, BP_OPTION_PACKING))
            bp_options_forget(&source.typed, BP_OPTION_BOX);
    }
    return open_scene(worlds, &source, choice.scene || choice.balls);
}

// ---- Restarting -----------------------------------------------------------------------------------------------------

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

// A wall with a velocity goes back to where it set off, and any other stays where it is. Walls may get new ids, so the
// fresh experiment's origins are listed anew.
static bp_status carry_setup_over(bp_worlds *worlds, bp_experiment *fresh, bp_world *world)
{
    bp_setup setup;
    bp_status status = bp_setup_read(&setup, worlds->starts[0].world);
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
    if (worlds->pane_count > 1) // whose modes are the comparison's
        setup.mode = bp_world_get_mode(world);
    if (status == BP_OK)
        status = bp_setup_apply(&setup, world);
    for (fresh->origin_count = 0; fresh->origin_count < moved_count; fresh->origin_count++) {
        const bp_wall *wall = moved[fresh->origin_count];
        fresh->origins[fresh->origin_count] = (struct bp_wall_origin){wall->id, wall->x, wall->y};
    }
    bp_setup_free(&setup);
    return status;
}

bp_status bp_worlds_restart(bp_worlds *worlds, bool next_seed, bool compare)
{
    bp_status status = bp_worlds_keep_start(worlds);
    bp_experiment fresh = worlds->experiment;
    fresh.source.compare = compare;
    if (next_seed) {
        fresh.source.typed.seed = ++fresh.info.seed;
        bp_options_mark(&fresh.source.typed, BP_OPTION_SEED);
        fresh.start = NULL;
    }
    bp_start starts[BP_MAX_PANES] = {0};
    if (status == BP_OK)
        status =
            make_starts(worlds, &fresh, fresh.start ? (bp_world_copy *[]){fresh.start, fresh.start} : NULL, starts);
    for (int pane = 0; pane < pane_count_of(&fresh) && status == BP_OK; pane++) {
        status = carry_setup_over(worlds, &fresh, starts[pane].world);
        if (status == BP_OK && fresh.temperature > 0)
            status = bp_tools_set_temperature(starts[pane].world, worlds->meters[0].heaviest, fresh.temperature);
    }
    if (discard_on_failure(starts, status) != BP_OK)
        return status;
    fresh.timeline = ++worlds->serial;
    fresh.steps = 0;
    fresh.warmup_left = fresh.start ? 0 : starts[0].options.warmup;
    install(worlds, &fresh, starts);
    measure_afresh(worlds, true);
    return BP_OK;
}

// ---- Going back, and playing ----------------------------------------------------------------------------------------

bp_status bp_worlds_restore(bp_worlds *worlds, const bp_experiment *experiment, bp_world_copy *const *copies)
{
    bp_experiment restored = *experiment;
    bp_start starts[BP_MAX_PANES] = {0};
    bp_status status = make_starts(worlds, &restored, copies, starts);
    if (discard_on_failure(starts, status) != BP_OK)
        return status;
    if (!copies) {
        restored.timeline = ++worlds->serial;
        restored.steps = 0;
    }
    bp_scales scales = worlds->scales;
    const bp_scene_info *old = &worlds->experiment.info;
    bool same_opening = restored.info.opening == old->opening, same_scene = restored.info.scene == old->scene;
    install(worlds, &restored, starts);
    measure_afresh(worlds, same_scene);
    if (same_opening)
        worlds->scales = scales;
    return BP_OK;
}

// The meters and the scales carry on.
static bp_status replace_in_place(bp_worlds *worlds, bp_experiment *experiment, bp_world_copy *const *copies)
{
    bp_start starts[BP_MAX_PANES] = {0};
    bp_status status = make_starts(worlds, experiment, copies, starts);
    if (discard_on_failure(starts, status) != BP_OK)
        return status;
    install(worlds, experiment, starts);
    for (int pane = 0; pane < worlds->pane_count; pane++)
        bp_meter_jump(&worlds->meters[pane], starts[pane].world, bp_worlds_time(worlds));
    return BP_OK;
}

bp_status bp_worlds_load(bp_worlds *worlds, bp_world_copy *const *copies)
{
    bp_experiment same = worlds->experiment;
    forget_trails(worlds);
    return replace_in_place(worlds, &same, copies);
}

bp_status bp_worlds_show_frame(bp_worlds *worlds, size_t frame)
{
    bp_experiment next = worlds->experiment;
    if (frame != next.source.frame + 1)
        forget_trails(worlds);
    next.source.frame = frame;
    return replace_in_place(worlds, &next, NULL);
}

void bp_worlds_simulate(bp_worlds *worlds)
{
    worlds->experiment.source.playback = BP_PLAYBACK_SIMULATED;
    worlds->experiment.info.frame_count = 0;
    worlds->experiment.timeline = ++worlds->serial;
    measure_afresh(worlds, true);
}
