// Asks the user for a file's name or for a number, and turns the answer into an edit.
#ifndef BP_VIEWER_PROMPTS_H
#define BP_VIEWER_PROMPTS_H

#include "viewer/controls.h"

void bp_prompts_begin_saving(bp_controls *controls);
void bp_prompts_begin_opening(bp_controls *controls);
void bp_prompts_begin_number(bp_controls *controls, const bp_frame_data *frame, bp_property property);

// Acts on what has been typed. The dialog stays open if its name will not do.
void bp_prompts_accept(bp_controls *controls);

// Sets the number that was being typed in the inspector, if any was.
void bp_prompts_finish_number(bp_controls *controls);

// Opens a file without asking, and closes any prompt.
void bp_prompts_open_file(bp_controls *controls, const char *path);

#endif
