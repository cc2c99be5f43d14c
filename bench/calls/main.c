// ballpit-calls [WORDS] [OPTION=VALUE...]: what the library's calls cost, in plain steps of the same gas. WORDS picks
// the rows whose names hold them.
//
// A row's world takes turns with one that only steps, so that a change in the machine's speed falls on both. Each call
// is followed by a step, so it meets the caches as a program's loop leaves them, and each round is long enough to hold
// its share of sorts. The table gives the median of the rounds.
#include "base/platform.h"
#include "scene/builtin/builtin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 60, ROUNDS = 3, TURNS = 32, FEW = 4 };

typedef struct bench {
    bp_world *world;
    size_t count, capacity;
    uint64_t turn;
    uint64_t *ids;
    float *floats;
    double *doubles;
    bp_ball *balls;
} bench;

typedef void action(bench *run);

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

static void read_floats(bench *run)
{
    check(bp_world_read_floats(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
}

static void read_doubles(bench *run)
{
    check(
        bp_world_read_doubles(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void read_by_id(bench *run)
{
    check(bp_world_read_doubles(run->world, BP_ATTRIBUTE_POSITION, BP_ORDER_ID, run->doubles, NULL, run->count));
}

static void read_velocities(bench *run)
{
    check(bp_world_read_floats(run->world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
    check(bp_world_read_doubles(run->world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, run->doubles, NULL, run->count));
}

static void prepare_kicks(bench *run)
{
    read_velocities(run);
    for (size_t i = 0; i < 2 * run->count; i++)
        run->doubles[i] *= run->turn % 2 ? 1e-3 : -1e-3;
}

static void set_floats(bench *run)
{
    check(bp_world_write_floats(run->world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, run->floats, run->ids, run->count));
}

static void set_doubles(bench *run)
{
    check(bp_world_write_doubles(run->world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void kick(bench *run)
{
    check(bp_world_write_doubles(run->world, BP_UPDATE_KICK, BP_ORDER_STORAGE, run->doubles, run->ids, run->count));
}

static void read_all(bench *run)
{
    check(bp_world_read_all(run->world, run->balls, run->count));
}

static void measure_energy(bench *run)
{
    (void)bp_world_measure(run->world, BP_QUANTITY_KINETIC_ENERGY);
}

// Fills the first few balls with copies of some in the world, each put in the first gap along a line across the box.
static void choose_few(bench *run)
{
    double box[4];
    bp_world_get_box(run->world, &box[0], &box[1], &box[2], &box[3]);
    for (size_t i = 0; i < FEW; i++)
        run->ids[i] = 1 + (run->turn * FEW + i) * 7919 % run->capacity;
    check(bp_world_read(run->world, run->ids, FEW, run->balls));
    for (bp_ball *ball = run->balls; ball < run->balls + FEW; ball++) {
        ball->y = box[1] + box[3] - (ball->y - box[1]);
        ball->x = box[0] + box[2] / 4;
        while (ball->x < box[0] + box[2] * 0.9 &&
               bp_world_query_circle(run->world, ball->x, ball->y, ball->radius, NULL, 0))
            ball->x += ball->radius;
    }
}

static void add_few(bench *run)
{
    check(bp_world_add(run->world, run->balls, FEW, NULL));
}

static void move_few(bench *run)
{
    check(bp_world_write(run->world, run->balls, FEW));
}

static void remove_few(bench *run)
{
    check(bp_world_remove(run->world, run->ids, FEW));
}

static void remove_once(bench *run)
{
    if (run->turn == 0)
        check(bp_world_remove(run->world, &(uint64_t){run->count / 2}, 1));
}

static void record(bench *run)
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

static double take_turns(const row *what, bench *run)
{
    double seconds = 0;
    for (int turn = 0; turn < TURNS; turn++, run->turn++) {
        run->count = bp_world_count(run->world);
        if (what->prepare)
            what->prepare(run);
        double start = bp_platform_seconds();
        if (what->call)
            what->call(run);
        double called = bp_platform_seconds();
        check(bp_world_step(run->world, 1));
        seconds += (what->with_step ? bp_platform_seconds() : called) - start;
    }
    return seconds / TURNS;
}

static int compare(const void *one, const void *other)
{
    double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

static void measure(const row *what, bench plain, bench run)
{
    double seconds[ROUNDS];
    double steps[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double step = take_turns(&(row){.with_step = true}, &plain);
        seconds[round] = take_turns(what, &run);
        steps[round] = seconds[round] / step;
    }
    printf("%-50s %9.3f %7.2f\n", what->name, 1e3 * median(seconds), median(steps));
    (void)fflush(stdout);
}

static bench with_gas(bench arrays, const bp_options *options)
{
    bp_start start;
    check(bp_builtin_start("gas", options, &start));
    check(bp_world_step(start.world, WARM_UP));
    arrays.world = start.world;
    return arrays;
}

int main(int argc, char **argv)
{
    const char *words = "";
    bp_options options = bp_options_default();
    check(bp_options_set_all(&options, "balls=1M threads=1"));
    for (char **argument = argv + 1; argument < argv + argc; argument++)
        if (strchr(*argument, '='))
            check(bp_options_set_all(&options, *argument));
        else
            words = *argument;

    size_t count = options.balls;
    bench arrays = {.capacity = count,
                    .ids = allocate(count + FEW, sizeof(uint64_t)),
                    .floats = allocate(2 * count, sizeof(float)),
                    .doubles = allocate(2 * count, sizeof(double)),
                    .balls = allocate(count + FEW, sizeof(bp_ball))};
    bench plain = with_gas(arrays, &options);
    printf("%-50s %9s %7s\n", "call", "ms", "steps");
    for (const row *what = rows; what < rows + sizeof rows / sizeof *rows; what++) {
        if (!strstr(what->name, words))
            continue;
        bench run = with_gas(arrays, &options);
        measure(what, plain, run);
        bp_world_destroy(run.world);
    }
    bp_world_destroy(plain.world);
    free(arrays.ids);
    free(arrays.floats);
    free(arrays.doubles);
    free(arrays.balls);
}
