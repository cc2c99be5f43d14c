// What the rules need to know during one substep, and the tally in which they note what happened.
//
// The rules measure length in the box's units but leave velocities as they are stored. Their time is therefore the
// caller's time multiplied by the box's scale, and their acceleration the caller's divided by it.
#ifndef BP_ENGINE_RULES_SUBSTEP_H
#define BP_ENGINE_RULES_SUBSTEP_H

#include "base/exact_sum.h"
#include "engine/state/box.h"
#include "engine/state/store.h"

// The settings that change results.
typedef struct bp_physics {
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution;
    double gravity[2];
    double dt;
    double squash, nudge;
    uint32_t substeps, lifespan;
    uint64_t seed;
} bp_physics;

static inline bool bp_physics_is_lossy(const bp_physics *physics)
{
    return physics->restitution < 1 || physics->wall_restitution < 1;
}

typedef struct bp_substep {
    bp_box box;
    bp_physics physics;
    const bp_store *store;
    bool surveying; // only find the overlaps: nothing flies and nothing is resolved
    double survey_threshold;
    bool falling, touching, recording, auditing;
    bool usual; // the rules are those that the collision kernel knows

    uint64_t salt;  // makes the order of contacts differ from substep to substep
    uint32_t stamp; // what BP_FIELD_TOUCHED becomes
    double span;    // h, in the rules' time
    double end;     // the caller's time when the substep ends

    // Flight is in floats, so that it vectorises.
    float stride;                // the span
    float dither;                // in (-1/2, 1/2): added before rounding, or slow balls in a huge box would never move
    float kick[2], half_kick[2]; // g h and half of it
    float wall_scale;            // from a radius to the units that a centre keeps from a wall
} bp_substep;

typedef enum bp_audit_sum {
    BP_AUDIT_IMPULSE,
    BP_AUDIT_MOMENTUM_ERROR,
    BP_AUDIT_ANGULAR_IMPULSE,
    BP_AUDIT_ANGULAR_ERROR,
    BP_AUDIT_COUNT
} bp_audit_sum;

// Depths are summed as whole numbers, with this many to the smaller radius.
#define BP_DEPTH_ONE 1048576.0F

enum { BP_OUTCOME_COUNTS = 8, BP_OUTCOME_TOPS = 3 };

// What one substep did. Counts merge by sum and tops by maximum, so the order of merging does not matter.
typedef union bp_outcome {
    struct {
        int64_t collisions, wall_collisions, crowded_collisions;
        int64_t found;                   // overlapping pairs
        int64_t overlaps, depth;         // of those, less the ones that a survey's threshold leaves out
        int64_t out_of_memory, too_deep; // nonzero if the substep could not be finished
        float deepest;                   // over the smaller radius
        float top_flown, top_resolved;   // squares of speeds
    };
    struct {
        int64_t counts[BP_OUTCOME_COUNTS];
        float tops[BP_OUTCOME_TOPS];
    };
} bp_outcome;

// Each thread has its own. The events run on to the end of the step.
typedef struct bp_tally {
    bp_outcome outcome;
    bp_exact_sum virial; // in units
    bp_exact_sum audit[BP_AUDIT_COUNT];
    BP_LIST(bp_collision) events;
} bp_tally;

static inline bool bp_substep_is_recent(uint32_t stamp, uint32_t touched)
{
    return (touched != 0) & (stamp - touched <= 1);
}

// Whether a ball has touched another in this substep or the one before. Such balls bounce elastically, after Luding
// and McNamara (1998): with any restitution below 1, a pile would otherwise collapse into itself.
static inline bool bp_substep_is_crowded(const bp_substep *substep, size_t slot)
{
    return bp_substep_is_recent(substep->stamp, bp_column_get(&substep->store->columns[BP_FIELD_TOUCHED], slot).bits);
}

static inline void bp_tally_record(bp_tally *tally, const bp_substep *substep, const bp_collision *collision)
{
    if (BP_LIST_ROOM(substep->store->memory, tally->events, 1))
        tally->events.items[tally->events.count++] = *collision;
    else
        tally->outcome.out_of_memory = 1;
}

static inline void bp_tally_raise(float *top, float value)
{
    *top = value > *top ? value : *top;
}

#endif
