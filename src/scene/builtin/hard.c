// The "hard" scenes, which are stress tests for a collision search on a uniform grid: vast empty space, giant balls,
// uneven density, very fast balls and balls that start out overlapping. "The gas" means the ordinary balls that the
// options ask for. The table in builtin.c has each scene's options and summary.
#include "scene/builtin/builder.h"
#include "scene/placing/lattice.h"
#include "scene/sizing.h"

#include <math.h>

static const double VAST = 500000, THIN = 10; // the side of a vast box, and the short side of a thin one, in radii
static const double JAMMED_PACKING = 0.9;

static void set_vast_box(bp_scene *scene)
{
    double side = VAST * scene->options.radius.values[0];
    bp_builder_set_box(scene, side, side);
}

// Returns the side of a square that holds 1 / `parts` of the gas at the scene's packing.
static double cloud_side(const bp_scene *scene, double parts)
{
    return bp_maths_max(sqrt(bp_builder_gas_area(scene) / parts), 3 * bp_builder_max_radius(scene));
}

// Sets a square box for the gas plus `extra` area, at least `min_side` wide, and adds a group at its centre.
static bp_group *add_at_centre(bp_scene *scene, const char *name, double extra, double min_side)
{
    bp_builder_set_gas_box(scene, 1, bp_maths_max(extra, min_side * min_side - bp_builder_gas_area(scene)));
    return bp_builder_add_group_at(scene, name, 0, scene->options.box[0] / 2, scene->options.box[1] / 2);
}

bp_status bp_hard_corner(bp_scene *scene)
{
    double side = cloud_side(scene, 1);
    set_vast_box(scene);
    const double *box = scene->options.box;
    bp_builder_set_region(bp_builder_add_group(scene, "gas", 0), 0, 0, bp_maths_min(side, box[0]),
                          bp_maths_min(side, box[1]));
    return BP_OK;
}

bp_status bp_hard_clusters(bp_scene *scene)
{
    enum { CLUSTERS = 5 };
    static const double corners[CLUSTERS][2] = {{0.1, 0.15}, {0.85, 0.05}, {0.45, 0.5}, {0.05, 0.9}, {0.95, 0.8}};
    double side = cloud_side(scene, CLUSTERS);
    set_vast_box(scene);
    side = bp_maths_min(side, bp_maths_min(scene->options.box[0], scene->options.box[1]));
    for (size_t cluster = 0; cluster < CLUSTERS; cluster++) {
        double left = corners[cluster][0] * (scene->options.box[0] - side);
        double bottom = corners[cluster][1] * (scene->options.box[1] - side);
        bp_builder_set_region(bp_builder_add_group(scene, "cluster", 0), left, bottom, left + side, bottom + side);
    }
    return BP_OK;
}

// The balls start in the far corner, where positions kept as floats would be coarsest, and soon meet.
bp_status bp_hard_two_balls(bp_scene *scene)
{
    const double *box = scene->options.box;
    double radius = bp_builder_radius(scene);
    bp_builder_add_group_at(scene, "left", 0, box[0] - 30 * radius, box[1] - 20 * radius)->velocity[0] = radius;
    bp_builder_add_group_at(scene, "right", 0, box[0] - 10 * radius, box[1] - 19 * radius)->velocity[0] = -radius;
    return BP_OK;
}

bp_status bp_hard_giant(bp_scene *scene)
{
    double radius = 100 * bp_builder_radius(scene);
    bp_group *giant = add_at_centre(scene, "giant", BP_PI * radius * radius, 4.1 * radius);
    bp_builder_set_size(giant, radius, 1e4 * bp_builder_mass(scene));
    bp_builder_add_group(scene, "gas", 0);
    return BP_OK;
}

bp_status bp_hard_floor(bp_scene *scene)
{
    double area = bp_builder_gas_area(scene);
    bp_builder_set_box(scene, sqrt(10 * area), sqrt(10 * area));
    const double *box = scene->options.box;
    double depth = bp_maths_max(area / box[0], 3 * bp_builder_radius(scene));
    bp_builder_set_region(bp_builder_add_group(scene, "gas", 0), 0, 0, box[0], bp_maths_min(depth, box[1]));
    return BP_OK;
}

static double strip_aspect(const bp_scene *scene)
{
    double thickness = THIN * bp_builder_radius(scene);
    return bp_maths_max(bp_builder_gas_area(scene) / (thickness * thickness), 1);
}

bp_status bp_hard_wide(bp_scene *scene)
{
    bp_builder_set_gas_box(scene, strip_aspect(scene), 0);
    return BP_OK;
}

bp_status bp_hard_tall(bp_scene *scene)
{
    bp_builder_set_gas_box(scene, 1 / strip_aspect(scene), 0);
    return BP_OK;
}

// Packs the balls as densely as a lattice allows, up to JAMMED_PACKING, unless the options already decide the packing.
// If the box is given this sets the number of balls, and otherwise it sets the packing.
bp_status bp_hard_jammed(bp_scene *scene)
{
    bp_options *options = &scene->options;
    bool box_given = bp_options_given(options, BP_OPTION_BOX);
    if (bp_options_given(options, BP_OPTION_PACKING) || (box_given && bp_options_given(options, BP_OPTION_BALLS)))
        return BP_OK;
    bp_lattice_space space =
        bp_lattice_whole_box(options->box, options->boundary, (1 + 1e-4) * bp_builder_max_radius(scene));
    if (box_given) {
        double max_balls = JAMMED_PACKING * bp_region_area(&space.region) / bp_sizing_area(options, 1);
        options->balls = bp_lattice_capacity(&space, 1 + (uint64_t)bp_maths_min(max_balls, BP_MAX_BALLS));
        bp_options_set_given(options, BP_OPTION_BALLS);
        return BP_OK;
    }
    uint64_t balls = options->balls ? options->balls : 1;
    double box[2];
    double area = bp_lattice_shape_box(&space, balls, 0, box);
    options->packing = bp_maths_min(bp_sizing_area(options, balls) / area, JAMMED_PACKING);
    bp_options_set_given(options, BP_OPTION_PACKING);
    return BP_OK;
}

bp_status bp_hard_bullet(bp_scene *scene)
{
    bp_group *bullet = add_at_centre(scene, "bullet", 0, 10 * bp_builder_radius(scene));
    bullet->velocity[0] = 800 * bp_builder_speed(scene);
    bullet->velocity[1] = 600 * bp_builder_speed(scene);
    bp_builder_add_group(scene, "gas", 0);
    return BP_OK;
}

// Galperin's billiard, which counts the digits of pi: with a mass ratio of 1e8 the light ball is hit 31,415 times.
bp_status bp_hard_pinch(bp_scene *scene)
{
    double middle = scene->options.box[1] / 2;
    bp_builder_set_size(bp_builder_add_group_at(scene, "light", 0, 6, middle), 1, 1);
    bp_group *heavy = bp_builder_add_group_at(scene, "heavy", 0, 12, middle);
    bp_builder_set_size(heavy, 1, 1e8);
    heavy->velocity[0] = -1;
    return BP_OK;
}

bp_status bp_hard_heap(bp_scene *scene)
{
    bp_group *heap = add_at_centre(scene, "heap", 0, 10 * bp_builder_radius(scene));
    heap->count = scene->options.balls < 100 ? scene->options.balls : 100;
    bp_group_set_given(heap, BP_GROUP_COUNT);
    bp_builder_add_group(scene, "gas", 0);
    return BP_OK;
}
