// The boundary. Every move of a ball, in flight or in a collision, ends here: either its way is clear and its new place
// is simply stored, or it bounces off one wall after another. Vector kernels ask the same question of many balls at
// once.
#ifndef BP_ENGINE_RULES_WALLS_H
#define BP_ENGINE_RULES_WALLS_H

#include "engine/rules/effects.h"
#include "engine/rules/substep.h"

// The nearest that a centre comes to a wall, in units.
static inline int32_t bp_walls_clearance(const bp_substep *substep, float radius)
{
    return (int32_t)llrintf(radius * substep->wall_scale);
}

// Whether, lines aside, a centre may stand at a position along an axis.
static inline bool bp_walls_is_clear(const bp_box *box, int axis, int32_t clearance, int64_t position)
{
    int32_t low = box->period[axis] ? -bp_box_leeway(box, axis) : clearance;
    return position >= low && position <= box->size[axis] - low;
}

// The share of a shift, up to 1, that takes a ball no deeper behind the floor than its speed can bring it back from.
double bp_walls_affordable(const bp_substep *substep, const bp_body *body, int axis, double shift);

// The same for the first line in its way, whose normal it gives if the share is below 1.
double bp_walls_affordable_at_lines(const bp_substep *substep, const bp_body *body, bp_vector shift, bp_vector *normal);

// Moves a ball by so many units, as far as the walls let it. If it is `flying`, the walls move meanwhile.
void bp_walls_move(const bp_substep *substep, bp_body *body, int64_t across, int64_t up, bool flying, bp_tally *tally);

#endif
