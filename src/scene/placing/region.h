// The part of the box that a group of balls starts in, measured from the box's lower left corner.
#ifndef BP_SCENE_PLACING_REGION_H
#define BP_SCENE_PLACING_REGION_H

#include "base/maths.h"
#include "scene/group.h"

typedef struct bp_disc {
    double x, y, radius;
} bp_disc;

typedef struct bp_region {
    double left, bottom, right, top;
    bool round; // the circle inside that square
} bp_region;

// The group's rectangle or circle, or else the whole box.
bp_region bp_region_of(const bp_group *group, const double box[2]);

double bp_region_area(const bp_region *region);

// Whether they share any area. Circles count as their squares, except against each other.
bool bp_region_meets(const bp_region *a, const bp_region *b);

// Whether all of `inner` lies in `outer`.
bool bp_region_holds(const bp_region *outer, const bp_region *inner);

bp_disc bp_region_confine_to_circle(const bp_region *region, bp_disc disc);

// Moves a disc the shortest way to lie wholly inside, and says whether it had to.
static inline bool bp_region_confine(const bp_region *region, bp_disc *disc)
{
    bp_disc before = *disc;
    if (region->round) {
        *disc = bp_region_confine_to_circle(region, before);
    } else {
        disc->x = bp_maths_clamp(disc->x, region->left + disc->radius, region->right - disc->radius);
        disc->y = bp_maths_clamp(disc->y, region->bottom + disc->radius, region->top - disc->radius);
    }
    return disc->x != before.x || disc->y != before.y;
}

// What to add to a radius so that balls which do not overlap here still do not once the engine has rounded them.
double bp_region_clearance(const double box[2], double radius);

#endif
