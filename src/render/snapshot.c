// Takes a snapshot of a world for drawing: chooses between single balls, sums for each pixel and a field, and reads
// those from the engine. Also finds the colour and the position of a ball in a snapshot. snapshot.h has the overview.
#include "render/snapshot.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/field.h"
#include "engine/measure/gather.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SUMMED_RADIUS 0.56 // pixels; a ball of this radius has the area of one pixel

// Each pair is a range of the typical ball's radius, in pixels, over which one layer fades as the camera zooms in. A
// pair supplies the last two arguments of `ramp`.
#define FLOW_FADE 0.72, 0.88  // the flow field that the view's flow_when_far shows gives way to the balls
#define FIELD_FADE 1.0, 2.0   // a field that the user chose gives way to the balls, and remains faintly behind them
#define BACKING_FADE 2.0, 3.0 // that remainder fades from BACKING_OPACITY to a fifth of it
#define BACKING_OPACITY 0.25

#define GREY 0x8792bd // for balls that are too large to be part of a field; no field's colour map has it

enum {
    MIN_FLOW_BALLS = 50000, // flow_when_far applies only with at least this many balls; fewer show no flow
    MIN_FLOW_PIXELS = 100,  // it also needs the balls to cover this many pixels; otherwise dots are easier to see
    SMALL_WORLD = 30000,    // a world of up to this many balls is copied whole, and is cheap to sort in each frame
    PIXELS_PER_BALL = 4,    // pixel sums are used only if the viewport has fewer pixels than this for each ball
    MARGIN_PIXELS = 16      // a snapshot extends this far beyond the viewport
};

bp_snapshot_history bp_snapshot_start_history(const bp_world *world)
{
    return (bp_snapshot_history){.extremes = bp_ball_stats_extremes(world)};
}

void bp_snapshot_free_history(bp_snapshot_history *history)
{
    free(history->field.binned.items);
    free(history->field.sums.items);
    free(history->latest.items);
    free(history->previous.items);
    *history = (bp_snapshot_history){0};
}

bp_status bp_snapshot_sample(bp_snapshot *snapshot, const bp_snapshot_history *history, bp_world *world,
                             size_t sample_size, bp_colour_scales *scales)
{
    bp_world_get_box(world, &snapshot->origin.x, &snapshot->origin.y, &snapshot->width, &snapshot->height);
    snapshot->unit = bp_inspect_unit(world);
    for (int axis = 0; axis < 2; axis++)
        snapshot->periodic[axis] = bp_inspect_is_periodic(world, axis);
    snapshot->squash = bp_world_get_squash(world);
    snapshot->dt = bp_world_get_dt(world);
    snapshot->steps = bp_world_total(world, BP_TOTAL_STEPS);
    if (!bp_inspect_cell_size(world, &snapshot->cell_width, &snapshot->cell_height))
        snapshot->cell_width = snapshot->cell_height = 0;
    snapshot->balls.count = snapshot->previous.count = 0;
    snapshot->pixel_sums.columns = 0;
    snapshot->obstacles.count = 0;
    snapshot->field_opacity = 0;
    snapshot->grey_radius = INFINITY;
    snapshot->colour_mode = BP_COLOUR_OWN;

    bp_gather_filter filter = BP_GATHER_ALL;
    filter.stride = (uint32_t)(bp_world_count(world) / (sample_size + 1) + 1);
    bp_status status = bp_ball_stats_gather(&snapshot->sample, world, filter);
    snapshot->stats = bp_ball_stats_estimate(world, &history->extremes, &snapshot->sample);
    bp_colour_fit_scales(scales, world, &snapshot->stats);
    return status;
}

// Rises linearly from 0 at `low` to 1 at `high`.
static double ramp(double value, double low, double high)
{
    return bp_maths_clamp((value - low) / (high - low), 0, 1);
}

// Sets the colour modes and the opacities of the balls and of the field.
static void choose_layers(bp_snapshot *snapshot, const bp_snapshot_view *view)
{
    size_t count = snapshot->stats.count;
    double radius = snapshot->stats.typical_radius * view->camera.scale;
    snapshot->colour_mode = view->colour_mode;
    snapshot->ball_opacity = 1;
    if (count > 0 && bp_colour_is_field(view->colour_mode)) {
        snapshot->field.mode = view->colour_mode;
        snapshot->ball_opacity = view->instanced_only ? 1 : ramp(radius, FIELD_FADE);
        double backing = BACKING_OPACITY * (1 - 0.8 * ramp(radius, BACKING_FADE));
        snapshot->field_opacity = 1 - (1 - backing) * snapshot->ball_opacity;
    } else if (view->flow_when_far && !view->instanced_only && count >= MIN_FLOW_BALLS &&
               (double)count * BP_PI * radius * radius >= MIN_FLOW_PIXELS) {
        snapshot->field.mode = BP_COLOUR_FLOW;
        snapshot->ball_opacity = ramp(radius, FLOW_FADE);
        snapshot->field_opacity = 1 - snapshot->ball_opacity;
    }
}

// Tabulates the balls' colour map. The cold end of the map of temperatures is too dark for single balls, so as the
// balls fade in, that map is blended into the map of speeds, which has the same hues and a lighter start.
static void fill_colour_map(bp_snapshot *snapshot)
{
    double blend = snapshot->colour_mode == BP_COLOUR_TEMPERATURE ? snapshot->ball_opacity : 0;
    for (int index = 0; index < BP_COLOUR_MAP_SIZE; index++) {
        double fraction = index / (BP_COLOUR_MAP_SIZE - 1.0);
        snapshot->colour_map[index] = bp_colour_mix(bp_colour_map(snapshot->colour_mode, fraction),
                                                    bp_colour_map(BP_COLOUR_SPEED, fraction), blend);
    }
}

// Has the engine sum the balls below `radius_limit` into the pixels that show the box.
static bp_status take_pixel_sums(bp_snapshot *snapshot, bp_world *world, const bp_snapshot_view *view,
                                 float radius_limit)
{
    bp_pixel_sums *grid = &snapshot->pixel_sums;
    bp_rect viewport = {0, 0, view->width, view->height};
    bp_rect area = bp_camera_box_rect(&view->camera, viewport, snapshot->width, snapshot->height, 0);
    size_t count = (size_t)area.width * (size_t)area.height;
    if (count > grid->capacity) {
        free(grid->sums);
        grid->sums = malloc(count * BP_COLOUR_CELL_TERMS * sizeof *grid->sums);
        grid->capacity = grid->sums ? count : 0;
        if (!grid->sums)
            return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw small balls on %dx%d pixels",
                                area.width, area.height);
    }
    if (count == 0)
        return BP_OK;
    grid->corner = bp_camera_to_world(&view->camera, viewport, (bp_point){area.x, area.y + area.height});
    grid->side = 1 / view->camera.scale;
    bp_binning binning = {.corner = {grid->corner.x, grid->corner.y},
                          .cell_size = {grid->side, grid->side},
                          .cells = {area.width, area.height},
                          .radius_limit = radius_limit,
                          .has_colour_cells = true,
                          .palette = snapshot->palette};
    bp_status status = bp_field_bin(world, &binning, grid->sums);
    grid->columns = status == BP_OK ? area.width : 0;
    grid->rows = area.height;
    return status;
}

static int by_id(const void *one, const void *other)
{
    return ((const bp_coloured_body *)one)->body.id < ((const bp_coloured_body *)other)->body.id ? -1 : 1;
}

// Records the snapshot's balls, which are sorted by id, in the history, and fills snapshot->previous with each ball's
// state one step before. A ball that was not recorded at that step gets an entry with the id BP_NO_BALL.
static bp_status match_previous_step(bp_snapshot *snapshot, bp_snapshot_history *history)
{
    bp_ball_list *previous = &history->previous;
    // After a new step the latest list becomes the previous one, which is of use only if exactly one step has passed.
    if (snapshot->steps != history->steps) {
        bp_ball_list spare = *previous;
        *previous = history->latest;
        history->latest = spare;
        previous->count = snapshot->steps == history->steps + 1 ? previous->count : 0;
        history->steps = snapshot->steps;
    }
    size_t count = snapshot->balls.count;
    bp_status status = bp_ball_stats_reserve(&history->latest, count);
    if (status == BP_OK)
        status = bp_ball_stats_reserve(&snapshot->previous, count);
    if (status != BP_OK)
        return status;
    memcpy(history->latest.items, snapshot->balls.items, count * sizeof(bp_coloured_body));
    history->latest.count = snapshot->previous.count = count;
    for (size_t index = 0, match = 0; index < count; index++) {
        uint64_t id = snapshot->balls.items[index].body.id;
        while (match < previous->count && previous->items[match].body.id < id)
            match++;
        bool found = match < previous->count && previous->items[match].body.id == id;
        snapshot->previous.items[index] = found ? previous->items[match] : (bp_coloured_body){.body.id = BP_NO_BALL};
    }
    return BP_OK;
}

bp_status bp_snapshot_take(bp_snapshot *snapshot, bp_snapshot_history *history, bp_world *world,
                           const bp_snapshot_view *view, bp_colour_scales *scales)
{
    const bp_ball_stats *stats = &snapshot->stats;
    choose_layers(snapshot, view);
    snapshot->palette =
        bp_colour_palette(scales, bp_colour_is_field(view->colour_mode) ? BP_COLOUR_OWN : view->colour_mode);
    fill_colour_map(snapshot);
    bp_point centre = view->camera.centre;
    double scale = view->camera.scale;
    bp_point half = {(view->width / 2.0 + MARGIN_PIXELS) / scale, (view->height / 2.0 + MARGIN_PIXELS) / scale};
    bp_point low = {centre.x - half.x, centre.y - half.y}, high = {centre.x + half.x, centre.y + half.y};
    bp_point from = {0, 0}, to = {snapshot->width, snapshot->height}; // the part of the box that is copied
    bp_gather_filter filter = BP_GATHER_ALL;
    if (stats->count > SMALL_WORLD) {
        filter = (bp_gather_filter){.centre = {centre.x, centre.y}, .half_size = {half.x, half.y}, .id = BP_ANY_ID};
        from = (bp_point){fmax(low.x, from.x), fmax(low.y, from.y)};
        to = (bp_point){fmin(high.x, to.x), fmin(high.y, to.y)};
    }

    bp_status status = bp_obstacles_find(&snapshot->obstacles, world, from, to);
    if (status == BP_OK && snapshot->field_opacity > 0) {
        bp_smooth_field_choose_grid(&snapshot->field, world, stats, low, high, scale);
        status = bp_smooth_field_update(&snapshot->field, &history->field, world, stats, scales);
    }
    if (status != BP_OK) {
        snapshot->field_opacity = 0;
        snapshot->colour_mode = BP_COLOUR_OWN;
        return status;
    }
    if (snapshot->field_opacity > 0 && bp_colour_is_field(bp_snapshot_legend_mode(snapshot)))
        snapshot->grey_radius = (float)snapshot->field.max_radius;

    // Balls that the field or the pixel sums stand for are not listed.
    if (snapshot->ball_opacity == 0) {
        filter.min_radius = snapshot->grey_radius;
    } else if (!view->instanced_only && stats->count > (size_t)view->width * (size_t)view->height / PIXELS_PER_BALL &&
               stats->count > SMALL_WORLD && bp_inspect_substeps(world).smallest_radius * scale < MAX_SUMMED_RADIUS) {
        filter.min_radius = (float)(MAX_SUMMED_RADIUS / scale);
        if (!bp_colour_is_field(view->colour_mode))
            status = take_pixel_sums(snapshot, world, view, filter.min_radius);
    }
    if (status != BP_OK || filter.min_radius > stats->largest_radius)
        return status;
    status = bp_ball_stats_gather(&snapshot->balls, world, filter);

    // Sort the balls by id if the view interpolates, or if balls pass through each other (BP_MODE_NONE). In the
    // engine's storage order, a different one of two overlapping balls could come out on top whenever any ball was
    // removed.
    if (status != BP_OK || snapshot->balls.count > SMALL_WORLD ||
        !(view->interpolate || bp_world_get_mode(world) == BP_MODE_NONE))
        return status;
    qsort(snapshot->balls.items, snapshot->balls.count, sizeof(bp_coloured_body), by_id);
    return view->interpolate ? match_previous_step(snapshot, history) : BP_OK;
}

void bp_snapshot_free(bp_snapshot *snapshot)
{
    free(snapshot->sample.items);
    free(snapshot->balls.items);
    free(snapshot->previous.items);
    free(snapshot->obstacles.lines);
    free(snapshot->pixel_sums.sums);
    free(snapshot->field.cells);
    *snapshot = (bp_snapshot){0};
}

bp_colour_mode bp_snapshot_legend_mode(const bp_snapshot *snapshot)
{
    return snapshot->field_opacity >= 0.5 ? snapshot->field.mode : snapshot->colour_mode;
}

uint32_t bp_snapshot_colour(const bp_snapshot *snapshot, const bp_colour_scales *scales, const bp_coloured_body *ball)
{
    const bp_body *body = &ball->body;
    bp_colour_mode mode = snapshot->colour_mode;
    if (mode == BP_COLOUR_OWN)
        return bp_palette_own_colour(&snapshot->palette, ball);
    if (body->radius >= snapshot->grey_radius)
        return GREY;
    bp_point position = {body->position[0] * snapshot->unit, body->position[1] * snapshot->unit};
    double fraction = bp_colour_is_field(mode)
                          ? bp_colour_fraction(scales, mode, bp_smooth_field_at(&snapshot->field, position).value)
                          : bp_palette_fraction((bp_palette_mode)mode, &snapshot->palette, body);
    return snapshot->colour_map[(int)(bp_maths_clamp(fraction, 0, 1) * (BP_COLOUR_MAP_SIZE - 1) + 0.5)];
}

// Reduces a difference of positions along one axis to its nearest periodic image.
static double minimum_image(const bp_snapshot *snapshot, int axis, double difference)
{
    return snapshot->periodic[axis] ? remainder(difference, axis ? snapshot->height : snapshot->width) : difference;
}

// A straight line between the two positions would cut the corner of a bounce, and the ball would never be seen to touch
// anything. So the path is assumed to have one bend, with the old velocity before it and the new one after it. The time
// of the bend is fitted by least squares, and the remaining error is spread evenly over the step.
bp_point bp_snapshot_position(const bp_snapshot *snapshot, const bp_coloured_body *ball, double lag)
{
    const bp_body *now = &ball->body;
    double position[2] = {now->position[0] * snapshot->unit, now->position[1] * snapshot->unit};
    if (lag == 0 || snapshot->previous.count == 0)
        return (bp_point){position[0], position[1]};
    const bp_body *then = &snapshot->previous.items[ball - snapshot->balls.items].body;
    // `change` is the change of velocity times dt. `error` is the old position minus the point where a straight flight
    // backwards would end. Both stay 0 for a ball whose old state is unknown.
    double change[2] = {0, 0}, error[2] = {0, 0}, dot = 0, squared = 0;
    for (int axis = 0; axis < 2 && then->id == now->id; axis++) {
        change[axis] = ((double)now->velocity[axis] - then->velocity[axis]) * snapshot->dt;
        error[axis] = minimum_image(snapshot, axis, then->position[axis] * snapshot->unit - position[axis]) +
                      now->velocity[axis] * snapshot->dt;
        dot += error[axis] * change[axis];
        squared += change[axis] * change[axis];
    }
    double before_bend = squared > 0 ? bp_maths_clamp(dot / squared, 0, 1) : 0; // a fraction of the step
    for (int axis = 0; axis < 2; axis++)
        position[axis] += change[axis] * fmax(lag - (1 - before_bend), 0) +
                          lag * (error[axis] - change[axis] * before_bend - now->velocity[axis] * snapshot->dt);
    return (bp_point){position[0], position[1]};
}

const bp_coloured_body *bp_snapshot_pick(const bp_snapshot *snapshot, bp_point position, double reach, double lag)
{
    double x = position.x, y = position.y;
    if (x < -reach || x > snapshot->width + reach || y < -reach || y > snapshot->height + reach)
        return NULL;
    const bp_coloured_body *found = NULL;
    for (size_t index = 0; index < snapshot->balls.count; index++) {
        const bp_coloured_body *ball = &snapshot->balls.items[index];
        bp_point centre = bp_snapshot_position(snapshot, ball, lag);
        double gap = hypot(minimum_image(snapshot, 0, centre.x - x), minimum_image(snapshot, 1, centre.y - y)) -
                     ball->body.radius;
        if (gap <= reach) {
            // Balls are drawn in this order, so the last one that covers the position is on top.
            reach = fmax(gap, 0);
            found = ball;
        }
    }
    return found;
}
