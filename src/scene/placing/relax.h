// Pushes scattered balls apart until none overlap, keeping each in its region and out of the walls, and the fixed discs
// where they are.
#ifndef BP_SCENE_PLACING_RELAX_H
#define BP_SCENE_PLACING_RELAX_H

#include "scene/placing/neighbours.h"
#include "scene/placing/scatter.h"

#define BP_RELAX_REACH 1.2 // the pairs this near are watched between two searches

// Errors, both with no message: MEMORY; LIMIT when the overlaps have stopped shrinking, the worst in group *stuck.
bp_status bp_relax_part(bp_scatter *scatter, bp_neighbours *neighbours, size_t *stuck);

#endif
