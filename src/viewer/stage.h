// The worlds on show: one, or twins that step together under the elastic and the swap rule. A moment is all that a
// frame shows of them.
#ifndef BP_VIEWER_STAGE_H
#define BP_VIEWER_STAGE_H

#include "scene/scene.h"
#include "viewer/meter.h"
#include "viewer/trail.h"

enum { BP_MAX_PANES = 2, BP_NOTICE_SIZE = 240 };

// How to make the worlds, and make them again.
typedef struct bp_cast {
    bp_starter *starter;
    const char *scene;
    bp_options typed;
    bool compare;
    bool has_pointer; // so a scene that the pointer fills can start empty
} bp_cast;

// What to start again with. What is 0 stays as it is, but another scene brings its own balls and rules.
typedef struct bp_choice {
    const char *scene; // which must last
    uint64_t balls;
    bool next_seed;
} bp_choice;

// What is known of a scene from its start.
typedef struct bp_premise {
    const char *scene, *first_scene; // the second is the one that the stage was opened with
    unsigned opening;                // counts the choices of a scene or a size, after which a view must start afresh
    uint64_t seed;
    bp_hints hints;
    bp_extremes extremes;
    double pace;        // simulated time per second
    bp_point gravity;   // the scene's own, or one that would suit it; 0 without a floor
    double temperature; // likewise
} bp_premise;

// What a moment is to show.
typedef struct bp_outlook {
    unsigned opening; // that it was meant for; any other gets no picture
    bp_lens lens;
    uint64_t inspected; // a ball's id, or BP_NO_BALL
    bool following;     // the lens is to be centred on that ball
} bp_outlook;

typedef struct bp_stage {
    bp_cast cast, first_cast;
    bp_premise premise;
    int pane_count;
    bp_start starts[BP_MAX_PANES];
    bp_meter meters[BP_MAX_PANES];
    bp_observer observers[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_scales scales;
    uint64_t warmup_left, steps; // steps count from the end of the warm-up
} bp_stage;

// Start one as {0}.
typedef struct bp_moment {
    bp_premise premise;
    int pane_count;
    bp_snapshot snapshots[BP_MAX_PANES];
    bp_readout readouts[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_scales scales;
    bool warming_up;

    // The rest is for whoever keeps time to fill in.
    double slowdown;             // how many times too slow the engine is for the pace; 0 while it keeps up
    double step_start, step_end; // on the clock: when the last step is to be seen, if it is slow enough to see
    bool failed, finished;       // the last step failed; the last step that was asked for has been taken
    char notice[BP_NOTICE_SIZE]; // the latest news
    unsigned notice_count;
} bp_moment;

// Errors: those of the starter. After one, the stage holds nothing.
bp_status bp_stage_open(bp_stage *stage, const bp_cast *cast);
void bp_stage_close(bp_stage *stage);

// After an error, the old worlds go on.
bp_status bp_stage_restart(bp_stage *stage, bp_choice choice);

// Errors: those of bp_world_step.
bp_status bp_stage_step(bp_stage *stage);

// Call it after changing a pane's world in any way but a step.
void bp_stage_note_edit(bp_stage *stage, int pane);

void bp_stage_close_interval(bp_stage *stage, double seconds);

// With no outlook, the moment has figures and no picture. Errors: MEMORY, and those of a device.
bp_status bp_stage_capture(bp_stage *stage, const bp_outlook *outlook, bp_moment *moment);
void bp_stage_free_moment(bp_moment *moment);

#endif
