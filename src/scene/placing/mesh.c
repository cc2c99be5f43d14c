#include "scene/placing/mesh.h"

#include "base/maths.h"
#include "engine/state/boundary.h"

#include <math.h>

#define JITTER 0.9   // the share of its slack that a ball may use
#define FREEZING 0.7 // up to this packing a plain lattice melts at once; past it the staggered one is at home

bp_room bp_mesh_room(const double box[2], bp_boundary boundary, double radius)
{
    return (bp_room){{0, 0, box[0], box[1], false},
                     radius,
                     {bp_boundary_is_periodic(boundary, 0), bp_boundary_is_periodic(boundary, 1)}};
}

static uint64_t divide_up(uint64_t count, uint64_t parts)
{
    return (count + parts - 1) / parts;
}

// How many things of one length fit in another, up to `limit`.
static uint64_t count_within(double length, double each, uint64_t limit)
{
    return length >= each * (double)limit ? limit : length > 0 ? (uint64_t)(length / each) : 0;
}

static bool fit_plain(const bp_room *room, uint64_t sites, bp_mesh *mesh)
{
    const bp_region *region = &room->region;
    double width = region->right - region->left;
    double height = region->top - region->bottom;
    double diameter = 2 * room->radius;
    uint64_t most_columns = count_within(width, diameter, sites);
    uint64_t most_rows = count_within(height, diameter, sites);
    if (most_rows == 0 || most_columns * most_rows < sites)
        return false;
    uint64_t columns = (uint64_t)bp_maths_clamp(ceil(sqrt((double)sites * (width / height))),
                                                (double)divide_up(sites, most_rows), (double)most_columns);
    uint64_t rows = divide_up(sites, columns);
    double across = width / (double)columns;
    double up = height / (double)rows;
    *mesh = (bp_mesh){.columns = columns,
                      .rows = rows,
                      .sites = columns * rows,
                      .first = {region->left + across / 2, region->bottom + up / 2},
                      .pitch = {across, up},
                      .jitter = {JITTER * (across - diameter), JITTER * (up - diameter)}};
    return true;
}

// The fewest columns of a staggered mesh. Along an axis that wraps, the number of columns or rows must be even.
static uint64_t columns_for(uint64_t sites, uint64_t rows, bool wraps)
{
    uint64_t columns = divide_up(2 * sites - 1, rows);
    return columns < 2 ? 2 : columns + (wraps ? columns % 2 : 0);
}

// Tries every number of rows, and keeps the one that leaves its balls farthest apart.
static bool fit_staggered(const bp_room *room, uint64_t sites, bp_mesh *mesh)
{
    const bp_region *region = &room->region;
    double diameter = 2 * room->radius;
    const bool *wraps = room->wraps;
    double width = region->right - region->left - (wraps[0] ? 0 : diameter);
    double height = region->top - region->bottom - (wraps[1] ? 0 : diameter);
    uint64_t most_rows = width < 0 || height < 0 ? 0 : 2 + count_within(height, room->radius, sites);
    double best = 0;
    for (uint64_t rows = 2; rows <= most_rows; rows += wraps[1] ? 2 : 1) {
        uint64_t columns = columns_for(sites, rows, wraps[0]);
        double across = width / (double)(columns - !wraps[0]);
        double up = height / (double)(rows - !wraps[1]);
        double nearest = sqrt(across * across + up * up);
        if (columns > 2 || wraps[0])
            nearest = bp_maths_min(nearest, 2 * across);
        if (rows > 2 || wraps[1])
            nearest = bp_maths_min(nearest, 2 * up);
        if (nearest < diameter || nearest <= best)
            continue;
        best = nearest;
        double jitter = JITTER * (nearest - diameter) * sqrt(0.5);
        *mesh = (bp_mesh){.columns = columns,
                          .rows = rows,
                          .sites = (columns * rows + 1) / 2,
                          .staggered = true,
                          .first = {region->left + (wraps[0] ? across / 2 : room->radius),
                                    region->bottom + (wraps[1] ? up / 2 : room->radius)},
                          .pitch = {across, up},
                          .jitter = {jitter, jitter}};
    }
    return best > 0;
}

bool bp_mesh_fit(const bp_room *room, uint64_t sites, bp_mesh *mesh)
{
    bool plain = fit_plain(room, sites, mesh);
    if (plain && BP_PI * room->radius * room->radius <= FREEZING * mesh->pitch[0] * mesh->pitch[1])
        return true;
    return (sites > 1 && fit_staggered(room, sites, mesh)) || plain;
}

uint64_t bp_mesh_capacity(const bp_room *room, uint64_t too_many)
{
    uint64_t enough = 0;
    while (too_many - enough > 1) {
        uint64_t middle = enough + (too_many - enough) / 2;
        bp_mesh mesh;
        *(bp_mesh_fit(room, middle, &mesh) ? &enough : &too_many) = middle;
    }
    return enough;
}

double bp_mesh_shape_box(const bp_room *room, uint64_t sites, double area, double box[2])
{
    const bool *wraps = room->wraps;
    double radius = room->radius;
    double least_area = INFINITY;
    double best_shape = INFINITY;
    uint64_t most_rows = 2 + (uint64_t)(3 * sqrt((double)sites));
    for (uint64_t rows = 1; rows <= most_rows; rows++) {
        // For a few balls the plain lattice is the denser, since it leaves no gaps along the walls.
        bool may_stagger = rows > 1 && sites > 1 && !(wraps[1] && rows % 2);
        const double sides[2][2] = {{2 * (double)divide_up(sites, rows), 2 * (double)rows},
                                    {(double)(columns_for(sites, rows, wraps[0]) + !wraps[0]),
                                     sqrt(3) * (double)(rows - !wraps[1]) + (wraps[1] ? 0 : 2)}};
        for (int staggered = 0; staggered <= may_stagger; staggered++) {
            double width = bp_maths_max(radius * sides[staggered][0], bp_mesh_narrowest(radius, wraps[0]));
            double height = bp_maths_max(radius * sides[staggered][1], bp_mesh_narrowest(radius, wraps[1]));
            double shape = bp_maths_max(width / height, height / width);
            least_area = bp_maths_min(least_area, width * height);
            if (width * height <= area && shape < best_shape) {
                best_shape = shape;
                box[0] = width * sqrt(area / (width * height));
                box[1] = area / box[0];
            }
        }
    }
    return bp_maths_max(area, least_area);
}
