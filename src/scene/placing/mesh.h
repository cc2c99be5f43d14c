// The geometry of a lattice: how to spread at least so many points over a rectangle, with room for a ball on each.
#ifndef BP_SCENE_PLACING_MESH_H
#define BP_SCENE_PLACING_MESH_H

#include "scene/placing/region.h"

typedef struct bp_room {
    bp_region region;
    double radius; // of the largest ball, with its clearance
    bool wraps[2]; // along each axis: the region is the whole box, which is periodic there
} bp_room;

typedef struct bp_mesh {
    uint64_t columns, rows, sites;
    bool staggered; // only the points whose column and row add up to an even number are sites
    double first[2], pitch[2];
    double jitter[2]; // the width of the range in which a ball may stand about its site
} bp_mesh;

// The whole of a box.
bp_room bp_mesh_room(const double box[2], bp_boundary boundary, double radius);

// False if there is no room for so many.
bool bp_mesh_fit(const bp_room *room, uint64_t sites, bp_mesh *mesh);

// The most sites that fit, which is known to be below `too_many`.
uint64_t bp_mesh_capacity(const bp_room *room, uint64_t too_many);

// The shortest side of a box for such a ball. Along a periodic axis no pair may touch twice.
static inline double bp_mesh_narrowest(double radius, bool wraps)
{
    return (wraps ? 4 : 2) * radius;
}

// A close packing needs a box that suits its rows. This finds the box nearest to a square, of a given area, that holds
// `sites` of the room's balls, and returns its area. If there is none, it returns the least area that would do.
double bp_mesh_shape_box(const bp_room *room, uint64_t sites, double area, double box[2]);

#endif
