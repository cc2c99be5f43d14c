#include "render/snapshot.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/field.h"
#include "engine/measure/gather.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Radii, in pixels. Between each pair, a field gives way to the balls.
#define PAINT_MAX_RADIUS 0.56 // a ball of this radius has a pixel's area
#define FLOW_RADII 0.72, 0.88
#define FIELD_RADII 1.0, 2.0
#define BACKING_RADII 2.0, 3.0 // and between these, what is left of the field behind them all but goes

#define GIANT_COLOUR 0x8792bd // a grey that is on no field's map
#define BACKING_OPACITY 0.25  // of a field that lies behind balls of its own colours

enum {
    LARGE_WORLD = 50000,     // balls enough for their flow to show
    LEAST_FLOW_PIXELS = 100, // and balls that together cover fewer pixels are easier to find as specks
    SMALL_WORLD = 30000,     // so few that all are taken, in sight or not, and that they can be put in order
    PIXELS_PER_BALL = 4,     // a world with fewer balls than the pixels over this needs no paint
    MARGIN = 16              // pixels taken beyond the viewport
};

bp_observer bp_snapshot_observe(const bp_world *world)
{
    return (bp_observer){.extremes = bp_population_extremes(world)};
}

void bp_snapshot_free_observer(bp_observer *observer)
{
    bp_field_free_mean(&observer->mean);
    free(observer->latest.items);
    free(observer->earlier.items);
    *observer = (bp_observer){0};
}

bp_status bp_snapshot_sample(bp_snapshot *snapshot, const bp_observer *observer, bp_world *world, size_t sample,
                             bp_scales *scales)
{
    bp_world_get_box(world, &snapshot->origin.x, &snapshot->origin.y, &snapshot->width, &snapshot->height);
    snapshot->unit = bp_inspect_unit(world);
    for (int axis = 0; axis < 2; axis++)
        snapshot->wraps[axis] = bp_inspect_is_periodic(world, axis);
    snapshot->squash = bp_world_get_squash(world);
    snapshot->dt = bp_world_get_dt(world);
    snapshot->steps = bp_world_total(world, BP_TOTAL_STEPS);
    if (!bp_inspect_cell_size(world, &snapshot->cell_width, &snapshot->cell_height))
        snapshot->cell_width = snapshot->cell_height = 0;
    snapshot->balls.count = snapshot->earlier.count = 0;
    snapshot->paint.columns = 0;
    snapshot->obstacles.count = 0;
    snapshot->field_opacity = 0;
    snapshot->giant_radius = INFINITY;
    snapshot->shade = BP_SHADE_OWN;

    bp_gather_filter gathering = BP_GATHER_ALL;
    gathering.stride = (uint32_t)(bp_world_count(world) / (sample + 1) + 1);
    bp_status status = bp_population_gather(&snapshot->sample, world, gathering);
    snapshot->population = bp_population_describe(world, &observer->extremes, &snapshot->sample);
    bp_shading_fit(scales, world, &snapshot->population);
    return status;
}

// From 0 at the lower radius to 1 at the higher.
static double nearness(double radius, double lower, double higher)
{
    return bp_maths_clamp((radius - lower) / (higher - lower), 0, 1);
}

static void choose_layers(bp_snapshot *snapshot, const bp_lens *lens)
{
    double radius = snapshot->population.radius * lens->camera.scale;
    snapshot->shade = lens->shade;
    snapshot->ball_opacity = 1;
    if (snapshot->population.count == 0)
        return;
    if (bp_shade_is_field(lens->shade)) {
        snapshot->field.shade = lens->shade;
        snapshot->ball_opacity = lens->instanced_only ? 1 : nearness(radius, FIELD_RADII);
        double backing = BACKING_OPACITY * (1 - 0.8 * nearness(radius, BACKING_RADII));
        snapshot->field_opacity = 1 - (1 - backing) * snapshot->ball_opacity;
    } else if (lens->flow_when_far && !lens->instanced_only && snapshot->population.count >= LARGE_WORLD &&
               (double)snapshot->population.count * BP_PI * radius * radius >= LEAST_FLOW_PIXELS) {
        snapshot->field.shade = BP_SHADE_FLOW;
        snapshot->ball_opacity = nearness(radius, FLOW_RADII);
        snapshot->field_opacity = 1 - snapshot->ball_opacity;
    }
}

// The cold end of the map of temperatures is too dark for single balls. They take the map of speeds, which has the same
// hues and stops short of the background.
static void fill_map(bp_snapshot *snapshot)
{
    double lift = snapshot->shade == BP_SHADE_TEMPERATURE ? snapshot->ball_opacity : 0;
    for (int level = 0; level < BP_COLOUR_LEVELS; level++) {
        double share = level / (BP_COLOUR_LEVELS - 1.0);
        snapshot->map[level] =
            bp_colour_mix(bp_colour_map(snapshot->shade, share), bp_colour_map(BP_SHADE_SPEED, share), lift);
    }
}

static bp_status take_paint(bp_snapshot *snapshot, bp_world *world, const bp_lens *lens, float radius_limit)
{
    bp_paint *paint = &snapshot->paint;
    bp_rect viewport = {0, 0, lens->width, lens->height};
    bp_rect area = bp_camera_clip(&lens->camera, viewport, snapshot->width, snapshot->height, 0);
    size_t count = (size_t)area.width * (size_t)area.height;
    if (count > paint->capacity) {
        free(paint->sums);
        paint->sums = malloc(count * BP_PAINT_TERMS * sizeof *paint->sums);
        paint->capacity = paint->sums ? count : 0;
        if (!paint->sums)
            return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw small balls on %dx%d pixels",
                                area.width, area.height);
    }
    if (count == 0)
        return BP_OK;
    paint->corner = bp_camera_place(&lens->camera, viewport, (bp_point){area.x, area.y + area.height});
    paint->side = 1 / lens->camera.scale;
    bp_binning binning = {.corner = {paint->corner.x, paint->corner.y},
                          .cell = {paint->side, paint->side},
                          .cells = {area.width, area.height},
                          .radius_limit = radius_limit,
                          .paints = true,
                          .palette = snapshot->palette};
    bp_status status = bp_field_bin(world, &binning, paint->sums);
    paint->columns = status == BP_OK ? area.width : 0;
    paint->rows = area.height;
    return status;
}

static int by_id(const void *one, const void *other)
{
    return ((const bp_coloured_body *)one)->body.id < ((const bp_coloured_body *)other)->body.id ? -1 : 1;
}

// Pairs each ball with itself a step ago. One that was not seen then is taken to have flown straight.
static bp_status remember(bp_snapshot *snapshot, bp_observer *observer)
{
    if (snapshot->steps != observer->steps) {
        bp_sightings spare = observer->earlier;
        observer->earlier = observer->latest;
        observer->latest = spare;
        observer->earlier.count = snapshot->steps == observer->steps + 1 ? observer->earlier.count : 0;
        observer->steps = snapshot->steps;
    }
    size_t count = snapshot->balls.count;
    bp_status status = bp_population_reserve(&observer->latest, count);
    if (status == BP_OK)
        status = bp_population_reserve(&snapshot->earlier, count);
    if (status != BP_OK)
        return status;
    memcpy(observer->latest.items, snapshot->balls.items, count * sizeof(bp_coloured_body));
    observer->latest.count = snapshot->earlier.count = count;
    const bp_sightings *known = &observer->earlier;
    for (size_t index = 0, match = 0; index < count; index++) {
        uint64_t id = snapshot->balls.items[index].body.id;
        while (match < known->count && known->items[match].body.id < id)
            match++;
        bool seen = match < known->count && known->items[match].body.id == id;
        snapshot->earlier.items[index] = seen ? known->items[match] : (bp_coloured_body){.body.id = BP_NO_BALL};
    }
    return BP_OK;
}

bp_status bp_snapshot_take(bp_snapshot *snapshot, bp_observer *observer, bp_world *world, const bp_lens *lens,
                           bp_scales *scales)
{
    const bp_population *population = &snapshot->population;
    choose_layers(snapshot, lens);
    snapshot->palette = bp_shading_palette(scales, bp_shade_is_field(lens->shade) ? BP_SHADE_OWN : lens->shade);
    fill_map(snapshot);
    bp_point centre = lens->camera.centre;
    double scale = lens->camera.scale;
    bp_point half = {(lens->width / 2.0 + MARGIN) / scale, (lens->height / 2.0 + MARGIN) / scale};
    bp_gather_filter gathering = BP_GATHER_ALL;
    if (population->count > SMALL_WORLD)
        gathering = (bp_gather_filter){.centre = {centre.x, centre.y}, .reach = {half.x, half.y}, .id = BP_ANY_ID};

    bp_status status =
        bp_obstacles_find(&snapshot->obstacles, world,
                          (bp_point){fmax(centre.x - gathering.reach[0], 0), fmax(centre.y - gathering.reach[1], 0)},
                          (bp_point){fmin(centre.x + gathering.reach[0], snapshot->width),
                                     fmin(centre.y + gathering.reach[1], snapshot->height)});
    if (snapshot->field_opacity > 0) {
        snapshot->field.grid =
            bp_field_grid(world, population, snapshot->field.shade, (bp_point){centre.x - half.x, centre.y - half.y},
                          (bp_point){centre.x + half.x, centre.y + half.y}, scale);
        if (status == BP_OK)
            status = bp_field_measure(&snapshot->field, &observer->mean, world, population, scales);
        if (status != BP_OK) {
            snapshot->field_opacity = 0;
            snapshot->shade = BP_SHADE_OWN;
            return status;
        }
        if (bp_shade_is_field(bp_snapshot_legend(snapshot)))
            snapshot->giant_radius = (float)bp_field_giant_radius(&snapshot->field.grid, population);
    }
    if (snapshot->ball_opacity == 0) {
        gathering.least_radius = snapshot->giant_radius;
    } else if (!lens->instanced_only &&
               population->count > (size_t)lens->width * (size_t)lens->height / PIXELS_PER_BALL &&
               population->count > SMALL_WORLD &&
               bp_inspect_substeps(world).smallest_radius * scale < PAINT_MAX_RADIUS) {
        gathering.least_radius = (float)(PAINT_MAX_RADIUS / scale);
        if (status == BP_OK && !bp_shade_is_field(lens->shade))
            status = take_paint(snapshot, world, lens, gathering.least_radius);
    }
    if (status != BP_OK || gathering.least_radius > population->largest_radius)
        return status;
    status = bp_population_gather(&snapshot->balls, world, gathering);

    // Balls that pass through each other lie oldest first, or they would change layers whenever one was removed.
    if (status != BP_OK || snapshot->balls.count > SMALL_WORLD ||
        !(lens->smooth || bp_world_get_mode(world) == BP_MODE_NONE))
        return status;
    qsort(snapshot->balls.items, snapshot->balls.count, sizeof(bp_coloured_body), by_id);
    return lens->smooth ? remember(snapshot, observer) : BP_OK;
}

void bp_snapshot_free(bp_snapshot *snapshot)
{
    free(snapshot->sample.items);
    free(snapshot->balls.items);
    free(snapshot->earlier.items);
    free(snapshot->obstacles.lines);
    free(snapshot->paint.sums);
    free(snapshot->field.cells);
    *snapshot = (bp_snapshot){0};
}

bp_shade bp_snapshot_legend(const bp_snapshot *snapshot)
{
    return snapshot->field_opacity >= 0.5 ? snapshot->field.shade : snapshot->shade;
}

uint32_t bp_snapshot_colour(const bp_snapshot *snapshot, const bp_scales *scales, const bp_coloured_body *ball)
{
    const bp_body *body = &ball->body;
    if (snapshot->shade == BP_SHADE_OWN)
        return bp_palette_own_colour(&snapshot->palette, ball);
    if (body->radius >= snapshot->giant_radius)
        return GIANT_COLOUR;
    bp_point place = {body->position[0] * snapshot->unit, body->position[1] * snapshot->unit};
    double share = bp_shade_is_field(snapshot->shade)
                       ? bp_shading_share(scales, snapshot->shade, bp_field_at(&snapshot->field, place).value)
                       : bp_palette_fraction((bp_trait)snapshot->shade, &snapshot->palette, body);
    return snapshot->map[(int)(bp_maths_clamp(share, 0, 1) * (BP_COLOUR_LEVELS - 1) + 0.5)];
}

// A difference of places along one axis, the short way round.
static double shortest(const bp_snapshot *snapshot, int axis, double difference)
{
    return snapshot->wraps[axis] ? remainder(difference, axis ? snapshot->height : snapshot->width) : difference;
}

// The ball flies back with its new velocity as far as the one bend that best joins its two ends, and from there with
// its old one. So it is seen to touch what it hit. Whatever one bend does not explain is spread over the whole step.
bp_point bp_snapshot_place(const bp_snapshot *snapshot, const bp_coloured_body *ball, double lag)
{
    const bp_body *now = &ball->body;
    double place[2] = {now->position[0] * snapshot->unit, now->position[1] * snapshot->unit};
    if (lag == 0 || snapshot->earlier.count == 0)
        return (bp_point){place[0], place[1]};
    const bp_body *then = &snapshot->earlier.items[ball - snapshot->balls.items].body;
    double change[2] = {0, 0}, missed[2] = {0, 0}, along = 0,
           squared = 0; // over a whole step, by a straight flight back
    for (int axis = 0; axis < 2 && then->id == now->id; axis++) {
        change[axis] = ((double)now->velocity[axis] - then->velocity[axis]) * snapshot->dt;
        missed[axis] = shortest(snapshot, axis, then->position[axis] * snapshot->unit - place[axis]) +
                       now->velocity[axis] * snapshot->dt;
        along += missed[axis] * change[axis];
        squared += change[axis] * change[axis];
    }
    double before_bend = squared > 0 ? bp_maths_clamp(along / squared, 0, 1) : 0; // a share of the step
    for (int axis = 0; axis < 2; axis++)
        place[axis] += change[axis] * fmax(lag - (1 - before_bend), 0) +
                       lag * (missed[axis] - change[axis] * before_bend - now->velocity[axis] * snapshot->dt);
    return (bp_point){place[0], place[1]};
}

const bp_coloured_body *bp_snapshot_pick(const bp_snapshot *snapshot, bp_point place, double reach, double lag)
{
    if (place.x < -reach || place.x > snapshot->width + reach || place.y < -reach || place.y > snapshot->height + reach)
        return NULL;
    const bp_coloured_body *found = NULL;
    for (size_t index = 0; index < snapshot->balls.count; index++) {
        const bp_coloured_body *ball = &snapshot->balls.items[index];
        bp_point centre = bp_snapshot_place(snapshot, ball, lag);
        double gap = hypot(shortest(snapshot, 0, centre.x - place.x), shortest(snapshot, 1, centre.y - place.y)) -
                     ball->body.radius;
        if (gap <= reach) {
            // Later balls are drawn later, so of those that cover the place, the last is on top.
            reach = fmax(gap, 0);
            found = ball;
        }
    }
    return found;
}
