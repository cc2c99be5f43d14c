// The definition of bp_world, which is opaque outside the engine. A world holds the state of one simulation, its
// settings, and the working memory of the back ends that step it (backend.h).
#ifndef BP_ENGINE_WORLD_H
#define BP_ENGINE_WORLD_H

#include "base/comm.h"
#include "base/error.h"
#include "engine/backend.h"
#include "engine/rules/control.h"
#include "engine/rules/substep.h"
#include "engine/state/id_index.h"
#include "engine/state/limits.h"
#include "engine/tally.h"
#include "engine/walls/set.h"

enum { BP_TOTAL_COUNT = BP_TOTAL_RETIRED + 1 };

// What has accumulated since the world was created.
typedef struct bp_history {
    uint64_t totals[BP_TOTAL_COUNT]; // indexed by bp_total
    double virial;                   // BP_QUANTITY_VIRIAL
    uint64_t next_id;                // one more than the highest id ever used
    // The time and the step count when dt last changed, or a step failed part way. The current time is computed from
    // these with one multiplication, so that rounding errors do not add up.
    double epoch_time;
    uint64_t epoch_steps;
} bp_history;

// The range of the balls' radii.
typedef struct bp_radii {
    float smallest, largest;
    bool stale; // a smallest or largest ball was removed or resized, so bp_balls_radii must measure again
} bp_radii;

struct bp_world {
    // The state, which is what a checkpoint saves.
    bp_box box;
    bp_physics physics; // the settings that affect results
    bp_control control; // the controller that chooses the substeps
    bp_history history;
    bp_wall_set walls;
    bp_store store;                    // the balls; while a device has them, only the count is valid (see balls.h)
    BP_LIST(uint8_t) bookmark;         // see bp_checkpoint_set_bookmark
    char view_text[BP_VIEW_TEXT_SIZE]; // see bp_checkpoint_set_view_text

    // Caches that are derived from the balls.
    bp_radii radii;
    bp_id_index index;

    // For a world that ranks (MPI processes) share: the communicator, which is otherwise NULL, and the number and radii
    // of the balls of all ranks together.
    const bp_comm *comm;
    struct {
        size_t balls;
        bp_radii radii;
    } global;

    // The settings that affect only speed, and the back ends.
    int threads;
    bp_simd simd;
    bp_broadphase broadphase;
    struct {
        char setting[16];    // the string given to bp_world_set_device, or empty
        const char *name;    // the name of the device that `gpu` uses
        bool automatic;      // the setting is "auto"
        bool search_pending; // it is "auto", and no GPU has been looked for yet
    } device;
    const bp_backend *backend;      // the back end that has the balls now
    const bp_backend *host;         // the back end to use without a device: the CPU's or the reference
    struct bp_reference *reference; // these four hold private data; all but `cpu` are NULL until they are needed
    struct bp_cpu *cpu;
    struct bp_gpu *gpu;
    struct bp_ranks *ranks;
    bp_memory memory;
    void (*between_substeps)(void); // see bp_instrument_between_substeps

    // The step in progress.
    bp_substep substep; // the parameters of the current substep
    bp_tally tally;     // that substep's counts and maxima, and the step's sums and events so far
    struct {
        BP_LIST(bp_body) bodies;
        BP_LIST(uint64_t) keys;
    } look_ahead; // scratch for rules/look_ahead.h

    // What is recorded for the caller. None of it affects the balls' motion.
    bool recording;                    // see bp_world_set_recording
    bool auditing, tracking_touches;   // see instrument.h
    BP_LIST(bp_collision) collisions;  // of the last step
    BP_LIST(uint32_t) collision_walls; // the wall of each of those
    BP_LIST(bp_overlap) overlaps;      // from the last bp_world_list_overlaps
    BP_LIST(uint64_t) event_order;     // scratch for sorting collisions or overlaps
    double audit[BP_SUMS];             // see bp_instrument_audit
    uint32_t warnings;                 // from the last bp_world_step
    bp_substep_report substep_report;
    bp_phase_timer timer;
    uint64_t pair_tests; // see bp_work_stats
    uint64_t trace;      // see bp_instrument_trace
};

// Returns the number of balls, on all ranks together.
static inline size_t bp_world_global_count(const bp_world *world)
{
    return world->comm ? world->global.balls : world->store.count;
}

static inline double bp_world_time(const bp_world *world)
{
    const bp_history *history = &world->history;
    return history->epoch_time + (double)(history->totals[BP_TOTAL_STEPS] - history->epoch_steps) * world->physics.dt;
}

#endif
