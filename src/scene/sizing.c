// Resolves a scene's sizes in order: the radius, the groups' keys, their counts, and the box. A packing is the fraction
// of an area that balls cover. A "whole-box" group is one with no region, circle or position. *packing_used records
// whether --packing decided anything, since a --packing that has no effect is an error.
#include "scene/sizing.h"

#include "base/error.h"
#include "scene/placing/lattice.h"
#include "scene/placing/scatter.h"
#include "scene/properties.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool all_three_given(const bp_options *options)
{
    return bp_options_given(options, BP_OPTION_BALLS) && bp_options_given(options, BP_OPTION_PACKING) &&
           bp_options_given(options, BP_OPTION_BOX);
}

void bp_sizing_merge(bp_scene *scene, const bp_options *overrides)
{
    static const bp_option_id drop_order[] = {BP_OPTION_PACKING, BP_OPTION_BALLS, BP_OPTION_BOX};
    bool were_all_given = all_three_given(&scene->options);
    bp_options_overlay(&scene->options, overrides);
    for (size_t index = 0; index < 3 && !were_all_given && all_three_given(&scene->options); index++)
        if (!bp_options_given(overrides, drop_order[index]))
            bp_options_clear_given(&scene->options, drop_order[index]);
}

double bp_sizing_area(const bp_options *options, uint64_t balls)
{
    return bp_properties_area(
        &(bp_group){.count = balls, .radius = options->radius, .radius_power = options->radius_power});
}

// Copies a scene option of `size` bytes to the groups that do not set the matching key. An option from the command line
// must have an effect, so if every main group does set the key, the option is forced on all main groups. The main
// groups are those without a position, or all groups if every group has a position.
static void inherit(bp_scene *scene, const bp_options *overrides, bp_group_key key, bp_option_id id, size_t size)
{
    bp_group *end = scene->groups + scene->group_count;
    bool all_positioned = true, forced = bp_options_given(overrides, id);
    for (const bp_group *group = scene->groups; group < end; group++)
        all_positioned &= bp_group_has_position(group);
    for (const bp_group *group = scene->groups; group < end; group++)
        // Stays true only if each group either is not a main group or sets the key.
        forced &= bp_group_has_position(group) != all_positioned || bp_group_given(group, key);
    for (bp_group *group = scene->groups; group < end; group++)
        if (!bp_group_given(group, key) || (forced && bp_group_has_position(group) == all_positioned))
            memcpy((char *)group + bp_group_table[key].offset, (char *)&scene->options + bp_options_table[id].offset,
                   size);
}

static bool is_whole_box(const bp_group *group)
{
    return !bp_group_has_position(group) && !bp_group_has_region(group);
}

static double region_area(const bp_scene *scene, const bp_group *group)
{
    bp_region region = bp_region_of(group, scene->options.box);
    return bp_region_area(&region);
}

// Sets a group's count so that it covers a fraction of its region. The mean area of a ball depends a little on the
// count, so it is estimated from 1,000 balls, and then once more from the resulting count.
static void fill_to_packing(const bp_scene *scene, bp_group *group, double packing)
{
    double area = packing * region_area(scene, group);
    group->count = 1000;
    for (int round = 0; round < 2 && group->count > 0; round++)
        group->count = (uint64_t)bp_maths_min(0.5 + area * (double)group->count / bp_properties_area(group), 1e18);
    bp_group_set_given(group, BP_GROUP_COUNT);
}

// Sets the count of each group that has its own packing.
static bp_status count_packed_groups(bp_scene *scene)
{
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group *group = &scene->groups[index];
        if (!bp_group_given(group, BP_GROUP_PACKING))
            continue;
        if (!bp_group_has_region(group) && !bp_options_given(&scene->options, BP_OPTION_BOX))
            return bp_group_prefix_error(group,
                                         bp_error_set(BP_ERROR_ARGUMENT, "packing needs a region, a circle or a box"));
        fill_to_packing(scene, group, group->packing);
    }
    return BP_OK;
}

// Divides the scene's balls among the groups in proportion to their weights. Groups of weight 0 keep their counts,
// which are subtracted first.
static bp_status distribute(bp_scene *scene, const double *weights)
{
    double total_weight = 0;
    uint64_t fixed_count = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        total_weight += weights[index];
        fixed_count += weights[index] > 0 ? 0 : scene->groups[index].count;
    }
    uint64_t balls = scene->options.balls;
    if (total_weight == 0 ? fixed_count != balls : fixed_count > balls)
        return bp_error_set(BP_ERROR_ARGUMENT, "--balls must be %s%" PRIu64 " in this scene, not %" PRIu64,
                            total_weight == 0 ? "" : "at least ", fixed_count, balls);
    double weight_so_far = 0;
    uint64_t assigned = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        if (weights[index] == 0)
            continue;
        // Rounding the running total, instead of each share, makes the counts add up exactly.
        weight_so_far += weights[index];
        scene->groups[index].count =
            (uint64_t)((double)(balls - fixed_count) * (weight_so_far / total_weight) + 0.5) - assigned;
        assigned += scene->groups[index].count;
    }
    return BP_OK;
}

// Gives a count to each group that has none. A group with a position gets one ball. If --balls is not given and the
// group's area is known, the packing decides. Otherwise the group gets a share of --balls. If no group takes such a
// share and yet --balls is given, the counts of the groups without a position are scaled to reach that total.
static bp_status resolve_counts(bp_scene *scene, const bp_options *overrides, bool *packing_used)
{
    const bp_options *options = &scene->options;
    bool balls_given = bp_options_given(options, BP_OPTION_BALLS);
    bool fills_box = bp_options_given(options, BP_OPTION_BOX) && bp_options_given(options, BP_OPTION_PACKING);
    size_t whole_box_groups = 0; // counts only the groups with no count
    for (size_t index = 0; index < scene->group_count; index++)
        whole_box_groups +=
            !bp_group_given(&scene->groups[index], BP_GROUP_COUNT) && is_whole_box(&scene->groups[index]);
    double weights[BP_MAX_GROUPS] = {0};
    bool any_weighted = false;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group *group = &scene->groups[index];
        if (bp_group_given(group, BP_GROUP_COUNT))
            continue;
        if (bp_group_has_position(group)) {
            group->count = 1;
        } else if (!balls_given && (bp_group_has_region(group) || fills_box)) {
            fill_to_packing(scene, group,
                            options->packing / (bp_group_has_region(group) ? 1 : (double)whole_box_groups));
            *packing_used = true;
        } else {
            weights[index] =
                whole_box_groups && !bp_options_given(options, BP_OPTION_BOX) ? 1 : region_area(scene, group);
            any_weighted = true;
        }
    }
    if (!any_weighted && !balls_given && !bp_options_given(overrides, BP_OPTION_BALLS))
        return BP_OK;
    for (size_t index = 0; index < scene->group_count && !any_weighted; index++)
        weights[index] = bp_group_has_position(&scene->groups[index]) ? 0 : (double)scene->groups[index].count;
    return distribute(scene, weights);
}

// Reshapes a square box so that a lattice of the balls fits it, if they form a periodic crystal or are too dense for a
// square. This applies only to a scene with one group and no obstacles. It refuses a packing that no shape allows.
// `covered` is the total area of the balls.
static bp_status shape_box(bp_scene *scene, double covered)
{
    bp_options *options = &scene->options;
    const bp_group *group = &scene->groups[0];
    if (scene->group_count > 1 || scene->walls.line_count > 0 || scene->file_groups.count > 0 || group->count == 0 ||
        group->may_overlap)
        return BP_OK;
    double radius = bp_properties_radius(group, group->count - 1);
    bp_lattice_space space =
        bp_lattice_whole_box(options->box, options->boundary, radius + 3 * bp_region_padding(options->box, radius));
    if (options->boundary == BP_BOUNDARY_PERIODIC && options->packing > BP_CRYSTAL_PACKING &&
        bp_lattice_shape_crystal_box(group->count, space.radius, options->box))
        return BP_OK;
    bp_lattice lattice;
    bool equal = group->radius.count == 1;
    double narrowest = bp_lattice_min_side(space.radius, options->boundary != BP_BOUNDARY_WALLS);
    if (options->box[0] >= narrowest &&
        (bp_lattice_fit(&space, group->count, &lattice) || (!equal && options->packing <= BP_SCATTER_LIMIT)))
        return BP_OK;
    double area = options->box[0] * options->box[1];
    double needed = bp_lattice_shape_box(&space, group->count, area, options->box);
    if (needed <= area)
        return BP_OK;
    double scatter_limit = equal ? 0 : bp_maths_min(BP_SCATTER_LIMIT, covered / (narrowest * narrowest));
    const char *balls = equal ? "balls of one radius" : "balls of these radii";
    return bp_error_set(BP_ERROR_LIMIT, "--packing %g is too dense: the limit for %" PRIu64 " %s is %.4g",
                        options->packing, group->count, group->count == 1 ? "ball" : balls,
                        floor(1e4 * bp_maths_max(covered / needed, scatter_limit)) / 1e4);
}

// Makes the box just large enough for all regions, given positions, walls and balls from files. If there is a whole-box
// group, the box is also at least the square in which the balls have the scene's packing.
static bp_status resolve_box(bp_scene *scene, bool *packing_used)
{
    bp_options *options = &scene->options;
    double *box = options->box;
    double covered = 0;
    double largest = 0;
    bool any_whole_box = false;
    box[0] = box[1] = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group group = scene->groups[index];
        group.count += group.count == 0; // an empty group is sized as one ball
        double radius = bp_properties_radius(&group, group.count - 1);
        bp_region region = bp_region_of(&group, box);
        box[0] = bp_maths_max(box[0], bp_group_has_position(&group) ? group.position[0] + 2 * radius : region.right);
        box[1] = bp_maths_max(box[1], bp_group_has_position(&group) ? group.position[1] + 2 * radius : region.top);
        covered += bp_properties_area(&group);
        largest = bp_maths_max(largest, radius);
        any_whole_box |= is_whole_box(&group);
    }
    for (size_t index = 0; index < scene->walls.line_count; index++) {
        const bp_line *line = &scene->walls.lines[index];
        box[0] = bp_maths_max(box[0], bp_maths_max(line->x1, line->x2));
        box[1] = bp_maths_max(box[1], bp_maths_max(line->y1, line->y2));
    }
    for (size_t index = 0; index < scene->file_groups.count; index++)
        for (int axis = 0; axis < 2 && scene->file_groups.items[index].count > 0; axis++)
            box[axis] =
                bp_maths_max(box[axis], scene->file_groups.items[index].upper_corner[axis] - options->origin[axis]);
    if (!any_whole_box)
        return BP_OK;
    *packing_used = true;
    double side = sqrt(covered / options->packing);
    if (!bp_options_given(options, BP_OPTION_PACKING) && options->boundary != BP_BOUNDARY_WALLS)
        side = bp_maths_max(side, 4.5 * largest); // A periodic side must be longer than two diameters.
    box[0] = bp_maths_max(box[0], side);
    box[1] = bp_maths_max(box[1], side);
    return shape_box(scene, covered);
}

// Scales the scene's radii, keeping their proportions, when balls, packing and box are all given. It is an error to
// give the radius too, unless the command line gives all three and the radius comes only from the scene.
static bp_status resolve_radius(bp_scene *scene, const bp_options *overrides)
{
    bp_options *options = &scene->options;
    if (bp_options_given(all_three_given(overrides) ? overrides : options, BP_OPTION_RADIUS) || options->balls == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "--balls, --packing, --box and the radius cannot all be given, since "
                                               "any three decide the fourth");
    for (size_t index = 0; index < scene->group_count; index++)
        if (bp_group_given(&scene->groups[index], BP_GROUP_RADIUS))
            return bp_error_set(BP_ERROR_ARGUMENT,
                                "--balls, --packing and --box cannot all be given, since they decide the radius and "
                                "the group '%s' has its own",
                                scene->groups[index].name);
    double covered = options->packing * options->box[0] * options->box[1];
    double scale = sqrt(covered / bp_sizing_area(options, options->balls));
    for (size_t index = 0; index < options->radius.count; index++)
        options->radius.values[index] *= scale;
    return BP_OK;
}

bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *overrides)
{
    bp_options *options = &scene->options;
    if (scene->group_count == 0 && scene->file_groups.count > 0 &&
        (bp_options_given(options, BP_OPTION_BALLS) || bp_options_given(options, BP_OPTION_PACKING)))
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s has nothing to decide: this scene takes all its balls from files",
                            bp_options_given(options, BP_OPTION_BALLS) ? "balls" : "packing");
    if (scene->group_count == 0 && scene->file_groups.count == 0)
        scene->groups[scene->group_count++] = (bp_group){0};
    bool packing_used = all_three_given(options);
    bp_status status = packing_used ? resolve_radius(scene, overrides) : BP_OK;
    inherit(scene, overrides, BP_GROUP_RADIUS, BP_OPTION_RADIUS, sizeof options->radius);
    inherit(scene, overrides, BP_GROUP_RADIUS_POWER, BP_OPTION_RADIUS_POWER, sizeof options->radius_power);
    inherit(scene, overrides, BP_GROUP_MASS, BP_OPTION_MASS, sizeof options->mass);
    inherit(scene, overrides, BP_GROUP_SPEEDS, BP_OPTION_SPEEDS, sizeof options->speeds);
    inherit(scene, overrides, BP_GROUP_TEMPERATURE, BP_OPTION_TEMPERATURE, sizeof options->temperature);
    if (status == BP_OK)
        status = count_packed_groups(scene);
    if (status == BP_OK)
        status = resolve_counts(scene, overrides, &packing_used);
    if (status == BP_OK && !bp_options_given(options, BP_OPTION_BOX))
        status = resolve_box(scene, &packing_used);
    if (status == BP_OK && !packing_used && bp_options_given(options, BP_OPTION_PACKING) &&
        bp_options_given(overrides, BP_OPTION_PACKING))
        return bp_error_set(BP_ERROR_ARGUMENT, "--packing has nothing to decide: this scene fixes its box and balls");
    options->balls = 0;
    for (size_t index = 0; index < scene->group_count; index++)
        options->balls += scene->groups[index].count <= BP_MAX_BALLS ? scene->groups[index].count : BP_MAX_BALLS + 1;
    return status;
}
