// Tests that the library survives running out of memory. A scenario makes a fixed sequence of calls on a world. It is
// run again and again, with each of its allocations failing in turn (allocator.h). The call that fails must report
// BP_ERROR_MEMORY, lose no ball, leak nothing, and succeed when it is repeated.
#include "engine/allocator.h"
#include "engine/fixture.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 20, COUNT = COLUMNS * COLUMNS, HALF = COUNT / 2, PATH_SIZE = 64 };

typedef enum call {
    CREATE,
    ADD,
    STEP,
    READ,
    ADD_WITH_IDS,
    WRITE,
    CHANGE_SETTINGS,
    REMOVE,
    READ_ALL,
    READ_ARRAY,
    KICK,
    MEASURE_OVERLAP,
    LIST_OVERLAPS,
    UNWRAP,
    SAVE,
    LOAD
} call;

static const call calls[] = {CREATE,        ADD,    STEP,     READ,       ADD_WITH_IDS, STEP,   WRITE, CHANGE_SETTINGS,
                             STEP,          REMOVE, READ_ALL, READ_ARRAY, KICK,         UNWRAP, SAVE,  MEASURE_OVERLAP,
                             LIST_OVERLAPS, STEP,   LOAD,     STEP};

typedef struct scenario {
    bp_boundary boundary;
    bp_broadphase broadphase; // this and the threads are set part of the way through
    int threads;
    char path[PATH_SIZE];   // of the checkpoint
    bp_ball *equal, *mixed; // lattices of equal and of mixed radii; half of each is added
    bp_world *world;
} scenario;

static bp_status change_settings(const scenario *run)
{
    bp_status status = bp_world_set_restitution(run->world, 0.5);
    status = status ? status : bp_world_set_substeps(run->world, 2);
    status = status ? status : bp_world_set_lifespan(run->world, 100);
    status = status ? status : bp_world_set_recording(run->world, 1);
    status = status ? status : bp_world_set_broadphase(run->world, run->broadphase);
    return status ? status : bp_world_set_threads(run->world, run->threads);
}

// Replaces the world with the one in the checkpoint. Checks that a failed load sets its output to NULL.
static bp_status load(scenario *run)
{
    bp_world *loaded = run->world;
    bp_status status = bp_world_load(&loaded, run->path);
    assert_true(status == BP_OK ? loaded != NULL : loaded == NULL);
    if (status == BP_OK) {
        bp_world_destroy(run->world);
        run->world = loaded;
    }
    return status;
}

static bp_status make_call(scenario *run, call what)
{
    static const uint64_t ids[] = {3, 77, 150};
    static const bp_ball giant = {30, 30, 1, 0, .radius = 9, .mass = 50, .id = 5, .colour = 1, .type = 2};
    static bp_ball balls[COUNT];
    static float values[2 * COUNT];
    switch (what) {
    case CREATE:
        return bp_world_create(&run->world, 0, 0, 3 * COLUMNS, 3 * COLUMNS, run->boundary);
    case ADD:
        return bp_world_add(run->world, run->equal, HALF, NULL);
    case STEP:
        return bp_world_step(run->world, 2);
    case READ:
        return bp_world_read(run->world, ids, COUNT_OF(ids), balls);
    case ADD_WITH_IDS:
        return bp_world_add_with_ids(run->world, run->mixed + HALF, HALF);
    case WRITE:
        return bp_world_write(run->world, &giant, 1);
    case CHANGE_SETTINGS:
        return change_settings(run);
    case REMOVE:
        return bp_world_remove(run->world, ids, COUNT_OF(ids));
    case READ_ALL:
        return bp_world_read_all(run->world, balls, COUNT);
    case READ_ARRAY:
        return bp_world_read_floats(run->world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_ID, values, NULL, COUNT);
    case KICK:
        return bp_world_write_floats(run->world, BP_UPDATE_KICK, BP_ORDER_ID, values, NULL, bp_world_count(run->world));
    case MEASURE_OVERLAP:
        return bp_world_measure_overlap(run->world, 0, NULL, NULL, NULL);
    case LIST_OVERLAPS:
        return bp_world_list_overlaps(run->world, 0, &(const bp_overlap *){NULL}, &(size_t){0});
    case UNWRAP:
        return bp_world_set_unwrapping(run->world, 1);
    case SAVE:
        return bp_world_save(run->world, run->path);
    default:
        return load(run);
    }
}

// Runs the scenario while `refusals` allocations fail, from its allocation number `first` on. Once a call has failed,
// allocations succeed again and the call is repeated. Returns the final hash, or 0 if it was a step that failed, since
// that step may have been taken in part.
static uint64_t run_scenario(scenario *run, long first, long refusals)
{
    bool comparable = true;
    allocator_refuse(allocator_requests() + first, refusals);
    for (size_t index = 0; index < COUNT_OF(calls); index++) {
        size_t count = run->world ? bp_world_count(run->world) : 0;
        uint64_t hash = run->world ? bp_world_hash(run->world) : 0;
        bp_status status = make_call(run, calls[index]);
        if (status == BP_OK)
            continue;
        allocator_refuse(0, 0);
        assert_refused(status, BP_ERROR_MEMORY, "memory");
        if (calls[index] == CREATE)
            assert_null(run->world);
        else
            fixture_assert_intact(run->world, count);
        if (calls[index] == STEP)
            comparable = false;
        else if (run->world && bp_world_hash(run->world) != hash)
            fail_msg("call %zu changed the world, though request %ld was refused", index, first);
        assert_ok(make_call(run, calls[index]));
    }
    allocator_refuse(0, 0);
    uint64_t hash = comparable ? bp_world_hash(run->world) : 0;
    assert_int_equal(bp_world_count(run->world), COUNT - 3);
    bp_world_destroy(run->world);
    run->world = NULL;
    return hash;
}

// Runs the scenario twice for each of its allocations: once with only that one failing, and once with the later ones
// failing too.
static void check_each_failure(scenario run)
{
    fixture_lattice lattice = {COLUMNS, COLUMNS, .spacing = 3, .speed = 2, .seed = 1};
    run.equal = fixture_lattice_balls(lattice);
    lattice.radius_spread = 0.4;
    run.mixed = fixture_lattice_balls(lattice);
    for (size_t index = 0; index < COUNT; index++)
        run.mixed[index].id = (uint64_t)index << 30;
    (void)snprintf(run.path, sizeof run.path, "out_of_memory_%ld.ballpit", (long)getpid());

    long start = allocator_requests();
    uint64_t wanted = run_scenario(&run, 0, 0);
    long requests = allocator_requests() - start;
    assert_true(requests > (long)COUNT_OF(calls));
    for (long first = 0; first < requests; first++) {
        for (int persistent = 0; persistent < 2; persistent++) {
            long bytes = allocator_bytes();
            uint64_t hash = run_scenario(&run, first, persistent ? LONG_MAX : 1);
            if (hash != 0 && hash != wanted)
                fail_msg("refusing request %ld changed the outcome", first);
            if (allocator_bytes() > bytes)
                fail_msg("refusing request %ld leaked %ld bytes", first, allocator_bytes() - bytes);
        }
    }
    assert_int_equal(remove(run.path), 0);
    free(run.equal);
    free(run.mixed);
}

static void a_walled_world_survives_each_failure(void **state)
{
    (void)state;
    check_each_failure((scenario){.boundary = BP_BOUNDARY_WALLS, .broadphase = BP_BROADPHASE_ALL_PAIRS, .threads = 1});
}

static void a_periodic_world_on_threads_survives_each_failure(void **state)
{
    (void)state;
    check_each_failure((scenario){.boundary = BP_BOUNDARY_PERIODIC, .broadphase = BP_BROADPHASE_HASH, .threads = 2});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walled_world_survives_each_failure),
        cmocka_unit_test(a_periodic_world_on_threads_survives_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
