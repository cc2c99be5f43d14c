// The helpers with which the built-in scenes add groups and walls, and size their boxes.
#include "scene/builtin/builder.h"

#include "base/maths.h"
#include "scene/sizing.h"

#include <assert.h>
#include <math.h>

enum { SAMPLE = 1000 }; // the number of balls over which a distribution of radii is averaged

bp_group *bp_builder_add_group(bp_scene *scene, const char *name, uint32_t colour)
{
    bp_group *group = NULL;
    bp_scene_add_group(scene, name, &group);
    assert(group);
    group->colour = colour;
    return group;
}

bp_group *bp_builder_add_group_at(bp_scene *scene, const char *name, uint32_t colour, double x, double y)
{
    bp_group *group = bp_builder_add_group(scene, name, colour);
    group->position[0] = x;
    group->position[1] = y;
    bp_group_set_given(group, BP_GROUP_POSITION);
    return group;
}

void bp_builder_set_region(bp_group *group, double left, double bottom, double right, double top)
{
    group->region[0] = left;
    group->region[1] = bottom;
    group->region[2] = right;
    group->region[3] = top;
    bp_group_set_given(group, BP_GROUP_REGION);
}

void bp_builder_set_size(bp_group *group, double radius, double mass)
{
    group->radius = (bp_spread){BP_SPREAD_MIXTURE, 1, {radius}};
    group->mass = (bp_spread){BP_SPREAD_MIXTURE, 1, {mass}};
    bp_group_set_given(group, BP_GROUP_RADIUS);
    bp_group_set_given(group, BP_GROUP_MASS);
}

bp_status bp_builder_add_wall(bp_scene *scene, const char *name, double thickness, const double *points, size_t count)
{
    bp_status status = bp_scene_walls_add(&scene->walls, name, 0);
    if (status != BP_OK)
        return status;
    bp_scene_walls_last(&scene->walls)->thickness = thickness;
    return bp_scene_walls_add_polyline(&scene->walls, points, count, 0);
}

double bp_builder_gas_area(const bp_scene *scene)
{
    const bp_options *options = &scene->options;
    return bp_sizing_area(options, options->balls ? options->balls : 1) / options->packing;
}

void bp_builder_set_box(bp_scene *scene, double width, double height)
{
    bp_options *options = &scene->options;
    if (!bp_options_given(options, BP_OPTION_BOX)) {
        options->box[0] = width;
        options->box[1] = height;
    }
    bp_options_set_given(options, BP_OPTION_BOX);
    bp_options_set_given(options, BP_OPTION_BALLS);
    bp_options_clear_given(options, BP_OPTION_PACKING);
}

void bp_builder_set_gas_box(bp_scene *scene, double aspect, double extra)
{
    if (bp_options_given(&scene->options, BP_OPTION_BOX))
        return;
    double height = sqrt((bp_builder_gas_area(scene) + extra) / aspect);
    bp_builder_set_box(scene, aspect * height, height);
}

double bp_builder_max_radius(const bp_scene *scene)
{
    return scene->options.radius.values[scene->options.radius.count - 1];
}

double bp_builder_radius(const bp_scene *scene)
{
    const bp_spread *radius = &scene->options.radius;
    return radius->count == 1 ? radius->values[0] : sqrt(bp_sizing_area(&scene->options, SAMPLE) / (SAMPLE * BP_PI));
}

double bp_builder_mass(const bp_scene *scene)
{
    const bp_spread *mass = &scene->options.mass;
    if (mass->kind == BP_SPREAD_AREA)
        return bp_builder_radius(scene) * bp_builder_radius(scene);
    return (mass->values[0] + mass->values[mass->count - 1]) / 2;
}

double bp_builder_speed(const bp_scene *scene)
{
    return sqrt(2 * scene->options.temperature / bp_builder_mass(scene));
}

void bp_builder_measure_chambers(bp_scene *scene, double border)
{
    scene->hints.regions[0] = (bp_relative_region){0, 0, border, 1};
    scene->hints.regions[1] = (bp_relative_region){border, 0, 1, 1};
    scene->hints.region_count = 2;
}
