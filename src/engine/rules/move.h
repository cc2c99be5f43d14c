// Moves a ball among the walls. Every change of a ball's position, in flight or in a contact, is defined by
// bp_move_ball. If the way is clear the new position is simply stored, and the vector kernels do that themselves for
// many balls at once. Otherwise the ball bounces from wall to wall, as move.c describes.
#ifndef BP_ENGINE_RULES_MOVE_H
#define BP_ENGINE_RULES_MOVE_H

#include "engine/rules/substep.h"
#include "engine/rules/tally_interface.h"

// Returns the nearest that a ball's centre comes to a wall, in position units (state/box.h): its radius, less any
// squash (see bp_world_set_squash).
static inline int32_t bp_move_wall_radius(const bp_substep *substep, float radius)
{
    return (int32_t)llrintf(radius * substep->wall_scale);
}

// Returns whether a centre's position along an axis can be stored as it is, with no bounce off a side of the box and no
// wrapping round a periodic one. Obstacles are not considered.
static inline bool bp_move_is_in_bounds(const bp_box *box, int axis, int32_t wall_radius, int64_t position)
{
    int32_t low = box->period[axis] ? -bp_box_wrap_margin(box, axis) : wall_radius;
    return position >= low && position <= box->size[axis] - low;
}

typedef enum bp_move_kind {
    BP_MOVE_FLIGHT, // lasts the whole substep, during which the walls move too
    BP_MOVE_IMPACT, // an instant shift at the end of the substep, which separates two colliding balls
    BP_MOVE_SPRINGS // an instant shift at the end of the substep, by the ball's lasting contacts (spring.h)
} bp_move_kind;

// Moves a ball by (dx, dy) position units, bouncing it off any walls on the way. Its velocity must already be the one
// that it would have at the end of the move if there were no walls.
//
// Returns 0, unless an impact has pushed the ball down into a wall, and the wall could lift it out again only by
// creating energy. The result is then the fraction of the descent that was blocked (see bp_pair_shift).
double bp_move_ball(const bp_substep *substep, bp_body *body, int64_t dx, int64_t dy, bp_move_kind kind,
                    bp_tally *tally);

#endif
