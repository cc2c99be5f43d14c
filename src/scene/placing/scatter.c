#include "scene/placing/scatter.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/placing/neighbours.h"
#include "scene/placing/relax.h"
#include "scene/traits.h"

#include <math.h>
#include <stdlib.h>

enum { HOME_THROWS = 4, ALL_THROWS = 64, MOST_THROWS = 1 << 20, MOST_FOUND = 64 };

// The balls of one group and one size class. Each has a home in a grid over the region, which spreads them evenly and
// keeps neighbours close in memory.
typedef struct batch {
    const bp_loose_group *loose;
    const bp_line_tree *lines;
    size_t first; // in scatter->discs
    uint64_t count, columns, rows;
} batch;

static double padded_radius(const bp_scatter *scatter, const bp_group *group, uint64_t index)
{
    double radius = bp_traits_radius(group, index);
    return radius + bp_region_clearance(scatter->box, radius);
}

// How many of a group's balls, which come smallest first, are in later classes than `size`.
static uint64_t count_smaller(const bp_scatter *scatter, const bp_neighbours *neighbours, const bp_group *group,
                              int size)
{
    uint64_t low = 0;
    uint64_t high = group->count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (bp_neighbours_class(neighbours, padded_radius(scatter, group, middle)) > size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Sums how deeply a disc would overlap those of its own batch, which can make way, and those placed before.
static void measure_overlap(const bp_neighbours *neighbours, const batch *balls, const bp_disc *disc, double *own,
                            double *earlier)
{
    uint32_t found[MOST_FOUND];
    size_t count = bp_neighbours_find(neighbours, disc, found, MOST_FOUND);
    *own = *earlier = 0;
    for (size_t index = 0; index < count; index++) {
        const bp_disc *other = &neighbours->discs[found[index]];
        double dx = other->x - disc->x;
        double dy = other->y - disc->y;
        double depth = bp_maths_max(other->radius + disc->radius - sqrt(dx * dx + dy * dy), 0);
        *(found[index] >= balls->first ? own : earlier) += depth * depth;
    }
}

// A ball leaves its home only if that is taken by earlier batches. The square grid of homes does not suit a circle.
// Beside an obstacle a home may be a pocket with room for one, so there it must be wholly free. The radius is 0 if
// every throw ended in an obstacle.
static bp_disc throw_ball(const bp_neighbours *neighbours, const batch *balls, uint64_t turn, uint64_t index,
                          double radius)
{
    const bp_region *region = &balls->loose->region;
    uint64_t home = turn * (balls->columns * balls->rows) / balls->count;
    uint64_t row = home / balls->columns;
    bp_disc best = {0};
    double least = INFINITY;
    bool settled = false;
    for (uint32_t attempt = 0, blocked = 0;
         least > 0 && attempt - blocked < (settled ? HOME_THROWS : ALL_THROWS) && attempt < MOST_THROWS; attempt++) {
        bp_draw draw = bp_random_draw(balls->loose->stream, BP_PURPOSE_PLACE, index, attempt);
        double across = draw.uniform[0];
        double up = draw.uniform[1];
        if (region->round) {
            double direction[2];
            bp_stream stream = {balls->loose->stream.seed + 1 + attempt, balls->loose->stream.group};
            double distance = sqrt(bp_random_direction(stream, index, direction));
            across = (1 + distance * direction[0]) / 2;
            up = (1 + distance * direction[1]) / 2;
        } else if (attempt < HOME_THROWS) {
            across = ((double)(home % balls->columns) + across) / (double)balls->columns;
            up = ((double)row + up) / (double)balls->rows;
        }
        bp_disc disc = {region->left + radius + across * (region->right - region->left - 2 * radius),
                        region->bottom + radius + up * (region->top - region->bottom - 2 * radius), radius};
        if (bp_line_tree_blocks(balls->lines, &disc)) {
            blocked++;
            continue;
        }
        double own;
        double earlier;
        measure_overlap(neighbours, balls, &disc, &own, &earlier);
        if (own + 4 * earlier < least) {
            least = own + 4 * earlier;
            best = disc;
            settled = earlier == 0 && !bp_line_tree_blocks(balls->lines, &(bp_disc){disc.x, disc.y, 3 * radius});
        }
    }
    return best;
}

static void append(bp_scatter *scatter, bp_neighbours *neighbours, bp_disc disc, bp_owner owner)
{
    scatter->discs[scatter->count] = disc;
    scatter->owners[scatter->count] = owner;
    bp_neighbours_add(neighbours, (uint32_t)scatter->count++);
}

static bool throw_batch(bp_scatter *scatter, bp_neighbours *neighbours, uint32_t loose, int size)
{
    batch balls = {.loose = &scatter->loose_groups[loose], .lines = scatter->lines, .first = scatter->count};
    const bp_group *group = balls.loose->group;
    const bp_region *region = &balls.loose->region;
    uint64_t first_index = count_smaller(scatter, neighbours, group, size);
    balls.count = count_smaller(scatter, neighbours, group, size - 1) - first_index;
    if (balls.count == 0)
        return true;
    double shape = (region->right - region->left) / (region->top - region->bottom);
    balls.columns = (uint64_t)bp_maths_clamp(sqrt((double)balls.count * shape), 1, (double)balls.count);
    balls.rows = (balls.count + balls.columns - 1) / balls.columns;
    bp_shuffle shuffle = bp_random_shuffle(balls.loose->stream, BP_PURPOSE_ORDER, balls.count);
    for (uint64_t turn = 0; turn < balls.count; turn++) {
        uint64_t index = first_index + bp_random_permute(&shuffle, turn);
        bp_disc disc = throw_ball(neighbours, &balls, turn, index, padded_radius(scatter, group, index));
        if (disc.radius == 0)
            return false;
        append(scatter, neighbours, disc, (bp_owner){loose, (uint32_t)index});
    }
    return true;
}

static bool throw_all(bp_scatter *scatter, bp_neighbours *neighbours, size_t *stuck)
{
    for (int size = 0; size < BP_MAX_CLASSES; size++) {
        for (size_t index = 0; index < scatter->fixed_count; index++)
            if (bp_neighbours_class(neighbours, scatter->fixed[index].radius) == size)
                append(scatter, neighbours, scatter->fixed[index], (bp_owner){BP_FIXED_DISC, 0});
        for (*stuck = 0; *stuck < scatter->loose_count; ++*stuck)
            if (!throw_batch(scatter, neighbours, (uint32_t)*stuck, size))
                return false;
    }
    return true;
}

bp_status bp_scatter_place(bp_scatter *scatter, size_t *stuck)
{
    size_t count = scatter->fixed_count;
    double largest = 0;
    for (size_t index = 0; index < scatter->fixed_count; index++)
        largest = bp_maths_max(largest, scatter->fixed[index].radius);
    for (size_t loose = 0; loose < scatter->loose_count; loose++) {
        const bp_group *group = scatter->loose_groups[loose].group;
        count += group->count;
        largest = bp_maths_max(largest, padded_radius(scatter, group, group->count - 1));
    }
    scatter->discs = calloc(count + 1, sizeof *scatter->discs);
    scatter->owners = calloc(count + 1, sizeof *scatter->owners);
    bp_neighbours neighbours;
    bp_status status = BP_ERROR_MEMORY;
    if (bp_neighbours_create(&neighbours, scatter->discs, count, largest, scatter->box[0], BP_RELAX_REACH) &&
        scatter->discs && scatter->owners)
        status = throw_all(scatter, &neighbours, stuck) ? bp_relax_part(scatter, &neighbours, stuck) : BP_ERROR_LIMIT;
    bp_neighbours_free(&neighbours);
    return status == BP_ERROR_MEMORY ? bp_error_set(status, "out of memory while placing balls") : status;
}

void bp_scatter_free(bp_scatter *scatter)
{
    free(scatter->discs);
    free(scatter->owners);
}
