#include "scene/sizing.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/placing/crystal.h"
#include "scene/placing/scatter.h"
#include "scene/traits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool all_three_given(const bp_options *options)
{
    return bp_options_given(options, BP_OPTION_BALLS) && bp_options_given(options, BP_OPTION_PACKING) &&
           bp_options_given(options, BP_OPTION_BOX);
}

void bp_sizing_merge(bp_scene *scene, const bp_options *typed)
{
    static const bp_option_id weakest_first[] = {BP_OPTION_PACKING, BP_OPTION_BALLS, BP_OPTION_BOX};
    bool already = all_three_given(&scene->options);
    bp_options_overlay(&scene->options, typed);
    for (size_t index = 0; index < 3 && !already && all_three_given(&scene->options); index++)
        if (!bp_options_given(typed, weakest_first[index]))
            bp_options_forget(&scene->options, weakest_first[index]);
}

double bp_sizing_area(const bp_options *options, uint64_t balls)
{
    return bp_traits_area(
        &(bp_group){.count = balls, .radius = options->radius, .radius_power = options->radius_power});
}

static bool has_loose_group(const bp_scene *scene)
{
    for (size_t index = 0; index < scene->group_count; index++)
        if (!bp_group_is_pinned(&scene->groups[index]))
            return true;
    return false;
}

// A typed option goes to the groups that follow the scene. If no loose one does, it overrides them all, so that it is
// never typed in vain.
static void inherit(bp_scene *scene, const bp_options *typed, bp_group_key key, bp_option_id id, size_t size)
{
    bool any_loose = has_loose_group(scene);
    bool overrides = bp_options_given(typed, id);
    for (size_t index = 0; index < scene->group_count; index++)
        if (bp_group_is_pinned(&scene->groups[index]) != any_loose && !bp_group_given(&scene->groups[index], key))
            overrides = false;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group *group = &scene->groups[index];
        if (!bp_group_given(group, key) || (overrides && bp_group_is_pinned(group) != any_loose))
            memcpy((char *)group + bp_group_table[key].offset, (char *)&scene->options + bp_options_table[id].offset,
                   size);
    }
}

static bool has_region(const bp_group *group)
{
    return bp_group_given(group, BP_GROUP_REGION) || bp_group_given(group, BP_GROUP_CIRCLE);
}

static double region_area(const bp_scene *scene, const bp_group *group)
{
    bp_region region = bp_region_of(group, scene->options.box);
    return bp_region_area(&region);
}

// The mean area of a ball depends a little on how many there are, hence the second round.
static void fill_to_packing(const bp_scene *scene, bp_group *group, double packing)
{
    double area = packing * region_area(scene, group);
    group->count = 1000;
    for (int round = 0; round < 2 && group->count > 0; round++)
        group->count = (uint64_t)bp_maths_min(0.5 + area * (double)group->count / bp_traits_area(group), 1e18);
    bp_group_mark(group, BP_GROUP_COUNT);
}

// A group's own packing is another way to give its count.
static bp_status count_packed_groups(bp_scene *scene)
{
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group *group = &scene->groups[index];
        if (!bp_group_given(group, BP_GROUP_PACKING))
            continue;
        if (!has_region(group) && !bp_options_given(&scene->options, BP_OPTION_BOX))
            return bp_group_blame(group, bp_error_set(BP_ERROR_ARGUMENT, "packing needs a region, a circle or a box"));
        fill_to_packing(scene, group, group->packing);
    }
    return BP_OK;
}

// Deals the scene's balls out among the groups that have a weight, after the others have had theirs.
static bp_status deal(bp_scene *scene, const double *weights)
{
    double total_weight = 0;
    uint64_t taken = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        total_weight += weights[index];
        taken += weights[index] > 0 ? 0 : scene->groups[index].count;
    }
    uint64_t balls = scene->options.balls;
    if (total_weight == 0 ? taken != balls : taken > balls)
        return bp_error_set(BP_ERROR_ARGUMENT, "--balls must be %s%" PRIu64 " in this scene, not %" PRIu64,
                            total_weight == 0 ? "" : "at least ", taken, balls);
    double weight = 0;
    uint64_t dealt = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        if (weights[index] == 0)
            continue;
        weight += weights[index];
        scene->groups[index].count = (uint64_t)((double)(balls - taken) * (weight / total_weight) + 0.5) - dealt;
        dealt += scene->groups[index].count;
    }
    return BP_OK;
}

// Sets *packed if the packing decided a count.
static bp_status settle_counts(bp_scene *scene, const bp_options *typed, bool *packed)
{
    const bp_options *options = &scene->options;
    bool counted = bp_options_given(options, BP_OPTION_BALLS);
    bool fills_box = bp_options_given(options, BP_OPTION_BOX) && bp_options_given(options, BP_OPTION_PACKING);
    size_t roaming = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        const bp_group *group = &scene->groups[index];
        roaming += !bp_group_given(group, BP_GROUP_COUNT) && !bp_group_is_pinned(group) && !has_region(group);
    }
    double weights[BP_MAX_GROUPS] = {0};
    bool open = false;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group *group = &scene->groups[index];
        if (bp_group_given(group, BP_GROUP_COUNT))
            continue;
        if (bp_group_is_pinned(group)) {
            group->count = 1;
        } else if (!counted && (has_region(group) || fills_box)) {
            fill_to_packing(scene, group, options->packing / (has_region(group) ? 1 : (double)roaming));
            *packed = true;
        } else {
            weights[index] = roaming && !bp_options_given(options, BP_OPTION_BOX) ? 1 : region_area(scene, group);
            open = true;
        }
    }
    if (!open && !counted && !bp_options_given(typed, BP_OPTION_BALLS))
        return BP_OK;
    for (size_t index = 0; index < scene->group_count && !open; index++)
        weights[index] = bp_group_is_pinned(&scene->groups[index]) ? 0 : (double)scene->groups[index].count;
    return deal(scene, weights);
}

// A lone group gets a box that suits its rows if it is a periodic crystal, or too dense for a square.
static bp_status shape_box(bp_scene *scene, double covered)
{
    bp_options *options = &scene->options;
    const bp_group *group = &scene->groups[0];
    if (scene->group_count > 1 || scene->walls.line_count > 0 || scene->listed.count > 0 || group->count == 0 ||
        group->may_overlap)
        return BP_OK;
    double radius = bp_traits_radius(group, group->count - 1);
    bp_room room =
        bp_mesh_room(options->box, options->boundary, radius + 3 * bp_region_clearance(options->box, radius));
    if (options->boundary == BP_BOUNDARY_PERIODIC && options->packing > BP_CRYSTAL_PACKING &&
        bp_crystal_shape_box(group->count, room.radius, options->box))
        return BP_OK;
    bp_mesh mesh;
    bool alike = group->radius.count == 1;
    double narrowest = bp_mesh_narrowest(room.radius, options->boundary != BP_BOUNDARY_WALLS);
    if (options->box[0] >= narrowest &&
        (bp_mesh_fit(&room, group->count, &mesh) || (!alike && options->packing <= BP_SCATTER_LIMIT)))
        return BP_OK;
    double area = options->box[0] * options->box[1];
    double needed = bp_mesh_shape_box(&room, group->count, area, options->box);
    if (needed <= area)
        return BP_OK;
    double scattered = alike ? 0 : bp_maths_min(BP_SCATTER_LIMIT, covered / (narrowest * narrowest));
    const char *balls = alike ? "balls of one radius" : "balls of these radii";
    return bp_error_set(BP_ERROR_LIMIT, "--packing %g is too dense: the limit for %" PRIu64 " %s is %.4g",
                        options->packing, group->count, group->count == 1 ? "ball" : balls,
                        floor(1e4 * bp_maths_max(covered / needed, scattered)) / 1e4);
}

// The box holds every place that a group, a file or a wall names. A group that names none makes it at least a square of
// the packing.
static bp_status settle_box(bp_scene *scene, bool *packed)
{
    bp_options *options = &scene->options;
    double *box = options->box;
    double covered = 0;
    double largest = 0;
    bool roaming = false;
    box[0] = box[1] = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_group group = scene->groups[index];
        group.count += group.count == 0;
        double radius = bp_traits_radius(&group, group.count - 1);
        bp_region region = bp_region_of(&group, box);
        box[0] = bp_maths_max(box[0], bp_group_is_pinned(&group) ? group.position[0] + 2 * radius : region.right);
        box[1] = bp_maths_max(box[1], bp_group_is_pinned(&group) ? group.position[1] + 2 * radius : region.top);
        covered += bp_traits_area(&group);
        largest = bp_maths_max(largest, radius);
        roaming |= !bp_group_is_pinned(&group) && !has_region(&group);
    }
    for (size_t index = 0; index < scene->walls.line_count; index++) {
        const bp_line *line = &scene->walls.lines[index];
        box[0] = bp_maths_max(box[0], bp_maths_max(line->x1, line->x2));
        box[1] = bp_maths_max(box[1], bp_maths_max(line->y1, line->y2));
    }
    for (size_t index = 0; index < scene->listed.count; index++)
        for (int axis = 0; axis < 2 && scene->listed.list[index].count > 0; axis++)
            box[axis] = bp_maths_max(box[axis], scene->listed.list[index].reach[axis] - options->origin[axis]);
    if (!roaming)
        return BP_OK;
    *packed = true;
    double side = sqrt(covered / options->packing);
    if (!bp_options_given(options, BP_OPTION_PACKING) && options->boundary != BP_BOUNDARY_WALLS)
        side = bp_maths_max(side, 4.5 * largest);
    box[0] = bp_maths_max(box[0], side);
    box[1] = bp_maths_max(box[1], side);
    return shape_box(scene, covered);
}

// With balls, packing and box all given, only the radius is left to give way. A scene's own radii give way to what was
// typed, and keep their proportions.
static bp_status settle_radius(bp_scene *scene, const bp_options *typed)
{
    bp_options *options = &scene->options;
    bool open = !bp_options_given(all_three_given(typed) ? typed : options, BP_OPTION_RADIUS) && options->balls > 0;
    if (!open)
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

bp_status bp_sizing_resolve(bp_scene *scene, const bp_options *typed)
{
    bp_options *options = &scene->options;
    if (scene->group_count == 0 && scene->listed.count > 0 &&
        (bp_options_given(options, BP_OPTION_BALLS) || bp_options_given(options, BP_OPTION_PACKING)))
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s has nothing to decide: this scene takes all its balls from files",
                            bp_options_given(options, BP_OPTION_BALLS) ? "balls" : "packing");
    if (scene->group_count == 0 && scene->listed.count == 0)
        scene->groups[scene->group_count++] = (bp_group){0};
    bool packed = all_three_given(options);
    bp_status status = packed ? settle_radius(scene, typed) : BP_OK;
    inherit(scene, typed, BP_GROUP_RADIUS, BP_OPTION_RADIUS, sizeof options->radius);
    inherit(scene, typed, BP_GROUP_RADIUS_POWER, BP_OPTION_RADIUS_POWER, sizeof options->radius_power);
    inherit(scene, typed, BP_GROUP_MASS, BP_OPTION_MASS, sizeof options->mass);
    inherit(scene, typed, BP_GROUP_SPEEDS, BP_OPTION_SPEEDS, sizeof options->speeds);
    inherit(scene, typed, BP_GROUP_TEMPERATURE, BP_OPTION_TEMPERATURE, sizeof options->temperature);
    if (status == BP_OK)
        status = count_packed_groups(scene);
    if (status == BP_OK)
        status = settle_counts(scene, typed, &packed);
    if (status == BP_OK && !bp_options_given(options, BP_OPTION_BOX))
        status = settle_box(scene, &packed);
    if (status == BP_OK && !packed && bp_options_given(options, BP_OPTION_PACKING) &&
        bp_options_given(typed, BP_OPTION_PACKING))
        return bp_error_set(BP_ERROR_ARGUMENT, "--packing has nothing to decide: this scene fixes its box and balls");
    options->balls = 0;
    for (size_t index = 0; index < scene->group_count; index++)
        options->balls += scene->groups[index].count <= BP_MAX_BALLS ? scene->groups[index].count : BP_MAX_BALLS + 1;
    return status;
}
