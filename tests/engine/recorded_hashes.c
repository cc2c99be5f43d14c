// Tests that results never change by accident. The back ends share the code of the rules, so comparing them with each
// other cannot notice a change of a rule. This file records the final hash of one random world of each kind, and of
// each world of rule_worlds.h. Every compiler, processor and instruction set must give these hashes, and a commit that
// changes one must say why.
//
// BALLPIT_DEVICE names a device to run on, and BALLPIT_THREADS sets the threads for the random worlds. Defining
// PUBLIC_CALLS_ONLY leaves out the rule worlds, whose checks read the engine's internals, so that the test can link
// with the shared library.
#include "engine/random_world.h"
#include "engine/rule_worlds.h"
#include "support/check.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    uint64_t seed, hash;
} random_hashes[] = {
    {12, 0xa60e14195884af25U}, // gas
    {25, 0xe85e291c1b9329b4U}, // mixed
    {14, 0xa63e2412911d236bU}, // dense
    {75, 0x46256093cfc4004dU}, // tiny
    {16, 0x5d95a525e0209c78U}, // thin
    {29, 0x53d0ccde5d1b1e20U}, // clusters
    {18, 0xdaa2b92acd08aa83U}, // giants
    {31, 0xcbbc77ddcdf54c6aU}, // pile
    {20, 0xaf44f0bf16094d6cU}, // bullet
    {33, 0xcf4c5f32466738f2U}, // far
    {22, 0x8279f1875d71c050U}, // heap
    {35, 0xf21a52af50571668U}, // coarse
};

#ifndef PUBLIC_CALLS_ONLY
static const uint64_t rule_hashes[RULE_WORLDS] = {
    0xc0adc48c4d6598c1U, // look-ahead
    0x179c81e12767c2ffU, // look-ahead under gravity
    0x5389ee3b254500d5U, // overlap limit
    0x1853c2ba3000fa4fU, // speed limit
    0x5da62d4df5577b1dU, // springs
    0x8b7b9a74a4c5e324U, // bedded balls without springs
    0xcc4ed9b3a055adeaU, // elastic obstacles
    0xed7135b7ff1d6ddeU, // lossy obstacles
    0xce3cd4b58ff6e840U, // shaking wall
    0xeae459ce3d90bbe3U, // hot wall
    0xe74de3bd20637061U, // crushed ball
    0x623ab0d12e875042U, // wall put on balls
    0xec77c71914e98c15U, // look-ahead on a budget
    0x50d7d55604e43440U, // bad start under gravity
    0xac6cc5eb57138676U, // gravity at speed
    0x8d062555bdae7273U, // timed impacts bed no ball
    0x2c752866a93e8fa5U, // near jam among resting balls
};
#endif

// Returns whether to test an instruction set. On a device the setting has no effect, so only one is tested there.
static bool should_test(bp_simd simd)
{
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0, 0, 1, 1, BP_BOUNDARY_WALLS));
    bool offered = bp_world_set_simd(world, simd) == BP_OK;
    bp_world_destroy(world);
    return simd == BP_SIMD_SCALAR || (offered && !getenv("BALLPIT_DEVICE"));
}

// Steps a world, and returns whether it ends with the recorded hash. If not, prints the hash that it has.
static bool ends_with_hash(bp_world *world, bp_simd simd, int steps, uint64_t hash, const char *name)
{
    const char *device = getenv("BALLPIT_DEVICE");
    assert_ok(bp_world_set_simd(world, simd));
    assert_ok(bp_world_set_device(world, device ? device : "cpu"));
    assert_ok(bp_world_step(world, (uint64_t)steps));
    assert_true(bp_world_total(world, BP_TOTAL_COLLISIONS) > 0);
    if (bp_world_hash(world) != hash)
        print_error("0x%016" PRIx64 "U is the hash of '%s', with simd %d\n", bp_world_hash(world), name, simd);
    return bp_world_hash(world) == hash;
}

static void random_worlds_give_the_recorded_hashes(void **state)
{
    (void)state;
    const char *threads = getenv("BALLPIT_THREADS");
    int wrong = 0;
    for (size_t i = 0; i < sizeof random_hashes / sizeof *random_hashes; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++) {
            if (!should_test(simd))
                continue;
            bp_world *world = random_world(random_hashes[i].seed, 1000);
            if (threads)
                assert_ok(bp_world_set_threads(world, (int)strtol(threads, NULL, 10)));
            wrong +=
                !ends_with_hash(world, simd, 60, random_hashes[i].hash, kind_names[random_hashes[i].seed % KIND_COUNT]);
            bp_world_destroy(world);
        }
    assert_int_equal(wrong, 0);
}

#ifndef PUBLIC_CALLS_ONLY
static void every_rule_is_reached_and_gives_the_recorded_hash(void **state)
{
    (void)state;
    int wrong = 0;
    for (size_t i = 0; i < RULE_WORLDS; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++) {
            if (!should_test(simd))
                continue;
            bp_world *world = rule_worlds[i].make();
            wrong += !ends_with_hash(world, simd, rule_worlds[i].steps, rule_hashes[i], rule_worlds[i].rule);
            if (!rule_worlds[i].reached(world))
                fail_msg("the world for '%s' never reached that rule", rule_worlds[i].rule);
            bp_world_destroy(world);
        }
    assert_int_equal(wrong, 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_worlds_give_the_recorded_hashes),
#ifndef PUBLIC_CALLS_ONLY
        cmocka_unit_test(every_rule_is_reached_and_gives_the_recorded_hash),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
