// A copy of all that drawing needs from a world, so that the world can step on while the copy is drawn. The engine
// stores neighbours together, so a chunk of consecutive slots covers a small area, and most of those that are off
// screen can be passed over whole.
#ifndef BP_RENDER_SNAPSHOT_H
#define BP_RENDER_SNAPSHOT_H

#include "engine/inspect.h"
#include "render/camera.h"

enum { BP_CHUNK_SIZE = 512 };

typedef struct bp_chunk {
    double left, right, bottom, top; // of its balls' centres
    double largest_radius;
} bp_chunk;

// Start one as {0}. Places are measured from the box's corner, and a periodic box's are wrapped into it.
typedef struct bp_snapshot {
    size_t count;
    bp_point origin;
    double width, height, unit;
    bool periodic;
    double squash;
    double cell_width, cell_height; // of the broadphase; 0 while it has no cells
    uint64_t steps, substeps;

    bp_column columns[BP_FIELD_COUNT];
    size_t capacities[BP_FIELD_COUNT];
    bp_chunk *chunks;
    size_t chunk_count, chunk_capacity;
} bp_snapshot;

// Reuses the snapshot's memory. Errors: MEMORY, which leaves it with no balls.
bp_status bp_snapshot_take(bp_snapshot *snapshot, const bp_world *world);
void bp_snapshot_free(bp_snapshot *snapshot);

static inline bp_word bp_snapshot_get(const bp_snapshot *snapshot, bp_field field, size_t slot)
{
    return bp_column_get(&snapshot->columns[field], slot);
}

// With its place measured from the box's corner.
bp_ball bp_snapshot_ball(const bp_snapshot *snapshot, size_t slot);

// The slot of the ball with this id.
bool bp_snapshot_find(const bp_snapshot *snapshot, uint64_t id, size_t *slot);

// The slot of the ball that is drawn on top at a place or, if none is, of the nearest within `reach`.
bool bp_snapshot_pick(const bp_snapshot *snapshot, bp_point place, double reach, size_t *slot);

#endif
