#include "viewer/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_STEPS_PER_SECOND 60

enum {
    SAMPLE = 20000,       // balls: enough for a smooth histogram, and quick enough to take for every frame
    TRAILED_BALLS = 30000 // a trail gains a point in every step for up to this many, and more seldom for more
};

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
    // From Maxwell's speeds, the plain gas looks the same under both rules.
    bp_options typed = cast->typed;
    if (cast->compare && strcmp(cast->scene, "gas") == 0 && !bp_options_given(&typed, BP_OPTION_SPEEDS)) {
        typed.speeds = BP_SPEEDS_EQUAL;
        bp_options_mark(&typed, BP_OPTION_SPEEDS);
    }
    bp_status status = cast->starter(cast->scene, &typed, start);
    if (status == BP_OK)
        stage->observers[pane] = bp_snapshot_observe(start->world);
    stage->trails[pane].id = BP_NO_BALL;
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

// Strong enough to gather the gas in the lower part of the box; for a cold one, to drop a ball through it in 300 steps.
static bp_point suitable_gravity(const bp_world *world, const bp_snapshot *snapshot)
{
    bp_point own;
    bp_world_get_gravity(world, &own.x, &own.y);
    if (own.x != 0 || own.y != 0 || snapshot->wraps[1])
        return own;
    double squared_speed = snapshot->population.temperature / snapshot->population.mass, fall_time = 300 * snapshot->dt;
    return (bp_point){0, squared_speed > 0 ? -12 * squared_speed / snapshot->height
                                           : -2 * snapshot->height / (fall_time * fall_time)};
}

// It also sets the scales, which are then those of the start whenever the first picture is taken.
static bp_status take_premise(bp_stage *stage)
{
    const bp_start *start = &stage->starts[0];
    bp_snapshot snapshot = {0};
    bp_status status = bp_snapshot_sample(&snapshot, &stage->observers[0], start->world, SAMPLE, &stage->scales);
    const bp_population *population = &snapshot.population;
    double gentle_speed = population->radius / 20 / snapshot.dt;
    stage->premise =
        (bp_premise){.scene = stage->cast.scene,
                     .first_scene = stage->cast.scene,
                     .seed = start->options.seed,
                     .hints = start->hints,
                     .extremes = stage->observers[0].extremes,
                     .pace = start->hints.pace > 0 ? start->hints.pace : USUAL_STEPS_PER_SECOND * snapshot.dt,
                     .gravity = suitable_gravity(start->world, &snapshot),
                     .temperature = population->temperature > 0 ? population->temperature
                                    : population->count         ? population->mass * gentle_speed * gentle_speed
                                                                : 1};
    bp_snapshot_free(&snapshot);
    return status;
}

bp_status bp_stage_open(bp_stage *stage, const bp_cast *cast)
{
    *stage = (bp_stage){.cast = *cast, .first_cast = *cast, .pane_count = cast->compare ? 2 : 1};
    bp_status status = BP_OK;
    for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++)
        status = open_pane(stage, pane);
    if (status == BP_OK)
        status = take_premise(stage);
    if (status != BP_OK)
        bp_stage_close(stage);
    stage->warmup_left = stage->starts[0].options.warmup;
    return status;
}

void bp_stage_close(bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++) {
        bp_world_destroy(stage->starts[pane].world);
        bp_snapshot_free_observer(&stage->observers[pane]);
    }
    stage->pane_count = 0;
}

static bp_cast recast(const bp_stage *stage, bp_choice choice)
{
    bp_cast cast = choice.scene ? stage->first_cast : stage->cast;
    bp_options *typed = &cast.typed;
    if (choice.scene && strcmp(choice.scene, cast.scene) != 0) {
        // What was typed of the balls and their rules was meant for the first scene.
        bp_options kept = *typed;
        for (int id = 0; id < BP_OPTION_COUNT; id++)
            if (bp_options_table[id].topic & (BP_TOPIC_START | BP_TOPIC_PHYSICS) || id == BP_OPTION_WARMUP)
                bp_options_forget(&kept, (bp_option_id)id);
        *typed = bp_options_default();
        bp_options_overlay(typed, &kept);
        cast.scene = choice.scene;
    }
    if (choice.balls) {
        typed->balls = choice.balls;
        bp_options_mark(typed, BP_OPTION_BALLS);
        if (bp_options_given(typed, BP_OPTION_PACKING))
            bp_options_forget(typed, BP_OPTION_BOX);
    }
    if (choice.next_seed) {
        typed->seed = stage->premise.seed + 1;
        bp_options_mark(typed, BP_OPTION_SEED);
    }
    return cast;
}

bp_status bp_stage_restart(bp_stage *stage, bp_choice choice)
{
    bp_cast cast = recast(stage, choice);
    bp_stage fresh;
    bp_status status = bp_stage_open(&fresh, &cast);
    if (status != BP_OK)
        return status;
    fresh.first_cast = stage->first_cast;
    fresh.premise.first_scene = stage->premise.first_scene;
    fresh.premise.opening = stage->premise.opening + (choice.scene || choice.balls);
    for (int shade = 0; shade < BP_SHADE_COUNT && cast.scene == stage->cast.scene; shade++)
        if (stage->scales.fixed[shade])
            bp_shading_fix(&fresh.scales, (bp_shade)shade, stage->scales.tops[shade]);
    bp_stage_close(stage);
    *stage = fresh;
    return BP_OK;
}

bp_status bp_stage_step(bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++) {
        bp_world *world = stage->starts[pane].world;
        bp_status status = bp_meter_step(&stage->meters[pane], world);
        if (status == BP_OK && stage->steps % (1 + bp_world_count(world) / TRAILED_BALLS) == 0)
            status = bp_trail_follow(&stage->trails[pane], world);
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

void bp_stage_note_edit(bp_stage *stage, int pane)
{
    stage->meters[pane].edited = true;
    stage->observers[pane].mean.valid = false;
}

void bp_stage_close_interval(bp_stage *stage, double seconds)
{
    for (int pane = 0; pane < stage->pane_count; pane++)
        bp_meter_close_interval(&stage->meters[pane], stage->starts[pane].world, seconds);
}

static bp_status take_pictures(bp_stage *stage, const bp_outlook *outlook, bp_moment *moment)
{
    bp_lens lens = outlook->lens;
    bp_status status = BP_OK;
    for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++) {
        bp_world *world = stage->starts[pane].world;
        bp_trail *trail = &stage->trails[pane];
        if (trail->id != outlook->inspected)
            *trail = (bp_trail){.id = outlook->inspected};
        status = bp_trail_follow(trail, world);
        if (pane == 0 && outlook->following && trail->found)
            lens.camera.centre = bp_snapshot_place(&moment->snapshots[0], &trail->ball, 0);
        if (status == BP_OK)
            status = bp_snapshot_take(&moment->snapshots[pane], &stage->observers[pane], world, &lens, &stage->scales);
    }
    return status;
}

bp_status bp_stage_capture(bp_stage *stage, const bp_outlook *outlook, bp_moment *moment)
{
    moment->premise = stage->premise;
    moment->pane_count = stage->pane_count;
    moment->warming_up = stage->warmup_left > 0;
    bp_status status = BP_OK;
    for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++) {
        bp_world *world = stage->starts[pane].world;
        status = bp_snapshot_sample(&moment->snapshots[pane], &stage->observers[pane], world, SAMPLE, &stage->scales);
        moment->readouts[pane] = *bp_meter_read(&stage->meters[pane], world, &moment->snapshots[pane]);
    }
    if (status == BP_OK && outlook && outlook->opening == stage->premise.opening)
        status = take_pictures(stage, outlook, moment);
    memcpy(moment->trails, stage->trails, sizeof moment->trails);
    moment->scales = stage->scales;
    return status;
}

void bp_stage_free_moment(bp_moment *moment)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        bp_snapshot_free(&moment->snapshots[pane]);
}
