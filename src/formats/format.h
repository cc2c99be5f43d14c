// Users' files, in and out. A fault in a file is IO or FORMAT, with a message that names the file, the place and the
// cause; ARGUMENT means that an option or a file's name is at fault.
#ifndef BP_FORMATS_FORMAT_H
#define BP_FORMATS_FORMAT_H

#include "formats/frame.h"
#include "formats/journal.h"
#include "scene/scene.h"

// ---- Reading --------------------------------------------------------------------------------------------------------

typedef enum bp_file_kind {
    BP_FILE_BALLS,     // for bp_format_read_balls
    BP_FILE_SCENE,     // for bp_format_read_scene
    BP_FILE_CHECKPOINT // for bp_world_load
} bp_file_kind;

// It takes nothing out of a pipe, and leaves it to the reader to report a file that cannot be opened.
bp_file_kind bp_format_kind(const char *path);

// Makes a world with default physics, and with one part of a file's balls. Of `typed` it heeds box, origin, boundary,
// frame, header, radius and mass, which override the file. `notes` gets what had to be assumed, on one line without the
// file's name, or is left empty.
bp_status bp_format_read_balls(const char *path, const bp_options *typed, const bp_part *part, bp_world **world,
                               char notes[BP_TEXT_SIZE]);

// Fills in the whole of `scene`, but for the balls that its groups take from files. After a failure it has nothing to
// free.
bp_status bp_format_read_scene(const char *path, bp_scene *scene);

// Reads the scene's part of the balls of one such group, and gives a scene that has no box that of the file. Call it
// for each group in order. What had to be assumed is appended to `notes`, after the file's name.
bp_status bp_format_read_listed(bp_scene *scene, size_t index, const bp_options *typed, char notes[BP_TEXT_SIZE]);

// Reads a scene, if the path is a regular file that holds one. It may be freed either way.
bool bp_format_peek_scene(const char *path, bp_scene *scene);

enum { BP_SURPLUS_SIZE = 192 };

// Names something that a file of balls holds and that a state saved as `output` would not, as in "its other 10 frames".
// It is left empty if there is nothing. This reads the file, as bp_format_read_balls would.
void bp_format_find_surplus(const char *path, const bp_options *typed, const char *output,
                            char surplus[BP_SURPLUS_SIZE]);

// ---- Writing --------------------------------------------------------------------------------------------------------

// Whether a name has the extension of a checkpoint, or of a scene file.
bool bp_format_saves_checkpoint(const char *path);
bool bp_format_saves_scene(const char *path);

// Whether a file of that name could be a trajectory.
bool bp_format_holds_frames(const char *path);

// Before a run: whether the name has a known extension (ARGUMENT), and that many balls could be saved there (IO).
bp_status bp_format_check(const char *path, size_t balls);

// Saves a frame in the text format that the extension names. A scene file also gets the world's settings and walls.
bp_status bp_format_save(const char *path, const bp_world *world, const bp_frame *frame);

// Frames, one after another in one file. Zeroed, it is closed. Close it with bp_journal_finish.
typedef struct bp_trajectory {
    bp_journal journal;
    const struct bp_format *format;
    bp_frame_extras extras; // of the first frame: all have the same columns
} bp_trajectory;

// Chooses the format, for a caller that opens the journal itself. Errors: ARGUMENT for an extension whose format has no
// frames.
bp_status bp_trajectory_choose(bp_trajectory *trajectory, const char *path);

// Chooses the format and opens a new journal. Errors: ARGUMENT, IO.
bp_status bp_trajectory_open(bp_trajectory *trajectory, const char *path);

// Whether the file's first line names the columns of all its frames.
bool bp_trajectory_is_headed(const bp_trajectory *trajectory);

bp_status bp_trajectory_add(bp_trajectory *trajectory, const bp_frame *frame);

#endif
