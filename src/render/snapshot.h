// All that drawing needs from a world, so that the world can step on while it is drawn. It holds only what one camera
// sees, and no more than the pixels can show: its size does not follow the world's. Balls come in three layers:
//
//     balls    one by one: all of those in sight if the world is small, and otherwise those over half a pixel in radius
//     paint    the rest, summed into a cell for each pixel
//     field    or else all but the giants, summed into coarser cells
//
// Another camera may draw it too, as a window does while it waits for the next; it then lacks what was out of sight.
#ifndef BP_RENDER_SNAPSHOT_H
#define BP_RENDER_SNAPSHOT_H

#include "render/field.h"
#include "render/obstacles.h"

// What a snapshot is taken for.
typedef struct bp_lens {
    bp_camera camera;
    int width, height; // in pixels; with none, only the sample is taken
    bp_shade shade;
    bool flow_when_far;  // a large world shows its flow instead, wherever its balls would be too small to see
    bool instanced_only; // every ball comes one by one
    bool smooth;         // so that bp_snapshot_place can go back through the last step
} bp_lens;

// Rows run from the bottom up. Each cell is BP_PAINT_TERMS sums.
typedef struct bp_paint {
    bp_point corner;
    double side; // of a cell
    int columns, rows;
    uint32_t *sums;
    size_t capacity;
} bp_paint;

// Start one as {0}. Places are measured from the box's corner, and a periodic box's are wrapped into it.
typedef struct bp_snapshot {
    bp_point origin;
    double width, height, unit;
    bool wraps[2];
    double squash, dt;
    double cell_width, cell_height; // of the broadphase; 0 while it has no cells
    uint64_t steps;
    bp_sightings sample;
    bp_population population;
    bp_obstacles obstacles;

    bp_shade shade; // of the balls. With a field's, each has the colour of its place.
    bp_palette palette;
    uint32_t map[BP_COLOUR_LEVELS];
    float giant_radius; // from which a ball is no part of the field that is on show
    bp_sightings balls;
    bp_sightings earlier; // each of them a step ago; none unless the lens was smooth
    bp_paint paint;       // with no columns if there is none
    bp_field_map field;
    double field_opacity; // 0 if there is none
    double ball_opacity;  // of all that are too small to be discs
} bp_snapshot;

// What one world's snapshots carry from each to the next.
typedef struct bp_observer {
    bp_extremes extremes;
    bp_field_mean mean;
    bp_sightings latest, earlier; // in order of id, as they were at `steps` and a step before
    uint64_t steps;
} bp_observer;

bp_observer bp_snapshot_observe(const bp_world *world);
void bp_snapshot_free_observer(bp_observer *observer);

// A snapshot is taken in two goes, so that worlds which share their scales can all fit them first. The first takes a
// sample of at most `sample` balls, and leaves nothing to draw. Both reuse the snapshot's memory. Errors: MEMORY, and
// those of a device.
bp_status bp_snapshot_sample(bp_snapshot *snapshot, const bp_observer *observer, bp_world *world, size_t sample,
                             bp_scales *scales);
bp_status bp_snapshot_take(bp_snapshot *snapshot, bp_observer *observer, bp_world *world, const bp_lens *lens,
                           bp_scales *scales);
void bp_snapshot_free(bp_snapshot *snapshot);

// What the picture's colours mostly stand for.
bp_shade bp_snapshot_legend(const bp_snapshot *snapshot);

// The colour that a ball has in the picture.
uint32_t bp_snapshot_colour(const bp_snapshot *snapshot, const bp_scales *scales, const bp_coloured_body *ball);

// Where one of its balls was, `lag` of a step before the snapshot.
bp_point bp_snapshot_place(const bp_snapshot *snapshot, const bp_coloured_body *ball, double lag);

// The ball that is drawn on top at a place or, if none is, the nearest within `reach`; or NULL.
const bp_coloured_body *bp_snapshot_pick(const bp_snapshot *snapshot, bp_point place, double reach, double lag);

#endif
