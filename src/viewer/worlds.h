// The worlds that the viewer shows, and what is known about them. This is the viewer's model: it has no window and no
// OpenGL. `ballpit view` gives it to the simulation thread (simulation.h), and `ballpit render` steps it directly.
//
// Each world is shown in its own `pane`. Usually there is one. A comparison has two, which step together in the elastic
// and the swap mode of collision. A `trajectory` is a file that records a run as a series of frames. While one is
// played, the only world holds its current frame.
//
// Drawing never reads a world. It reads a bp_frame_data, which bp_worlds_capture fills in for each picture. That too is
// called a frame, and has nothing to do with a trajectory's frames.
//
// Several things are identified by a `serial`: a number taken from one counter that only grows. Two serials can be
// compared to tell whether something is still the same, or which of two events came first.
#ifndef BP_VIEWER_WORLDS_H
#define BP_VIEWER_WORLDS_H

#include "viewer/backup.h"
#include "viewer/files.h"
#include "viewer/meter.h"

enum {
    BP_MAX_PANES = 2,
    BP_NOTICE_SIZE = 400,  // bytes of a notice, which is a message that the window shows for a few seconds
    BP_PLAYBACK_RATE = 30, // a trajectory's frames per second, at a pace of 1
    BP_MAX_WALL_ORIGINS = 32,
    BP_TRAIL_LENGTH = 1024
};

typedef enum bp_playback_state {
    BP_PLAYBACK_NONE,     // the scene is simulated; from a trajectory, one frame is read, as in `ballpit run`
    BP_PLAYBACK_IF_ANY,   // a request to play the file if it has several frames; opening turns it into NONE or PLAYING
    BP_PLAYBACK_PLAYING,  // the world is a frame of a trajectory
    BP_PLAYBACK_SIMULATED // the worlds are simulated from a frame of a trajectory that was being played
} bp_playback_state;

// Saves a world to `path`. `scene` and `overrides` (see bp_scene_source) say where the world came from, so that the
// function can refuse to overwrite that input with a file that would lose some of its contents.
typedef bp_status bp_saver(const char *scene, const bp_options *overrides, const char *path, bp_world *world);

// All that is needed to build the worlds, to build them again, and to save them.
typedef struct bp_scene_source {
    bp_start_function *starter;
    bp_saver *saver;
    const char *scene;    // a built-in scene's name, or a path
    bp_options overrides; // the options that the user gave
    bool compare;         // build two worlds, elastic and swap
    bool has_pointer;     // there is a mouse, so a scene in which moving the mouse adds balls can start empty
    bp_playback_state playback;
    size_t frame; // of a trajectory, from 0
} bp_scene_source;

// The scene and the number of balls that the user has chosen. NULL and 0 mean no change, except that choosing another
// scene also brings back that scene's default number of balls.
typedef struct bp_scene_choice {
    const char *scene;
    uint64_t balls;
} bp_scene_choice;

// The name of a scene that has been opened, or of a file that has been saved. Names are interned: each is stored once
// until the worlds are closed, so two names can be compared by their addresses.
typedef struct bp_scene_name {
    struct bp_scene_name *next;
    unsigned experiment; // the id of the last experiment that was opened from this name or saved to it
    char text[];
} bp_scene_name;

// Facts about a scene, collected when it is opened.
typedef struct bp_scene_info {
    const char *scene, *file; // interned; `file` is the last file that was opened, or NULL
    unsigned scene_serial;    // changes when the user chooses a scene or a number of balls; the view then resets
    bp_scene_kind kind;
    uint64_t seed;
    uint64_t max_balls; // the most that the user can ask for; 0 if the number of balls is fixed
    size_t frame_count; // of the trajectory that is being played; 0 if none is
    bp_hints hints;     // how the scene asks to be shown (scene/hints.h), with the user's regions to measure
    bp_ball_extremes extremes;
    double pace;       // simulated time per second of real time, at a pace factor of 1
    bool starts_empty; // the scene has no balls of its own

    // Typical values, which set the scales of the sliders and the velocity arrow. Each is the scene's initial value or,
    // where that is 0, a value that suits the scene. Gravity stays 0 in a box that is periodic in y, and so has no
    // floor.
    bp_point gravity;
    double temperature, speed;
} bp_scene_info;

// Returns whether the viewer shows the frames of a trajectory file, and simulates nothing.
static inline bool bp_worlds_is_playback(const bp_scene_info *info)
{
    return info->frame_count > 0;
}

// An experiment is a scene and what the user has done with it since opening it. This struct holds its state, apart from
// the worlds themselves. Undo copies the struct by assignment.
typedef struct bp_experiment {
    unsigned id; // a serial: opening or resetting a scene changes it, and Restart does not
    bp_scene_source source;
    bp_scene_info info;
    uint64_t warmup_left, steps; // `steps` counts from the end of the warm-up (see --warmup)
    bp_frame_stamp stamp;        // of a trajectory's current frame
    unsigned timeline;           // a serial that every edit changes: states of one timeline differ only by steps
    bool unsaved;                // the user has changed walls or arranged balls since the last save
    unsigned saved_serial;       // the serial of the last read from a file or save to one; 0 if there was none

    // What Restart goes back to.
    bp_backup *custom_start; // the balls as the user arranged them, or NULL for the scene's own
    bool start_outdated;     // the present balls are to become `custom_start`, and have not been backed up yet
    double temperature;      // what the user has set the temperature to since the start, or 0
    size_t origin_count;
    struct bp_wall_origin {
        uint32_t wall;
        double x, y;
    } origins[BP_MAX_WALL_ORIGINS]; // the offsets to which Restart returns walls that the user moved or set moving
} bp_experiment;

// The inspected ball, and the path that it has taken.
typedef struct bp_trail {
    uint64_t id; // or BP_NO_BALL
    bool found;  // the ball exists, and `ball` is its state
    bp_coloured_body ball;
    size_t count;                     // of all the points so far; only the latest are kept
    bp_point points[BP_TRAIL_LENGTH]; // a ring buffer of positions, from the box's lower left corner
} bp_trail;

typedef struct bp_worlds {
    bp_experiment experiment;
    int pane_count;
    bp_start starts[BP_MAX_PANES]; // starts[pane].world is a pane's world
    bp_meter meters[BP_MAX_PANES];
    bp_snapshot_history snapshot_histories[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_colour_scales scales; // the colour scales, which the panes share

    // The rest is kept when the scene changes.
    bp_scene_source first_source; // the one that the program was started with
    bp_scene_name *names;
    bp_trajectory_file trajectory; // the last one that was opened
    const char *trajectory_name;
    unsigned serial;           // the last serial given out
    unsigned overwrite_serial; // the serial of the last save that replaced an existing file, or 0
    bp_colouring colouring;    // the window's colouring and pace factor, which are saved in a checkpoint
    double pace_factor;
} bp_worlds;

// What the view wants the next pictures to show.
typedef struct bp_frame_request {
    unsigned scene_serial;          // of the scene that the camera was set for; no balls are captured for another scene
    bp_snapshot_view snapshot_view; // the camera, the pane's size and the colours
    uint64_t inspected_ball;        // an id, or BP_NO_BALL
    uint32_t inspected_wall;        // an id, or BP_NO_WALL
    bool following;                 // centre the camera on the inspected ball
    bp_colouring colouring;         // the user's choice
} bp_frame_request;

// All that is needed to draw one picture. Start with {0}; capturing into it again reuses its memory.
typedef struct bp_frame_data {
    bp_scene_info info;
    int pane_count;
    bp_snapshot snapshots[BP_MAX_PANES];
    bp_readout readouts[BP_MAX_PANES];
    bp_trail trails[BP_MAX_PANES];
    bp_colour_scales scales;
    bp_wall wall;       // the inspected wall; its id is BP_NO_WALL if there is none
    size_t frame_index; // of a trajectory's current frame, from 0
    bp_frame_stamp stamp;
    bool warming_up, unsaved;

    // The simulation thread fills in the rest.
    double slowdown;             // how many times too slow the engine is for the pace; 0 while it keeps up
    double step_start, step_end; // in slow motion, the clock times between which the last step is animated
    bool failed, finished;       // the last step failed; all the steps that were asked for have been taken
    bool can_undo, can_redo, can_step_back;
    unsigned auto_pause_count;   // grows whenever the thread pauses the run by itself
    char notice[BP_NOTICE_SIZE]; // the latest one
    unsigned notice_count;       // grows with each notice
} bp_frame_data;

// ---- Building and replacing the worlds: worlds_open.c ---------------------------------------------------------------
// The errors of these functions are MEMORY and those of the source's starter. After an error, the old worlds are kept.

// Builds the first worlds. After an error, `worlds` is zeroed.
bp_status bp_worlds_open(bp_worlds *worlds, const bp_scene_source *source);
void bp_worlds_close(bp_worlds *worlds);

// Finds a name in the worlds' list, or adds it.
bp_status bp_worlds_intern_name(bp_worlds *worlds, const char *text, bp_scene_name **interned);

// Opens the chosen scene without the user's changes. With nothing chosen, it opens the present scene again.
bp_status bp_worlds_reset(bp_worlds *worlds, bp_scene_choice choice);

// Puts back the initial balls, and keeps the present walls and settings.
bp_status bp_worlds_restart(bp_worlds *worlds, bool next_seed, bool compare);

// Makes a wall's present offset the one to which Restart returns it.
void bp_worlds_note_wall_origin(bp_worlds *worlds, uint32_t id);

// Returns to an earlier experiment. Its worlds are loaded from the backup or, if that is NULL, built from its scene.
bp_status bp_worlds_restore(bp_worlds *worlds, const bp_experiment *experiment, const bp_backup *backup);

// Replaces the worlds by a backup of the same run at another step.
bp_status bp_worlds_load(bp_worlds *worlds, const bp_backup *backup);

// While a trajectory is played, these show another of its frames, and start simulating from the current frame.
bp_status bp_worlds_show_frame(bp_worlds *worlds, size_t frame);
void bp_worlds_simulate(bp_worlds *worlds);

// ---- Stepping, saving and capturing: worlds.c -----------------------------------------------------------------------

// Takes a step in every pane, or shows a trajectory's next frame. Errors: those of bp_world_step or of reading a frame.
bp_status bp_worlds_step(bp_worlds *worlds);

// Returns the simulated time. For a trajectory that records no time, it returns the frame's step or else its number.
double bp_worlds_time(const bp_worlds *worlds);

// Returns whether the worlds are small enough to be backed up.
bool bp_worlds_can_back_up(const bp_worlds *worlds);

// If the user has just arranged the balls, backs them up as bp_experiment.custom_start. Errors: as bp_backup_create.
bp_status bp_worlds_back_up_start(bp_worlds *worlds);

// Starts a new timeline, and tells the meters. Call it after changing the worlds by anything but a step.
void bp_worlds_note_edit(bp_worlds *worlds);

// Calls bp_meter_close_interval for each pane.
void bp_worlds_close_interval(bp_worlds *worlds, double seconds);

// Attaches the pace, the colouring and the regions to the first world, so that a checkpoint of it records them.
void bp_worlds_attach_hints(bp_worlds *worlds);

// Saves the first world and its hints, in the format that the path's ending names. Errors: ARGUMENT, IO, MEMORY.
bp_status bp_worlds_save(bp_worlds *worlds, const char *path);

// Marks the work as saved, unless the world has walls that the format of `path` cannot store. Call it after saving by
// any means other than bp_worlds_save.
void bp_worlds_note_saved(bp_worlds *worlds, const char *path);

// If there is unsaved work, saves the first world under a new name, which is written to `path`. Otherwise it makes
// `path` empty. Errors: IO, MEMORY.
bp_status bp_worlds_autosave(bp_worlds *worlds, char path[BP_PATH_SIZE]);

// Fills in a frame. If `request` is NULL, the frame has measurements but no balls to draw. Errors: MEMORY, DEVICE.
bp_status bp_worlds_capture(bp_worlds *worlds, const bp_frame_request *request, bp_frame_data *frame);
void bp_worlds_free_frame(bp_frame_data *frame);

#endif
