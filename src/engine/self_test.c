#include "engine/self_test.h"

#include "base/mix.h"
#include "engine/balls.h"

enum { ACROSS = 24, BALLS = ACROSS * ACROSS, STEPS = 10 };

static double draw(uint64_t ball, uint64_t purpose)
{
    return (double)(bp_mix(8 * ball + purpose) >> 11) * 0x1p-53;
}

// Crowded from the start, with two classes of size, an obstacle, and enough balls for several work groups.
bp_status bp_self_test_create(bp_world **world)
{
    bp_status status = bp_world_create(world, 0, 0, 2 * ACROSS, 2 * ACROSS, BP_BOUNDARY_WALLS);
    for (uint64_t i = 0; i < BALLS && status == BP_OK; i++) {
        uint64_t row = i / ACROSS;
        bp_ball ball = {.x = (double)(2 * (i % ACROSS) + 1),
                        .y = (double)(2 * row + 1),
                        .vx = 4 * draw(i, 0) - 2,
                        .vy = 4 * draw(i, 1) - 2,
                        .radius = i % 7 ? 0.9 + 0.1 * draw(i, 2) : 0.2,
                        .mass = 1 + draw(i, 3)};
        status = bp_world_add(*world, &ball, 1, NULL);
    }
    if (status != BP_OK ||
        (status = bp_world_add_wall(*world, &(bp_line){5, 3, 2 * ACROSS - 5, 9}, 1, 0.5, NULL)) != BP_OK)
        return status;
    (*world)->threads = 1;
    (*world)->physics.gravity[1] = -10;
    (*world)->physics.restitution = 0.5;
    (*world)->physics.substeps = 4;
    return BP_OK;
}

bp_status bp_self_test_compare(bp_world *on_host, bp_world *on_device)
{
    bp_status status = bp_world_step(on_host, STEPS);
    if (status != BP_OK || (status = bp_world_step(on_device, STEPS)) != BP_OK)
        return status;
    bool same = bp_world_hash(on_host) == bp_world_hash(on_device) && on_host->trace == on_device->trace;
    for (bp_quantity quantity = 0; quantity <= BP_QUANTITY_VIRIAL; quantity++)
        same &= bp_world_measure(on_host, quantity) == bp_world_measure(on_device, quantity);
    if ((status = bp_balls_open(on_device)) != BP_OK)
        return status;
    return same ? BP_OK : bp_error_set(BP_ERROR_DEVICE, "it stepped a small world, and its answer was not the CPU's");
}
