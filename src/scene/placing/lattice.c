// Chooses the rows and columns of a lattice, and the shapes of boxes that suit one. lattice.h defines the two kinds of
// lattice, and "strain".
#include "scene/placing/lattice.h"

#include "engine/state/boundary.h"

// The fraction of the free space around its site that a ball's random displacement may use.
static const double JITTER = 0.9;

// A rectangular lattice is preferred up to this packing (the fraction of the area covered), at about which hard discs
// freeze. Below it any lattice soon melts, so its kind does not matter.
static const double FREEZING = 0.7;

// A crystal's box may be at most MAX_ASPECT times as long as it is wide. Of two boxes whose strains are both below
// HARMLESS_STRAIN, the squarer is chosen.
static const double MAX_ASPECT = 2, HARMLESS_STRAIN = 0.005;

bp_lattice_space bp_lattice_whole_box(const double box[2], bp_boundary boundary, double radius)
{
    return (bp_lattice_space){{0, 0, box[0], box[1], false},
                              radius,
                              {bp_boundary_is_periodic(boundary, 0), bp_boundary_is_periodic(boundary, 1)}};
}

// ---- Fitting a lattice to a region ----------------------------------------------------------------------------------

static uint64_t divide_up(uint64_t count, uint64_t parts)
{
    return (count + parts - 1) / parts;
}

// Returns how many times `each` fits in `length`, but no more than `limit`.
static uint64_t count_within(double length, double pitch, uint64_t limit)
{
    return length >= pitch * (double)limit ? limit : length > 0 ? (uint64_t)(length / pitch) : 0;
}

// Fits the rectangular lattice whose cells are nearest to square. Returns false if none has room for the balls.
static bool fit_rectangular(const bp_lattice_space *space, uint64_t sites, bp_lattice *lattice)
{
    const bp_region *region = &space->region;
    double width = region->right - region->left;
    double height = region->top - region->bottom;
    double diameter = 2 * space->radius;
    uint64_t max_columns = count_within(width, diameter, sites);
    uint64_t max_rows = count_within(height, diameter, sites);
    if (max_rows == 0 || max_columns * max_rows < sites)
        return false;
    uint64_t columns = (uint64_t)bp_maths_clamp(ceil(sqrt((double)sites * (width / height))),
                                                (double)divide_up(sites, max_rows), (double)max_columns);
    uint64_t rows = divide_up(sites, columns);
    double across = width / (double)columns;
    double up = height / (double)rows;
    *lattice = (bp_lattice){.columns = columns,
                            .rows = rows,
                            .sites = columns * rows,
                            .first = {region->left + across / 2, region->bottom + up / 2},
                            .pitch = {across, up},
                            .jitter = {JITTER * (across - diameter), JITTER * (up - diameter)}};
    return true;
}

// Returns the fewest columns with which a staggered lattice of `rows` rows has at least `sites` sites. Along a periodic
// axis the number of columns or rows must be even, or the pattern would not join up.
static uint64_t columns_for(uint64_t sites, uint64_t rows, bool periodic)
{
    uint64_t columns = divide_up(2 * sites - 1, rows);
    return columns < 2 ? 2 : columns + (periodic ? columns % 2 : 0);
}

// Fits a staggered lattice: tries every number of rows, and keeps the lattice whose nearest sites are farthest apart.
// Returns false if none has room for the balls.
static bool fit_staggered(const bp_lattice_space *space, uint64_t sites, bp_lattice *lattice)
{
    const bp_region *region = &space->region;
    double diameter = 2 * space->radius;
    const bool *periodic = space->periodic;
    double width = region->right - region->left - (periodic[0] ? 0 : diameter);
    double height = region->top - region->bottom - (periodic[1] ? 0 : diameter);
    uint64_t max_rows = width < 0 || height < 0 ? 0 : 2 + count_within(height, space->radius, sites);
    double best = 0;
    for (uint64_t rows = 2; rows <= max_rows; rows += periodic[1] ? 2 : 1) {
        uint64_t columns = columns_for(sites, rows, periodic[0]);
        // Between walls, n columns have n - 1 intervals. Along a periodic axis they have n.
        double across = width / (double)(columns - !periodic[0]);
        double up = height / (double)(rows - !periodic[1]);
        // A site's nearest neighbour is diagonal to it, or two columns away, or two rows away.
        double nearest = sqrt(across * across + up * up);
        if (columns > 2 || periodic[0])
            nearest = bp_maths_min(nearest, 2 * across);
        if (rows > 2 || periodic[1])
            nearest = bp_maths_min(nearest, 2 * up);
        if (nearest < diameter || nearest <= best)
            continue;
        best = nearest;
        double jitter = JITTER * (nearest - diameter) * sqrt(0.5);
        *lattice = (bp_lattice){.columns = columns,
                                .rows = rows,
                                .sites = (columns * rows + 1) / 2,
                                .staggered = true,
                                .first = {region->left + (periodic[0] ? across / 2 : space->radius),
                                          region->bottom + (periodic[1] ? up / 2 : space->radius)},
                                .pitch = {across, up},
                                .jitter = {jitter, jitter}};
    }
    return best > 0;
}

bool bp_lattice_fit(const bp_lattice_space *space, uint64_t sites, bp_lattice *lattice)
{
    bool rectangular = fit_rectangular(space, sites, lattice);
    if (rectangular && BP_PI * space->radius * space->radius <= FREEZING * lattice->pitch[0] * lattice->pitch[1])
        return true;
    return (sites > 1 && fit_staggered(space, sites, lattice)) || rectangular;
}

uint64_t bp_lattice_capacity(const bp_lattice_space *space, uint64_t too_many)
{
    uint64_t enough = 0;
    while (too_many - enough > 1) {
        uint64_t middle = enough + (too_many - enough) / 2;
        bp_lattice lattice;
        if (bp_lattice_fit(space, middle, &lattice))
            enough = middle;
        else
            too_many = middle;
    }
    return enough;
}

// ---- Fitting a box to a lattice -------------------------------------------------------------------------------------

double bp_lattice_shape_box(const bp_lattice_space *space, uint64_t sites, double area, double box[2])
{
    const bool *periodic = space->periodic;
    double radius = space->radius;
    double min_area = INFINITY;
    double best_aspect = INFINITY;
    uint64_t max_rows = 2 + (uint64_t)(3 * sqrt((double)sites));
    for (uint64_t rows = 1; rows <= max_rows; rows++) {
        // `sides` holds the width and height, in radii, of the tightest box around a rectangular lattice with this many
        // rows, and then around a staggered one. For a few balls the rectangular one is denser, since it leaves no gaps
        // along the walls.
        bool may_stagger = rows > 1 && sites > 1 && !(periodic[1] && rows % 2);
        const double sides[2][2] = {{2 * (double)divide_up(sites, rows), 2 * (double)rows},
                                    {(double)(columns_for(sites, rows, periodic[0]) + !periodic[0]),
                                     sqrt(3) * (double)(rows - !periodic[1]) + (periodic[1] ? 0 : 2)}};
        for (int staggered = 0; staggered <= may_stagger; staggered++) {
            double width = bp_maths_max(radius * sides[staggered][0], bp_lattice_min_side(radius, periodic[0]));
            double height = bp_maths_max(radius * sides[staggered][1], bp_lattice_min_side(radius, periodic[1]));
            double aspect = bp_maths_max(width / height, height / width);
            min_area = bp_maths_min(min_area, width * height);
            if (width * height <= area && aspect < best_aspect) {
                best_aspect = aspect;
                box[0] = width * sqrt(area / (width * height));
                box[1] = area / box[0];
            }
        }
    }
    return bp_maths_max(area, min_area);
}

// Returns the distance between neighbours in a regular hexagonal lattice that has `area` for each site.
static double hexagonal_spacing(double area)
{
    return sqrt(area * 2 / sqrt(3));
}

bool bp_lattice_shape_crystal_box(uint64_t balls, double radius, double box[2])
{
    double area = box[0] * box[1];
    double perfect_gap = hexagonal_spacing(area / (double)balls) - 2 * radius;
    double best_strain = INFINITY;
    double best_aspect = INFINITY;
    for (uint64_t rows = 2; rows * rows <= 3 * balls; rows += 2) {
        uint64_t per_row = (balls + rows - 1) / rows;
        double spacing = hexagonal_spacing(area / (double)(rows * per_row));
        double width = spacing * (double)per_row;
        double height = area / width;
        double aspect = bp_maths_max(width / height, height / width);
        if (spacing <= 2 * radius || aspect > MAX_ASPECT ||
            bp_maths_min(width, height) < bp_lattice_min_side(radius, true))
            continue;
        double strain = bp_maths_max(perfect_gap / (spacing - 2 * radius) - 1, HARMLESS_STRAIN);
        if (strain < best_strain || (strain == best_strain && aspect < best_aspect)) {
            best_strain = strain;
            best_aspect = aspect;
            box[0] = width;
            box[1] = height;
        }
    }
    return best_strain < INFINITY;
}

// The pressure is assumed to be proportional to the mean of 1 / gap over the directions in which a ball has neighbours.
// A rectangular lattice has two such directions. A staggered one has three, of which two are diagonal.
double bp_lattice_strain(const bp_lattice *lattice, uint64_t balls, double radius)
{
    double across = lattice->pitch[0];
    double up = lattice->pitch[1];
    double area = across * (double)lattice->columns * up * (double)lattice->rows;
    double diameter = 2 * radius;
    double perfect_gap = hexagonal_spacing(area / (double)balls) - diameter;
    if (!lattice->staggered)
        return perfect_gap * (1 / (across - diameter) + 1 / (up - diameter)) / 2 - 1;
    double diagonal_gap = hypot(across, up) - diameter;
    double straight_gap = 2 * bp_maths_min(across, up) - diameter;
    return perfect_gap * (2 / diagonal_gap + 1 / straight_gap) / 3 - 1;
}
