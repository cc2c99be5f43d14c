// Call a point free if a ball could have its centre there. No two balls cover the same free point, so each ball uses up
// the free area A within its radius, and the room is the integral of 1 / A over the free points. That is the area over
// a ball's in the open, the length over a diameter in a channel, and 1 in a pocket. Both areas are found by sampling.
#include "scene/placing/free_space.h"

#include <math.h>

// FOUND free points give the room to about 8%. A space that MOST_SAMPLES seldom hit is too small to throw balls into.
enum { FOUND = 256, MOST_SAMPLES = 1 << 20, FOUND_NEARBY = 4, MOST_NEARBY = 4096 };

// Pockets just wide enough for two or three balls hold more than the integral says, by up to about this factor.
static const double MARGIN = 1.5;

static bool is_free(const bp_line_tree *lines, const bp_region *region, bp_disc disc)
{
    return !bp_region_confine(region, &disc) && !bp_line_tree_blocks(lines, &disc);
}

// A ball's area over the free area within it: the tries that it takes to hit a free point there.
static double count_tries(const bp_line_tree *lines, const bp_region *region, bp_disc ball, bp_stream stream,
                          uint64_t sample)
{
    int tries = 0;
    for (uint32_t attempt = 1, found = 0; found < FOUND_NEARBY && attempt <= MOST_NEARBY; attempt++) {
        bp_draw draw = bp_random_draw(stream, BP_PURPOSE_PLACE, sample, attempt);
        double x = 2 * draw.uniform[0] - 1, y = 2 * draw.uniform[1] - 1;
        if (x * x + y * y > 1)
            continue;
        tries++;
        found += is_free(lines, region, (bp_disc){ball.x + x * ball.radius, ball.y + y * ball.radius, ball.radius});
    }
    return (double)tries / FOUND_NEARBY;
}

bool bp_free_space_may_hold(const bp_line_tree *lines, const bp_region *region, double radius, uint64_t count,
                            bp_stream stream, double *room)
{
    double width = region->right - region->left - 2 * radius, height = region->top - region->bottom - 2 * radius;
    double tries = 0;
    uint64_t samples = 0, found = 0;
    for (; found < FOUND && samples < MOST_SAMPLES; samples++) {
        bp_draw draw = bp_random_draw(stream, BP_PURPOSE_PLACE, samples, 0);
        bp_disc ball = {region->left + radius + draw.uniform[0] * width,
                        region->bottom + radius + draw.uniform[1] * height, radius};
        if (is_free(lines, region, ball)) {
            found++;
            tries += count_tries(lines, region, ball, stream, samples);
        }
    }
    *room = width * height / (BP_PI * radius * radius) * tries / (double)samples;
    return found > 0 && (double)count <= *room * (MARGIN + 4 / sqrt((double)found));
}
