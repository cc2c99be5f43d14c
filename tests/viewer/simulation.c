// Tests the simulation thread: its pacing, its single steps and its errors. These tests play the part of the window.
#include "viewer/simulation.h"
#include "base/platform.h"
#include "opening.h"

#include <time.h>

#define PATIENCE 300 // seconds; it only turns a hang into a failure

static const bp_frame_request request = {
    .snapshot_view = {{{20, 20}, 0.5}, 64, 64, .colour_mode = BP_COLOUR_FLOW}, .inspected_ball = 1, .following = true};

static void wake_nobody(void)
{
}

static const bp_frame_data *await_frame(bp_simulation *simulation)
{
    for (double start = bp_platform_seconds(); bp_platform_seconds() < start + PATIENCE;) {
        bool fresh;
        const bp_frame_data *frame = bp_simulation_latest_frame(simulation, &fresh);
        if (fresh)
            return frame;
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    fail_msg("no frame came");
    return NULL;
}

static uint64_t hash_after(const char *settings, uint64_t steps)
{
    bp_options options = bp_options_default();
    bp_start start;
    assert_ok(bp_options_set_all(&options, settings));
    assert_ok(bp_builtin_start("gas", &options, &start));
    assert_ok(bp_world_step(start.world, steps));
    uint64_t hash = bp_world_hash(start.world);
    bp_world_destroy(start.world);
    return hash;
}

static void watching_at_any_pace_never_changes_the_run(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_simulation *simulation;
    open_worlds(&worlds, "gas", "balls=500 threads=1 warmup=7 speeds=maxwell", true);
    assert_ok(bp_simulation_start(&simulation, &worlds, (bp_pacing){false, 8}, &request, 100, wake_nobody));
    for (int look = 0; !await_frame(simulation)->finished; look++) {
        bp_simulation_set_pacing(simulation, (bp_pacing){look % 3 == 0, 4 + look % 20});
        bp_simulation_step(simulation, false);
    }
    assert_ok(bp_simulation_stop(simulation));
    assert_int_equal(bp_world_hash(worlds.starts[0].world), hash_after("balls=500 threads=1", 107));
    assert_int_equal(bp_world_hash(worlds.starts[1].world), hash_after("balls=500 threads=1 mode=swap", 107));
    bp_worlds_close(&worlds);
}

static void time_never_runs_ahead_of_the_clock(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_simulation *simulation;
    open_worlds(&worlds, "classic-elastic", "threads=1", false);
    double start = bp_platform_seconds();
    assert_ok(bp_simulation_start(&simulation, &worlds, (bp_pacing){false, 2}, &request, 30, wake_nobody));
    const bp_frame_data *frame;
    do {
        frame = await_frame(simulation);
        assert_true((double)frame->snapshots[0].steps <= 1 + 120 * (bp_platform_seconds() - start));
    } while (!frame->finished);
    assert_ok(bp_simulation_stop(simulation));
    bp_worlds_close(&worlds);
}

static void engine_that_cannot_keep_up_says_so(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_simulation *simulation;
    open_worlds(&worlds, "gas", "balls=2000 threads=1", false);
    assert_ok(bp_simulation_start(&simulation, &worlds, (bp_pacing){false, 1e6}, &request, UINT64_MAX, wake_nobody));
    const bp_frame_data *frame;
    do
        frame = await_frame(simulation);
    while (frame->slowdown == 0);
    assert_true(frame->slowdown >= 0.99 * frame->readouts[0].step_seconds * 60e6);
    assert_true(frame->readouts[0].collisions_per_second > 0);
    assert_ok(bp_simulation_stop(simulation));
    bp_worlds_close(&worlds);
}

static void paused_world_takes_single_steps_and_restarts(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_simulation *simulation;
    open_worlds(&worlds, "gas", "balls=100 threads=1", false);
    assert_ok(bp_simulation_start(&simulation, &worlds, (bp_pacing){true, 1}, &request, UINT64_MAX, wake_nobody));
    for (int step = 0; step < 3; step++)
        bp_simulation_step(simulation, false);
    while (await_frame(simulation)->snapshots[0].steps != 3)
        continue;
    bp_simulation_edit(simulation, &(bp_edit){.kind = BP_EDIT_RESTART});
    assert_ok(bp_simulation_stop(simulation));
    assert_int_equal(bp_world_hash(worlds.starts[0].world), hash_after("balls=100", 0));
    bp_worlds_close(&worlds);
}

static void failed_step_stops_the_run_and_is_reported(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_simulation *simulation;
    open_worlds(&worlds, "gas", "balls=100 threads=1", false);
    assert_ok(bp_world_set_dt(worlds.starts[0].world, 1e14));
    assert_ok(bp_simulation_start(&simulation, &worlds, (bp_pacing){false, 1}, &request, UINT64_MAX, wake_nobody));
    const bp_frame_data *frame;
    do
        frame = await_frame(simulation);
    while (!frame->failed);
    assert_non_null(strstr(frame->notice, "substeps"));
    assert_refused(bp_simulation_stop(simulation), BP_ERROR_LIMIT, "substeps");
    bp_worlds_close(&worlds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(watching_at_any_pace_never_changes_the_run),
                                       cmocka_unit_test(time_never_runs_ahead_of_the_clock),
                                       cmocka_unit_test(engine_that_cannot_keep_up_says_so),
                                       cmocka_unit_test(paused_world_takes_single_steps_and_restarts),
                                       cmocka_unit_test(failed_step_stops_the_run_and_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
