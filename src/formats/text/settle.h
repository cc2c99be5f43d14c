// Makes a world of what was read. The box, its origin and its boundary come from the options, else from the file, else
// they are assumed; whatever is assumed is said.
#ifndef BP_FORMATS_TEXT_SETTLE_H
#define BP_FORMATS_TEXT_SETTLE_H

#include "formats/text/reader.h"

// On failure *world is NULL. The sheet's remarks then hold all that the user should be told.
bp_status bp_settle_world(bp_reader *reader, bp_world **world);

// The same checks and remarks for balls that go into a scene, which has the box. Those of a periodic file are wrapped.
bp_status bp_settle_balls(bp_reader *reader);

#endif
