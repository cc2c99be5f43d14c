// What the window says of a control: what it does, or why it cannot work now, in which case it is greyed out.
#ifndef BP_VIEWER_TIPS_H
#define BP_VIEWER_TIPS_H

#include "viewer/keys.h"
#include "viewer/worlds.h"

// NULL if the control, or the key that does the same, can work.
const char *bp_tips_refusal(const bp_frame_data *frame, bp_input input);

// The refusal, or else the meaning, or NULL. *cap is that of its key, or NULL.
const char *bp_tips_describe(const bp_frame_data *frame, bp_input input, const char **cap);

#endif
