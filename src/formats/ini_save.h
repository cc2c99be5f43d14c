// A world as a scene file that can be edited: its settings and walls as keys, and one group that takes the balls from a
// CSV file beside it. The scene's clock starts at 0, so walls' times are counted from the present.
#ifndef BP_FORMATS_INI_SAVE_H
#define BP_FORMATS_INI_SAVE_H

#include "base/path.h"
#include "formats/frame.h"
#include "scene/scene.h"

// The only comment that a saved scene has.
#define BP_INI_TITLE "# A scene for ballpit. Walls are measured from the box's lower left corner."

// Where the balls of a.ini go: a.balls.csv, or a.balls-2.csv and so on if a file that a.ini does not name is in the
// way. Errors: IO.
bp_status bp_ini_name_balls(const char *path, char balls[BP_PATH_SIZE]);

// Saves the world's settings and walls, and the frame's balls. Errors: IO, MEMORY.
bp_status bp_ini_save(const char *path, const bp_world *world, const bp_frame *frame);

// Names something that a scene file says and that a saved scene would not, or is NULL.
const char *bp_ini_find_surplus(const bp_scene *scene);

#endif
