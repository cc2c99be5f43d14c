// A frame of the viewer reads back from the device only what its pixels show, and never all the balls. The mock OpenCL
// library counts the bytes.
#include "gpu/mock.h"
#include "viewer/opening.h"

enum { BALLS = 400000, SIDE = 100 };

static void no_frame_fetches_the_balls(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_frame_data frame = {0};
    open_worlds(&worlds, "gas", "balls=400k device=opencl:0", false);
    assert_ok(bp_worlds_capture(&worlds, NULL, &frame));
    double box = frame.snapshots[0].width;
    const struct {
        bp_colour_mode colour_mode;
        double zoom;
    } views[] = {{BP_COLOUR_FLOW, 1}, {BP_COLOUR_SPEED, 1}, {BP_COLOUR_SPEED, 100}};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        bp_camera camera = {{box / 2, box / 2}, views[i].zoom * SIDE / box};
        assert_ok(bp_worlds_step(&worlds));
        size_t before = mock_find()->bytes_read;
        bp_worlds_close_interval(&worlds, 1);
        assert_ok(bp_worlds_capture(
            &worlds,
            &(bp_frame_request){
                0, {camera, SIDE, SIDE, .colour_mode = views[i].colour_mode}, 7, BP_NO_WALL, .following = false},
            &frame));
        const bp_snapshot *snapshot = &frame.snapshots[0];
        assert_true(i == 0   ? snapshot->field_opacity == 1
                    : i == 1 ? snapshot->pixel_sums.columns > 0
                             : snapshot->balls.count > 0);
        assert_true(frame.trails[0].found);
        // Most of the read-back is a sample of the balls. Their positions alone would take 8 bytes a ball.
        assert_in_range(mock_find()->bytes_read - before, 1, 4 * BALLS);
    }
    bp_worlds_free_frame(&frame);
    bp_worlds_close(&worlds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_frame_fetches_the_balls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
