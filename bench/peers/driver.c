// Times one engine once: peer-NAME GAS STEPS CORES DEVICE. It prints "readings" and five numbers: ns per ball-step,
// bytes per ball, the energy drift, the collision rate, and the balls that left the box.
//
// Not every engine can count its collisions for free, so the rate is inferred in the same way for all. In a gas of
// disks, velocities lose their correlation with earlier ones at first as exp(-rate t). The slope is taken between two
// times after the start, which cancels the delay with which a soft contact acts.
#include "base/platform.h"
#include "bench/peers/peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

const char *bp_peer_device;

void bp_peer_fail(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void *bp_peer_allocate(size_t count, size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, CACHE_LINE, count * size) != 0)
        bp_peer_fail("out of memory");
    return memset(memory, 0, count * size);
}

// The file holds the count, the side and the balls, as they lie in memory.
static bp_peer_gas read_gas(const char *path)
{
    bp_peer_gas gas;
    FILE *file = fopen(path, "rb");
    if (!file || fread(&gas.count, sizeof gas.count, 1, file) != 1 || fread(&gas.side, sizeof gas.side, 1, file) != 1)
        bp_peer_fail("the gas cannot be read");
    gas.balls = bp_peer_allocate(gas.count, sizeof *gas.balls);
    if (fread(gas.balls, sizeof *gas.balls, gas.count, file) != gas.count)
        bp_peer_fail("the gas is cut off");
    fclose(file);
    return gas;
}

typedef struct survey {
    double energy, correlation, lost;
} survey;

static survey take_survey(const bp_peer_gas *gas, bp_peer_ball *now)
{
    memset(now, 0xFF, gas->count * sizeof *now); // NaN, for any ball that the engine has dropped
    survey seen = {.energy = bp_peer.read(now)};
    for (size_t index = 0; index < gas->count; index++) {
        bp_peer_ball ball = now[index];
        if (!(ball.x >= 0 && ball.x <= gas->side && ball.y >= 0 && ball.y <= gas->side)) {
            seen.lost++;
            continue;
        }
        seen.energy += (ball.vx * ball.vx + ball.vy * ball.vy) / 2;
        seen.correlation += ball.vx * gas->balls[index].vx + ball.vy * gas->balls[index].vy;
    }
    return seen;
}

static double time_steps(int steps)
{
    double start = bp_platform_seconds();
    if (steps > 0)
        bp_peer.step(steps);
    return bp_platform_seconds() - start;
}

int main(int argc, char **argv)
{
    int steps = argc == 5 ? (int)strtol(argv[2], NULL, 10) : 0, cores = argc == 5 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (steps < 1 || steps % BP_PEER_STRIDE != 0 || cores < 1)
        bp_peer_fail("this program is run by ballpit-peers");
    if (!bp_peer.load || !bp_peer.step || !bp_peer.read)
        bp_peer_fail("bp_peer needs all of load, step and read");
    bp_peer_device = argv[4];
    if (bp_peer.open)
        bp_peer.open(cores);
    bp_peer_gas gas = read_gas(argv[1]);
    bp_peer_ball *now = bp_peer_allocate(gas.count, sizeof *now);
    double bytes_before = (double)bp_platform_peak_memory();

    bp_peer.load(&gas);
    bp_peer.step(BP_PEER_STRIDE);
    survey warm = take_survey(&gas, now);
    double seconds = time_steps(BP_PEER_STRIDE);
    survey early = take_survey(&gas, now);
    seconds += time_steps(steps - BP_PEER_STRIDE);
    survey last = take_survey(&gas, now);

    double bytes = (double)bp_platform_peak_memory() - bytes_before, balls = (double)gas.count;
    if (!bp_peer.close || bp_peer.close(&bytes))
        printf("\nreadings %.9g %.9g %.9g %.9g %.0f\n", 1e9 * seconds / balls / steps, bytes / balls,
               last.energy / warm.energy - 1, log(warm.correlation / early.correlation) / (BP_PEER_STRIDE * BP_PEER_DT),
               last.lost);
    free(now);
    free(gas.balls);
    return EXIT_SUCCESS;
}
