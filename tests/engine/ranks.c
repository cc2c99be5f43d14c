// Tests that a world split among ranks gives the same bits as the whole world in one process. Threads stand in for the
// ranks, with a bp_comm that works through shared memory and a barrier, so no MPI is needed.
#include "engine/build.h"
#include "engine/result.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_RANKS = 4, MAX_STEPS = 25 };

typedef struct rank {
    bp_comm comm;
    bp_world *world;
    const void *posted[2]; // the buffers that the other ranks may read during a collective call
    size_t own_count;      // of balls, just after bp_build_join
    bp_status joined, status;
    result outcome;
} rank;

static rank ranks[MAX_RANKS];
static pthread_barrier_t barrier;
static _Thread_local rank *self;

// Replaces each value with its sum over all ranks, as an integer, or its maximum, as a double.
static void reduce(void *values, size_t count, bool summing)
{
    void *copy = malloc(count * sizeof(int64_t));
    self->posted[0] = memcpy(copy, values, count * sizeof(int64_t));
    pthread_barrier_wait(&barrier);
    for (const rank *other = ranks; other < ranks + self->comm.count; other++)
        for (size_t i = 0; other != self && i < count; i++) {
            if (summing)
                ((uint64_t *)values)[i] += ((const uint64_t *)other->posted[0])[i];
            else
                ((double *)values)[i] = fmax(((double *)values)[i], ((const double *)other->posted[0])[i]);
        }
    pthread_barrier_wait(&barrier);
    free(copy);
}

static void sum(int64_t *values, size_t count)
{
    reduce(values, count, true);
}

static void maximum(double *values, size_t count)
{
    reduce(values, count, false);
}

// Copies the messages of the two neighbours in the ring of ranks.
static void exchange(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2])
{
    (void)out_bytes;
    self->posted[0] = out[0];
    self->posted[1] = out[1];
    pthread_barrier_wait(&barrier);
    int count = self->comm.count;
    for (int side = 0; side < 2; side++)
        if (in_bytes[side])
            memcpy(in[side], ranks[(self->comm.rank + (side ? 1 : count - 1)) % count].posted[!side], in_bytes[side]);
    pthread_barrier_wait(&barrier);
}

static void abort_all(const char *message)
{
    puts(message);
    abort();
}

static int steps; // to take in the world that is being tested

// Steps a world and takes its result. Collisions are not compared, since each rank records only its own.
static bp_status run(bp_world *world, result *outcome)
{
    bp_status status = bp_world_step(world, (uint64_t)steps);
    return status ? status : result_finish(world, outcome);
}

static void *rank_main(void *context)
{
    self = context;
    self->joined = bp_build_join(self->world, &self->comm);
    self->own_count = bp_inspect_local_count(self->world);
    if (self->joined == BP_OK)
        self->status = run(self->world, &self->outcome);
    bp_world_destroy(self->world);
    return NULL;
}

// Runs a random world on `count` ranks. Each starts with every count-th ball, wherever in the box that is.
static void run_ranks(uint64_t seed, size_t max_balls, variant rules, int count)
{
    pthread_t threads[MAX_RANKS];
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (int number = 0; number < count; number++) {
        bp_world *world = result_world(seed, max_balls, rules);
        size_t balls = bp_world_count(world);
        uint64_t *ids = calloc(balls + 1, sizeof *ids);
        assert_ok(bp_world_list_ids(world, ids, balls));
        for (size_t i = 0; i < balls; i++)
            if (i % (size_t)count != (size_t)number)
                assert_ok(bp_world_remove(world, &ids[i], 1));
        free(ids);
        assert_ok(bp_world_set_threads(world, seed % 5 == 0 ? 1 + number % 2 : 1));
        ranks[number] = (rank){.comm = {number, count, sum, maximum, exchange, abort_all}, .world = world};
    }
    for (int number = 0; number < count; number++)
        assert_int_equal(pthread_create(&threads[number], NULL, rank_main, &ranks[number]), 0);
    for (int number = 0; number < count; number++)
        pthread_join(threads[number], NULL);
    pthread_barrier_destroy(&barrier);
}

// Checks a random world on `count` ranks against the whole one. Returns false if the world cannot be split.
static bool check_split(uint64_t seed, size_t max_balls, variant rules, int count)
{
    result wanted = {0};
    steps = result_affordable_steps(seed, max_balls, rules, MAX_STEPS);
    bp_world *whole = result_world(seed, max_balls, rules);
    assert_ok(run(whole, &wanted));
    bp_world_destroy(whole);
    run_ranks(seed, max_balls, rules, count);
    for (const rank *part = ranks; part < ranks + count; part++) {
        assert_int_equal(part->joined, ranks->joined);
        assert_int_equal(part->status, BP_OK);
        if (part->joined == BP_OK)
            result_expect(&part->outcome, &wanted, seed, rules,
                          (const char *[]){"2 ranks", "3 ranks", "4 ranks"}[count - 2]);
    }
    assert_true(ranks->joined == BP_OK || ranks->joined == BP_ERROR_LIMIT);
    return ranks->joined == BP_OK;
}

static void split_worlds_match_whole_ones(void **state)
{
    (void)state;
    seed_range seeds = seeds_to_try(6 * (uint64_t)KIND_COUNT);
    uint64_t split = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        split += check_split(seed, 300, (variant)((seed / KIND_COUNT / 3 + seed) % VARIANT_COUNT),
                             2 + (int)(seed / KIND_COUNT % 3));
    assert_true(split > seeds.count * 3 / 4);
    assert_true(split < seeds.count); // some worlds have a ball that is wider than a slab
}

static void every_rule_holds_across_cuts(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < RULE_WORLDS; number++)
        assert_true(check_split(number, 0, VARIANT_RULE, 2));
}

static void slabs_start_with_equal_shares(void **state)
{
    (void)state;
    assert_true(check_split(25, 6000, VARIANT_DEFAULT, MAX_RANKS));
    for (int number = 0; number < MAX_RANKS; number++)
        assert_near((double)ranks[number].own_count, (double)ranks->outcome.count / MAX_RANKS, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_worlds_match_whole_ones),
        cmocka_unit_test(every_rule_holds_across_cuts),
        cmocka_unit_test(slabs_start_with_equal_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
