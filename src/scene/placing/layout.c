// Chooses whether each group is placed on a lattice (sites.h) or scattered at random (scatter.h). A group that cannot
// fit is refused, with a message that gives the limit. A packing is the fraction of a region's area that balls cover. A
// "fixed" ball is one whose position is already decided, and which the balls placed after it must avoid.
#include "scene/placing/layout.h"

#include "base/error.h"
#include "engine/state/boundary.h"
#include "scene/placing/scatter.h"
#include "scene/properties.h"

#include <inttypes.h>
#include <stdlib.h>

// A ball that was meant to touch an obstacle may overlap it by this fraction of its radius, which allows for rounding.
static const double TOUCH_TOLERANCE = 1e-3;

// A group with at least this packing may use a lattice even if it shares its region with less dense groups. Those are
// then scattered around its balls.
static const double DENSE_PACKING = 0.6;

// Scattering up to FEW_BALLS balls is tried up to MAX_TRIES times, because whether so few jam is a matter of luck.
enum { FEW_BALLS = 64, MAX_TRIES = 16 };

// What the layout knows of one group. It stays zeroed for a group with no balls.
typedef struct group_layout {
    const bp_group *group;
    bp_stream stream;
    bp_region region;
    bool needs_placing;           // see bp_group_needs_placing
    double radius, padded_radius; // of its largest ball; see bp_region_padding
    double area, packing;         // the area that its balls cover, and that area as a fraction of its region
    bp_sites sites;               // has no chunks unless the group is on a lattice
} group_layout;

struct bp_layout {
    const bp_scene *scene;
    group_layout groups[BP_MAX_GROUPS];
    bp_disc fixed[4 * BP_MAX_GROUPS]; // a disc for each group with a position, and its nearest periodic images
    size_t fixed_count;
    bp_obstacle_index obstacles;
    bp_scatter scatter;
};

// ---- Groups that do not fit -----------------------------------------------------------------------------------------

// Returns the fraction of a group's region that is covered by its own balls and those of the groups wholly inside it.
static double combined_packing(const bp_layout *layout, const group_layout *entry)
{
    double area = 0;
    for (const group_layout *other = layout->groups; other < layout->groups + layout->scene->group_count; other++)
        if (other == entry || (other->needs_placing && bp_region_contains(&entry->region, &other->region)))
            area += other->area;
    return area / bp_region_area(&entry->region);
}

static const char *describe_obstacles(const bp_scene *scene)
{
    return scene->file_groups.count > 0  ? ", beside the balls from files and any obstacles"
           : scene->walls.line_count > 0 ? ", beside the obstacles"
                                         : "";
}

// Returns BP_ERROR_LIMIT with a message. `capacity` is how many balls a lattice would hold, or NULL if none was tried.
static bp_status refuse_group(const bp_layout *layout, const group_layout *entry, const uint64_t *capacity)
{
    const bp_group *group = entry->group;
    double packing = combined_packing(layout, entry);
    bp_error_set(BP_ERROR_LIMIT, "%" PRIu64 " balls do not fit in %g by %g, at a packing of %.4g%s", group->count,
                 entry->region.right - entry->region.left, entry->region.top - entry->region.bottom, packing,
                 describe_obstacles(layout->scene));
    if (capacity && group->radius.count == 1)
        bp_error_set(BP_ERROR_LIMIT, "%s: the limit there is %" PRIu64 " balls (%.4g)", bp_error_message(), *capacity,
                     entry->packing * (double)*capacity / (double)group->count);
    else
        bp_error_set(BP_ERROR_LIMIT, "%s: the limit for balls placed at random is %g%s", bp_error_message(),
                     BP_SCATTER_LIMIT,
                     packing <= BP_SCATTER_LIMIT ? ", and less in a space so narrow or so shared" : "");
    const bp_options *options = &layout->scene->options;
    if (!bp_group_given(group, BP_GROUP_COUNT) && !bp_options_given(options, BP_OPTION_BALLS) &&
        bp_options_given(options, BP_OPTION_BOX))
        bp_error_set(BP_ERROR_LIMIT, "%s; --balls or --packing sets how many there are", bp_error_message());
    return bp_group_prefix_error(group, BP_ERROR_LIMIT);
}

// Returns whether a disc lies inside the group's region and clear of the obstacles.
static bool is_free(const bp_layout *layout, const group_layout *entry, bp_disc disc)
{
    return !bp_region_confine(&entry->region, &disc) && !bp_obstacle_index_blocks(&layout->obstacles, &disc);
}

// Estimates a ball's area divided by the area of the free points (see below) within it. It draws random points in the
// ball, and returns how many were drawn for each one that was free.
static double points_per_free_point(const bp_layout *layout, const group_layout *entry, bp_disc ball, uint64_t sample)
{
    enum { WANTED = 4, MAX_ATTEMPTS = 4096 };
    int points = 0;
    for (uint32_t attempt = 1, found = 0; found < WANTED && attempt <= MAX_ATTEMPTS; attempt++) {
        bp_draw draw = bp_random_draw(entry->stream, BP_PURPOSE_POSITION, sample, attempt);
        double x = 2 * draw.uniform[0] - 1, y = 2 * draw.uniform[1] - 1;
        if (x * x + y * y > 1)
            continue;
        points++;
        found += is_free(layout, entry, (bp_disc){ball.x + x * ball.radius, ball.y + y * ball.radius, ball.radius});
    }
    return (double)points / WANTED;
}

// Refuses a group if the gaps between the obstacles have far too little room, which scattering would find out only
// slowly. Only the balls from index `first` on are counted, and all are assumed to be as small as that first one.
//
// Call a point free if a ball could have its centre there. No two balls cover the same free point, so each uses up the
// free area A within its radius, and the capacity is the integral of 1 / A over the free points. In open space that is
// the area divided by a ball's area, in a narrow channel it is the length divided by a diameter, and in a small pocket
// it is 1. The integral is estimated by Monte Carlo sampling, so the time does not grow with the region.
static bp_status check_free_space(const bp_layout *layout, const group_layout *entry, uint64_t first)
{
    enum { WANTED = 256, MAX_SAMPLES = 1 << 20 }; // WANTED free points give the capacity to about 8%
    const double margin = 1.5; // Pockets that just fit two or three balls hold up to this multiple of the integral.
    const bp_region *region = &entry->region;
    double radius = bp_properties_radius(entry->group, first), sum = 0;
    double width = region->right - region->left - 2 * radius, height = region->top - region->bottom - 2 * radius;
    uint64_t samples = 0, found = 0;
    for (; found < WANTED && samples < MAX_SAMPLES; samples++) {
        bp_draw draw = bp_random_draw(entry->stream, BP_PURPOSE_POSITION, samples, 0);
        bp_disc ball = {region->left + radius + draw.uniform[0] * width,
                        region->bottom + radius + draw.uniform[1] * height, radius};
        if (is_free(layout, entry, ball)) {
            found++;
            sum += points_per_free_point(layout, entry, ball, samples);
        }
    }
    double capacity = width * height / (BP_PI * radius * radius) * sum / (double)samples;
    // The term 4 / sqrt(found) allows for the sampling error.
    if (found > 0 && (double)(entry->group->count - first) <= capacity * (margin + 4 / sqrt((double)found)))
        return BP_OK;
    bp_error_set(BP_ERROR_LIMIT,
                 "%" PRIu64 " balls do not fit in %g by %g%s: the gaps have room for about %.0f of radius %.3g",
                 entry->group->count, region->right - region->left, region->top - region->bottom,
                 describe_obstacles(layout->scene), capacity, radius);
    return bp_group_prefix_error(entry->group, BP_ERROR_LIMIT);
}

// ---- Placing --------------------------------------------------------------------------------------------------------

// Records a group with a position as a fixed disc, or refuses it if it overlaps a wall.
static bp_status add_fixed(bp_layout *layout, const group_layout *entry)
{
    const double *box = layout->scene->options.box, *position = entry->group->position;
    bool periodic[2];
    double centre[2], image[2];
    for (int axis = 0; axis < 2; axis++) {
        periodic[axis] = bp_boundary_is_periodic(layout->scene->options.boundary, axis);
        centre[axis] = position[axis] - (periodic[axis] ? box[axis] * floor(position[axis] / box[axis]) : 0);
        image[axis] = centre[axis] + (2 * centre[axis] < box[axis] ? box[axis] : -box[axis]);
    }
    bp_disc ball = {centre[0], centre[1], entry->radius};
    bp_penetration overlap = bp_obstacle_index_deepest(&layout->obstacles, &ball);
    if (overlap.wall && overlap.depth > TOUCH_TOLERANCE * ball.radius) {
        bp_error_set(BP_ERROR_ARGUMENT, "a ball at %g,%g would reach %.3g into the wall '%s'", position[0], position[1],
                     overlap.depth, overlap.wall->name);
        return bp_group_prefix_error(entry->group, BP_ERROR_ARGUMENT);
    }
    for (int up = 0; up <= periodic[1]; up++)
        for (int across = 0; across <= periodic[0]; across++)
            layout->fixed[layout->fixed_count++] =
                (bp_disc){across ? image[0] : centre[0], up ? image[1] : centre[1], entry->padded_radius};
    return BP_OK;
}

// A group may use a lattice if no other group's region intersects its region, or if it has at least DENSE_PACKING and
// is denser than every group whose region does.
static bool may_use_lattice(const bp_layout *layout, const group_layout *entry)
{
    for (const group_layout *other = layout->groups; other < layout->groups + layout->scene->group_count; other++)
        if (other != entry && other->needs_placing && bp_region_intersects(&entry->region, &other->region) &&
            (entry->packing < DENSE_PACKING || entry->packing <= other->packing))
            return false;
    return true;
}

// Returns the space for a group's lattice. A ball needs no padding against a side of the box, or in a region that is
// only one ball across, so there the region is widened by the padding. Balls that may overlap are placed as points, in
// a region that is narrowed by their radius.
static bp_lattice_space lattice_space(const bp_scene *scene, const group_layout *entry)
{
    const bp_region *region = &entry->region;
    bool whole_box = !bp_group_has_region(entry->group), may_overlap = entry->group->may_overlap;
    double padding = (entry->padded_radius - entry->radius) * (1 + 0x1p-20);
    double sides[2] = {region->right - region->left, region->top - region->bottom}, inset[2];
    bp_lattice_space space = {.radius = may_overlap ? 0 : entry->padded_radius};
    for (int axis = 0; axis < 2; axis++) {
        bool periodic = bp_boundary_is_periodic(scene->options.boundary, axis);
        bool unpadded = whole_box ? !periodic : sides[axis] < 2 * entry->padded_radius;
        inset[axis] = may_overlap ? entry->padded_radius : unpadded ? -padding : 0;
        space.periodic[axis] = whole_box && periodic && !may_overlap;
    }
    space.region = (bp_region){region->left + inset[0], region->bottom + inset[1], region->right - inset[0],
                               region->top - inset[1], region->is_circle};
    return space;
}

// Puts a group on a lattice. Failing that, adds it to the groups to be scattered, or refuses it if that is hopeless.
static bp_status place_group(bp_layout *layout, group_layout *entry, int threads)
{
    const bp_group *group = entry->group;
    bool try_lattice = may_use_lattice(layout, entry);
    uint64_t capacity = 0;
    if (try_lattice) {
        entry->sites = (bp_sites){.space = lattice_space(layout->scene, entry),
                                  .count = group->count,
                                  .stream = entry->stream,
                                  .fixed = layout->fixed,
                                  .fixed_count = layout->fixed_count,
                                  .obstacles = &layout->obstacles,
                                  .threads = threads};
        bp_status status = bp_sites_choose(&entry->sites, &capacity);
        if (status != BP_ERROR_LIMIT)
            return status;
        entry->sites.lattice.sites = 0;
    }

    // Equal balls that do not fit on a lattice in an empty rectangle are refused without scattering. That would fit
    // hardly any more, and with a lattice the message can give an exact limit.
    bool has_obstacles = layout->obstacles.count > 0, equal = group->radius.count == 1;
    bool lattice_is_best =
        try_lattice && equal && !entry->region.is_circle && layout->fixed_count == 0 && !has_obstacles;
    double narrowest = bp_maths_min(entry->region.right - entry->region.left, entry->region.top - entry->region.bottom);
    if (lattice_is_best || combined_packing(layout, entry) > BP_SCATTER_LIMIT + 1e-4 ||
        2 * entry->padded_radius > narrowest)
        return refuse_group(layout, entry, try_lattice ? &capacity : NULL);
    // Check the room for all the balls, and then, if their radii differ, for the larger half alone.
    if (has_obstacles && group->count > FEW_BALLS) {
        bp_status status = check_free_space(layout, entry, 0);
        if (status != BP_OK || (!equal && (status = check_free_space(layout, entry, group->count / 2)) != BP_OK))
            return status;
    }

    // The groups to be scattered are kept in order, the densest first.
    bp_scatter_group *groups = layout->scatter.groups;
    size_t at = layout->scatter.group_count++;
    for (; at > 0 && layout->groups[groups[at - 1].stream.group].packing < entry->packing; at--)
        groups[at] = groups[at - 1];
    groups[at] = (bp_scatter_group){group, entry->region, entry->stream};
    return BP_OK;
}

// Returns whether a group is on a lattice, and its region intersects that of a group to be scattered.
static bool obstructs_scattering(const bp_layout *layout, const group_layout *entry)
{
    for (size_t i = 0; i < layout->scatter.group_count && bp_sites_chunks(&entry->sites) > 0; i++)
        if (bp_region_intersects(&entry->region, &layout->scatter.groups[i].region))
            return true;
    return false;
}

// Returns a new array of the fixed balls that the scattered groups must avoid, or NULL when memory runs out.
static bp_disc *list_fixed(const bp_layout *layout, size_t *count)
{
    const group_layout *end = layout->groups + layout->scene->group_count;
    size_t capacity = layout->fixed_count;
    for (const group_layout *entry = layout->groups; entry < end; entry++)
        capacity += obstructs_scattering(layout, entry) ? entry->sites.count : 0;
    bp_disc *fixed = calloc(capacity + 1, sizeof *fixed);
    if (!fixed)
        return NULL;
    memcpy(fixed, layout->fixed, layout->fixed_count * sizeof *fixed);
    *count = layout->fixed_count;
    for (const group_layout *entry = layout->groups; entry < end; entry++) {
        size_t chunks = obstructs_scattering(layout, entry) ? bp_sites_chunks(&entry->sites) : 0;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            bp_placement placements[BP_CHUNK];
            size_t filled = bp_sites_fill(&entry->sites, chunk, placements);
            for (size_t i = 0; i < filled; i++)
                fixed[(*count)++] = (bp_disc){placements[i].x, placements[i].y, entry->sites.space.radius};
        }
    }
    return fixed;
}

static bp_status scatter_groups(bp_layout *layout)
{
    bp_scatter *scatter = &layout->scatter;
    uint64_t balls = 0;
    for (size_t i = 0; i < scatter->group_count; i++)
        balls += scatter->groups[i].group->count;
    uint64_t max_balls = bp_part_memory(&layout->scene->part) / (BP_SCATTER_BYTES + BP_BYTES_PER_BALL / 2);
    if (balls > max_balls)
        return bp_error_set(
            BP_ERROR_LIMIT,
            "--balls: with these radii and this packing, the limit in this machine's memory is %" PRIu64, max_balls);
    size_t fixed_count = 0, stuck = 0;
    bp_disc *fixed = list_fixed(layout, &fixed_count);
    if (!fixed)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    scatter->obstacles = &layout->obstacles;
    scatter->box = layout->scene->options.box;
    bp_status status = bp_scatter_place(scatter, fixed, fixed_count, &stuck);
    for (int tries = 1; status == BP_ERROR_LIMIT && scatter->count <= FEW_BALLS && tries < MAX_TRIES; tries++) {
        for (size_t i = 0; i < scatter->group_count; i++)
            scatter->groups[i].stream.group += BP_MAX_GROUPS; // Switch to random numbers that no group has used.
        status = bp_scatter_place(scatter, fixed, fixed_count, &stuck);
    }
    free(fixed);
    if (status == BP_ERROR_LIMIT)
        return refuse_group(layout, &layout->groups[scatter->groups[stuck].group - layout->scene->groups], NULL);
    return status;
}

bp_status bp_layout_create(bp_layout **created, const bp_scene *scene, int threads)
{
    bp_layout *layout = *created = calloc(1, sizeof *layout);
    if (!layout)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    layout->scene = scene;
    double balls = 0, squared_radii = 0;
    for (uint32_t index = 0; index < scene->group_count; index++) {
        const bp_group *group = &scene->groups[index];
        if (group->count == 0)
            continue;
        group_layout *entry = &layout->groups[index];
        *entry = (group_layout){.group = group,
                                .stream = {scene->options.seed, index},
                                .region = bp_region_of(group, scene->options.box),
                                .needs_placing = bp_group_needs_placing(group),
                                .radius = bp_properties_radius(group, group->count - 1),
                                .area = bp_properties_area(group)};
        entry->padded_radius = entry->radius + bp_region_padding(scene->options.box, entry->radius);
        entry->packing = entry->area / bp_region_area(&entry->region);
        balls += (double)group->count;
        squared_radii += (double)group->count * entry->radius * entry->radius;
    }
    if (balls == 0)
        return BP_OK;

    group_layout *end = layout->groups + scene->group_count;
    bp_status status = bp_obstacle_index_make(&layout->obstacles, scene, sqrt(squared_radii / balls));
    for (group_layout *entry = layout->groups; entry < end && status == BP_OK; entry++)
        if (entry->radius > 0 && !entry->needs_placing) // The group has balls and a position.
            status = add_fixed(layout, entry);
    for (group_layout *entry = layout->groups; entry < end && status == BP_OK; entry++)
        if (entry->needs_placing)
            status = place_group(layout, entry, threads);
    return status == BP_OK && layout->scatter.group_count > 0 ? scatter_groups(layout) : status;
}

void bp_layout_destroy(bp_layout *layout)
{
    if (!layout)
        return;
    for (size_t index = 0; index < BP_MAX_GROUPS; index++)
        bp_sites_free(&layout->groups[index].sites);
    bp_scatter_free(&layout->scatter);
    bp_obstacle_index_free(&layout->obstacles);
    free(layout);
}

// ---- Reading the result ---------------------------------------------------------------------------------------------

double bp_layout_strain(const bp_layout *layout)
{
    const group_layout *entry = &layout->groups[0];
    bool crystal = layout->scene->group_count == 1 && layout->obstacles.count == 0 && entry->sites.space.periodic[0] &&
                   entry->sites.space.periodic[1] && entry->group->radius.count == 1 &&
                   entry->packing > BP_CRYSTAL_PACKING;
    return crystal ? bp_lattice_strain(&entry->sites.lattice, entry->group->count, entry->radius) : 0;
}

// The balls of all scattered groups are in one array, so the chunks of each such group cover that whole array.
size_t bp_layout_chunks(const bp_layout *layout, size_t group)
{
    const group_layout *entry = &layout->groups[group];
    if (bp_sites_chunks(&entry->sites) > 0)
        return bp_sites_chunks(&entry->sites);
    size_t total = entry->needs_placing ? layout->scatter.count : (size_t)layout->scene->groups[group].count;
    return (total + BP_CHUNK - 1) / BP_CHUNK;
}

size_t bp_layout_fill(const bp_layout *layout, size_t group, size_t chunk, bp_placement placements[BP_CHUNK])
{
    const group_layout *entry = &layout->groups[group];
    const bp_scatter *scatter = &layout->scatter;
    if (bp_sites_chunks(&entry->sites) > 0)
        return bp_sites_fill(&entry->sites, chunk, placements);
    size_t total = entry->needs_placing ? scatter->count : (size_t)entry->group->count;
    size_t count = 0;
    for (size_t i = chunk * BP_CHUNK; i < total && i < (chunk + 1) * BP_CHUNK; i++) {
        if (!entry->needs_placing)
            placements[count++] = (bp_placement){entry->group->position[0], entry->group->position[1], i};
        else if (scatter->ids[i].group != BP_FIXED_DISC && scatter->groups[scatter->ids[i].group].group == entry->group)
            placements[count++] = (bp_placement){scatter->discs[i].x, scatter->discs[i].y, scatter->ids[i].index};
    }
    return count;
}
