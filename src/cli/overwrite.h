// Decides what an output may replace, for every command and for Python. A fresh run replaces the outputs that it names.
// But nothing replaces an input by less than it held, nor by the output of a run that failed, and a resumed run keeps
// what it would cut. Files are told apart by their identity, so links and other spellings of a path change nothing.
//
// `scene` is the SCENE of the command line, or NULL. Its inputs are the file of that name, unless it is a built-in
// scene's, and the files from which a scene file's groups take their balls. What is set aside gets a note.
#ifndef BP_CLI_OVERWRITE_H
#define BP_CLI_OVERWRITE_H

#include "base/path.h"
#include "options/options.h"

typedef enum bp_output_kind {
    BP_OUTPUT_OTHER,      // a report, a picture or a field
    BP_OUTPUT_SERIES,     // a log or a trajectory, whose draft is left for formats/series.h to find
    BP_OUTPUT_STATE,      // the world, in the format of the path's extension
    BP_OUTPUT_CHECKPOINT, // the world as a checkpoint, under any name
} bp_output_kind;

typedef struct bp_output {
    const char *option; // what messages call it, such as "--report"
    const char *path;   // empty if it is not wanted
    bp_output_kind kind;
} bp_output;

// ---- Before the work ------------------------------------------------------------------------------------------------
// Only the first rank of a job looks, so pass the status through bp_job_agree.

// Refuses two outputs that are one file, and an output that is an input, unless it is a later state that will hold all
// that the input does. Then it sets aside the frames that a killed run left in their drafts, so call it before
// bp_atomic_file_check or bp_format_check. `typed` is what the scene is read with. Errors: ARGUMENT, IO.
bp_status bp_overwrite_check(const char *scene, const bp_options *typed, const bp_output *outputs, size_t count);

// Refuses an output that is some other input, such as a baseline. Errors: ARGUMENT.
bp_status bp_overwrite_check_file(const char *input, const bp_output *outputs, size_t count);

// Sets a file aside if it is a log or a trajectory of the run that the world was resumed from. Errors: IO.
bp_status bp_overwrite_keep_earlier(const bp_world *world, const char *path);

// Says what a file of that name will leave out of the world, if anything.
void bp_overwrite_note_losses(const bp_world *world, const char *path);

// ---- After it -------------------------------------------------------------------------------------------------------
// The ranks of a job call these together.

typedef enum bp_replacing {
    BP_REPLACE_ANY,      // the world is a later state of the scene
    BP_REPLACE_NO_INPUT, // another output failed and cut the run short
    BP_REPLACE_NOTHING,  // a step failed, or the file holds some other experiment
} bp_replacing;

// What the user is told then, given the path and the name of the new file.
#define BP_OVERWRITE_BESIDE_NOTE "%s is left as it was, and what would have replaced it is in %s"

// Whether saving a world at the path would replace one of the scene's inputs. Any one rank may ask.
bool bp_overwrite_replaces_input(const char *scene, const char *path);

// Gives the name to write to: the path, or a new one beside it if the file there may not be replaced. Errors: IO.
bp_status bp_overwrite_choose(const char *scene, const char *path, bp_replacing replacing, char name[BP_PATH_SIZE]);

// Once that is written, says where it went, if not to the path.
void bp_overwrite_report(const char *path, char name[BP_PATH_SIZE]);

// Saves a STATE that has been checked: bp_format_save between those two, and after bp_overwrite_keep_earlier.
bp_status bp_overwrite_save(const char *scene, const char *path, bp_world *world, bp_replacing replacing);

#endif
