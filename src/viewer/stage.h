// The worlds on show: one, or twins that step together under the elastic and the swap rule. A moment is a copy of all
// that a frame shows of them.
#ifndef BP_VIEWER_STAGE_H
#define BP_VIEWER_STAGE_H

#include "render/snapshot.h"
#include "scene/scene.h"
#include "viewer/meter.h"

enum { BP_MAX_PANES = 2, BP_NOTICE_SIZE = 240 };

// How to make the worlds, and make them again.
typedef struct bp_cast {
    bp_starter *starter;
    const char *scene;
    bp_options typed;
    bool compare;
    bool has_pointer; // so a scene that the pointer fills can start empty
} bp_cast;

typedef struct bp_stage {
    bp_cast cast;
    int pane_count;
    bp_start starts[BP_MAX_PANES];
    bp_meter meters[BP_MAX_PANES];
    uint64_t warmup_left, steps; // steps count from the end of the warm-up
} bp_stage;

// Start one as {0}.
typedef struct bp_moment {
    int pane_count;
    bp_snapshot snapshots[BP_MAX_PANES];
    bp_readout readouts[BP_MAX_PANES];
    bool warming_up;

    // The rest is for whoever keeps time to fill in.
    double slowdown;             // how many times too slow the engine is for the pace; 0 while it keeps up
    bool failed, finished;       // the last step failed; the last step that was asked for has been taken
    char notice[BP_NOTICE_SIZE]; // the latest news
    unsigned notice_count;
} bp_moment;

// Errors: those of the starter. After one, the stage holds nothing.
bp_status bp_stage_open(bp_stage *stage, const bp_cast *cast);
void bp_stage_close(bp_stage *stage);

// After an error, the old worlds go on.
bp_status bp_stage_restart(bp_stage *stage);

// Errors: those of bp_world_step.
bp_status bp_stage_step(bp_stage *stage);

// Simulated time per second, at the scene's own pace.
double bp_stage_pace(const bp_stage *stage);

void bp_stage_close_interval(bp_stage *stage, double seconds);

// Errors: MEMORY.
bp_status bp_stage_capture(bp_stage *stage, bp_moment *moment);
void bp_stage_free_moment(bp_moment *moment);

#endif
