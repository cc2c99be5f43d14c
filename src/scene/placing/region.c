// Areas, intersection and containment of the rectangles and circles of region.h.
#include "scene/placing/region.h"

#include <math.h>

static bp_disc circle_of(const bp_region *region)
{
    double radius = (region->right - region->left) / 2;
    return (bp_disc){region->left + radius, region->bottom + radius, radius};
}

static double distance(const bp_disc *a, const bp_disc *b)
{
    return sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
}

bp_region bp_region_of(const bp_group *group, const double box[2])
{
    const double *corners = group->region;
    const double *circle = group->circle;
    if (bp_group_given(group, BP_GROUP_REGION))
        return (bp_region){corners[0], corners[1], corners[2], corners[3], false};
    if (bp_group_given(group, BP_GROUP_CIRCLE))
        return (bp_region){circle[0] - circle[2], circle[1] - circle[2], circle[0] + circle[2], circle[1] + circle[2],
                           true};
    return (bp_region){0, 0, box[0], box[1], false};
}

double bp_region_area(const bp_region *region)
{
    return (region->right - region->left) * (region->top - region->bottom) * (region->is_circle ? BP_PI / 4 : 1);
}

bool bp_region_intersects(const bp_region *a, const bp_region *b)
{
    bp_disc first = circle_of(a);
    bp_disc second = circle_of(b);
    if (a->is_circle && b->is_circle)
        return distance(&first, &second) < first.radius + second.radius;
    return a->left < b->right && b->left < a->right && a->bottom < b->top && b->bottom < a->top;
}

bool bp_region_contains(const bp_region *outer, const bp_region *inner)
{
    if (!outer->is_circle)
        return outer->left <= inner->left && inner->right <= outer->right && outer->bottom <= inner->bottom &&
               inner->top <= outer->top;
    bp_disc circle = circle_of(outer);
    bp_disc tested = circle_of(inner);
    if (!inner->is_circle) // A rectangle is inside the circle if its farthest corner is inside.
        tested = (bp_disc){circle.x + bp_maths_max(circle.x - inner->left, inner->right - circle.x),
                           circle.y + bp_maths_max(circle.y - inner->bottom, inner->top - circle.y), 0};
    return distance(&circle, &tested) + tested.radius <= circle.radius;
}

bp_disc bp_region_confine_to_circle(const bp_region *region, bp_disc disc)
{
    bp_disc circle = circle_of(region);
    double reach = bp_maths_max(circle.radius - disc.radius, 0);
    double away = distance(&circle, &disc);
    if (away > reach) {
        disc.x = circle.x + (disc.x - circle.x) * (reach / away);
        disc.y = circle.y + (disc.y - circle.y) * (reach / away);
    }
    return disc;
}
