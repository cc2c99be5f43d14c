// One recorded hash for each kind of world. Every compiler, processor and instruction set must arrive at these; a
// commit that changes one says why. BALLPIT_DEVICE names a device to step them on.
#include "engine/inspect.h"
#include "engine/random_world.h"
#include "support/check.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    uint64_t seed, hash;
} recorded[] = {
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

static void every_instruction_set_gives_the_recorded_hashes(void **state)
{
    (void)state;
    const char *device = getenv("BALLPIT_DEVICE");
    int wrong = 0;
    for (size_t i = 0; i < sizeof recorded / sizeof *recorded; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_NEON; simd++) {
            if (!bp_inspect_has_simd(simd) || (device && simd != BP_SIMD_SCALAR))
                continue;
            bp_world *world = random_world(recorded[i].seed, 1000);
            assert_ok(bp_world_set_simd(world, simd));
            assert_ok(bp_world_set_device(world, device ? device : "cpu"));
            assert_ok(bp_world_step(world, 60));
            assert_true(bp_world_total(world, BP_TOTAL_COLLISIONS) > 0);
            if (bp_world_hash(world) != recorded[i].hash) {
                print_error("{%" PRIu64 ", 0x%016" PRIx64 "U}, // %s, simd %d\n", recorded[i].seed,
                            bp_world_hash(world), kind_names[recorded[i].seed % KIND_COUNT], simd);
                wrong++;
            }
            bp_world_destroy(world);
        }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_instruction_set_gives_the_recorded_hashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
