#include "scene/placing/crystal.h"

#include "base/maths.h"

#include <math.h>

#define HARMLESS_STRAIN 0.005 // below this, the squarer box is the better
#define LONGEST_SHAPE 2.0

// The distance between neighbours in a regular hexagonal lattice with so much area for each site.
static double regular_spacing(double area)
{
    return sqrt(area * 2 / sqrt(3));
}

bool bp_crystal_shape_box(uint64_t balls, double radius, double box[2])
{
    double area = box[0] * box[1];
    double perfect_gap = regular_spacing(area / (double)balls) - 2 * radius;
    double best_strain = INFINITY;
    double best_shape = INFINITY;
    for (uint64_t rows = 2; rows * rows <= 3 * balls; rows += 2) {
        uint64_t in_a_row = (balls + rows - 1) / rows;
        double spacing = regular_spacing(area / (double)(rows * in_a_row));
        double width = spacing * (double)in_a_row;
        double height = area / width;
        double shape = bp_maths_max(width / height, height / width);
        if (spacing <= 2 * radius || shape > LONGEST_SHAPE ||
            bp_maths_min(width, height) < bp_mesh_narrowest(radius, true))
            continue;
        double strain = bp_maths_max(perfect_gap / (spacing - 2 * radius) - 1, HARMLESS_STRAIN);
        if (strain < best_strain || (strain == best_strain && shape < best_shape)) {
            best_strain = strain;
            best_shape = shape;
            box[0] = width;
            box[1] = height;
        }
    }
    return best_strain < INFINITY;
}

// Of the three pairs of neighbours that a ball has in a staggered mesh, two lie on the diagonals. A plain mesh has two
// pairs.
double bp_crystal_strain(const bp_mesh *mesh, uint64_t balls, double radius)
{
    double across = mesh->pitch[0];
    double up = mesh->pitch[1];
    double area = across * (double)mesh->columns * up * (double)mesh->rows;
    double diameter = 2 * radius;
    double perfect_gap = regular_spacing(area / (double)balls) - diameter;
    if (!mesh->staggered)
        return perfect_gap * (1 / (across - diameter) + 1 / (up - diameter)) / 2 - 1;
    double diagonal_gap = hypot(across, up) - diameter;
    double straight_gap = 2 * bp_maths_min(across, up) - diameter;
    return perfect_gap * (2 / diagonal_gap + 1 / straight_gap) / 3 - 1;
}
