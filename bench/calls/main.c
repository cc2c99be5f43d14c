// ballpit-calls [TEXT] [OPTION=VALUE...] measures what the library's calls cost on the built-in scene "gas". It prints
// a row for each call, with the cost in ms and as a multiple of a plain step. With TEXT, it runs only the rows whose
// names contain that text.
//
// A row's world alternates with a world that only steps, so that a change in the machine's speed affects both. Each
// call is followed by a step, so the call finds the caches as a real program's loop would leave them. A repeat has
// enough iterations to include its share of the engine's sorts. The table gives the median of the repeats.
#include "analysis/median.h"
#include "base/platform.h"
#include "scene/builtin/builtin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 60, REPEATS = 3, ITERATIONS = 32, FEW = 4 };

// A world, and the buffers that the calls read and write.
typedef struct fixture {
    bp_world *world;
    size_t count, initial_count; // the number of balls now, and at the start
    uint64_t iteration;
    uint64_t *ids;
    float *floats;
    double *doubles;
    bp_ball *balls;
} fixture;

typedef void action(fixture *run);

static void check(bp_status status)
{
    if (status != BP_OK) {
        (void)fprintf(stderr, "ballpit-calls: %s\n", bp_error_message());
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) {
        perror("ballpit-calls");
        exit(EXIT_FAILURE);
    }
    return block;
}

static void read_floats(fixture *run)
{
    check(bp_world_read_floats(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
}

static void read_doubles(fixture *run)
{
    check(
        bp_world_read_doubles(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void read_by_id(fixture *run)
{
    check(bp_world_read_doubles(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_ID, run->doubles, NULL, run->count));
}

static void read_velocities(fixture *run)
{
    check(bp_world_read_floats(run->world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
    check(bp_world_read_doubles(run->world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, run->doubles, NULL, run->count));
}

// The kicks are tiny and alternate in sign, so that they leave the temperature as it is.
static void prepare_kicks(fixture *run)
{
    read_velocities(run);
    for (size_t i = 0; i < 2 * run->count; i++)
        run->doubles[i] *= run->iteration % 2 ? 1e-3 : -1e-3;
}

static void set_floats(fixture *run)
{
    check(bp_world_write_floats(run->world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
}

static void set_doubles(fixture *run)
{
    check(bp_world_write_doubles(run->world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void kick(fixture *run)
{
    check(bp_world_write_doubles(run->world, BP_UPDATE_KICK, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void read_all(fixture *run)
{
    check(bp_world_read_all(run->world, run->balls, run->count));
}

static void measure_energy(fixture *run)
{
    (void)bp_world_measure(run->world, BP_QUANTITY_KINETIC_ENERGY);
}

// Picks FEW balls of the world, and puts their ids and copies of them in the buffers. Each copy is mirrored in y, and
// then moved along x to the first gap that fits it.
static void choose_few(fixture *run)
{
    double box[4]; // left, bottom, width, height
    bp_world_get_box(run->world, &box[0], &box[1], &box[2], &box[3]);
    for (size_t i = 0; i < FEW; i++)
        run->ids[i] = 1 + (run->iteration * FEW + i) * 7919 % run->initial_count; // a prime stride scatters the ids
    check(bp_world_read(run->world, run->ids, FEW, run->balls));
    for (bp_ball *ball = run->balls; ball < run->balls + FEW; ball++) {
        ball->y = box[1] + box[3] - (ball->y - box[1]);
        ball->x = box[0] + box[2] / 4;
        while (ball->x < box[0] + box[2] * 0.9 &&
               bp_world_query_circle(run->world, ball->x, ball->y, ball->radius, NULL, 0))
            ball->x += ball->radius;
    }
}

static void add_few(fixture *run)
{
    check(bp_world_add(run->world, run->balls, FEW, NULL));
}

static void move_few(fixture *run)
{
    check(bp_world_write(run->world, run->balls, FEW));
}

static void remove_few(fixture *run)
{
    check(bp_world_remove(run->world, run->ids, FEW));
}

// Removes one ball, in the first iteration only, to leave a gap in the ids.
static void remove_once(fixture *run)
{
    if (run->iteration == 0)
        check(bp_world_remove(run->world, &(uint64_t){run->count / 2}, 1));
}

static void record(fixture *run)
{
    check(bp_world_set_recording(run->world, 1));
}

typedef struct row {
    const char *name;
    action *prepare; // not timed
    action *call;
    bool with_step; // whether the step that follows is timed too
} row;

static const row rows[] = {
    {"a plain step", NULL, NULL, true},
    {"read positions and ids, floats, storage order", NULL, read_floats, false},
    {"read positions and ids, doubles, storage order", NULL, read_doubles, false},
    {"read positions, doubles, order of id", NULL, read_by_id, false},
    {"set velocities, floats, storage order", read_velocities, set_floats, false},
    {"set velocities, doubles, storage order", read_velocities, set_doubles, false},
    {"kick, doubles, storage order", prepare_kicks, kick, false},
    {"bp_world_read_all", NULL, read_all, false},
    {"bp_world_read_all, with gaps in the ids", remove_once, read_all, false},
    {"measure the kinetic energy", NULL, measure_energy, false},
    {"add 4 balls, and step", choose_few, add_few, true},
    {"move 4 balls, and step", choose_few, move_few, true},
    {"remove 4 balls, and step", choose_few, remove_few, true},
    {"a step that records collisions", record, NULL, true},
};

// Returns the mean seconds of a row's call over one repeat.
static double time_row(const row *test, fixture *run)
{
    double seconds = 0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++, run->iteration++) {
        run->count = bp_world_count(run->world);
        if (test->prepare)
            test->prepare(run);
        double start = bp_platform_seconds();
        if (test->call)
            test->call(run);
        double called = bp_platform_seconds();
        check(bp_world_step(run->world, 1));
        seconds += (test->with_step ? bp_platform_seconds() : called) - start;
    }
    return seconds / ITERATIONS;
}

static void measure(const row *test, fixture plain, fixture run)
{
    double seconds[REPEATS];
    double steps[REPEATS];
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double step = time_row(&(row){.with_step = true}, &plain);
        seconds[repeat] = time_row(test, &run);
        steps[repeat] = seconds[repeat] / step;
    }
    printf("%-50s %9.3f %7.2f\n", test->name, 1e3 * bp_median_summarise(seconds, REPEATS).median,
           bp_median_summarise(steps, REPEATS).median);
    (void)fflush(stdout);
}

static fixture with_gas(fixture arrays, const bp_options *options)
{
    bp_start start;
    check(bp_builtin_start("gas", options, &start));
    check(bp_world_step(start.world, WARM_UP));
    arrays.world = start.world;
    return arrays;
}

int main(int argc, char **argv)
{
    const char *filter = "";
    bp_options options = bp_options_default();
    check(bp_options_set_all(&options, "balls=1M threads=1"));
    for (char **argument = argv + 1; argument < argv + argc; argument++)
        if (strchr(*argument, '='))
            check(bp_options_set_all(&options, *argument));
        else
            filter = *argument;

    size_t count = options.balls;
    fixture arrays = {.initial_count = count,
                      .ids = allocate(count + FEW, sizeof(uint64_t)),
                      .floats = allocate(2 * count, sizeof(float)),
                      .doubles = allocate(2 * count, sizeof(double)),
                      .balls = allocate(count + FEW, sizeof(bp_ball))};
    fixture plain = with_gas(arrays, &options);
    printf("%-50s %9s %7s\n", "call", "ms", "steps");
    for (const row *test = rows; test < rows + sizeof rows / sizeof *rows; test++) {
        if (!strstr(test->name, filter))
            continue;
        fixture run = with_gas(arrays, &options);
        measure(test, plain, run);
        bp_world_destroy(run.world);
    }
    bp_world_destroy(plain.world);
    free(arrays.ids);
    free(arrays.floats);
    free(arrays.doubles);
    free(arrays.balls);
}
