// The geometry of lattices: how to spread at least a given number of sites over a rectangle, with room for a ball on
// each. Dense packings need the staggered kind, which is a hexagonal lattice stretched to fit the rectangle.
//
//     rectangular   o   o   o        staggered: every second point    o   o   o
//                   o   o   o        of a finer rectangular lattice     o   o
//                   o   o   o                                         o   o   o
//
// Dense discs form a crystal, whose pressure is about inversely proportional to the gap between neighbours. In a
// periodic box a crystal keeps the rows that it starts with, so every empty site and any stretching of the rows narrows
// the gap permanently. At a packing (the fraction of the area covered) of 0.88, one empty site in fifty nearly triples
// the pressure. The "strain" of a lattice is the fraction by which it raises the pressure in this way.
#ifndef BP_SCENE_PLACING_LATTICE_H
#define BP_SCENE_PLACING_LATTICE_H

#include "scene/placing/region.h"

#define BP_CRYSTAL_PACKING 0.72 // above this packing, hard discs are solid

// The space that a lattice is to fill.
typedef struct bp_lattice_space {
    bp_region region; // the lattice covers its bounding rectangle
    double radius;    // the largest ball's radius, plus its padding (region.h)
    bool periodic[2]; // for each axis: the region is the whole box, and the box is periodic along it
} bp_lattice_space;

typedef struct bp_lattice {
    uint64_t columns, rows, sites;
    bool staggered;            // only the points whose column and row add up to an even number are sites
    double first[2], pitch[2]; // the lower left point, and the distances between columns and between rows
    double jitter[2];          // the width of the range in which a ball may be moved off its site
} bp_lattice;

bp_lattice_space bp_lattice_whole_box(const double box[2], bp_boundary boundary, double radius);

// Chooses a lattice of at least `sites` sites. Returns false if the space is too small for that many balls.
bool bp_lattice_fit(const bp_lattice_space *space, uint64_t sites, bp_lattice *lattice);

// Returns the largest number of sites that fits the space and is less than `too_many`.
uint64_t bp_lattice_capacity(const bp_lattice_space *space, uint64_t too_many);

// Returns the shortest side that a box may have. A periodic side must be two diameters, so that no ball can touch two
// periodic images of another.
static inline double bp_lattice_min_side(double radius, bool periodic)
{
    return (periodic ? 4 : 2) * radius;
}

// Writes the most nearly square box of a given area that holds `sites` balls of the space's radius, and returns that
// area. If no such box holds them, leaves `box` unchanged and returns the least area that would do. The space's region
// is ignored.
double bp_lattice_shape_box(const bp_lattice_space *space, uint64_t sites, double area, double box[2]);

// Reshapes a periodic box, keeping its area, so that a regular hexagonal lattice fills it with the least strain.
// Returns false, and leaves the box unchanged, if no such lattice holds the balls.
bool bp_lattice_shape_crystal_box(uint64_t balls, double radius, double box[2]);

// Estimates the strain of a lattice that holds `balls` equal balls in a periodic box.
double bp_lattice_strain(const bp_lattice *lattice, uint64_t balls, double radius);

#endif
