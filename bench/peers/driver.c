// Times one engine once, and measures what it did to the balls. protocol.h has its arguments and its output.
//
// Not every engine can count its collisions for free, so they are inferred in the same way for all. In a gas of disks,
// the balls' directions lose their correlation with earlier ones at first as an exponential, whose rate is proportional
// to that of the collisions. The slope is taken between two times after the start, which cancels the delay with which a
// soft contact acts. In a dense gas too little correlation is left by then, so there it is taken from the start.
#include "base/platform.h"
#include "bench/peers/library.h"
#include "bench/peers/protocol.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_CORRELATION 0.6 // after the warm-up, for the slope to be taken from there

#pragma weak bp_peer_load_world

const char *bp_peer_device;

static bp_readings readings;

void bp_peer_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(readings.note, sizeof readings.note, format, arguments);
    va_end(arguments);
}

static void *read_array(FILE *file, size_t count, size_t size)
{
    void *array = bp_peer_allocate(count, size);
    if (fread(array, size, count, file) != count)
        bp_peer_fail("the world is cut off");
    return array;
}

static bp_world_header read_world(const char *path)
{
    bp_world_header header;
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

// Returns NULL, or why the engine cannot take the world.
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

// An engine may let a ball stray over the edge of a periodic box for a while.
static bool keep_in_box(double *position, double side, bool periodic)
{
    if (periodic)
        *position -= side * floor(*position / side);
    return *position >= 0 && *position <= side;
}

static double cosine(const bp_peer_ball *now, const bp_peer_ball *then)
{
    double speeds = hypot(now->vx, now->vy) * hypot(then->vx, then->vy);
    return speeds > 0 ? (now->vx * then->vx + now->vy * then->vy) / speeds : 1;
}

// Sums over the balls that are still in the box.
typedef struct survey {
    double kinetic, potential, contacts; // energies; the potential is zero in the lowest corner
    double correlation, lost;
} survey;

// A ball that is lost is left with NaN for its x.
static survey take_survey(const bp_peer_world *world, bp_peer_ball *now)
{
    memset(now, 0xFF, world->count * sizeof *now); // NaN, for any ball that the engine has dropped
    survey seen = {.contacts = bp_peer.read(now)};
    double floor_x = world->gravity_x > 0 ? world->width : 0, floor_y = world->gravity_y > 0 ? world->height : 0;
    for (size_t index = 0; index < world->count; index++) {
        bp_peer_ball *ball = &now[index];
        if (!keep_in_box(&ball->x, world->width, world->periodic_x) ||
            !keep_in_box(&ball->y, world->height, world->periodic_y) || !isfinite(ball->vx + ball->vy)) {
            ball->x = NAN;
            seen.lost++;
            continue;
        }
        double mass = world->masses[index];
        seen.kinetic += mass * (ball->vx * ball->vx + ball->vy * ball->vy) / 2;
        seen.potential += mass * (world->gravity_x * (floor_x - ball->x) + world->gravity_y * (floor_y - ball->y));
        seen.correlation += cosine(ball, &world->balls[index]) / (double)world->count;
    }
    return seen;
}

static double energy_of(survey seen)
{
    return seen.kinetic + seen.potential + seen.contacts;
}

// Between two balls, or of a ball into a wall. It is infinite if they are heaped too deeply to be measured.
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

static void measure(const bp_world_header *header, int steps, bp_peer_ball *now)
{
    const bp_peer_world *world = &header->world;
    bp_peer.step(header->warmup);
    survey warm = take_survey(world, now);
    double seconds = time_steps(header->window);
    survey early = take_survey(world, now);
    int audit = steps < header->audit ? steps : header->audit;
    seconds += time_steps(audit - header->window);
    survey audited = take_survey(world, now);
    seconds += time_steps(steps - audit);
    survey last = take_survey(world, now);

    double *values = readings.values, balls = (double)world->count, gravity = hypot(world->gravity_x, world->gravity_y);
    values[BP_READING_NS] = 1e9 * seconds / balls / steps;
    values[BP_READING_LOST] = last.lost;
    values[BP_READING_DRIFT] = energy_of(audited) / energy_of(warm) - 1;
    bool dense = exp(-world->collision_rate * header->warmup * BP_PEER_DT) < LEAST_CORRELATION;
    values[BP_READING_RATE] =
        dense ? -log(warm.correlation) / header->warmup : log(warm.correlation / early.correlation) / header->window;
    values[BP_READING_HEIGHT] = last.potential / balls / gravity;
    values[BP_READING_SPEED] = sqrt(2 * last.kinetic / balls / gravity);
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
    bp_world_header header = read_world(argv[1]);
    bp_peer_world *world = &header.world;
    world->effort = (int)strtol(argv[5], NULL, 10);
    bp_peer_ball *now = bp_peer_allocate(world->count, sizeof *now);
    double bytes_before = (double)bp_platform_peak_memory();

    const char *refusal = load(world);
    if (refusal) {
        readings.values[BP_READING_NS] = NAN;
        bp_peer_describe("%s", refusal);
    } else {
        measure(&header, (int)strtol(argv[2], NULL, 10), now);
    }
    double bytes = (double)bp_platform_peak_memory() - bytes_before;
    if (!bp_peer.close || bp_peer.close(&bytes)) {
        readings.values[BP_READING_BYTES] = bytes / (double)world->count;
        if (world->depth > 0 && !refusal)
            readings.values[BP_READING_OVERLAP] = deepest_overlap(world, now);
        bp_readings_print(&readings);
    }
    free(now);
    free(world->balls);
    free(world->radii);
    free(world->masses);
    return EXIT_SUCCESS;
}
