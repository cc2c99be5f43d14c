// Tests of the plain gas: its counts, packings and distributions, its recorded hashes, and the limits that it states.
#include "starts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double speed_squared(const bp_ball *ball)
{
    return ball->vx * ball->vx + ball->vy * ball->vy;
}

// Checks that N balls have a kinetic energy of (N - 1) kT, and no momentum.
static void assert_temperature(const sample *built, double temperature)
{
    const bp_world *world = built->start.world;
    double energy = (double)(built->count - 1) * temperature;
    assert_near(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY), energy, 2e-7 * energy);
    double momenta = 0;
    for (size_t index = 0; index < built->count; index++)
        momenta += built->balls[index].mass * sqrt(speed_squared(&built->balls[index]));
    assert_near(bp_world_measure(world, BP_QUANTITY_MOMENTUM_X), 0, 1e-7 * momenta);
    assert_near(bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y), 0, 1e-7 * momenta);
}

static void the_default_scene_is_the_reference_gas(void **state)
{
    (void)state;
    sample gas = sample_builtin("gas", "");
    assert_int_equal(gas.count, 10000);
    assert_near(gas.box[0], gas.box[1], 0);
    assert_near(sample_packing(&gas), 0.3, 1e-12);
    assert_apart(&gas);
    assert_temperature(&gas, 1);
    double fourth_moment = 0;
    double id_with_height = 0;
    for (size_t index = 0; index < gas.count; index++) {
        const bp_ball *ball = &gas.balls[index];
        assert_true(ball->id == index + 1 && ball->radius == 1 && ball->mass == 1);
        fourth_moment += speed_squared(ball) * speed_squared(ball) / 1e4;
        id_with_height += 12 * ((double)index / 1e4 - 0.5) * (ball->y / gas.box[1] - 0.5) / 1e4;
    }
    assert_near(fourth_moment / 4, 2, 0.08); // four standard errors, as below
    assert_near(id_with_height, 0, 0.04);
    sample_free(&gas);
}

static uint64_t hash_of(const char *name, const char *typed)
{
    bp_start start;
    bp_options options = typed_options(typed);
    assert_ok(bp_builtin_start(name, &options, &start));
    uint64_t hash = bp_world_hash(start.world);
    bp_world_destroy(start.world);
    return hash;
}

static void the_seed_changes_a_start_and_threads_do_not(void **state)
{
    (void)state;
    uint64_t hash = hash_of("brownian", "balls=120k mass=1:3 threads=1");
    assert_int_equal(hash, hash_of("brownian", "balls=120k mass=1:3 threads=3"));
    assert_int_not_equal(hash_of("gas", "balls=100"), hash_of("gas", "balls=100 seed=4294967297"));
}

// These hashes hold on every machine and compiler. A commit that changes one says why.
static void starts_have_their_recorded_hashes(void **state)
{
    (void)state;
    static const struct {
        const char *name, *typed;
        uint64_t hash;
    } recorded[] = {
        {"gas", "", 0x3d9f70eaab361923},
        {"jammed", "", 0xe7ace467194f24cb},
        {"mixed", "balls=1000 packing=0.75 mass=1+4 speeds=equal", 0x6c920b38b0898675},
        {"power-law", "balls=2000", 0xcd41b5db750abbf0},
    };
    for (size_t row = 0; row < sizeof recorded / sizeof *recorded; row++) {
        uint64_t hash = hash_of(recorded[row].name, recorded[row].typed);
        if (hash != recorded[row].hash)
            fail_msg("%s %s: 0x%016" PRIx64, recorded[row].name, recorded[row].typed, hash);
    }
}

static void every_small_count_is_built_exactly(void **state)
{
    (void)state;
    for (size_t count = 2; count < 150; count++) {
        char typed[100];
        (void)snprintf(typed, sizeof typed, "balls=%zu boundary=%s speeds=%s", count,
                       bp_options_choice_name(BP_OPTION_BOUNDARY, (int)(count / 2 % 4)),
                       count % 4 < 2 ? "equal" : "maxwell");
        sample gas = sample_builtin("gas", typed);
        assert_int_equal(gas.count, count);
        assert_apart(&gas);
        assert_temperature(&gas, 1);
        for (size_t index = 0; index < count && count % 4 < 2; index++)
            assert_near(speed_squared(&gas.balls[index]), speed_squared(gas.balls), 1e-6);
        sample_free(&gas);
    }
}

static void a_mixture_has_exact_proportions_at_one_temperature(void **state)
{
    (void)state;
    sample gas = sample_builtin("mixed", "mass=1+4 temperature=2.5");
    assert_temperature(&gas, 2.5);
    double count[2] = {0};
    double energy[2] = {0};
    double radius[2] = {0};
    for (const bp_ball *ball = gas.balls; ball < gas.balls + gas.count; ball++) {
        count[ball->mass == 4]++;
        energy[ball->mass == 4] += ball->mass * speed_squared(ball) / 2;
        radius[ball->mass == 4] += ball->radius;
    }
    assert_near(count[1], 5000, 0);
    assert_near(energy[1] / energy[0], 1, 0.08);
    assert_near(radius[1] / radius[0], 1, 0.033);
    sample_free(&gas);

    gas = sample_builtin("gas", "mass=1+4 speeds=equal");
    for (size_t index = 0; index < gas.count; index++)
        assert_near(speed_squared(&gas.balls[index]), 2 * 9999 / 25000.0, 1e-6);
    sample_free(&gas);
}

static void radii_follow_a_power_law_and_mass_their_area(void **state)
{
    (void)state;
    sample gas = sample_builtin("power-law", "balls=10k");
    assert_apart(&gas);
    assert_temperature(&gas, 1);
    assert_near(sample_packing(&gas), 0.3, 1e-7);
    double above[2] = {0};
    for (const bp_ball *ball = gas.balls; ball < gas.balls + gas.count; ball++) {
        assert_near(ball->mass / (ball->radius * ball->radius), 1, 1e-6);
        above[0] += ball->radius > 2;
        above[1] += ball->radius > 10;
    }
    assert_near(above[0], 2499, 1); // the fraction above r is (r^-2 - 100^-2) / (1 - 100^-2)
    assert_near(above[1], 99, 1);
    sample_free(&gas);
}

static void dense_packings_have_the_asked_count_and_no_overlap(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "balls=10k packing=0.9",
        "balls=1000 packing=0.9 boundary=periodic",
        "balls=1000 packing=0.88 boundary=periodic-x",
        "balls=1000 packing=0.88 boundary=periodic-y",
        "balls=6 packing=0.78 boundary=periodic-x",
        "balls=500 packing=0.75 radius=1+1.4 boundary=periodic-y",
        "balls=997 packing=0.85",
        "balls=2 packing=0.785",
        "balls=7 packing=0.785",
        "balls=6 packing=0.78 boundary=periodic",
        "balls=20 packing=0.75 radius=0.5:1.5",
        "balls=2304 packing=0.68 boundary=periodic",
        "balls=10k packing=0.88 radius=0.995:1.005",
        "balls=3000 packing=0.8 radius=0.5:1.5",
        "balls=100 packing=0.75 radius=0.8:1.2",
        "balls=2000 packing=0.78 radius=1+1.4 boundary=periodic",
        "balls=3000 packing=0.75 radius=1:30 radius-power=-3",
        "balls=2000 packing=0.75 radius=1e-9:2e-9",
    };
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        sample gas = sample_builtin("gas", cases[row]);
        bp_options typed = typed_options(cases[row]);
        assert_int_equal(gas.count, typed.balls);
        assert_near(sample_packing(&gas), typed.packing, 1e-6);
        assert_apart(&gas);
        sample_free(&gas);
    }
}

// Reads the number that follows these words in the error message, and tries a scene with it.
static bp_status try_stated_limit(const char *words, const char *typed, const char *option, double excess)
{
    const char *limit = strstr(bp_error_message(), words);
    assert_non_null(limit);
    char text[100];
    (void)snprintf(text, sizeof text, "%s %s=%.8g", typed, option, strtod(limit + strlen(words), NULL) + excess);
    return try_builtin("gas", text);
}

static void what_cannot_fit_is_refused_with_the_true_limit(void **state)
{
    (void)state;
    assert_refused(try_builtin("gas", "balls=1000 packing=0.9"), BP_ERROR_LIMIT, "--packing 0.9 is too dense");
    assert_refused(try_stated_limit("one radius is ", "balls=1000", "packing", 2e-4), BP_ERROR_LIMIT, "too dense");
    assert_ok(try_stated_limit("one radius is ", "balls=1000", "packing", 0));

    assert_refused(try_builtin("gas", "balls=1 packing=0.8"), BP_ERROR_LIMIT, "1 ball is 0.7853");
    assert_refused(try_builtin("gas", "balls=2 packing=0.9 boundary=periodic"), BP_ERROR_LIMIT, "is 0.3926");

    assert_refused(try_builtin("corner", "box=51x37"), BP_ERROR_LIMIT, "balls do not fit");
    assert_refused(try_builtin("gas", "box=51x37"), BP_ERROR_LIMIT, "--balls or --packing sets how many");
    assert_refused(try_builtin("gas", "box=51x37"), BP_ERROR_LIMIT, "10000 balls do not fit");
    assert_refused(try_stated_limit("limit there is ", "box=51x37", "balls", 1), BP_ERROR_LIMIT, "do not fit");
    assert_ok(try_stated_limit("limit there is ", "box=51x37", "balls", 0));

    assert_refused(try_builtin("mixed", "packing=0.85"), BP_ERROR_LIMIT, "is 0.8");
    assert_refused(try_builtin("mixed", "balls=5 packing=0.8"), BP_ERROR_LIMIT, "do not fit");
    assert_refused(try_builtin("gas", "box=1e7x1e7"), BP_ERROR_LIMIT, "2^21");
    assert_refused(try_builtin("gas", "box=1e6x1e6 packing=0.3"), BP_ERROR_LIMIT, "--balls");
}

static void any_three_of_balls_packing_box_and_radius_decide_the_fourth(void **state)
{
    (void)state;
    static const struct {
        const char *name, *typed;
        size_t count;
        double packing;
    } cases[] = {{"gas", "box=100x50 packing=0.5", 796, 0.5},
                 {"gas", "box=10000x10", 10000, 0.31416},
                 {"gas", "box=1x1 packing=0.5 balls=100", 100, 0.5},
                 {"dense", "box=100x100 balls=100", 100, 0.031416},
                 {"mixed", "box=1x1 packing=0.5 balls=100", 100, 0.5},
                 {"pile", "box=300x200 packing=0.4 balls=300", 300, 0.4},
                 {"jammed", "balls=1000", 1000, 0.8909},
                 {"jammed", "box=200x100", 5643, 0.8864},
                 {"dense", "box=100x100", 1910, 0.6},
                 {"gas", "box=2x2 balls=1", 1, 0.7854},
                 {"gas", "balls=0", 0, 0}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        sample gas = sample_builtin(cases[row].name, cases[row].typed);
        assert_int_equal(gas.count, cases[row].count);
        assert_near(sample_packing(&gas), cases[row].packing, 2e-4);
        assert_apart(&gas);
        sample_free(&gas);
    }
    assert_refused(try_builtin("gas", "box=1x1 packing=0.5 balls=100 radius=0.01"), BP_ERROR_ARGUMENT, "cannot all");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_scene_is_the_reference_gas),
        cmocka_unit_test(the_seed_changes_a_start_and_threads_do_not),
        cmocka_unit_test(starts_have_their_recorded_hashes),
        cmocka_unit_test(every_small_count_is_built_exactly),
        cmocka_unit_test(a_mixture_has_exact_proportions_at_one_temperature),
        cmocka_unit_test(radii_follow_a_power_law_and_mass_their_area),
        cmocka_unit_test(dense_packings_have_the_asked_count_and_no_overlap),
        cmocka_unit_test(what_cannot_fit_is_refused_with_the_true_limit),
        cmocka_unit_test(any_three_of_balls_packing_box_and_radius_decide_the_fourth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
