// Resolves the bands' contacts in parallel, with the result of resolving them one by one in hash order.
//
// Order matters only between contacts that share a ball. Most share none: these are lone, and go first, in any order.
// Each band then walks its other contacts in hash order, together with those that cross into it. It defers any that
// crosses bands or that shares a ball with one deferred before. One thread resolves the deferred few, in hash order.
#ifndef BP_ENGINE_RESOLVE_H
#define BP_ENGINE_RESOLVE_H

#include "engine/world.h"

// A ball's mark is 0 with no contact, 1 with one, and more with several. Only its own band writes it.
enum { BP_MARK_SHARED = 2 };

static inline void bp_resolve_mark(const bp_grid *grid, bp_contact contact)
{
    uint8_t *marks = grid->marks;
    marks[contact.first] = (uint8_t)(marks[contact.first] << 1 | 1);
    marks[contact.second] = (uint8_t)(marks[contact.second] << 1 | 1);
}

// During the sweep, when all contacts of the band's slots below `known` have been found: resolves the lone ones among
// its inner balls, and sets the others to wait. False when memory runs out.
bool bp_resolve_early(bp_world *world, bp_band *band, uint32_t known);

// A job for the team, once all bands have swept.
void bp_resolve_band(void *context, int member);

// After that, on one thread.
void bp_resolve_deferred(bp_world *world);

#endif
