// Steps the worlds on a thread of its own, by the clock. The window never touches a world and never waits for a step:
// it queues edits, which are applied between steps, and draws from one frame while the thread fills the other.
//
//     window  --- pace, edits, request -->  thread
//             <--------- frames ---------
//
// Steps are always of the world's own dt, so neither the pace nor the frame rate changes a run.
#ifndef BP_VIEWER_SIMULATION_H
#define BP_VIEWER_SIMULATION_H

#include "viewer/edit.h"

typedef struct bp_pacing {
    bool paused;
    double factor; // of the scene's own pace
} bp_pacing;

typedef struct bp_simulation bp_simulation;

// The worlds belong to the thread until it is stopped. It takes no step past `last_step`, and calls `wake` whenever
// there is a new frame. Errors: MEMORY.
bp_status bp_simulation_start(bp_simulation **simulation, bp_worlds *worlds, bp_pacing pacing,
                              const bp_frame_request *request, uint64_t last_step, void (*wake)(void));

// Waits for the step in progress and for the queued edits. It returns the error of the last step, if that failed.
bp_status bp_simulation_stop(bp_simulation *simulation);

// The run also pauses of itself, and a frame's halt_count then says so: when a step fails, a trajectory ends, or a
// scene opens paused. Any call of this ends such a pause.
void bp_simulation_pace(bp_simulation *simulation, bp_pacing pacing);

// Asks for one step, even while paused. A key that is held down asks `unless_waiting`, so that steps do not pile up.
void bp_simulation_step(bp_simulation *simulation, bool unless_waiting);

void bp_simulation_edit(bp_simulation *simulation, const bp_edit *edit);

// Says what frames are to show from now on. If that is a change, a new one follows, even while paused.
void bp_simulation_aim(bp_simulation *simulation, const bp_frame_request *request);

// The newest frame, which lasts until the next call. *fresh says whether it is another than last time.
const bp_frame_data *bp_simulation_look(bp_simulation *simulation, bool *fresh);

#endif
