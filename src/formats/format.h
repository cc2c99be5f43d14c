// Reads and writes users' files: tables of balls in several text formats, trajectories, and scene files. A fault in a
// file gives IO or FORMAT, with a message that names the file, the line and the cause. ARGUMENT means that an option or
// a file's name is at fault. docs/formats.md describes the formats.
//
// A file's "surplus" is whatever would be lost if the file were overwritten with a saved state, such as further frames
// or comments. The commands check for a surplus before they let an output replace an input.
#ifndef BP_FORMATS_FORMAT_H
#define BP_FORMATS_FORMAT_H

#include "formats/frame.h"
#include "formats/journal.h"
#include "scene/scene.h"

// ---- Kinds of file

typedef enum bp_file_kind {
    BP_FILE_BALLS,     // for bp_format_read_balls
    BP_FILE_SCENE,     // for bp_ini_read
    BP_FILE_CHECKPOINT // for bp_world_load
} bp_file_kind;

// Returns the kind of an input. It reads nothing from a pipe, and does not report a file that cannot be opened.
bp_file_kind bp_format_kind(const char *path);

// Return whether a path has the extension of a checkpoint, of a scene file, or of a format that can hold a trajectory.
bool bp_format_is_checkpoint_name(const char *path);
bool bp_format_is_scene_name(const char *path);
bool bp_format_is_trajectory_name(const char *path);

// ---- Text formats

struct bp_reader;

// One text format for balls. Each is defined in the source file of its name.
typedef struct bp_format {
    const char *extensions[3];           // ending with NULL
    bool has_frames;                     // a file can hold a trajectory
    bool (*recognise)(const char *head); // whether a file that starts with this text is in the format; may be NULL
    bp_status (*read)(struct bp_reader *reader);
    bp_status (*write)(FILE *file, const bp_frame *frame); // NULL if the format has no extension
} bp_format;

extern const bp_format bp_csv_format, bp_lammps_data_format, bp_lammps_dump_format, bp_princeton_format, bp_xyz_format;

// Opens a reader's stream, and chooses its format. Close the reader even if this fails.
bp_status bp_format_open(struct bp_reader *reader, const char *path);

// Makes a world, with default physics, from this process's share of a file's balls (base/part.h). The options box,
// origin, boundary, frame, header, radius and mass override the file. `notes` gets what had to be assumed, on one line
// without the file's name, or is left empty.
bp_status bp_format_read_balls(const char *path, const bp_options *options, const bp_part *part, bp_world **world,
                               char notes[BP_TEXT_SIZE]);

enum { BP_SURPLUS_SIZE = 192 };

// Reads a file of balls, and describes something that it would lose if its state were saved as `output`, such as "all
// but one of its 10 frames". `surplus` is left empty if there is nothing.
void bp_format_find_surplus(const char *path, const bp_options *options, const char *output,
                            char surplus[BP_SURPLUS_SIZE]);

// Checks, before a run, that a path has a known extension (ARGUMENT) and that this many balls could be saved there
// (IO).
bp_status bp_format_check_output(const char *path, size_t balls);

// Saves a frame in the text format that the extension names. A scene file also gets the world's settings and walls.
bp_status bp_format_save(const char *path, const bp_world *world, const bp_frame *frame);

// ---- Trajectories

// A file to which frames are appended. A zeroed trajectory is closed, and bp_journal_finish closes an open one.
typedef struct bp_trajectory {
    bp_journal journal;
    const bp_format *format;
    bp_frame_extras extras; // of the first frame, so that all frames have the same columns
} bp_trajectory;

// Chooses the format, for a caller that opens the journal itself. Errors: ARGUMENT, for a format without frames.
bp_status bp_trajectory_choose_format(bp_trajectory *trajectory, const char *path);

// Chooses the format and opens a new journal. Errors: ARGUMENT, IO.
bp_status bp_trajectory_open(bp_trajectory *trajectory, const char *path);

// Returns whether the file's first line is a header for all its frames.
bool bp_trajectory_has_header(const bp_trajectory *trajectory);

bp_status bp_trajectory_add(bp_trajectory *trajectory, const bp_frame *frame);

// ---- Scene files, which are read in ini.c and saved in ini_save.c

// The only comment in a scene file that we save.
#define BP_INI_TITLE "# A scene for ballpit. Walls are measured from the box's lower left corner."

// Fills in `scene`, except for the balls that its groups take from files. After a failure there is nothing to free.
bp_status bp_ini_read(const char *path, bp_scene *scene);

// Reads a scene, and returns true, if the path is a regular file that holds a valid one. Either way, bp_scene_free may
// then be called.
bool bp_ini_try_read(const char *path, bp_scene *scene);

// Reads this process's share of the balls of file group number `index`. A scene without a box gets the file's box. Call
// it for each file group in order. `overrides` holds the options from the command line. What had to be assumed is
// appended to `notes`, after the file's name.
bp_status bp_ini_read_file_group(bp_scene *scene, size_t index, const bp_options *overrides, char notes[BP_TEXT_SIZE]);

// Gives the path for the balls of a scene that is saved as a.ini. It is a.balls.csv, or a.balls-2.csv and so on if that
// name is taken by a file to which the existing a.ini does not refer. Errors: IO.
bp_status bp_ini_balls_path(const char *path, char balls[BP_PATH_SIZE]);

// Saves the world's settings and walls as a scene file, and the frame's balls beside it. Errors: IO, MEMORY.
bp_status bp_ini_save(const char *path, const bp_world *world, const bp_frame *frame);

// Returns a phrase for one thing that saving over a scene's file would lose, or NULL if there is nothing.
const char *bp_ini_find_surplus(const bp_scene *scene);

#endif
