// Tests that the colour maps can be read with any colour blindness, and that they clamp their argument.
#include "render/colour.h"
#include "support/check.h"

// If each kind of cone sees a map grow steadily lighter, the map stays readable when another kind is missing. Blue
// cones add almost nothing to lightness, so they are left out. The weights are Hunt, Pointer and Estevez's, for sRGB.
// The map of vorticity is darkest in the middle, so it is not tested.
static void map_grows_lighter_for_red_and_green_cones_alike(void **state)
{
    (void)state;
    static const double cones[][3] = {{0.314, 0.640, 0.046}, {0.155, 0.758, 0.087}};
    for (size_t trial = 0; trial < 2 * (size_t)BP_COLOUR_VORTICITY; trial++) {
        size_t cone = trial % 2;
        double last = 0;
        for (int level = 0; level <= 16; level++) {
            uint32_t colour = bp_colour_map((bp_colour_mode)(trial / 2), level / 16.0);
            double light = 0;
            for (int channel = 0; channel < 3; channel++)
                light += cones[cone][channel] * bp_colour_to_linear(bp_colour_channel(colour, channel) / 255.0);
            assert_true(light > 1.05 * last);
            last = light;
        }
    }
}

static void map_stops_at_its_ends(void **state)
{
    (void)state;
    assert_int_equal(bp_colour_map(BP_COLOUR_SPEED, -3), bp_colour_map(BP_COLOUR_SPEED, 0));
    assert_int_equal(bp_colour_map(BP_COLOUR_SPEED, NAN), bp_colour_map(BP_COLOUR_SPEED, 0));
    assert_int_equal(bp_colour_map(BP_COLOUR_SPEED, INFINITY), bp_colour_map(BP_COLOUR_SPEED, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(map_grows_lighter_for_red_and_green_cones_alike),
                                       cmocka_unit_test(map_stops_at_its_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
