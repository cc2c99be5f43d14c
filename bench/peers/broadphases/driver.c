// The main program of each broadphase (pairs.h). It times the broadphase on a sequence of frames, and checks each list
// of pairs against bp_world_list_overlaps. protocol.h defines the arguments and the output.
//
// Hardly any balls of a gas overlap after a step, because the step has just separated them. A frame is therefore what
// an engine sees before it separates them: the balls after a step, moved on for one substep without collisions.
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

// A frame with its storage, and a reference world that holds the same balls. A ball's id in that world is its index in
// the frame.
typedef struct checked_frame {
    int number; // counts from 1
    bp_pairs_frame frame;
    double *x, *y, *radius;
    bp_ball *balls;
    bp_world *reference;
} checked_frame;

// Makes the next frame by moving the balls of `scene` for the time `flight`. The reference rounds positions to fixed
// point, so they are read back from it, and the frame then has exactly the same ones.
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
    // The frame is `fresh` if the number of balls has changed.
    made->frame = (bp_pairs_frame){count != made->frame.count, count, made->x, made->y, made->radius, width, height};
    made->number++;
}

// ---- Checking -------------------------------------------------------------------------------------------------------

// Packs a pair, given in either order, into a key that sorts in the order of bp_world_list_overlaps.
static uint64_t key_of(uint64_t first, uint64_t second)
{
    return first < second ? first << 32 | second : second << 32 | first;
}

static int compare_pairs(const void *one, const void *other)
{
    const bp_pairs_pair *a = one, *b = other;
    uint64_t first = key_of(a->first, a->second), second = key_of(b->first, b->second);
    return (first > second) - (first < second);
}

// Writes a description of a wrong pair into `note`. With `allow_rounding`, a pair within a few float roundings of
// touching is no mistake.
static void report_mistake(const checked_frame *checked, uint64_t key, const char *mistake, bool allow_rounding,
                           char *note)
{
    uint64_t first = key >> 32, second = key & UINT32_MAX;
    if (second >= checked->frame.count || first == second) {
        snprintf(note, BP_NOTE_SIZE, "frame %d: %" PRIu64 " and %" PRIu64 " are not two of its %zu balls",
                 checked->number, first, second, checked->frame.count);
        return;
    }
    const bp_ball *one = &checked->balls[first], *other = &checked->balls[second];
    double reach = one->radius + other->radius, depth = reach - hypot(one->x - other->x, one->y - other->y);
    if (allow_rounding && fabs(depth) <= 4 * FLT_EPSILON * (fmax(one->x, one->y) + reach))
        return;
    snprintf(note, BP_NOTE_SIZE,
             "frame %d: %s pair %" PRIu64 " and %" PRIu64
             ", at (%.9g, %.9g) and (%.9g, %.9g) with radii %.7g and %.7g, which %s by %.3g",
             checked->number, mistake, first, second, one->x, one->y, other->x, other->y, one->radius, other->radius,
             depth > 0 ? "overlap" : "are apart", fabs(depth));
}

// Sorts the broadphase's pairs, and walks through them and the correct ones together. The first mistake is described in
// `note`, which stays empty if there is none.
static void check(const checked_frame *checked, const bp_overlap *correct, size_t correct_count, bp_pairs_pair *listed,
                  size_t count, char *note)
{
    qsort(listed, count, sizeof *listed, compare_pairs);
    for (size_t i = 0, j = 0; (i < correct_count || j < count) && !*note;) {
        uint64_t expected = i < correct_count ? key_of(correct[i].first, correct[i].second) : UINT64_MAX;
        uint64_t key = j < count ? key_of(listed[j].first, listed[j].second) : UINT64_MAX;
        if (j > 0 && j < count && compare_pairs(&listed[j - 1], &listed[j]) == 0) {
            report_mistake(checked, key, "doubled", false, note);
        } else if (expected < key) {
            report_mistake(checked, expected, "missed", true, note);
            i++;
        } else if (key < expected || i == correct_count) {
            report_mistake(checked, key, "false", true, note);
            j++;
        } else {
            i++;
            j++;
        }
    }
}

// ---- Timing ---------------------------------------------------------------------------------------------------------

// Times and checks one frame, and returns the seconds that the broadphase took. The buffer can hold each pair four
// times, so that a duplicate is reported as such, and does not push out another pair.
static double time_frame(const checked_frame *checked, bp_driver_output *output)
{
    const bp_overlap *correct = NULL;
    size_t correct_count = 0;
    bp_peer_require(bp_world_list_overlaps(checked->reference, 0, &correct, &correct_count));
    size_t capacity = 4 * correct_count + 8 * checked->frame.count + SPARE_PAIRS;
    bp_pairs_pair *listed = bp_peer_allocate(capacity, sizeof *listed);
    double start = bp_platform_seconds();
    size_t count = bp_pairs_find(&checked->frame, listed, capacity);
    double seconds = bp_platform_seconds() - start;
    if (count >= capacity)
        snprintf(output->note, BP_NOTE_SIZE, "frame %d: %zu or more pairs were listed, where %zu overlap",
                 checked->number, capacity, correct_count);
    else
        check(checked, correct, correct_count, listed, count, output->note);
    output->values[BP_MEASURED_PAIRS] += ((double)count - output->values[BP_MEASURED_PAIRS]) / checked->number;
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
    bp_driver_output output = {0};
    double seconds = 0, ball_frames = 0, ball_substeps = 0;
    for (long frames = strtol(argv[2], NULL, 10); checked.number <= frames && !*output.note;) {
        uint64_t before = bp_world_total(scene, BP_TOTAL_SUBSTEPS);
        bp_peer_require(bp_world_step(scene, 1));
        double substeps = (double)(bp_world_total(scene, BP_TOTAL_SUBSTEPS) - before),
               balls = (double)bp_world_count(scene);
        if (balls == 0)
            break;
        ball_substeps += balls * substeps;
        make_frame(&checked, scene, bp_world_get_dt(scene) / substeps);
        double spent = time_frame(&checked, &output);
        if (checked.number > 1) { // the first frame is a warm-up
            seconds += spent;
            ball_frames += balls;
        }
    }
    bp_work_stats work = bp_inspect_work(scene);
    output.values[BP_MEASURED_NS] = 1e9 * seconds / ball_frames;
    output.values[BP_MEASURED_SEARCH] =
        1e9 * (work.seconds[BP_PHASE_SORT] + work.seconds[BP_PHASE_FIND]) / ball_substeps;
    bp_protocol_print(&output);
    bp_world_destroy(scene);
    bp_world_destroy(checked.reference);
    free(checked.x);
    free(checked.y);
    free(checked.radius);
    free(checked.balls);
    return EXIT_SUCCESS;
}
