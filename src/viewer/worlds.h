// The worlds on show: one, or twins that step together under the elastic and the swap rule. They may instead be the
// frames of a trajectory, one at a time. bp_frame_data is all that one frame of the window shows of them.
#ifndef BP_VIEWER_WORLDS_H
#define BP_VIEWER_WORLDS_H

#include "scene/scene.h"
#include "viewer/files.h"
#include "viewer/meter.h"
#include "viewer/trail.h"

enum {
    BP_MAX_PANES = 2,
    BP_NOTICE_SIZE = 400,
    BP_PLAYBACK_RATE = 30, // a trajectory's frames per second, at a pace of 1
    BP_MAX_WALL_ORIGINS = 32,
    // The most balls of which copies are kept, for Undo, for stepping back, and for a start that the user arranged. A
    // copy takes 48 bytes a ball.
    BP_MAX_COPIED_BALLS = 300000
};

// A checkpoint in memory, which lasts until the last of its users releases it.
typedef struct bp_world_copy {
    size_t users, size;
    uint8_t *bytes;
} bp_world_copy;

// Errors: MEMORY, and those of a device.
bp_status bp_worlds_copy(const bp_world *world, bp_world_copy **copy);
void bp_worlds_release_copy(bp_world_copy *copy);

typedef enum bp_playback_state {
    BP_PLAYBACK_NONE,     // a file of balls starts the worlds from one frame, as it would for `run`
    BP_PLAYBACK_IF_ANY,   // a file is played if it has several frames
    BP_PLAYBACK_PLAYING,  // the worlds are a frame of the file
    BP_PLAYBACK_SIMULATED // the worlds started from a frame that was on show
} bp_playback_state;

// Saves a world that came from `scene` in the format of the path, unless that would replace the scene's file by less.
typedef bp_status bp_saver(const char *scene, const bp_options *typed, const char *path, bp_world *world);

// How to make the worlds, make them again, and save them.
typedef struct bp_scene_source {
    bp_starter *starter;
    bp_saver *saver;
    const char *scene;
    bp_options typed;
    bool compare;
    bool has_pointer; // so a scene that the pointer fills can start empty
    bp_playback_state playback;
    size_t frame; // of a trajectory, from 0
} bp_scene_source;

// Which scene to open. What is 0 stays as it is, but a scene that is named brings its own balls and rules.
typedef struct bp_choice {
    const char *scene;
    uint64_t balls;
} bp_choice;

// A scene that has been opened, or a file that has been saved. Each name is kept once, so names can be compared by
// their addresses.
typedef struct bp_scene_name {
    struct bp_scene_name *next;
    unsigned experiment; // the id of the last that was opened from it or saved to it
    char text[];
} bp_scene_name;

// What is known of a scene from its start.
typedef struct bp_scene_info {
    const char *scene, *file; // the second is the last file that was opened, or NULL; both last as the worlds do
    unsigned opening;         // tells apart the choices of a scene or a size, after which a view must start afresh
    bp_scene_kind kind;
    uint64_t seed;
    uint64_t most_balls; // that the scene can be asked for; 0 if their number is not a choice
    size_t frame_count;  // while a trajectory is played; otherwise 0
    bp_hints hints;      // with the regions as the user has left them
    bp_extremes extremes;
    double pace;        // simulated time per second
    bp_point gravity;   // the scene's own, or one that would suit it; 0 without a floor
    double temperature; // likewise
    double speed;       // likewise
    bool came_empty;
} bp_scene_info;

// What a frame is to show.
typedef struct bp_frame_request {
    unsigned opening; // of the scene that the lens is aimed at; any other gets no picture
    bp_lens lens;
    uint64_t inspected;      // a ball's id, or BP_NO_BALL
    uint32_t inspected_wall; // or BP_NO_WALL
    bool following;          // the lens is to be centred on that ball
    bp_colouring colouring;  // as the user chose it, which is saved with a checkpoint
} bp_frame_request;

// All that is known of the worlds besides their own state. It is a plain value, so that Undo can keep it.
typedef struct bp_experiment {
    unsigned id; // it is new whenever a scene is opened or reset, and outlasts a restart
    bp_scene_source source;
    bp_scene_info info;
    uint64_t warmup_left, steps; // steps count from the end of the warm-up
    bp_frame_stamp stamp;        // of a trajectory's frame on show
    unsigned timeline;           // worlds with the same one differ only by steps
    bool unsaved;                // the user has drawn walls or arranged balls since the last save
    unsigned filed;              // the serial at which it was last read from a file or saved; 0 if it never was

    // What Restart goes back to.
    bp_world_copy *start; // the balls as the user arranged them, or NULL for the scene's own
    bool rearranged;      // the balls as they are now are to be the start, and have yet to be copied
    double temperature;   // that the user has set since, or 0
    size_t origin_count;
    struct bp_wall_origin {
        uint32_t wall;
        double x, y;
    } origins[BP_MAX_WALL_ORIGINS]; // the offsets from which walls that the user set moving are to set off
} bp_experiment;

typedef struct bp_worlds {
    bp_experiment experiment;
    int pane_count;
    bp_start starts[BP_MAX_PANES];
    bp_meter meters[BP_MAX_PANES];
    bp_observer observers[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_scales scales;

    // These outlast any one scene.
    bp_scene_source first_source;
    bp_scene_name *names;
    bp_frame_file *trajectory; // the last that was opened, and its name
    const char *trajectory_name;
    unsigned serial;         // counts events, to number experiments, openings, timelines and saves
    unsigned last_replacing; // the serial at which Save last replaced a file, or 0
    bp_colouring colouring;  // these two are as the window has them
    double pace_factor;
} bp_worlds;

// Start one as {0}.
typedef struct bp_frame_data {
    bp_scene_info info;
    int pane_count;
    bp_snapshot snapshots[BP_MAX_PANES];
    bp_readout readouts[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_scales scales;
    bp_wall wall;         // the inspected one; its id is BP_NO_WALL if there is none
    size_t playing;       // the trajectory's frame, from 0
    bp_frame_stamp stamp; // of that frame
    bool warming_up, unsaved;

    // The rest is for whoever keeps time to fill in.
    double slowdown;             // how many times too slow the engine is for the pace; 0 while it keeps up
    double step_start, step_end; // on the clock: when the last step is to be seen, if it is slow enough to see
    bool failed, finished;       // the last step failed; the last step that was asked for has been taken
    bool can_undo, can_redo, can_step_back;
    unsigned halt_count;         // of the times that the run has paused of itself
    char notice[BP_NOTICE_SIZE]; // the latest news
    unsigned notice_count;
} bp_frame_data;

// Errors: those of the starter. After one, `worlds` holds nothing.
bp_status bp_worlds_open(bp_worlds *worlds, const bp_scene_source *source);
void bp_worlds_close(bp_worlds *worlds);

// Finds a name in the worlds' list, or adds it. Errors: MEMORY.
bp_status bp_worlds_keep_name(bp_worlds *worlds, const char *text, bp_scene_name **kept);

// Errors, of the next five calls: those of the starter, and MEMORY. After one, the old worlds go on.

// Opens a scene as it comes. With nothing chosen, that is the present one.
bp_status bp_worlds_reset(bp_worlds *worlds, bp_choice choice);

// Puts back the balls of the start, among the walls and under the settings that the worlds have now.
bp_status bp_worlds_restart(bp_worlds *worlds, bool next_seed, bool compare);

// Replaces the worlds by those of an experiment: by its copies, one for each pane, or with NULL, by its scene.
bp_status bp_worlds_restore(bp_worlds *worlds, const bp_experiment *experiment, bp_world_copy *const *copies);

// Replaces the worlds by copies of themselves at another step.
bp_status bp_worlds_load(bp_worlds *worlds, bp_world_copy *const *copies);

// While a trajectory is played: shows one of its frames, or makes the frame on show the start of a run.
bp_status bp_worlds_show_frame(bp_worlds *worlds, size_t frame);
void bp_worlds_simulate(bp_worlds *worlds);

// Takes a step, or shows a trajectory's next frame. Errors: those of bp_world_step, and of reading the frame.
bp_status bp_worlds_step(bp_worlds *worlds);

// The worlds' own time, or that of a trajectory's frame. Where the file gives none, the frame's step or number stands
// for it.
double bp_worlds_time(const bp_worlds *worlds);

// Copies the balls as the start, if the user has just arranged them. Errors: MEMORY, and those of a device.
bp_status bp_worlds_keep_start(bp_worlds *worlds);

// Call it after changing the worlds in any way but a step.
void bp_worlds_note_edit(bp_worlds *worlds);

// Makes the place where a wall is now the one from which it sets off after a restart.
void bp_worlds_note_wall_origin(bp_worlds *worlds, uint32_t id);

void bp_worlds_close_interval(bp_worlds *worlds, double seconds);

// Gives the first world the pace, the colour and the regions, for a checkpoint to keep.
void bp_worlds_attach_hints(bp_worlds *worlds);

// Saves the first world and its hints, in the format of the name. Errors: ARGUMENT, IO, MEMORY.
bp_status bp_worlds_save(bp_worlds *worlds, const char *path);

// Call it after that world has been saved in any other way.
void bp_worlds_note_saved(bp_worlds *worlds, const char *path);

// If there is unsaved work, saves the first world under a new name, which goes to `path`. Otherwise `path` is left
// empty. Errors: IO, MEMORY.
bp_status bp_worlds_rescue(bp_worlds *worlds, char path[BP_PATH_SIZE]);

// With no request, the frame has figures and no picture. Errors: MEMORY, and those of a device.
bp_status bp_worlds_capture(bp_worlds *worlds, const bp_frame_request *request, bp_frame_data *frame);
void bp_worlds_free_frame(bp_frame_data *frame);

#endif
