// One recorded hash for each kind of random world, and one for each world of rule_worlds.h. Every compiler, processor
// and instruction set must arrive at these; a commit that changes one says why. BALLPIT_DEVICE names a device to step
// them on.
#include "engine/inspect.h"
#include "engine/random_world.h"
#include "engine/rule_worlds.h"
#include "support/check.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    uint64_t seed, hash;
} random_hashes[] = {
    {12, 0xef23453aa10e0bd4U}, // gas
    {25, 0x4a8ab8da49b5524fU}, // mixed
    {14, 0x8a3fa37b951497eeU}, // dense
    {75, 0x46256093cfc4004dU}, // tiny
    {16, 0xab3b19ac9f5241dfU}, // thin
    {29, 0xba3d4ceb818c7e58U}, // clusters
    {18, 0xdaa2b92acd08aa83U}, // giants
    {31, 0xcb19c4b466aaf934U}, // pile
    {20, 0x0e3929fc276debcbU}, // bullet
    {33, 0xd6b5e47546b24dc3U}, // far
    {22, 0xcca39e00d5507c64U}, // heap
    {35, 0x27f0d9726cd39b49U}, // coarse
};

static const uint64_t rule_hashes[RULE_WORLDS] = {
    0x43d90c1d723b1a7eU, // look-ahead
    0xf4e221d7682b01d6U, // look-ahead under gravity
    0x40e782d024c29efcU, // overlap limit
    0x53cfbeb9ae3d1780U, // speed limit
    0x6dfc6ce2b0b49ce6U, // springs
    0x5ecb641c8d4dc95eU, // bedded balls without springs
    0xe1e060c323f15102U, // elastic obstacles
    0xd211c0b2982c0faeU, // lossy obstacles
    0x30124a8496e182beU, // shaking wall
    0x7bc1e8dd026a29bbU, // hot wall
    0x72fbee744bd11d4eU, // crushed ball
    0x224f360e5e816e3dU, // wall put on balls
};

// A device has one way to step.
static bool is_tried(bp_simd simd)
{
    return getenv("BALLPIT_DEVICE") ? simd == BP_SIMD_SCALAR : bp_inspect_has_simd(simd);
}

// Steps a world, and says what its hash is if that is not the recorded one.
static bool ends_with(bp_world *world, bp_simd simd, int steps, uint64_t hash, const char *name)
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
    int wrong = 0;
    for (size_t i = 0; i < sizeof random_hashes / sizeof *random_hashes; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++) {
            if (!is_tried(simd))
                continue;
            bp_world *world = random_world(random_hashes[i].seed, 1000);
            wrong += !ends_with(world, simd, 60, random_hashes[i].hash, kind_names[random_hashes[i].seed % KIND_COUNT]);
            bp_world_destroy(world);
        }
    assert_int_equal(wrong, 0);
}

static void every_rule_is_reached_and_gives_the_recorded_hash(void **state)
{
    (void)state;
    int wrong = 0;
    for (size_t i = 0; i < RULE_WORLDS; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++) {
            if (!is_tried(simd))
                continue;
            bp_world *world = rule_worlds[i].make();
            wrong += !ends_with(world, simd, rule_worlds[i].steps, rule_hashes[i], rule_worlds[i].rule);
            if (!rule_worlds[i].reached(world))
                fail_msg("the world for '%s' never reached that rule", rule_worlds[i].rule);
            bp_world_destroy(world);
        }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_worlds_give_the_recorded_hashes),
                                       cmocka_unit_test(every_rule_is_reached_and_gives_the_recorded_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
