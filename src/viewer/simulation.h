// The simulation thread, which steps the worlds in real time. The window never touches a world and never waits for a
// step. It queues edits, which the thread applies between steps, and it draws from one frame while the thread fills in
// the other (double buffering).
//
//     window  --- pacing, edits, frame request -->  simulation thread
//             <------------- frames -------------
//
// Every step advances the world by its fixed dt, so neither the pace nor the frame rate changes the results of a run.
#ifndef BP_VIEWER_SIMULATION_H
#define BP_VIEWER_SIMULATION_H

#include "viewer/edit.h"

#define BP_MAX_PACE 1024.0 // this pace factor means "as fast as the engine can go"; its reciprocal is the smallest

typedef struct bp_pacing {
    bool paused;
    double factor; // multiplies the scene's pace, which is the simulated time per second of real time
} bp_pacing;

typedef struct bp_simulation bp_simulation;

// Captures the first frame, and starts the thread, which owns the worlds until it is stopped. The thread takes no step
// beyond `last_step`, and calls `wake` whenever a new frame is ready. Only one simulation can run at a time. Errors:
// MEMORY.
bp_status bp_simulation_start(bp_simulation **simulation, bp_worlds *worlds, bp_pacing pacing,
                              const bp_frame_request *request, uint64_t last_step, void (*wake)(void));

// Waits for the step in progress and the queued edits, and frees the simulation. Returns the last step's error, if any.
bp_status bp_simulation_stop(bp_simulation *simulation);

// Sets the pace, and ends any automatic pause. The thread pauses by itself when a step fails, when a trajectory opens
// or ends, and when a scene asks to open paused. A frame's auto_pause_count tells the window of that.
void bp_simulation_set_pacing(bp_simulation *simulation, bp_pacing pacing);

// Asks for one step, even while paused. With `unless_waiting`, it does nothing while another such step is pending, so
// that a key which is held down does not pile up steps.
void bp_simulation_step(bp_simulation *simulation, bool unless_waiting);

// Queues an edit. The edit replaces the last one in the queue if bp_edit_supersedes allows, or if the queue is full.
void bp_simulation_edit(bp_simulation *simulation, const bp_edit *edit);

// Sets what frames show from now on. If that is a change, a new frame follows, even while paused.
void bp_simulation_set_request(bp_simulation *simulation, const bp_frame_request *request);

// Returns the newest frame, which stays valid until the next call. *fresh says whether it is new since the last call.
const bp_frame_data *bp_simulation_latest_frame(bp_simulation *simulation, bool *fresh);

#endif
