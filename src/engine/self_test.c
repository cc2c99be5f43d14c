// Tests an OpenCL device against the CPU. OpenCL does not require float division and square root to be correctly
// rounded, and the engine's results would differ from the CPU's on a device that rounds them otherwise.
#include "engine/self_test.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/gpu/gpu.h"

enum { BALLS_PER_ROW = 24, BALLS = BALLS_PER_ROW * BALLS_PER_ROW, STEPS = 10 };

static double random_fraction(uint64_t ball, uint64_t purpose)
{
    return (double)(bp_mix(8 * ball + purpose) >> 11) * 0x1p-53;
}

// The world is crowded from the start, and has large and small balls, an obstacle, and enough balls for several OpenCL
// work groups. So it exercises most of the physics.
bp_status bp_self_test_create(bp_world **world)
{
    bp_status status = bp_world_create(world, 0, 0, 2 * BALLS_PER_ROW, 2 * BALLS_PER_ROW, BP_BOUNDARY_WALLS);
    for (uint64_t i = 0; i < BALLS && status == BP_OK; i++) {
        uint64_t row = i / BALLS_PER_ROW;
        bp_ball ball = {.x = (double)(2 * (i % BALLS_PER_ROW) + 1),
                        .y = (double)(2 * row + 1),
                        .vx = 4 * random_fraction(i, 0) - 2,
                        .vy = 4 * random_fraction(i, 1) - 2,
                        .radius = i % 7 ? 0.9 + 0.1 * random_fraction(i, 2) : 0.2,
                        .mass = 1 + random_fraction(i, 3)};
        status = bp_world_add(*world, &ball, 1, NULL);
    }
    if (status != BP_OK ||
        (status = bp_world_add_wall(*world, &(bp_line){5, 3, 2 * BALLS_PER_ROW - 5, 9}, 1, 0.5, NULL)) != BP_OK)
        return status;
    (*world)->threads = 1;
    (*world)->physics.gravity[1] = -10;
    (*world)->physics.restitution = 0.5;
    (*world)->physics.substeps = 4;
    return BP_OK;
}

// The midpoint between two adjacent floats is an odd 25-bit integer times a power of two. These bound that integer.
enum { MIDPOINT_MIN = 1 << 24, MIDPOINT_END = 1 << 25 };

// Returns operands whose exact results lie very near a midpoint, and so are hard to round. The relative distance is at
// most 2^-47 for the quotient, and 2^-34 or much less for the root. A method that is accurate to 40 bits fails on few
// random operands, but on many of these.
//
// For a midpoint m, the dividend is m * divisor - miss and the radicand is m * m - miss, where `miss` is small. Both
// must have zeros in their low 25 or so bits, to be exact as floats. The two loops solve for such an m one bit at a
// time.
static bp_gpu_division hard_division(uint32_t number)
{
    int64_t miss = number % 2 ? 1 : -1;
    int64_t divisor = (int64_t)(bp_mix(number) >> 41) | MIDPOINT_MIN / 2 | 1;
    int64_t quotient = 1;
    for (int64_t bit = 2; bit < MIDPOINT_END; bit *= 2)
        quotient += (quotient * divisor - miss) & bit;
    if (quotient < MIDPOINT_MIN) {
        quotient = MIDPOINT_END - quotient;
        miss = -miss;
    }
    float dividend = (float)(quotient * divisor - miss);

    miss = 1 + 8 * ((int64_t)number - BP_GPU_DIVISIONS / 4); // every odd square is 1 modulo 8
    int64_t root = 1;
    for (int64_t bit = 8; bit <= MIDPOINT_END; bit *= 2)
        root += ((root * root - miss) & bit) / 2;
    root = root < MIDPOINT_MIN ? MIDPOINT_END - root : root;
    return (bp_gpu_division){dividend, (float)divisor, (float)(root * root - miss)};
}

// Returns a pseudo-random positive, finite float of any magnitude, subnormals included.
static float any_float(uint64_t key)
{
    return (bp_word){(uint32_t)(1 + bp_mix(key) % 0x7f7fffff)}.real;
}

static bp_status compare_rounding(bp_world *on_device)
{
    struct {
        bp_gpu_division operands[BP_GPU_DIVISIONS];
        bp_word results[BP_GPU_DIVISIONS][2];
    } *trial = bp_memory_allocate(&on_device->memory, sizeof *trial);
    if (!trial)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while testing a device");
    for (uint64_t i = 0; i < BP_GPU_DIVISIONS; i++)
        trial->operands[i] = i < BP_GPU_DIVISIONS / 2
                                 ? hard_division((uint32_t)i)
                                 : (bp_gpu_division){any_float(3 * i), any_float(3 * i + 1), any_float(3 * i + 2)};
    bp_status status = bp_gpu_divide(on_device, trial->operands, trial->results);
    for (size_t i = 0; i < BP_GPU_DIVISIONS && status == BP_OK; i++) {
        bp_gpu_division given = trial->operands[i];
        if (trial->results[i][0].real != given.dividend / given.divisor)
            status = bp_error_set(BP_ERROR_DEVICE, "it has no correctly rounded division of floats: %a / %a gave %a",
                                  given.dividend, given.divisor, trial->results[i][0].real);
        else if (trial->results[i][1].real != sqrtf(given.radicand))
            status = bp_error_set(BP_ERROR_DEVICE, "it has no correctly rounded square root of floats: %a gave %a",
                                  given.radicand, trial->results[i][1].real);
    }
    bp_memory_free(&on_device->memory, trial);
    return status;
}

static bp_status compare_worlds(bp_world *on_host, bp_world *on_device)
{
    bp_status status = bp_world_step(on_host, STEPS);
    if (status != BP_OK || (status = bp_world_step(on_device, STEPS)) != BP_OK ||
        (status = compare_rounding(on_device)) != BP_OK)
        return status;
    bool same = bp_world_hash(on_host) == bp_world_hash(on_device) && on_host->trace == on_device->trace;
    for (bp_quantity quantity = 0; quantity <= BP_QUANTITY_VIRIAL; quantity++)
        same &= bp_world_measure(on_host, quantity) == bp_world_measure(on_device, quantity);
    if ((status = bp_balls_fetch_and_check(on_device)) != BP_OK)
        return status;
    return same ? BP_OK : bp_error_set(BP_ERROR_DEVICE, "it stepped a small world, and its result was not the CPU's");
}

bp_status bp_self_test_run(size_t number)
{
    bp_world *on_host = NULL, *on_device = NULL;
    bp_status status = bp_self_test_create(&on_host);
    if (status == BP_OK && (status = bp_self_test_create(&on_device)) == BP_OK &&
        (status = bp_gpu_create(&on_device->gpu, &on_device->memory, number)) == BP_OK)
        status = compare_worlds(on_host, on_device);
    bp_world_destroy(on_host);
    bp_world_destroy(on_device);
    return status;
}
