#include "scene/placing/layout.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/state/boundary.h"
#include "scene/placing/crystal.h"
#include "scene/placing/free_space.h"
#include "scene/traits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define TOUCHING 1e-3 // of a radius
#define SOLID 0.6     // a group denser than this keeps its lattice where it meets others, and they make way

// Whether a few balls jam before they part is luck, so they are thrown in afresh before they are refused.
enum { FEW_BALLS = 64, THROWS = 16 };

static bool is_loose(const bp_group *group)
{
    return group->count > 0 && !bp_group_is_pinned(group);
}

static bool is_periodic(const bp_scene *scene, int axis)
{
    return bp_boundary_is_periodic(scene->options.boundary, axis);
}

static double largest_radius(const bp_scene *scene, const bp_group *group)
{
    double radius = bp_traits_radius(group, group->count - 1);
    return radius + bp_region_clearance(scene->options.box, radius);
}

static double packing_of(const bp_scene *scene, const bp_group *group)
{
    bp_region region = bp_region_of(group, scene->options.box);
    return bp_traits_area(group) / bp_region_area(&region);
}

static bp_status add_pin(bp_layout *layout, const bp_group *group)
{
    const double *box = layout->scene->options.box;
    bool periodic[2] = {is_periodic(layout->scene, 0), is_periodic(layout->scene, 1)};
    double radius = largest_radius(layout->scene, group);
    double place[2];
    double image[2];
    for (int axis = 0; axis < 2; axis++) {
        place[axis] =
            group->position[axis] - (periodic[axis] ? box[axis] * floor(group->position[axis] / box[axis]) : 0);
        image[axis] = place[axis] + (2 * place[axis] < box[axis] ? box[axis] : -box[axis]);
    }
    // A ball that was meant to touch an obstacle may reach into it by a rounding error.
    double ball = bp_traits_radius(group, group->count - 1);
    bp_intrusion intrusion = bp_line_tree_probe(&layout->lines, &(bp_disc){place[0], place[1], ball});
    if (intrusion.wall && intrusion.depth > TOUCHING * ball)
        return bp_group_blame(
            group, bp_error_set(BP_ERROR_ARGUMENT, "a ball at %g,%g would reach %.3g into the wall '%s'",
                                group->position[0], group->position[1], intrusion.depth, intrusion.wall->name));
    for (int up = 0; up <= periodic[1]; up++)
        for (int across = 0; across <= periodic[0]; across++)
            layout->pins[layout->pin_count++] =
                (bp_disc){across ? image[0] : place[0], up ? image[1] : place[1], radius};
    return BP_OK;
}

// Whether a group has its ground to itself, or is solid and the densest there.
static bool may_keep_lattice(const bp_layout *layout, size_t index, const double *packings)
{
    const bp_scene *scene = layout->scene;
    bp_region region = bp_region_of(&scene->groups[index], scene->options.box);
    for (size_t other = 0; other < scene->group_count; other++) {
        bp_region others = bp_region_of(&scene->groups[other], scene->options.box);
        if (other != index && is_loose(&scene->groups[other]) && bp_region_meets(&region, &others) &&
            (packings[index] < SOLID || packings[index] <= packings[other]))
            return false;
    }
    return true;
}

static bp_status lay_lattice(bp_layout *layout, size_t index, int threads, uint64_t *capacity)
{
    const bp_scene *scene = layout->scene;
    const bp_group *group = &scene->groups[index];
    bp_room room = {bp_region_of(group, scene->options.box), largest_radius(scene, group), {false, false}};
    bool whole_box = !bp_group_given(group, BP_GROUP_REGION) && !room.region.round;
    // A ball needs no clearance from a wall, nor from the sides of a region that is just one ball across. Balls that
    // may overlap need room only from the walls.
    double unneeded = (room.radius - bp_traits_radius(group, group->count - 1)) * (1 + 0x1p-20);
    double sides[2] = {room.region.right - room.region.left, room.region.top - room.region.bottom};
    double inset[2];
    for (int axis = 0; axis < 2; axis++) {
        bool snug = whole_box ? !is_periodic(scene, axis) : sides[axis] < 2 * room.radius;
        inset[axis] = group->may_overlap ? room.radius : snug ? -unneeded : 0;
        room.wraps[axis] = whole_box && is_periodic(scene, axis) && !group->may_overlap;
    }
    room.region = (bp_region){room.region.left + inset[0], room.region.bottom + inset[1], room.region.right - inset[0],
                              room.region.top - inset[1], room.region.round};
    room.radius = group->may_overlap ? 0 : room.radius;
    bp_lattice *lattice = &layout->lattices[index];
    *lattice = (bp_lattice){.room = room,
                            .count = group->count,
                            .stream = {scene->options.seed, (uint32_t)index},
                            .pins = layout->pins,
                            .pin_count = layout->pin_count,
                            .lines = &layout->lines,
                            .threads = threads};
    bp_status status = bp_lattice_lay(lattice, capacity);
    if (status != BP_OK)
        lattice->mesh.sites = 0;
    return status;
}

// The share of a group's region that is covered by its own balls and by those of the groups wholly inside it.
static double shared_packing(const bp_scene *scene, const bp_group *group)
{
    bp_region region = bp_region_of(group, scene->options.box);
    double area = 0;
    for (size_t index = 0; index < scene->group_count; index++) {
        const bp_group *other = &scene->groups[index];
        bp_region inner = bp_region_of(other, scene->options.box);
        if (other == group || (is_loose(other) && bp_region_holds(&region, &inner)))
            area += bp_traits_area(other);
    }
    return area / bp_region_area(&region);
}

static const char *describe_company(const bp_scene *scene)
{
    return scene->listed.count > 0       ? ", beside the balls from files and any obstacles"
           : scene->walls.line_count > 0 ? ", beside the obstacles"
                                         : "";
}

// `capacity` is what a lattice would hold, if one was tried.
static bp_status refuse_group(const bp_scene *scene, const bp_group *group, const uint64_t *capacity)
{
    bp_region region = bp_region_of(group, scene->options.box);
    double packing = shared_packing(scene, group);
    bp_error_set(BP_ERROR_LIMIT, "%" PRIu64 " balls do not fit in %g by %g, at a packing of %.4g%s", group->count,
                 region.right - region.left, region.top - region.bottom, packing, describe_company(scene));
    if (capacity && group->radius.count == 1)
        bp_error_set(BP_ERROR_LIMIT, "%s: the limit there is %" PRIu64 " balls (%.4g)", bp_error_message(), *capacity,
                     packing_of(scene, group) * (double)*capacity / (double)group->count);
    else
        bp_error_set(BP_ERROR_LIMIT, "%s: the limit for balls placed at random is %g%s", bp_error_message(),
                     BP_SCATTER_LIMIT,
                     packing <= BP_SCATTER_LIMIT ? ", and less in a space so narrow or so shared" : "");
    const bp_options *options = &scene->options;
    if (!bp_group_given(group, BP_GROUP_COUNT) && !bp_options_given(options, BP_OPTION_BALLS) &&
        bp_options_given(options, BP_OPTION_BOX))
        bp_error_set(BP_ERROR_LIMIT, "%s; --balls or --packing sets how many there are", bp_error_message());
    return bp_group_blame(group, BP_ERROR_LIMIT);
}

// Throwing balls in among obstacles finds out only slowly that they have no room. This asks about all of a group's
// balls at its least radius, and about the larger half at theirs.
static bp_status check_free_space(const bp_layout *layout, size_t index)
{
    const bp_scene *scene = layout->scene;
    const bp_group *group = &scene->groups[index];
    bp_region region = bp_region_of(group, scene->options.box);
    bp_stream stream = {scene->options.seed, (uint32_t)index};
    for (int half = 0; half < (group->radius.count == 1 ? 1 : 2); half++) {
        uint64_t first = half ? group->count / 2 : 0;
        double radius = bp_traits_radius(group, first), room = 0;
        if (!bp_free_space_may_hold(&layout->lines, &region, radius, group->count - first, stream, &room))
            return bp_group_blame(
                group, bp_error_set(BP_ERROR_LIMIT,
                                    "%" PRIu64
                                    " balls do not fit in %g by %g%s: the gaps have room for about %.0f of radius %.3g",
                                    group->count, region.right - region.left, region.top - region.bottom,
                                    describe_company(scene), room, radius));
    }
    return BP_OK;
}

// Keeps the groups to be scattered in order, the densest first.
static void enlist(bp_layout *layout, size_t index, const double *packings)
{
    const bp_scene *scene = layout->scene;
    size_t place = layout->scatter.loose_count++;
    for (; place > 0 && packings[layout->loose_groups[place - 1].stream.group] < packings[index]; place--)
        layout->loose_groups[place] = layout->loose_groups[place - 1];
    const bp_group *group = &scene->groups[index];
    layout->loose_groups[place] =
        (bp_loose_group){group, bp_region_of(group, scene->options.box), {scene->options.seed, (uint32_t)index}};
}

static bp_status place_group(bp_layout *layout, size_t index, const double *packings, int threads)
{
    const bp_scene *scene = layout->scene;
    const bp_group *group = &scene->groups[index];
    bp_region region = bp_region_of(group, scene->options.box);
    bool tried = may_keep_lattice(layout, index, packings);
    uint64_t capacity = 0;
    bp_status status = tried ? lay_lattice(layout, index, threads, &capacity) : BP_ERROR_LIMIT;
    if (status != BP_ERROR_LIMIT)
        return status;
    // Equal balls in an empty rectangle gain next to nothing from scattering, and a lattice has an exact limit to
    // state.
    bool hopeless =
        tried && group->radius.count == 1 && !region.round && layout->pin_count == 0 && layout->lines.count == 0;
    double narrowest = bp_maths_min(region.right - region.left, region.top - region.bottom);
    if (hopeless || shared_packing(scene, group) > BP_SCATTER_LIMIT + 1e-4 ||
        2 * largest_radius(scene, group) > narrowest)
        return refuse_group(scene, group, tried ? &capacity : NULL);
    if (layout->lines.count > 0 && group->count > FEW_BALLS && (status = check_free_space(layout, index)) != BP_OK)
        return status;
    enlist(layout, index, packings);
    return BP_OK;
}

static bool is_in_the_way(const bp_layout *layout, size_t index)
{
    bp_region region = bp_region_of(&layout->scene->groups[index], layout->scene->options.box);
    for (size_t loose = 0; loose < layout->scatter.loose_count; loose++)
        if (bp_lattice_chunks(&layout->lattices[index]) > 0 &&
            bp_region_meets(&region, &layout->loose_groups[loose].region))
            return true;
    return false;
}

// The pins, and the balls of every lattice that a scattered group meets. NULL if memory ran out.
static bp_disc *list_fixed(const bp_layout *layout, size_t *count)
{
    const bp_scene *scene = layout->scene;
    size_t capacity = layout->pin_count;
    for (size_t index = 0; index < scene->group_count; index++)
        capacity += is_in_the_way(layout, index) ? scene->groups[index].count : 0;
    bp_disc *fixed = calloc(capacity + 1, sizeof *fixed);
    if (!fixed)
        return NULL;
    for (*count = 0; *count < layout->pin_count; ++*count)
        fixed[*count] = layout->pins[*count];
    for (size_t index = 0; index < scene->group_count; index++) {
        const bp_lattice *lattice = &layout->lattices[index];
        size_t chunks = is_in_the_way(layout, index) ? bp_lattice_chunks(lattice) : 0;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            bp_spot spots[BP_CHUNK];
            size_t filled = bp_lattice_fill(lattice, chunk, spots);
            for (size_t spot = 0; spot < filled; spot++)
                fixed[(*count)++] = (bp_disc){spots[spot].x, spots[spot].y, lattice->room.radius};
        }
    }
    return fixed;
}

static bp_status scatter_the_rest(bp_layout *layout)
{
    const bp_options *options = &layout->scene->options;
    bp_scatter *scatter = &layout->scatter;
    uint64_t balls = 0;
    for (size_t loose = 0; loose < scatter->loose_count; loose++)
        balls += layout->loose_groups[loose].group->count;
    uint64_t most = bp_part_memory(&layout->scene->part) / (BP_SCATTER_BYTES + BP_BYTES_PER_BALL / 2);
    if (balls > most)
        return bp_error_set(
            BP_ERROR_LIMIT,
            "--balls: with these radii and this packing, the limit in this machine's memory is %" PRIu64, most);
    bp_disc *fixed = list_fixed(layout, &scatter->fixed_count);
    if (!fixed)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    scatter->loose_groups = layout->loose_groups;
    scatter->fixed = fixed;
    scatter->lines = &layout->lines;
    scatter->box[0] = options->box[0];
    scatter->box[1] = options->box[1];
    size_t stuck = 0;
    bp_status status = bp_scatter_place(scatter, &stuck);
    for (int attempt = 1; status == BP_ERROR_LIMIT && scatter->count <= FEW_BALLS && attempt < THROWS; attempt++) {
        bp_scatter_free(scatter);
        scatter->count = 0;
        for (size_t loose = 0; loose < scatter->loose_count; loose++)
            layout->loose_groups[loose].stream.group += BP_MAX_GROUPS;
        status = bp_scatter_place(scatter, &stuck);
    }
    scatter->fixed = NULL;
    free(fixed);
    return status == BP_ERROR_LIMIT ? refuse_group(layout->scene, layout->loose_groups[stuck].group, NULL) : status;
}

bp_status bp_layout_make(bp_layout *layout, const bp_scene *scene, int threads)
{
    layout->scene = scene;
    double packings[BP_MAX_GROUPS] = {0};
    bp_status status = bp_line_tree_make(&layout->lines, scene);
    for (size_t index = 0; index < scene->group_count && status == BP_OK; index++) {
        const bp_group *group = &scene->groups[index];
        if (is_loose(group))
            packings[index] = packing_of(scene, group);
        else if (group->count > 0)
            status = add_pin(layout, group);
    }
    for (size_t index = 0; index < scene->group_count && status == BP_OK; index++)
        if (is_loose(&scene->groups[index]))
            status = place_group(layout, index, packings, threads);
    return status == BP_OK && layout->scatter.loose_count > 0 ? scatter_the_rest(layout) : status;
}

void bp_layout_free(bp_layout *layout)
{
    for (size_t index = 0; index < BP_MAX_GROUPS; index++)
        bp_lattice_free(&layout->lattices[index]);
    bp_scatter_free(&layout->scatter);
    bp_line_tree_free(&layout->lines);
}

double bp_layout_strain(const bp_layout *layout)
{
    const bp_group *group = &layout->scene->groups[0];
    const bp_lattice *lattice = &layout->lattices[0];
    bool crystal = layout->scene->group_count == 1 && layout->lines.count == 0 && lattice->room.wraps[0] &&
                   lattice->room.wraps[1] && group->radius.count == 1 &&
                   packing_of(layout->scene, group) > BP_CRYSTAL_PACKING;
    return crystal ? bp_crystal_strain(&lattice->mesh, group->count, bp_traits_radius(group, 0)) : 0;
}

bool bp_layout_is_clear(const bp_layout *layout)
{
    bool clear = layout->pin_count == 0 && layout->scene->listed.count == 0;
    for (size_t index = 0; index < layout->scene->group_count; index++)
        clear &= !layout->scene->groups[index].may_overlap;
    return clear;
}

size_t bp_layout_chunks(const bp_layout *layout, size_t group)
{
    const bp_group *balls = &layout->scene->groups[group];
    if (bp_lattice_chunks(&layout->lattices[group]) > 0)
        return bp_lattice_chunks(&layout->lattices[group]);
    return ((is_loose(balls) ? layout->scatter.count : (size_t)balls->count) + BP_CHUNK - 1) / BP_CHUNK;
}

size_t bp_layout_fill(const bp_layout *layout, size_t group, size_t chunk, bp_spot spots[BP_CHUNK])
{
    const bp_group *balls = &layout->scene->groups[group];
    const bp_scatter *scatter = &layout->scatter;
    if (bp_lattice_chunks(&layout->lattices[group]) > 0)
        return bp_lattice_fill(&layout->lattices[group], chunk, spots);
    size_t total = is_loose(balls) ? scatter->count : (size_t)balls->count;
    size_t count = 0;
    for (size_t index = chunk * BP_CHUNK; index < total && index < (chunk + 1) * BP_CHUNK; index++) {
        if (!is_loose(balls))
            spots[count++] = (bp_spot){balls->position[0], balls->position[1], index};
        else if (scatter->owners[index].group != BP_FIXED_DISC &&
                 layout->loose_groups[scatter->owners[index].group].group == balls)
            spots[count++] = (bp_spot){scatter->discs[index].x, scatter->discs[index].y, scatter->owners[index].index};
    }
    return count;
}
