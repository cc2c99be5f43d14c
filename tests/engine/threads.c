// Tests what ballpit.h promises to a caller that has threads of its own. cmocka can assert only on the main thread, so
// the other threads return their results in a `job`.
#include "engine/fixture.h"

#include <pthread.h>

typedef struct job {
    bp_world *world;
    pthread_barrier_t *barrier;
    int number;
    uint64_t result;
} job;

// Runs two jobs on two new threads, and waits for both.
static void run_concurrently(void *(*work)(void *), job jobs[2])
{
    pthread_barrier_t barrier;
    pthread_t threads[2];
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 2), 0);
    for (int number = 0; number < 2; number++) {
        jobs[number].barrier = &barrier;
        jobs[number].number = number;
        assert_int_equal(pthread_create(&threads[number], NULL, work, &jobs[number]), 0);
    }
    for (int number = 0; number < 2; number++)
        assert_int_equal(pthread_join(threads[number], NULL), 0);
    pthread_barrier_destroy(&barrier);
}

// Steps a world while removing and adding balls. Returns its hash, or 0 on failure.
static uint64_t step_and_edit(bp_world *world)
{
    for (uint64_t id = 1; id <= 20; id++) {
        bp_ball ball;
        if (bp_world_step(world, 3) || bp_world_read(world, &id, 1, &ball) || bp_world_remove(world, &id, 1) ||
            bp_world_add(world, &ball, 1, NULL))
            return 0;
    }
    return bp_world_hash(world);
}

static void *step_and_edit_job(void *argument)
{
    job *own = argument;
    pthread_barrier_wait(own->barrier);
    own->result = step_and_edit(own->world);
    return NULL;
}

static void two_worlds_on_two_threads_run_as_they_do_alone(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 2; threads++) {
        job jobs[] = {{.world = fixture_gas(50, BP_BOUNDARY_WALLS)}, {.world = fixture_gas(50, BP_BOUNDARY_PERIODIC)}};
        for (int number = 0; number < 2; number++)
            assert_ok(bp_world_set_threads(jobs[number].world, threads));
        run_concurrently(step_and_edit_job, jobs);
        for (int number = 0; number < 2; number++) {
            bp_world *alone = fixture_gas(50, bp_world_get_boundary(jobs[number].world));
            assert_int_not_equal(jobs[number].result, 0);
            assert_int_equal(jobs[number].result, step_and_edit(alone));
            bp_world_destroy(alone);
            bp_world_destroy(jobs[number].world);
        }
    }
}

// Makes several kinds of read-only call, and returns a checksum of their results.
static uint64_t query(const bp_world *world)
{
    uint64_t ids[900] = {0};
    uint64_t sum = bp_world_list_ids(world, ids, COUNT_OF(ids)) + bp_world_hash(world) + ids[899];
    sum += (uint64_t)(1e6 * fixture_energy(world));
    for (int place = 0; place < 90; place++) {
        sum += bp_world_pick(world, place, place) + bp_world_query_circle(world, place, 40, 9, ids, 5) + ids[4];
        sum += bp_world_query_rectangle(world, 10, place, 30, 5, ids, 5) + ids[4];
    }
    return sum;
}

static void *query_job(void *argument)
{
    job *own = argument;
    pthread_barrier_wait(own->barrier);
    own->result = query(own->world);
    return NULL;
}

static void two_threads_may_look_at_one_world(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(30, BP_BOUNDARY_WALLS);
    for (int round = 0; round < 2; round++) {
        job jobs[] = {{.world = world}, {.world = world}};
        run_concurrently(query_job, jobs);
        assert_int_equal(jobs[0].result, query(world));
        assert_int_equal(jobs[1].result, query(world));
        assert_ok(bp_world_step(world, 5));
    }
    bp_world_destroy(world);
}

// Makes a call fail, and checks its error message after the other thread has made a different call fail.
static void *fail_job(void *argument)
{
    job *own = argument;
    bp_status status = own->number ? bp_world_set_dt(own->world, -1) : bp_world_set_squash(own->world, -1);
    pthread_barrier_wait(own->barrier);
    own->result = status == BP_ERROR_ARGUMENT && strstr(bp_error_message(), own->number ? "dt" : "squash");
    return NULL;
}

static void each_thread_has_its_own_message(void **state)
{
    (void)state;
    job jobs[] = {{.world = fixture_box(1, 1, BP_BOUNDARY_WALLS)}, {.world = fixture_box(1, 1, BP_BOUNDARY_WALLS)}};
    run_concurrently(fail_job, jobs);
    for (int number = 0; number < 2; number++) {
        assert_true(jobs[number].result);
        bp_world_destroy(jobs[number].world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_worlds_on_two_threads_run_as_they_do_alone),
        cmocka_unit_test(two_threads_may_look_at_one_world),
        cmocka_unit_test(each_thread_has_its_own_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
