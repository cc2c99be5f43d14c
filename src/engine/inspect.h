// What our own programs need from the engine beyond ballpit.h. It is neither installed nor exported, so it is free to
// change. Nothing here alters a run.
#ifndef BP_ENGINE_INSPECT_H
#define BP_ENGINE_INSPECT_H

#include "ballpit.h"
#include "base/atomic_file.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/exact_sum.h"
#include "base/platform.h"
#include "engine/checkpoint/checkpoint.h"

#include <stdbool.h>

// ---- Limits ---------------------------------------------------------------------------------------------------------

#define BP_MAX_BALLS 2000000000
#define BP_MAX_SUBSTEPS 100000000
#define BP_MAX_THREADS 1024
#define BP_MAX_BOX_RADII 2097152.0 // the box's longer side over the smallest radius
#define BP_MIN_SIDE 1e-12
#define BP_MAX_SIDE 1e18
#define BP_MAX_SPEED 1e15 // also gravity and nudge
#define BP_MIN_MASS 1e-30
#define BP_MAX_MASS 1e30
#define BP_MIN_DT 1e-15
#define BP_MAX_DT 1e15
#define BP_MAX_SQUASH 0.9
#define BP_BYTES_PER_BALL 80 // what to allow for a stepping world

// ---- Building large worlds ------------------------------------------------------------------------------------------

// Makes room for this many balls in all, so that adding them in chunks copies nothing.
bp_status bp_inspect_reserve(bp_world *world, size_t count);

// bp_world_add_with_ids for a caller who knows that the ids are distinct: it builds no index of them.
bp_status bp_inspect_add_distinct(bp_world *world, const bp_ball *balls, size_t count);

// What bp_world_add would say of one ball. The message names the cause alone, so that a reader can add the place.
bp_status bp_inspect_check_ball(const bp_world *world, const bp_ball *ball);

// ---- Ranks ----------------------------------------------------------------------------------------------------------

// Makes one world of several. Each rank brings a world with the same box and settings and any share of the balls, and
// ends with those of its own slab. From then on, every rank must call these together, and all get the answer for the
// whole world: bp_world_step, _measure, _measure_overlap and _hash, and bp_inspect_substeps. bp_world_count and _total
// and bp_inspect_audit speak of the whole world too. Reading and queries see the rank's own balls, and no ball may be
// added, removed or overwritten. A refusal is the same on all ranks. With one rank it does nothing.
bp_status bp_inspect_join(bp_world *world, const bp_comm *comm);

// NULL unless the world was joined.
const bp_comm *bp_inspect_comm(const bp_world *world);

// The balls that this rank holds: bp_world_count, unless the world was joined.
size_t bp_inspect_own_count(const bp_world *world);

// ---- Balls in storage order -----------------------------------------------------------------------------------------
// A slot is a ball's place in storage. It holds until the next call that takes a non-const world.

void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls);

typedef union bp_word {
    uint32_t bits;
    int32_t fixed;
    float real;
} bp_word;

// A field of every ball: slot s has values[s & mask]. The mask is 0 while all balls share one value, and never is for
// positions and velocities.
typedef struct bp_column {
    bp_word *values;
    size_t mask;
} bp_column;

typedef enum bp_field {
    BP_FIELD_X, // fixed: units from the box's corner; in a periodic box it may be up to one period outside
    BP_FIELD_Y,
    BP_FIELD_VX, // real, as are the next three
    BP_FIELD_VY,
    BP_FIELD_RADIUS,
    BP_FIELD_MASS,
    BP_FIELD_ID_LOW, // bits, as are the rest
    BP_FIELD_ID_HIGH,
    BP_FIELD_COLOUR,
    BP_FIELD_TYPE,
    BP_FIELD_TOUCHED, // the low bits of BP_TOTAL_SUBSTEPS just after the ball last touched another; 0 for never
    BP_FIELD_BOUNCES,
    BP_FIELD_COUNT
} bp_field;

static inline bp_word bp_column_get(const bp_column *column, size_t slot)
{
    return column->values[slot & column->mask];
}

// All columns, indexed by bp_field, for reading only.
const bp_column *bp_inspect_columns(const bp_world *world);

// The length of one unit of position: a power of two.
double bp_inspect_unit(const bp_world *world);

// BP_FIELD_TOUCHED is kept up only while a restitution is below 1, unless this asks for it.
void bp_inspect_track_touches(bp_world *world, bool track);

// ---- What the engine did --------------------------------------------------------------------------------------------

typedef enum bp_phase {
    BP_PHASE_FLY,
    BP_PHASE_SORT,
    BP_PHASE_FIND,
    BP_PHASE_RESOLVE,
    BP_PHASE_SERIAL, // all that one thread does while the others wait
    BP_PHASE_COUNT
} bp_phase;

typedef struct bp_work {
    int threads; // these three are what ran the last step, or would run the first; never AUTO
    bp_simd simd;
    bp_broadphase broadphase;
    int levels;                     // size classes in use
    uint64_t sorts, pair_tests;     // since the world was made or loaded
    double seconds[BP_PHASE_COUNT]; // wall time while timing was on; the phases add up to the steps' time
    size_t bytes, peak_bytes;       // what the world holds
    uint64_t allocations;
} bp_work;

bp_work bp_inspect_work(const bp_world *world);

// Phase times cost a few percent, so they are taken only on request.
void bp_inspect_time_phases(bp_world *world, bool timed);

typedef enum bp_substep_cause {
    BP_SUBSTEPS_FIXED,    // the caller set the count
    BP_SUBSTEPS_SPEED,    // the fastest ball, against the smallest radius
    BP_SUBSTEPS_CROWDING, // the depth of overlaps
    BP_SUBSTEPS_WALLS     // mode none: the fastest ball, against the box
} bp_substep_cause;

// How the next step will be cut into substeps, and what went amiss in those since the world was made or loaded.
typedef struct bp_substep_report {
    double substeps; // as the next step starts; may exceed BP_MAX_SUBSTEPS, and that step is then refused
    bp_substep_cause cause;
    double top_speed, smallest_radius;
    uint64_t speed_substeps;    // substeps beyond one a step that speed called for
    uint64_t crowding_substeps; // and those that crowding added
    uint64_t capped_steps;      // steps whose overlaps called for more substeps than the cap allows
    uint64_t coarse_steps;      // steps whose fixed count let a ball move more than the smallest radius at once
} bp_substep_report;

bp_substep_report bp_inspect_substeps(const bp_world *world);

// Sums over the collisions between balls while auditing was on. Angular momentum is taken about the pair's centre of
// mass, with the balls where they collided.
typedef struct bp_audit {
    double impulse;                // half of |change of momentum| of one ball plus that of the other
    double momentum_error;         // |change of the pair's momentum|
    double angular_impulse;        // impulse times the distance between the centres
    double angular_momentum_error; // |change of the pair's angular momentum|
} bp_audit;

void bp_inspect_audit_collisions(bp_world *world, bool audited);
bp_audit bp_inspect_audit(const bp_world *world);

// The cells of the most populous size class, whose lines pass through the box's corner. False while there are none.
bool bp_inspect_cell_size(const bp_world *world, double *width, double *height);

// Whether this build and this processor can run an instruction set.
bool bp_inspect_has_simd(bp_simd simd);

#endif
