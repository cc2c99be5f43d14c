// A snapshot is a copy of all that is needed to draw a world, so that the world can go on stepping while it is drawn.
// It holds only what one camera sees, at no more detail than the pixels can show, so its size does not grow with the
// world's (unless the view sets `instanced_only`). There are three levels of detail:
//
//     balls        individual balls: those that the next two levels leave out, and in a large world only if in view
//     pixel sums   the area and colour of balls that are smaller than a pixel, summed for each pixel by the engine
//     field        density, temperature, flow or vorticity, averaged over cells of several pixels
//
// A snapshot can be drawn with another camera, as a window does while it waits for the next one. Whatever was out of
// view is then missing.
#ifndef BP_RENDER_SNAPSHOT_H
#define BP_RENDER_SNAPSHOT_H

#include "render/obstacles.h"
#include "render/smooth_field.h"

// The view that a snapshot is taken for.
typedef struct bp_snapshot_view {
    bp_camera camera;
    int width, height; // of the viewport, in pixels
    bp_colour_mode colour_mode;
    bool flow_when_far;  // show the flow field of a large world instead of balls that are too small to see
    bool instanced_only; // list every ball in view, and use no pixel sums
    bool interpolate;    // keep the previous step too, for bp_snapshot_position
} bp_snapshot_view;

// A grid with one cell for each pixel, in rows from the bottom up. engine/measure/bins.h defines the sums.
typedef struct bp_pixel_sums {
    bp_point corner; // the position of the lower left corner
    double side;     // the width and height of one cell
    int columns, rows;
    uint32_t *sums;  // BP_COLOUR_CELL_TERMS for each cell
    size_t capacity; // in cells
} bp_pixel_sums;

// Initialise to {0}. Positions are measured from the box's lower left corner, and wrapped into a periodic box.
typedef struct bp_snapshot {
    // bp_snapshot_sample fills these.
    bp_point origin;      // the box's lower left corner, in the world's own coordinates
    double width, height; // of the box
    double unit;          // the length of one unit of the balls' fixed-point positions
    bool periodic[2];
    double squash, dt;              // the world's settings: see bp_world_set_squash and bp_world_set_dt
    double cell_width, cell_height; // of the broadphase grid; 0 while there is none
    uint64_t steps;
    bp_ball_list sample;
    bp_ball_stats stats;

    // bp_snapshot_take fills these.
    bp_obstacles obstacles;
    bp_colour_mode colour_mode; // of the balls. In a field's mode, each ball has the field's colour at its position.
    bp_palette palette;
    uint32_t colour_map[BP_COLOUR_MAP_SIZE];
    float grey_radius; // a ball of this radius or more is not part of the field on show, and is drawn grey
    bp_ball_list balls;
    bp_ball_list previous;    // the same balls one step before, at the same indices; empty unless the view interpolates
    bp_pixel_sums pixel_sums; // has no columns if it is unused
    bp_smooth_field field;
    double field_opacity; // 0 if the field is unused
    double ball_opacity;  // of the balls that are too small to be drawn as discs
} bp_snapshot;

// The state that one world's snapshots carry from frame to frame.
typedef struct bp_snapshot_history {
    bp_ball_extremes extremes;
    bp_smooth_history field;
    bp_ball_list latest, previous; // the balls at step `steps` and one step before, sorted by id
    uint64_t steps;
} bp_snapshot_history;

bp_snapshot_history bp_snapshot_start_history(const bp_world *world);
void bp_snapshot_free_history(bp_snapshot_history *history);

// A snapshot is taken in two calls, so that several worlds can share colour scales: every world widens the scales
// before any world is coloured. bp_snapshot_sample reads at most `sample_size` balls, fits the scales, and leaves
// nothing to draw. bp_snapshot_take adds what the view shows. Both reuse the snapshot's memory. Errors: MEMORY, DEVICE.
bp_status bp_snapshot_sample(bp_snapshot *snapshot, const bp_snapshot_history *history, bp_world *world,
                             size_t sample_size, bp_colour_scales *scales);
bp_status bp_snapshot_take(bp_snapshot *snapshot, bp_snapshot_history *history, bp_world *world,
                           const bp_snapshot_view *view, bp_colour_scales *scales);
void bp_snapshot_free(bp_snapshot *snapshot);

// Returns the colour mode that the legend should show: the field's if that is at least half opaque, or else the balls'.
bp_colour_mode bp_snapshot_legend_mode(const bp_snapshot *snapshot);

// Returns the colour in which a ball is drawn.
uint32_t bp_snapshot_colour(const bp_snapshot *snapshot, const bp_colour_scales *scales, const bp_coloured_body *ball);

// Returns where a ball was `lag` steps (0 to 1) before the snapshot, for slow motion. Unless `lag` is 0, `ball` must
// point into snapshot->balls.
bp_point bp_snapshot_position(const bp_snapshot *snapshot, const bp_coloured_body *ball, double lag);

// Returns the ball that is drawn on top at a position. If there is none, returns the ball whose edge is nearest, or
// NULL if no edge is within `reach`.
const bp_coloured_body *bp_snapshot_pick(const bp_snapshot *snapshot, bp_point position, double reach, double lag);

#endif
