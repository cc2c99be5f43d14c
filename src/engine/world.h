// A world, as the engine's own files see it.
#ifndef BP_ENGINE_WORLD_H
#define BP_ENGINE_WORLD_H

#include "base/comm.h"
#include "base/error.h"
#include "engine/backend.h"
#include "engine/contacts.h"
#include "engine/rules/control.h"
#include "engine/state/id_index.h"
#include "engine/state/limits.h"
#include "engine/walls/set.h"

enum { BP_TOTAL_COUNT = BP_TOTAL_RETIRED + 1 };

typedef struct bp_history {
    uint64_t totals[BP_TOTAL_COUNT]; // by bp_total
    double virial;
    uint64_t next_id;
    // The time and the step at which dt was last set. Time is reckoned from there, so that rounding does not add up.
    double epoch_time;
    uint64_t epoch_steps;
} bp_history;

typedef struct bp_radii {
    float smallest, largest;
    bool stale; // a ball that had one of them has gone or changed: see bp_balls_radii
} bp_radii;

struct bp_world {
    // The state: all that a checkpoint holds. Of the box, that is the corner, the sides and the boundary.
    bp_box box;
    bp_physics physics;
    bp_control control;
    bp_history history;
    bp_wall_set walls;
    bp_store store; // while a device steps the balls only its count is true: see bp_balls_fetch

    BP_LIST(uint8_t) bookmark;         // see bp_checkpoint_set_bookmark
    char view_text[BP_VIEW_TEXT_SIZE]; // see bp_checkpoint_set_view_text

    // What follows from the balls.
    bp_radii radii;
    bp_id_index index;

    // In a world that ranks share: the way to the others, and what all hold together.
    const bp_comm *comm;
    struct {
        size_t balls;
        bp_radii radii;
    } whole;

    // How the work is done.
    int threads;
    bp_simd simd;
    bp_broadphase broadphase;
    struct {
        char word[16];    // as it was set
        const char *name; // of the one that `gpu` is on
        bool automatic;   // the word is "auto",
        bool seeking;     // and no GPU has been looked for yet
    } device;
    const bp_backend *backend;      // the one that has the balls
    const bp_backend *host;         // the one to use when no device is
    struct bp_reference *reference; // each back end's own; NULL until it is needed
    struct bp_cpu *cpu;
    struct bp_gpu *gpu;
    struct bp_ranks *ranks;
    bp_memory memory;
    void (*between_substeps)(void); // or NULL

    // The step under way.
    bp_substep substep;
    bp_tally tally; // its outcome is that of the substep
    struct {
        BP_LIST(bp_body) bodies;
        BP_LIST(uint64_t) order;
    } look_ahead; // its working room

    // What is observed.
    bool recording, auditing, tracking_touches;
    BP_LIST(bp_collision) collisions;
    BP_LIST(uint32_t) collision_walls;
    BP_LIST(bp_overlap) overlaps;
    BP_LIST(uint64_t) event_order; // room to sort either in
    double audit[BP_SUMS];
    uint32_t warnings; // of the last call to step
    bp_substep_report substep_report;
    bp_clock clock;
    uint64_t pair_tests, trace;
};

static inline size_t bp_world_balls(const bp_world *world)
{
    return world->comm ? world->whole.balls : world->store.count;
}

static inline double bp_world_time(const bp_world *world)
{
    const bp_history *history = &world->history;
    return history->epoch_time + (double)(history->totals[BP_TOTAL_STEPS] - history->epoch_steps) * world->physics.dt;
}

#endif
