// The boundary. Every move of a ball, in flight or in a collision, ends here: either its way is clear and its new place
// is simply stored, or it meets one wall after another. Vector kernels ask the same question of many balls at once.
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

// What moves a ball.
typedef enum bp_move {
    BP_MOVE_FLIGHT, // through the whole substep, while the walls move too
    BP_MOVE_IMPACT, // the shift that parts it from another ball, at the substep's end
    BP_MOVE_SPRINGS // the shift that its springs give it, likewise
} bp_move;

// Moves a ball by so many units, as far as the walls let it. Its velocity must already be that at the move's end.
//
// An impact may push a ball down into a wall that it lacks the energy to rebound from. The result is then the share of
// that descent which the wall has undone at no cost, and by which the other ball must rise less. Otherwise it is 0.
double bp_walls_move(const bp_substep *substep, bp_body *body, int64_t across, int64_t up, bp_move move,
                     bp_tally *tally);

#endif
