// The data of a world's walls: the four sides of the box, and then the obstacles in order of id. A wall's index is its
// place in that list. The set has three parts: the state that a checkpoint saves, arrays derived from it for the
// physics in rules/, and the sums of the step under way. walls.h has the functions.
#ifndef BP_ENGINE_WALLS_SET_H
#define BP_ENGINE_WALLS_SET_H

#include "base/exact_sum.h"
#include "base/list.h"
#include "engine/walls/line_grid.h"

// A wall's position is computed from the time since its motion was last set (its epoch), not advanced step by step, so
// rounding does not add up.
typedef struct bp_stored_wall {
    bp_wall settings;     // as the caller reads them, except that x and y are those at `epoch`
    double epoch;         // the time at which its motion was last set
    double shake_time;    // how long it had been shaking at `epoch`, which gives the phase
    size_t first_line;    // the index of its first line in the set's lines
    uint32_t sums_number; // 1 + the index of its entry in the set's step_sums, or 0 if it has none
    bool moving;          // it has been given a motion at some time since it was added or loaded
} bp_stored_wall;

// What one wall has exchanged with the balls in the step under way.
typedef struct bp_wall_sums {
    bp_exact_sum impulse_x, impulse_y, work;
    int64_t collisions;
    uint32_t wall; // its index
} bp_wall_sums;

// A wall whose `moving` is set.
typedef struct bp_mover {
    uint32_t wall;         // its index
    bp_vector grid_offset; // its surface's offset when the grid was built
} bp_mover;

// A copy of a set's state, from which a world is restored when its device fails.
typedef struct bp_wall_snapshot {
    BP_LIST(bp_stored_wall) walls;
    BP_LIST(bp_line) lines;
    uint32_t next_id;
} bp_wall_snapshot;

typedef struct bp_wall_set {
    // The state.
    BP_LIST(bp_stored_wall) walls;
    BP_LIST(bp_line) lines; // of all obstacles, one after another, as the caller gave them
    uint32_t next_id;

    // The arrays of rules/lines.h, with a surface for each wall and a segment for each line. Lengths are in position
    // units.
    BP_LIST(bp_surface) surfaces;
    BP_LIST(bp_segment) segments;
    bp_line_grid grid;
    bp_lines view;       // points to those arrays
    bool surfaces_valid; // the surfaces, segments, movers and max_temperature agree with the state
    bool grid_valid;     // the grid agrees with the segments
    uint64_t version;    // rises whenever any of the arrays changes, except for the motion of the movers' surfaces
    BP_LIST(bp_mover) movers;
    double margin;       // how far a mover may go from its grid_offset before the grid must be rebuilt
    double total_travel; // the sum, over all substeps, of the farthest that any wall moved in each
    double max_temperature;

    BP_LIST(bp_wall_sums) step_sums; // only for the walls that have been touched, so that the others cost nothing
    BP_LIST(int64_t) has_sums;       // scratch for MPI ranks: nonzero for each wall that has sums on any rank
    double max_work;                 // the most work that a moving wall did in the last step, or 0
    uint32_t max_work_wall;          // the index of that wall, which the message of BP_ERROR_JAMMED names
} bp_wall_set;

#endif
