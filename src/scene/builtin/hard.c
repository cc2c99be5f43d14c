// The worlds that break uniform grids: empty space, giants, uneven load, bullets and bad starts.
#include "base/maths.h"
#include "scene/builtin/arrange.h"
#include "scene/placing/mesh.h"
#include "scene/sizing.h"

#include <math.h>

#define VAST 500000.0 // radii
#define THIN 10.0
#define JAMMED 0.9

static double smallest_radius(const bp_scene *scene)
{
    return scene->options.radius.values[0];
}

// The side of a square that holds one of `parts` equal parts of the gas.
static double cloud_side(const bp_scene *scene, double parts)
{
    const bp_spread *radius = &scene->options.radius;
    return bp_maths_max(sqrt(bp_arrange_area(scene) / parts), 3 * radius->values[radius->count - 1]);
}

// In a square box for the gas and `extra` more area, which is never so small that the pinned ball fills it.
static bp_group *pin_in_the_middle(bp_scene *scene, const char *name, double extra, double least_side)
{
    bp_arrange_gas_box(scene, 1, bp_maths_max(extra, least_side * least_side - bp_arrange_area(scene)));
    return bp_arrange_pin(scene, name, 0, scene->options.box[0] / 2, scene->options.box[1] / 2);
}

bp_status bp_hard_corner(bp_scene *scene)
{
    double side = cloud_side(scene, 1);
    bp_arrange_box(scene, VAST * smallest_radius(scene), VAST * smallest_radius(scene));
    const double *box = scene->options.box;
    bp_arrange_region(bp_arrange_loose(scene, "gas", 0), 0, 0, bp_maths_min(side, box[0]), bp_maths_min(side, box[1]));
    return BP_OK;
}

bp_status bp_hard_clusters(bp_scene *scene)
{
    enum { CLUSTERS = 5 };
    static const double places[CLUSTERS][2] = {{0.1, 0.15}, {0.85, 0.05}, {0.45, 0.5}, {0.05, 0.9}, {0.95, 0.8}};
    double side = cloud_side(scene, CLUSTERS);
    bp_arrange_box(scene, VAST * smallest_radius(scene), VAST * smallest_radius(scene));
    side = bp_maths_min(side, bp_maths_min(scene->options.box[0], scene->options.box[1]));
    for (size_t cluster = 0; cluster < CLUSTERS; cluster++) {
        double left = places[cluster][0] * (scene->options.box[0] - side);
        double bottom = places[cluster][1] * (scene->options.box[1] - side);
        bp_arrange_region(bp_arrange_loose(scene, "cluster", 0), left, bottom, left + side, bottom + side);
    }
    return BP_OK;
}

// They start in the far corner, where positions kept as floats would be at their coarsest, and soon meet.
bp_status bp_hard_two_balls(bp_scene *scene)
{
    const double *box = scene->options.box;
    double radius = bp_arrange_radius(scene);
    bp_arrange_pin(scene, "left", 0, box[0] - 30 * radius, box[1] - 20 * radius)->velocity[0] = radius;
    bp_arrange_pin(scene, "right", 0, box[0] - 10 * radius, box[1] - 19 * radius)->velocity[0] = -radius;
    return BP_OK;
}

bp_status bp_hard_giant(bp_scene *scene)
{
    double radius = 100 * bp_arrange_radius(scene);
    bp_group *giant = pin_in_the_middle(scene, "giant", BP_PI * radius * radius, 4.1 * radius);
    bp_arrange_size(giant, radius, 1e4 * bp_arrange_mass(scene));
    bp_arrange_loose(scene, "gas", 0);
    return BP_OK;
}

bp_status bp_hard_floor(bp_scene *scene)
{
    double area = bp_arrange_area(scene);
    bp_arrange_box(scene, sqrt(10 * area), sqrt(10 * area));
    const double *box = scene->options.box;
    double depth = bp_maths_max(area / box[0], 3 * bp_arrange_radius(scene));
    bp_arrange_region(bp_arrange_loose(scene, "gas", 0), 0, 0, box[0], bp_maths_min(depth, box[1]));
    return BP_OK;
}

static double strip_shape(const bp_scene *scene)
{
    double thickness = THIN * bp_arrange_radius(scene);
    return bp_maths_max(bp_arrange_area(scene) / (thickness * thickness), 1);
}

bp_status bp_hard_wide(bp_scene *scene)
{
    bp_arrange_gas_box(scene, strip_shape(scene), 0);
    return BP_OK;
}

bp_status bp_hard_tall(bp_scene *scene)
{
    bp_arrange_gas_box(scene, 1 / strip_shape(scene), 0);
    return BP_OK;
}

// Few balls, or a box that does not suit their rows, get the closest packing that they can reach.
bp_status bp_hard_jammed(bp_scene *scene)
{
    bp_options *options = &scene->options;
    bool boxed = bp_options_given(options, BP_OPTION_BOX);
    if (bp_options_given(options, BP_OPTION_PACKING) || (boxed && bp_options_given(options, BP_OPTION_BALLS)))
        return BP_OK;
    bp_room room =
        bp_mesh_room(options->box, options->boundary, (1 + 1e-4) * options->radius.values[options->radius.count - 1]);
    if (boxed) {
        double most = JAMMED * bp_region_area(&room.region) / bp_sizing_area(options, 1);
        options->balls = bp_mesh_capacity(&room, 1 + (uint64_t)bp_maths_min(most, BP_MAX_BALLS));
        bp_options_mark(options, BP_OPTION_BALLS);
        return BP_OK;
    }
    uint64_t balls = options->balls ? options->balls : 1;
    double box[2];
    double area = bp_mesh_shape_box(&room, balls, 0, box);
    options->packing = bp_maths_min(bp_sizing_area(options, balls) / area, JAMMED);
    bp_options_mark(options, BP_OPTION_PACKING);
    return BP_OK;
}

bp_status bp_hard_bullet(bp_scene *scene)
{
    bp_group *bullet = pin_in_the_middle(scene, "bullet", 0, 10 * bp_arrange_radius(scene));
    bullet->velocity[0] = 800 * bp_arrange_speed(scene);
    bullet->velocity[1] = 600 * bp_arrange_speed(scene);
    bp_arrange_loose(scene, "gas", 0);
    return BP_OK;
}

// Galperin's pair: with a mass ratio of 1e8 the light ball is hit 31,415 times.
bp_status bp_hard_pinch(bp_scene *scene)
{
    double middle = scene->options.box[1] / 2;
    bp_arrange_size(bp_arrange_pin(scene, "light", 0, 6, middle), 1, 1);
    bp_group *heavy = bp_arrange_pin(scene, "heavy", 0, 12, middle);
    bp_arrange_size(heavy, 1, 1e8);
    heavy->velocity[0] = -1;
    return BP_OK;
}

bp_status bp_hard_heap(bp_scene *scene)
{
    bp_group *heap = pin_in_the_middle(scene, "heap", 0, 10 * bp_arrange_radius(scene));
    heap->count = scene->options.balls < 100 ? scene->options.balls : 100;
    bp_group_mark(heap, BP_GROUP_COUNT);
    bp_arrange_loose(scene, "gas", 0);
    return BP_OK;
}
