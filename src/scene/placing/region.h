// Discs and regions, the plain geometry of placing balls. A region is the rectangle or circle in which a group of balls
// starts. All positions are measured from the box's lower left corner.
#ifndef BP_SCENE_PLACING_REGION_H
#define BP_SCENE_PLACING_REGION_H

#include "base/maths.h"
#include "scene/group.h"

typedef struct bp_disc {
    double x, y, radius;
} bp_disc;

typedef struct bp_region {
    double left, bottom, right, top;
    bool is_circle; // the region is the circle inscribed in that square
} bp_region;

// Returns the group's rectangle or circle, or the whole box if it has neither.
bp_region bp_region_of(const bp_group *group, const double box[2]);

double bp_region_area(const bp_region *region);

// Returns whether two regions share any area. Against a rectangle, a circle counts as its bounding square.
bool bp_region_intersects(const bp_region *a, const bp_region *b);

// Returns whether all of `inner` lies in `outer`.
bool bp_region_contains(const bp_region *outer, const bp_region *inner);

// Does the work of bp_region_confine for a circular region. Returns the moved disc.
bp_disc bp_region_confine_to_circle(const bp_region *region, bp_disc disc);

// Moves a disc the shortest way to lie wholly inside a region. Returns whether it had to move.
static inline bool bp_region_confine(const bp_region *region, bp_disc *disc)
{
    bp_disc before = *disc;
    if (region->is_circle) {
        *disc = bp_region_confine_to_circle(region, before);
    } else {
        disc->x = bp_maths_clamp(disc->x, region->left + disc->radius, region->right - disc->radius);
        disc->y = bp_maths_clamp(disc->y, region->bottom + disc->radius, region->top - disc->radius);
    }
    return disc->x != before.x || disc->y != before.y;
}

// Returns what is added to a ball's radius while it is placed; the sum is its "padded radius". The engine rounds
// positions to 2^-29 of the box or finer, and radii to floats. The padding exceeds those errors, so balls whose padded
// discs do not overlap cannot overlap in the engine either.
static inline double bp_region_padding(const double box[2], double radius)
{
    return 0x1p-28 * bp_maths_max(box[0], box[1]) + 0x1p-21 * radius;
}

#endif
