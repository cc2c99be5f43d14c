// The edits that change the settings, the walls or the balls of the worlds on show.
#ifndef BP_VIEWER_CHANGES_H
#define BP_VIEWER_CHANGES_H

#include "viewer/edit.h"

// For bp_edit_apply, which sees to Undo. It may write a notice. Errors: those of the library's calls.
bp_status bp_changes_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *given, bool paused, char *notice);

#endif
