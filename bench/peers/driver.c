// The main program of each engine (peer.h). It times one run, and measures what the engine did to the balls, so that
// ballpit-peers can validate it. protocol.h defines the arguments and the output.
//
// Not every engine can count its collisions for free, so the driver infers their rate in the same way for all. In a gas
// of disks, the correlation of the balls' directions with their initial ones at first decays exponentially, at a rate
// proportional to the collision rate. The decay is measured over the collision window, a period that starts after the
// warm-up. Starting late cancels the delay with which a soft contact acts. In a dense gas too little correlation is
// left by then, so there the decay is measured over the warm-up itself.
#include "base/platform.h"
#include "bench/peers/library.h"
#include "bench/peers/protocol.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MIN_CORRELATION 0.6 // a gas counts as dense if less correlation than this is expected after the warm-up

// An engine need not define this function. If it does not, the function's address is NULL.
#pragma weak bp_peer_load_world

const char *bp_peer_device;

static bp_driver_output output;

void bp_peer_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(output.note, sizeof output.note, format, arguments);
    va_end(arguments);
}

static void *read_array(FILE *file, size_t count, size_t size)
{
    void *array = bp_peer_allocate(count, size);
    if (fread(array, size, count, file) != count)
        bp_peer_fail("the world is cut off");
    return array;
}

static bp_case_header read_world(const char *path)
{
    bp_case_header header;
    FILE *file = fopen(path, "rb");
    if (!file || fread(&header, sizeof header, 1, file) != 1)
        bp_peer_fail("the world cannot be read");
    bp_peer_world *world = &header.world;
    world->balls = read_array(file, world->count, sizeof *world->balls);
    world->radii = read_array(file, world->count, sizeof *world->radii);
    world->masses = read_array(file, world->count, sizeof *world->masses);
    fclose(file);
    return header;
}

// Gives the world to the engine. Returns NULL, or the reason why the engine does not support it.
static const char *load(const bp_peer_world *world)
{
    if (bp_peer_load_world)
        return bp_peer_load_world(world);
    if (world->smallest_radius != world->largest_radius || world->lightest != world->heaviest ||
        world->width != world->height || world->periodic_x || world->periodic_y || world->gravity_x != 0 ||
        world->gravity_y != 0 || world->restitution != 1 || world->wall_restitution != 1)
        return "it takes only a plain gas";
    bp_peer.load(&(bp_peer_gas){world->count, world->width, world->balls});
    return NULL;
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

// Returns whether a coordinate is inside the box. Along a periodic axis it is wrapped first, because an engine may let
// a ball stay beyond the edge for a while.
static bool wrap_into_box(double *position, double side, bool periodic)
{
    if (periodic)
        *position -= side * floor(*position / side);
    return *position >= 0 && *position <= side;
}

// Returns the cosine of the angle between two velocities.
static double cosine(const bp_peer_ball *now, const bp_peer_ball *then)
{
    double speeds = hypot(now->vx, now->vy) * hypot(then->vx, then->vy);
    return speeds > 0 ? (now->vx * then->vx + now->vy * then->vy) / speeds : 1;
}

// The state of the balls that are still in the box.
typedef struct totals {
    double kinetic, potential, contacts; // energies; the potential is zero in the lowest corner
    double correlation;                  // the mean cosine between a ball's velocity and its initial one
    double lost;                         // the number of balls that are no longer in the box
} totals;

// Reads the engine's balls into `now`, and sums them up. A lost ball gets NaN for its x.
static totals read_totals(const bp_peer_world *world, bp_peer_ball *now)
{
    memset(now, 0xFF, world->count * sizeof *now); // all ones is a NaN, which stays in any ball that the engine dropped
    totals sums = {.contacts = bp_peer.read(now)};
    double floor_x = world->gravity_x > 0 ? world->width : 0, floor_y = world->gravity_y > 0 ? world->height : 0;
    for (size_t index = 0; index < world->count; index++) {
        bp_peer_ball *ball = &now[index];
        if (!wrap_into_box(&ball->x, world->width, world->periodic_x) ||
            !wrap_into_box(&ball->y, world->height, world->periodic_y) || !isfinite(ball->vx + ball->vy)) {
            ball->x = NAN;
            sums.lost++;
            continue;
        }
        double mass = world->masses[index];
        sums.kinetic += mass * (ball->vx * ball->vx + ball->vy * ball->vy) / 2;
        sums.potential += mass * (world->gravity_x * (floor_x - ball->x) + world->gravity_y * (floor_y - ball->y));
        sums.correlation += cosine(ball, &world->balls[index]) / (double)world->count;
    }
    return sums;
}

static double energy_of(totals sums)
{
    return sums.kinetic + sums.potential + sums.contacts;
}

// Returns the deepest overlap between two balls or with a wall, in radii. The result is infinite if the balls are
// heaped too deeply to be measured.
static double deepest_overlap(const bp_peer_world *world, const bp_peer_ball *now)
{
    bp_world *copy = NULL;
    bp_peer_require(bp_world_create(&copy, 0, 0, world->width, world->height, bp_peer_boundary(world)));
    double into_wall = 0, between = INFINITY;
    for (size_t index = 0; index < world->count; index++) {
        bp_ball ball = {.x = now[index].x, .y = now[index].y, .radius = world->radii[index], .mass = 1};
        if (isnan(ball.x))
            continue;
        double across = world->periodic_x ? INFINITY : fmin(ball.x, world->width - ball.x);
        double up = world->periodic_y ? INFINITY : fmin(ball.y, world->height - ball.y);
        into_wall = fmax(into_wall, 1 - fmin(across, up) / ball.radius);
        bp_peer_require(bp_world_add(copy, &ball, 1, NULL));
    }
    (void)bp_world_measure_overlap(copy, 0, NULL, NULL, &between);
    bp_world_destroy(copy);
    return fmax(into_wall, between);
}

static double time_steps(int steps)
{
    double start = bp_platform_seconds();
    if (steps > 0)
        bp_peer.step(steps);
    return bp_platform_seconds() - start;
}

// Times the steps in three parts, which end with the collision window, the energy window and the run. The balls are
// read after each part, and the reading is not timed.
static void measure(const bp_case_header *header, int steps, bp_peer_ball *now)
{
    const bp_peer_world *world = &header->world;
    bp_peer.step(header->warmup);
    totals warm = read_totals(world, now);
    int window = header->collision_window;
    double seconds = time_steps(window);
    totals early = read_totals(world, now);
    int energy_window = steps < header->energy_window ? steps : header->energy_window;
    seconds += time_steps(energy_window - window);
    totals later = read_totals(world, now);
    seconds += time_steps(steps - energy_window);
    totals last = read_totals(world, now);

    double *values = output.values, balls = (double)world->count, gravity = hypot(world->gravity_x, world->gravity_y);
    values[BP_MEASURED_NS] = 1e9 * seconds / balls / steps;
    values[BP_MEASURED_LOST] = last.lost;
    values[BP_MEASURED_DRIFT] = energy_of(later) / energy_of(warm) - 1;
    bool dense = exp(-world->collision_rate * header->warmup * BP_PEER_DT) < MIN_CORRELATION;
    values[BP_MEASURED_RATE] =
        dense ? -log(warm.correlation) / header->warmup : log(warm.correlation / early.correlation) / window;
    values[BP_MEASURED_HEIGHT] = last.potential / balls / gravity;
    values[BP_MEASURED_SPEED] = sqrt(2 * last.kinetic / balls / gravity);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        bp_peer_fail("this program is run by ballpit-peers");
    if (!(bp_peer.load || bp_peer_load_world) || !bp_peer.step || !bp_peer.read)
        bp_peer_fail("bp_peer needs all of load, step and read");
    bp_peer_device = argv[4];
    if (bp_peer.open)
        bp_peer.open((int)strtol(argv[3], NULL, 10));
    bp_case_header header = read_world(argv[1]);
    bp_peer_world *world = &header.world;
    world->effort = (int)strtol(argv[5], NULL, 10);
    bp_peer_ball *now = bp_peer_allocate(world->count, sizeof *now);
    double bytes_before = (double)bp_platform_peak_memory();

    const char *refusal = load(world);
    if (refusal) {
        output.values[BP_MEASURED_NS] = NAN;
        bp_peer_describe("%s", refusal);
    } else {
        measure(&header, (int)strtol(argv[2], NULL, 10), now);
    }
    double bytes = (double)bp_platform_peak_memory() - bytes_before;
    if (!bp_peer.close || bp_peer.close(&bytes)) {
        output.values[BP_MEASURED_BYTES] = bytes / (double)world->count;
        if (world->depth > 0 && !refusal)
            output.values[BP_MEASURED_OVERLAP] = deepest_overlap(world, now);
        bp_protocol_print(&output);
    }
    free(now);
    free(world->balls);
    free(world->radii);
    free(world->masses);
    return EXIT_SUCCESS;
}
