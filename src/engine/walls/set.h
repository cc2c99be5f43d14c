// A world's walls: the box's four sides, and then its obstacles in order of id.
#ifndef BP_ENGINE_WALLS_SET_H
#define BP_ENGINE_WALLS_SET_H

#include "base/exact_sum.h"
#include "base/list.h"
#include "engine/rules/lines.h"

// Where a wall is follows from the time alone, so that rounding does not add up.
typedef struct bp_stored_wall {
    bp_wall settings; // as the caller reads it, except that x and y are those at `epoch`
    double epoch;     // the time at which its motion was last set
    double shaken;    // for how long it had shaken by then
    size_t first_line;
    uint32_t account; // its place in the step's accounts, plus one; 0 for none
    bool moving;      // it has been told to move at some time since it was added or loaded
} bp_stored_wall;

enum { BP_ACCOUNT_IMPULSE_X, BP_ACCOUNT_IMPULSE_Y, BP_ACCOUNT_WORK, BP_ACCOUNT_SUMS };

// What one wall has had in the step under way.
typedef struct bp_account {
    bp_exact_sum sums[BP_ACCOUNT_SUMS];
    int64_t collisions;
    uint32_t wall;
} bp_account;

typedef struct bp_mover {
    uint32_t wall;
    bp_vector listed_at; // its offset when the grid was made
} bp_mover;

// A copy of the state of a set.
typedef struct bp_wall_state {
    BP_LIST(bp_stored_wall) walls;
    BP_LIST(bp_line) lines;
    uint32_t next_id;
} bp_wall_state;

typedef struct bp_wall_set {
    // The state.
    BP_LIST(bp_stored_wall) walls;
    BP_LIST(bp_line) lines;
    uint32_t next_id;

    // The arrays of rules/lines.h, with a surface for each wall and a segment for each line.
    BP_LIST(bp_surface) surfaces;
    BP_LIST(bp_segment) segments;
    BP_LIST(uint32_t) starts;
    BP_LIST(bp_listing) listings;
    bp_lines view;
    bool described;   // the surfaces and segments agree with the state
    bool listed;      // and the grid with them
    uint64_t edition; // rises whenever any array changes, but for the offsets and travels of movers
    BP_LIST(bp_mover) movers;
    double margin;   // how far a mover may go from where it was listed, in units
    double odometer; // no wall has gone further than this has grown, in units
    double hottest;  // the highest temperature of any

    BP_LIST(bp_account) accounts;
    BP_LIST(int64_t) booked; // among ranks: which walls have an account on any
    double most_work;        // of any moving wall in the last step, or 0,
    uint32_t most_working;   // and that wall's place
} bp_wall_set;

#endif
