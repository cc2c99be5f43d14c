// An OpenCL device gives the same bits as the all-pairs reference, or as the CPU back end where that would be too slow.
// BALLPIT_DEVICE names the device, and BALLPIT_SEEDS=FIRST,COUNT tries other random worlds.
#include "engine/fixture.h"
#include "engine/measure/field.h"
#include "engine/measure/gather.h"
#include "engine/measure/reduce.h"
#include "engine/result.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *device;

static result run(bp_world *world, int steps)
{
    result outcome = {0};
    assert_ok(result_step(world, steps, &outcome));
    assert_ok(result_finish(world, &outcome));
    return outcome;
}

// Steps two equal worlds, one on the host and one on the device, asserts that their results are the same, and destroys
// them. Returns the device's statistics. The seed and the rules only label a failure.
static bp_work_stats check(bp_world *on_host, bp_world *on_device, int steps, uint64_t seed, variant rules)
{
    result wanted = run(on_host, steps);
    assert_ok(bp_world_set_device(on_device, device));
    bool few = bp_world_count(on_device) <= 32;
    result got = run(on_device, steps);
    result_expect(&got, &wanted, seed, rules, device);
    bp_work_stats work = bp_inspect_work(on_device);
    assert_true(few || bp_world_count(on_device) <= 32 || work.device_bytes > 0); // the CPU steps up to 32 balls

    assert_ok(bp_world_set_device(on_device, "cpu"));
    assert_int_equal(bp_world_hash(on_device), wanted.hash);
    bp_world_destroy(on_host);
    bp_world_destroy(on_device);
    return work;
}

static bp_work_stats check_seed(uint64_t seed, size_t max_balls, variant rules, int steps, bp_broadphase broadphase)
{
    bp_world *on_host = result_world(seed, max_balls, rules);
    assert_ok(bp_world_set_broadphase(on_host, broadphase));
    assert_ok(bp_world_set_threads(on_host, 1));
    return check(on_host, result_world(seed, max_balls, rules), steps, seed, rules);
}

static void small_worlds_match_all_pairs(void **state)
{
    (void)state;
    seed_range seeds = seeds_to_try(4 * (uint64_t)KIND_COUNT);
    bool hashed = false;
    bool several_levels = false;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        for (variant rules = 0; rules < VARIANT_COUNT; rules++) {
            bp_work_stats work =
                check_seed(seed, 200, rules, result_affordable_steps(seed, 200, rules, 20), BP_BROADPHASE_ALL_PAIRS);
            hashed |= work.broadphase == BP_BROADPHASE_HASH && work.sorts > 0;
            several_levels |= work.levels > 1;
        }
    assert_true(seeds.count < KIND_COUNT || (hashed && several_levels));
}

static void every_rule_matches_all_pairs(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < RULE_WORLDS; number++)
        check_seed(number, 0, VARIANT_RULE, rule_worlds[number].steps, BP_BROADPHASE_ALL_PAIRS);
}

// These worlds need many work groups, have rounds too large for one, and overflow the buffers of contacts and events.
static void large_worlds_match_the_cpu(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {12, 13, 14, 17, 18, 19};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        check_seed(seeds[i], seeds[i] == 14 ? 120000 : 12000, i % 2 ? VARIANT_DEFAULT : VARIANT_DRAWN, 1 + (i != 2),
                   BP_BROADPHASE_AUTO);
}

static bp_world *pile(void)
{
    bp_world *world = fixture_box(62, 80, BP_BOUNDARY_WALLS);
    fixture_add_lattice(
        world,
        (fixture_lattice){.columns = 28, .rows = 14, .spacing = 2.2, .radius_spread = 0.1, .speed = 0.3, .seed = 5});
    assert_ok(bp_world_set_gravity(world, 0, -3));
    assert_ok(bp_world_set_restitution(world, 0.2));
    assert_ok(bp_world_set_wall_restitution(world, 0.2));
    return world;
}

static void a_pile_on_springs_matches_the_cpu(void **state)
{
    (void)state;
    bp_world *worlds[2] = {pile(), pile()};
    for (int i = 0; i < 2; i++)
        assert_ok(bp_world_step(worlds[i], 200));
    uint64_t pairs = 0;
    assert_ok(bp_world_measure_overlap(worlds[0], 0, &pairs, NULL, NULL));
    assert_true(pairs > bp_world_count(worlds[0])); // only springs leave so many overlaps
    check(worlds[0], worlds[1], 20, 0, VARIANT_DEFAULT);
}

// Makes slow balls with a huge one on top. The first substep pushes those inside it a long way, so they drift farther
// from their cells than the host can predict from their speeds.
static bp_world *burst(void)
{
    bp_world *world = fixture_box(400, 400, BP_BOUNDARY_PERIODIC);
    fixture_add_lattice(world, (fixture_lattice){.columns = 40, .rows = 40, .spacing = 10, .speed = 0.01, .seed = 3});
    assert_ok(bp_world_add(world, &(bp_ball){.x = 10, .y = 390, .radius = 99, .mass = 1e6}, 1, NULL));
    assert_ok(bp_world_set_substeps(world, 1));
    return world;
}

static void a_stale_order_is_sorted_before_it_is_searched(void **state)
{
    (void)state;
    // Two sorts are always made: the first, and that of the search for overlaps.
    assert_true(check(burst(), burst(), 4, 0, VARIANT_DEFAULT).sorts > 2);
}

static void balls_are_retired_as_on_the_cpu_until_none_is_left(void **state)
{
    (void)state;
    static const int steps[] = {8, 60};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        bp_world *worlds[2];
        for (int twin = 0; twin < 2; twin++) {
            worlds[twin] = fixture_gas(12, BP_BOUNDARY_WALLS);
            fixture_add(worlds[twin], 0.2, 5, -1, 0, 0.1); // steps need fewer substeps once this ball retires
            assert_ok(bp_world_set_lifespan(worlds[twin], 1));
            assert_ok(bp_world_set_dt(worlds[twin], 0.5));
            assert_ok(bp_world_set_gravity(worlds[twin], 0, -1));
        }
        check(worlds[0], worlds[1], steps[i], 0, VARIANT_DEFAULT);
    }
}

static void every_reduction_matches_the_cpu(void **state)
{
    (void)state;
    bp_world *worlds[2] = {result_world(1, 3000, VARIANT_DEFAULT), result_world(1, 3000, VARIANT_DEFAULT)};
    assert_ok(bp_world_set_device(worlds[1], device));
    for (int i = 0; i < 2; i++) {
        assert_ok(bp_world_set_gravity(worlds[i], 0.5, -1));
        assert_ok(bp_world_step(worlds[i], 1));
    }
    for (int number = 0; number < 2 * BP_REDUCTION_KINDS; number++) {
        static int64_t histograms[2][BP_MAX_HISTOGRAM_BINS];
        bp_reduction reduction = {.kind = number / 2,
                                  .drift = {0, 3},
                                  .mass_above = 0.5,
                                  .mass_up_to = 2,
                                  .type = 0,
                                  .lifespan = 2,
                                  .speed_squared = 1,
                                  .temperature = 40,
                                  .bin_width = 1,
                                  .bins = number % 2 * BP_MAX_HISTOGRAM_BINS};
        bp_reduction_result results[2];
        for (int i = 0; i < 2; i++)
            results[i] = bp_reduce(worlds[i], reduction, histograms[i]);
        assert_memory_equal(&results[0], &results[1], sizeof *results);
        assert_memory_equal(histograms[0], histograms[1], sizeof *histograms);
    }
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
}

static int by_id(const void *one, const void *other)
{
    return ((const bp_coloured_body *)one)->body.id < ((const bp_coloured_body *)other)->body.id ? -1 : 1;
}

typedef struct pictures {
    bp_cell field[7 * 5];
    uint32_t colour_cells[BP_PALETTE_COLLISION + 1][7 * 5][BP_COLOUR_CELL_TERMS];
    size_t gathered;
    bp_coloured_body balls[600];
} pictures;

static void take_pictures(bp_world *world, pictures *taken)
{
    double x, y, width, height;
    bp_world_get_box(world, &x, &y, &width, &height);
    assert_ok(bp_world_measure_field(world, x - width / 9, y, width, 0.8 * height, 7, 5, taken->field));
    bp_binning binning = {.cell_size = {width / 8, height / 5},
                          .cells = {7, 5},
                          .radius_limit = (float)(width / 20),
                          .has_colour_cells = true,
                          .palette = {.gain = 0.1F, .substep = (uint32_t)bp_world_total(world, BP_TOTAL_SUBSTEPS)}};
    for (uint32_t level = 0; level < 256; level++)
        binning.palette.light[level] = 1 + 4 * level;
    for (; binning.palette.colour_by <= BP_PALETTE_COLLISION; binning.palette.colour_by++)
        assert_ok(bp_field_bin(world, &binning, taken->colour_cells[binning.palette.colour_by]));
    bp_gather_filter corner = {{0.1 * width, 0.9 * height}, {width / 3, height / 3}, .id = BP_ANY_ID};
    assert_ok(bp_gather(world, corner, taken->balls, COUNT_OF(taken->balls), &taken->gathered));
    qsort(taken->balls, taken->gathered, sizeof *taken->balls, by_id);
}

static void fields_and_pictures_match_the_cpu(void **state)
{
    (void)state;
    size_t gathered = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        static pictures taken[2];
        for (int twin = 0; twin < 2; twin++) {
            bp_world *world = result_world(seed, COUNT_OF(taken->balls), VARIANT_DEFAULT);
            bp_instrument_track_touches(world, true);
            assert_ok(bp_world_set_device(world, twin ? device : "cpu"));
            assert_ok(bp_world_step(world, 3));
            take_pictures(world, &taken[twin]);
            bp_world_destroy(world);
        }
        assert_memory_equal(&taken[0], &taken[1], offsetof(pictures, balls));
        for (size_t i = 0; i < taken->gathered; i++, gathered++) {
            const bp_coloured_body *wanted = &taken[0].balls[i], *got = &taken[1].balls[i];
            assert_true(got->body.id == wanted->body.id && got->colour == wanted->colour);
            assert_memory_equal(got->body.position, wanted->body.position, sizeof got->body.position);
        }
    }
    assert_true(gathered > 100);
}

// Does one of six things that a caller might do between two steps.
static void edit_world(bp_world **world, int turn)
{
    bp_ball *balls = fixture_read_all(*world);
    bp_ball ball = balls[bp_world_count(*world) / 2];
    free(balls);
    char path[] = "checkpoint-XXXXXX";
    switch (turn % 6) {
    case 0:
        ball.vx = -ball.vx;
        ball.radius *= 0.9;
        ball.type = 7;
        assert_ok(bp_world_write(*world, &ball, 1));
        break;
    case 1:
        assert_ok(bp_world_remove(*world, &ball.id, 1));
        break;
    case 2:
        assert_ok(bp_world_add(*world, &ball, 1, NULL));
        break;
    case 3:
        assert_ok(bp_world_set_restitution(*world, 0.8));
        assert_ok(bp_world_add_wall(*world, &(bp_line){ball.x, ball.y, ball.x + 5, ball.y + 1}, 1, 0, NULL));
        break;
    case 4:
        assert_true(bp_world_query_circle(*world, ball.x, ball.y, 0, NULL, 0) > 0);
        break;
    default:
        close(mkstemp(path));
        assert_ok(bp_world_step(*world, 1));
        assert_ok(bp_world_save(*world, path));
        bp_world_destroy(*world);
        assert_ok(bp_world_load(world, path));
        assert_int_equal(remove(path), 0);
    }
}

static void edits_checkpoints_and_changes_of_device_change_nothing(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {0, 1, 5, 6, 7};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        result results[2];
        for (int changing = 0; changing < 2; changing++) {
            bp_world *world = result_world(seeds[i], 400, VARIANT_DEFAULT);
            assert_ok(bp_world_set_substeps(world, 2));
            for (int turn = 0; turn < 14; turn++) {
                if (changing && (turn % 5 < 2 || turn % 6 == 0))
                    assert_ok(bp_world_set_device(world, turn % 5 == 0 && turn % 6 ? "cpu" : device));
                assert_ok(bp_world_step(world, 2));
                edit_world(&world, turn);
            }
            results[changing] = run(world, 2);
            bp_world_destroy(world);
        }
        result_expect(&results[1], &results[0], seeds[i], VARIANT_DEFAULT, "changing device");
    }
}

static void too_deep_a_heap_is_refused_as_on_the_cpu(void **state)
{
    (void)state;
    enum { BALLS = 1600 };
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    for (int i = 0; i < BALLS; i++)
        fixture_add(world, 50, 50, 0, 0, 1);
    assert_ok(bp_world_set_device(world, device));
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "heaped too deeply");
    assert_refused(bp_world_measure_overlap(world, 0, NULL, NULL, NULL), BP_ERROR_LIMIT, "heaped too deeply");
    fixture_assert_intact(world, BALLS);
    bp_world_destroy(world);
}

int main(void)
{
    device = getenv("BALLPIT_DEVICE") ? getenv("BALLPIT_DEVICE") : "opencl:0";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_match_all_pairs),
        cmocka_unit_test(every_rule_matches_all_pairs),
        cmocka_unit_test(large_worlds_match_the_cpu),
        cmocka_unit_test(a_pile_on_springs_matches_the_cpu),
        cmocka_unit_test(a_stale_order_is_sorted_before_it_is_searched),
        cmocka_unit_test(balls_are_retired_as_on_the_cpu_until_none_is_left),
        cmocka_unit_test(every_reduction_matches_the_cpu),
        cmocka_unit_test(fields_and_pictures_match_the_cpu),
        cmocka_unit_test(edits_checkpoints_and_changes_of_device_change_nothing),
        cmocka_unit_test(too_deep_a_heap_is_refused_as_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
