// Pushes scattered balls apart until none overlap, keeping each in its region and obstacles where they are.
#ifndef BP_SCENE_RELAX_H
#define BP_SCENE_RELAX_H

#include "scene/neighbours.h"
#include "scene/scatter.h"

#define BP_RELAX_REACH 1.2 // the pairs this near are watched between two searches

// Errors, both with no message: MEMORY; LIMIT when the overlaps have stopped shrinking, the worst in crowd *stuck.
bp_status bp_relax_part(bp_scatter *scatter, bp_neighbours *neighbours, size_t *stuck);

#endif
