// Dense disks are a crystal, whose pressure is about 1 / gap, the gap being that between neighbours, in diameters. A
// crystal keeps the rows that it starts with, so in a periodic box each empty site and each stretch of the rows narrows
// the gap for good: at a packing of 0.88, one site in fifty left empty nearly triples the pressure.
#ifndef BP_SCENE_PLACING_CRYSTAL_H
#define BP_SCENE_PLACING_CRYSTAL_H

#include "scene/placing/mesh.h"

#define BP_CRYSTAL_PACKING 0.72 // above this, disks are solid

// Reshapes a periodic box, keeping its area, so that a regular hexagonal lattice fills it with few sites to spare. No
// side is over twice the other. False, and the box is unchanged, if no such lattice holds the balls.
bool bp_crystal_shape_box(uint64_t balls, double radius, double box[2]);

// By about what share the pressure of so many balls on a mesh that wraps lies above that of a perfect crystal.
double bp_crystal_strain(const bp_mesh *mesh, uint64_t balls, double radius);

#endif
