// A failing device never loses a ball or leaves a wrong one. The mock OpenCL library fails each command in turn, as a
// lost device would, and refuses each buffer in turn, as a full one would.
#include "engine/fixture.h"
#include "engine/gpu/state.h"
#include "engine/measure/gather.h"
#include "engine/result.h"
#include "gpu/mock.h"

enum { COLUMNS = 9, BALLS = COLUMNS * COLUMNS, STEPS = 6 };

static mock_state *mock;

static bp_world *make_world(const char *device)
{
    bp_world *world = fixture_gas(COLUMNS, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_dt(world, 0.4));
    assert_ok(bp_world_set_substeps(world, 2));
    assert_ok(bp_world_set_gravity(world, 0, -1));
    assert_ok(bp_world_set_restitution(world, 0.9));
    assert_ok(bp_world_set_recording(world, true));
    bp_wall paddle = {.until = INFINITY, .vx = 0.5, .restitution = -1};
    assert_ok(bp_world_add_wall(world, &(bp_line){3, 0, 3, 10}, 1, 0, &paddle.id));
    assert_ok(bp_world_write_wall(world, &paddle));
    assert_ok(bp_world_set_device(world, device));
    return world;
}

// Takes six steps with measurements in between, and returns the first failure. The balls are read back after steps 2
// and 6, so a loss must roll the world back to step 0 or 2.
static bp_status step_and_measure(bp_world *world)
{
    uint64_t ids[BALLS];
    bp_status status = BP_OK;
    for (int step = 1; step <= STEPS && (status = bp_world_step(world, 1)) == BP_OK; step++) {
        if (step == 3)
            bp_world_hash(world);
        if (step == 4 && (status = bp_world_measure_overlap(world, 0, NULL, NULL, NULL)) != BP_OK)
            break;
        if (step % 4 == 2 && (status = bp_world_list_ids(world, ids, BALLS)) != BP_OK)
            break;
    }
    return status;
}

// Asserts that a world is in the state that the CPU reaches in as many steps.
static void assert_matches_cpu(bp_world *world)
{
    bp_world *twin = make_world("cpu");
    assert_ok(bp_world_step(twin, bp_world_total(world, BP_TOTAL_STEPS)));
    result results[2] = {{0}, {0}};
    assert_ok(result_finish(world, &results[0]));
    assert_ok(result_finish(twin, &results[1]));
    assert_memory_equal(&results[0], &results[1], sizeof *results);
    bp_world_destroy(twin);
}

static void a_lost_device_leaves_the_last_state_of_the_host(void **state)
{
    (void)state;
    bool seen[STEPS + 1] = {false};
    for (long command = 1;; command++) {
        bp_world *world = make_world("opencl:0");
        mock->lost_at = mock->commands + command;
        bp_status status = step_and_measure(world);
        if (status == BP_OK) {
            mock->lost_at = 0;
            bp_world_destroy(world);
            break;
        }
        assert_refused(status, BP_ERROR_DEVICE, "was lost");
        seen[bp_world_total(world, BP_TOTAL_STEPS)] = true;
        assert_refused(bp_world_step(world, 1), BP_ERROR_DEVICE, "was lost"); // there is no fallback to the CPU
        mock->lost_at = 0;
        assert_ok(bp_world_set_device(world, command % 8 ? "cpu" : "opencl:0"));
        assert_matches_cpu(world);
        assert_ok(bp_world_step(world, 2));
        assert_matches_cpu(world);
        bp_world_destroy(world);
        assert_int_equal(mock->live, 0);
    }
    assert_memory_equal(seen, ((bool[STEPS + 1]){[0] = true, [2] = true}), sizeof seen);
}

// The counters of one substep size the next one's launches. Garbage from a failed read would ask for a billion.
static void a_device_that_recovers_ignores_the_read_back_that_failed(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    bp_status status = BP_ERROR_DEVICE;
    for (long command = 1; status != BP_OK; command++) {
        assert_ok(bp_world_step(world, 1));
        mock->lost_at = mock->commands + command;
        status = bp_world_step(world, 1);
        mock->lost_at = 0;
        assert_in_range(world->gpu->large_rounds | world->gpu->contacts | world->gpu->deferred_flights, 0, 4 * BALLS);
    }
    assert_matches_cpu(world);
    bp_world_destroy(world);
}

static void a_loss_in_a_call_without_a_status_is_reported_by_the_next(void **state)
{
    (void)state;
    for (int call = 0; call < 4; call++) {
        bp_world *world = make_world("opencl:0");
        uint64_t hash = bp_world_hash(world);
        assert_ok(bp_world_step(world, 3));
        assert_ok(bp_world_set_dt(world, 0.1));
        mock->lost_at = mock->commands + 1;
        assert_int_equal(bp_world_hash(world), hash);
        assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 0);
        assert_near(bp_world_measure(world, BP_QUANTITY_TIME), 0, 0);
        bp_ball balls[BALLS] = {{.x = 1, .y = 1, .radius = 1, .mass = 1}};
        assert_refused(call == 0   ? bp_world_set_seed(world, 2)
                       : call == 1 ? bp_world_add(world, balls, 1, NULL)
                       : call == 2 ? bp_world_read_all(world, balls, BALLS)
                                   : bp_world_save(world, "never-written.ballpit"),
                       BP_ERROR_DEVICE, "back at step 0");
        fixture_assert_intact(world, BALLS);
        mock->lost_at = 0;
        assert_ok(bp_world_step(world, 2));
        assert_near(bp_world_measure(world, BP_QUANTITY_TIME), 0.8, 0);
        bp_world_destroy(world);
    }
}

static void inspecting_walls_leaves_a_loss_to_be_reported(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    assert_ok(bp_world_step(world, 1));
    mock->lost_at = mock->commands + 1;
    bp_world_hash(world);
    size_t walls = 0, lines = 0;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall); walls++)
        lines += bp_inspect_wall_detail(world, wall.id).lines != NULL;
    assert_true(walls == 5 && lines == 1);
    assert_refused(bp_inspect_device_status(world), BP_ERROR_DEVICE, "back at step 0");
    mock->lost_at = 0;
    bp_world_destroy(world);
}

// After an edit the device has no balls until the next step, so the host must do the measuring.
static void balls_are_gathered_on_the_host_after_an_edit(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    assert_ok(bp_world_step(world, 1));
    assert_ok(bp_world_add(world, &(bp_ball){.x = 1, .y = 1, .radius = 1, .mass = 1}, 1, NULL));
    bp_coloured_body balls[BALLS + 1];
    size_t found = 0;
    assert_ok(bp_gather(world, BP_GATHER_ALL, balls, COUNT_OF(balls), &found));
    assert_int_equal(found, BALLS + 1);
    bp_world_destroy(world);
}

static void a_loss_while_gathering_or_binning_is_reported_at_once(void **state)
{
    (void)state;
    for (int call = 0; call < 4; call++) {
        bp_world *world = make_world("opencl:0");
        assert_ok(bp_world_set_broadphase(world, call % 2 ? BP_BROADPHASE_ALL_PAIRS : BP_BROADPHASE_AUTO));
        assert_ok(bp_world_step(world, 1));
        mock->lost_at = mock->commands + 1;
        size_t found = 0;
        bp_cell cell;
        assert_refused(call < 2 ? bp_gather(world, BP_GATHER_ALL, NULL, 0, &found)
                                : bp_world_measure_field(world, 0, 0, 1, 1, 1, 1, &cell),
                       BP_ERROR_DEVICE, "back at step 0");
        mock->lost_at = 0;
        bp_world_destroy(world);
    }
}

static void balls_that_were_retired_on_a_lost_device_come_back(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    uint64_t hash = bp_world_hash(world);
    assert_ok(bp_world_set_lifespan(world, 1));
    assert_ok(bp_world_step(world, 4));
    assert_in_range(bp_world_count(world), 33, BALLS - 1);
    mock->lost_at = mock->commands + 1;
    assert_refused(bp_world_step(world, 1), BP_ERROR_DEVICE, "back at step 0");
    mock->lost_at = 0;
    fixture_assert_intact(world, BALLS);
    assert_int_equal(bp_world_hash(world), hash);
    assert_int_equal(bp_world_total(world, BP_TOTAL_RETIRED), 0);
    bp_world_destroy(world);
}

static void walls_go_back_with_the_balls(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    uint32_t paddle = BP_WALL_TOP + 1;
    assert_ok(bp_world_step(world, 2));
    assert_ok(bp_world_remove_wall(world, paddle));
    for (int peg = 0; peg < 20; peg++)
        assert_ok(bp_world_add_wall(world, &(bp_line){peg, 5, peg, 5}, 1, 0, NULL));
    assert_ok(bp_world_step(world, 1));
    mock->lost_at = mock->commands + 1;
    bp_world_hash(world);
    mock->lost_at = 0;
    assert_refused(bp_world_remove_wall(world, paddle), BP_ERROR_DEVICE, "back at step 0");
    assert_int_equal(bp_world_list_walls(world, NULL, 0), paddle + 1);
    assert_ok(bp_world_step(world, 3));
    assert_matches_cpu(world);
    bp_world_destroy(world);
}

static void a_lack_of_memory_loses_nothing(void **state)
{
    (void)state;
    int refusals = 0;
    for (long buffer = 1, made = 1; buffer <= made; buffer++) {
        bp_world *world = make_world("opencl:0");
        long first = mock->buffers;
        mock->refused_at = first + buffer;
        bp_status status = step_and_measure(world);
        mock->refused_at = 0;
        made = mock->buffers - first + (status != BP_OK);
        if (status != BP_OK)
            assert_refused(status, BP_ERROR_DEVICE, "too little memory");
        else // a reduction whose buffers are refused falls back to the host
            assert_matches_cpu(world);
        refusals += status != BP_OK;
        assert_ok(bp_world_step(world, 1));
        fixture_assert_intact(world, BALLS);
        bp_world_destroy(world);
        assert_int_equal(mock->live, 0);
    }
    assert_true(refusals > 20);
}

static void no_refusal_of_a_buffer_is_taken_for_a_loss(void **state)
{
    (void)state;
    static const int refusals[] = {CL_OUT_OF_RESOURCES, CL_INVALID_BUFFER_SIZE, CL_OUT_OF_HOST_MEMORY,
                                   CL_MEM_OBJECT_ALLOCATION_FAILURE};
    for (size_t i = 0; i < 2 * COUNT_OF(refusals); i++) {
        bp_world *world = make_world("opencl:0");
        mock->refusal = refusals[i / 2];
        mock->lazy = i % 2 == 0;
        mock->refused_at = mock->buffers + 3;
        assert_refused(bp_world_step(world, 1), BP_ERROR_DEVICE, "too little memory");
        mock->refused_at = 0;
        assert_ok(bp_world_step(world, 1));
        assert_matches_cpu(world);
        bp_world_destroy(world);
        assert_int_equal(mock->live, 0);
    }
}

static size_t filled_to; // the offset at which the next fill must begin

// Stands in for clEnqueueFillBuffer.
static cl_int check_fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
                         size_t size, cl_uint count, const cl_event *events, cl_event *event)
{
    (void)queue, (void)buffer, (void)pattern, (void)pattern_size, (void)count, (void)events, (void)event;
    assert_int_equal(offset, filled_to);
    assert_in_range(size, 1, 1 << 30);
    filled_to += size;
    return CL_SUCCESS;
}

static void no_fill_is_large_enough_to_hang_a_driver(void **state)
{
    (void)state;
    bp_gpu_queue queue = {.device = &(bp_opencl_device){.cl = &(bp_opencl){.EnqueueFillBuffer = check_fill}}};
    for (size_t bytes = 3U << 30; bytes <= (3U << 30) + 4; bytes += 4) {
        filled_to = 8;
        bp_gpu_queue_fill(&queue, &queue.sorted_at, 8, bytes, 0);
        assert_int_equal(filled_to, 8 + bytes);
    }
}

static void no_memory_for_more_contacts_loses_nothing(void **state)
{
    (void)state;
    enum { HEAP = 100 };
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    for (int i = 0; i < HEAP; i++)
        fixture_add(world, 50, 50, 0, 0, 1);
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_set_mode(world, BP_MODE_NONE));
    assert_ok(bp_world_set_device(world, "opencl:0"));
    assert_ok(bp_world_step(world, 3));
    assert_ok(bp_world_set_mode(world, BP_MODE_ELASTIC));
    mock->refused_at = mock->buffers + 2;
    assert_refused(bp_world_step(world, 1), BP_ERROR_DEVICE, "too little memory");
    mock->refused_at = 0;
    assert_int_equal(bp_world_total(world, BP_TOTAL_STEPS), 3);
    assert_ok(bp_world_step(world, 1));
    fixture_assert_intact(world, HEAP);
    bp_world_destroy(world);
}

static void a_refused_device_changes_nothing(void **state)
{
    (void)state;
    bp_world *world = make_world("opencl:0");
    static const char *const words[] = {"", "GPU", "opencl", "opencl:", "opencl:-1", "opencl:0 ", "opencl:12345678901"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_refused(bp_world_set_device(world, words[i]), BP_ERROR_ARGUMENT, "must be cpu, gpu, auto or opencl:N");
    assert_refused(bp_world_set_device(world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_set_device(NULL, "cpu"), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_set_device(world, "opencl:99"), BP_ERROR_DEVICE, "no device opencl:99");
    assert_refused(bp_world_set_device(world, "gpu"), BP_ERROR_DEVICE, "no GPU");
    assert_string_equal(bp_world_get_device(world), "opencl:0");
    assert_string_equal(bp_world_device_name(world), bp_device_name(0));
    assert_ok(bp_world_set_device(world, bp_world_get_device(world)));
    assert_string_equal(bp_world_device_name(NULL), "cpu");
    bp_world_destroy(world);
}

int main(void)
{
    mock = mock_find();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_device_leaves_the_last_state_of_the_host),
        cmocka_unit_test(a_device_that_recovers_ignores_the_read_back_that_failed),
        cmocka_unit_test(a_loss_in_a_call_without_a_status_is_reported_by_the_next),
        cmocka_unit_test(inspecting_walls_leaves_a_loss_to_be_reported),
        cmocka_unit_test(balls_are_gathered_on_the_host_after_an_edit),
        cmocka_unit_test(a_loss_while_gathering_or_binning_is_reported_at_once),
        cmocka_unit_test(balls_that_were_retired_on_a_lost_device_come_back),
        cmocka_unit_test(walls_go_back_with_the_balls),
        cmocka_unit_test(a_lack_of_memory_loses_nothing),
        cmocka_unit_test(no_refusal_of_a_buffer_is_taken_for_a_loss),
        cmocka_unit_test(no_fill_is_large_enough_to_hang_a_driver),
        cmocka_unit_test(no_memory_for_more_contacts_loses_nothing),
        cmocka_unit_test(a_refused_device_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
