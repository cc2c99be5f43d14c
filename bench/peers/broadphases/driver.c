// Times one broadphase on the frames of a scene, and checks each answer against bp_world_list_overlaps. protocol.h has
// its arguments and its output.
//
// After a step of the engine hardly any balls of a gas overlap, for it has just parted them. So a frame is what an
// engine sees before it does that: the balls after each step, flown on for one substep with no collisions.
#include "bench/peers/broadphases/pairs.h"
#include "bench/peers/library.h"
#include "bench/peers/protocol.h"
#include "engine/inspect.h"
#include "engine/instrument.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { SPARE_PAIRS = 1024 };

// A frame, and a world that holds the same balls under their indices.
typedef struct checked_frame {
    int number;
    bp_pairs_frame frame;
    double *x, *y, *radius;
    bp_ball *balls;
    bp_world *reference;
} checked_frame;

// Positions are read back from the reference, so that both have the very same ones.
static void make_frame(checked_frame *made, bp_world *scene, double flight)
{
    size_t count = bp_world_count(scene);
    double left, bottom, width, height;
    bp_world_get_box(scene, &left, &bottom, &width, &height);
    bp_peer_require(bp_world_read_all(scene, made->balls, count));
    for (size_t index = 0; index < count; index++) {
        bp_ball ball = made->balls[index];
        made->balls[index] = (bp_ball){fmin(fmax(ball.x - left + ball.vx * flight, 0), width),
                                       fmin(fmax(ball.y - bottom + ball.vy * flight, 0), height), .radius = ball.radius,
                                       .mass = 1, .id = index};
    }
    bp_world_destroy(made->reference);
    bp_peer_require(bp_world_create(&made->reference, 0, 0, width, height, BP_BOUNDARY_WALLS));
    bp_peer_require(bp_world_set_threads(made->reference, 1));
    bp_peer_require(bp_world_add_with_ids(made->reference, made->balls, count));
    bp_peer_require(bp_world_read_all(made->reference, made->balls, count));
    for (size_t index = 0; index < count; index++) {
        made->x[index] = fmin(made->balls[index].x, width);
        made->y[index] = fmin(made->balls[index].y, height);
        made->radius[index] = made->balls[index].radius;
    }
    made->frame = (bp_pairs_frame){count != made->frame.count, count, made->x, made->y, made->radius, width, height};
    made->number++;
}

// ---- Checking -------------------------------------------------------------------------------------------------------

// One number for a pair in either order, which sorts as bp_world_list_overlaps does.
static uint64_t key_of(uint64_t first, uint64_t second)
{
    return first < second ? first << 32 | second : second << 32 | first;
}

static int compare_pairs(const void *one, const void *other)
{
    const bp_pairs_pair *left = one, *right = other;
    uint64_t first = key_of(left->first, left->second), second = key_of(right->first, right->second);
    return (first > second) - (first < second);
}

// Writes the note, unless the mistake is `excusable` and the two are within a few roundings of touching.
static void blame(const checked_frame *checked, uint64_t key, const char *mistake, bool excusable, char *note)
{
    uint64_t first = key >> 32, second = key & UINT32_MAX;
    if (second >= checked->frame.count || first == second) {
        snprintf(note, BP_NOTE_SIZE, "frame %d: %" PRIu64 " and %" PRIu64 " are not two of its %zu balls",
                 checked->number, first, second, checked->frame.count);
        return;
    }
    const bp_ball *one = &checked->balls[first], *other = &checked->balls[second];
    double reach = one->radius + other->radius, depth = reach - hypot(one->x - other->x, one->y - other->y);
    if (excusable && fabs(depth) <= 4 * FLT_EPSILON * (fmax(one->x, one->y) + reach))
        return;
    snprintf(note, BP_NOTE_SIZE,
             "frame %d: %s pair %" PRIu64 " and %" PRIu64
             ", at (%.9g, %.9g) and (%.9g, %.9g) with radii %.7g and %.7g, which %s by %.3g",
             checked->number, mistake, first, second, one->x, one->y, other->x, other->y, one->radius, other->radius,
             depth > 0 ? "overlap" : "are apart", fabs(depth));
}

// Walks both lists in order, up to the first mistake.
static void check(const checked_frame *checked, const bp_overlap *right, size_t right_count, bp_pairs_pair *listed,
                  size_t count, char *note)
{
    qsort(listed, count, sizeof *listed, compare_pairs);
    for (size_t due = 0, given = 0; (due < right_count || given < count) && !*note;) {
        uint64_t expected = due < right_count ? key_of(right[due].first, right[due].second) : UINT64_MAX;
        uint64_t key = given < count ? key_of(listed[given].first, listed[given].second) : UINT64_MAX;
        if (given > 0 && given < count && compare_pairs(&listed[given - 1], &listed[given]) == 0) {
            blame(checked, key, "doubled", false, note);
        } else if (expected < key) {
            blame(checked, expected, "missed", true, note);
            due++;
        } else if (key < expected || due == right_count) {
            blame(checked, key, "false", true, note);
            given++;
        } else {
            due++;
            given++;
        }
    }
}

// ---- Timing ---------------------------------------------------------------------------------------------------------

// Returns the seconds that the broadphase took. There is room to list each pair four times, so that a doubled one is
// named as such and crowds out no other.
static double time_frame(const checked_frame *checked, bp_readings *readings)
{
    const bp_overlap *right = NULL;
    size_t right_count = 0;
    bp_peer_require(bp_world_list_overlaps(checked->reference, 0, &right, &right_count));
    size_t capacity = 4 * right_count + 8 * checked->frame.count + SPARE_PAIRS;
    bp_pairs_pair *listed = bp_peer_allocate(capacity, sizeof *listed);
    double start = bp_platform_seconds();
    size_t count = bp_pairs_find(&checked->frame, listed, capacity);
    double seconds = bp_platform_seconds() - start;
    if (count >= capacity)
        snprintf(readings->note, BP_NOTE_SIZE, "frame %d: %zu or more pairs were listed, where %zu overlap",
                 checked->number, capacity, right_count);
    else
        check(checked, right, right_count, listed, count, readings->note);
    readings->values[BP_READING_PAIRS] += ((double)count - readings->values[BP_READING_PAIRS]) / checked->number;
    free(listed);
    return seconds;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        bp_peer_fail("this program is run by ballpit-peers");
    bp_world *scene = NULL;
    bp_peer_require(bp_world_load(&scene, argv[1]));
    bp_peer_require(bp_world_set_threads(scene, 1));
    bp_instrument_time_phases(scene, true);
    size_t count = bp_world_count(scene);
    checked_frame checked = {.x = bp_peer_allocate(count, sizeof(double)),
                             .y = bp_peer_allocate(count, sizeof(double)),
                             .radius = bp_peer_allocate(count, sizeof(double)),
                             .balls = bp_peer_allocate(count, sizeof(bp_ball))};
    bp_readings readings = {0};
    double seconds = 0, ball_frames = 0, ball_substeps = 0;
    for (long frames = strtol(argv[2], NULL, 10); checked.number <= frames && !*readings.note;) {
        uint64_t before = bp_world_total(scene, BP_TOTAL_SUBSTEPS);
        bp_peer_require(bp_world_step(scene, 1));
        double substeps = (double)(bp_world_total(scene, BP_TOTAL_SUBSTEPS) - before),
               balls = (double)bp_world_count(scene);
        if (balls == 0)
            break;
        ball_substeps += balls * substeps;
        make_frame(&checked, scene, bp_world_get_dt(scene) / substeps);
        double spent = time_frame(&checked, &readings);
        seconds += checked.number == 1 ? 0 : spent;
        ball_frames += checked.number == 1 ? 0 : balls;
    }
    bp_work_stats work = bp_inspect_work(scene);
    readings.values[BP_READING_NS] = 1e9 * seconds / ball_frames;
    readings.values[BP_READING_SEARCH] =
        1e9 * (work.seconds[BP_PHASE_SORT] + work.seconds[BP_PHASE_FIND]) / ball_substeps;
    bp_readings_print(&readings);
    bp_world_destroy(scene);
    bp_world_destroy(checked.reference);
    free(checked.x);
    free(checked.y);
    free(checked.radius);
    free(checked.balls);
    return EXIT_SUCCESS;
}
