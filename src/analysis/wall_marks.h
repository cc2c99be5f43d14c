// What the named walls did over a stretch of time. A mark notes one wall's running totals where the stretch begins.
#ifndef BP_ANALYSIS_WALL_MARKS_H
#define BP_ANALYSIS_WALL_MARKS_H

#include "report/figures.h"

typedef struct bp_wall_mark {
    uint64_t id, collisions;
    double impulse[2], work;
} bp_wall_mark;

// Counts the walls that have a name, and marks the first `capacity` of them in order of id.
size_t bp_wall_marks_take(const bp_world *world, bp_wall_mark *marks, size_t capacity);

// The marked wall, with totals that run from the mark. It must still be there.
bp_wall bp_wall_marks_since(const bp_world *world, const bp_wall_mark *mark);

// A wall's totals as the columns of a table.
enum { BP_WALL_FIGURES = 4 };
bp_value bp_wall_marks_value(const bp_wall *wall, size_t column);

#endif
