// One recorded hash for each kind of world. Every compiler, processor and instruction set must arrive at these; a
// commit that changes one says why.
#include "engine/inspect.h"
#include "engine/random_world.h"
#include "support/check.h"

#include <inttypes.h>

static const struct {
    uint64_t seed, hash;
} recorded[] = {
    {12, 0xf4085865cacb61fdU}, // gas
    {25, 0x4a6ef27445f105e0U}, // mixed
    {14, 0x250276bad2f56395U}, // dense
    {75, 0xf707893c5d2a52edU}, // tiny
    {16, 0x0dd527de5eb461ddU}, // thin
    {29, 0xa2bbce725c6d8d85U}, // clusters
    {18, 0x47787f5e37fbc3c5U}, // giants
    {31, 0xa55dcd09bc61f58bU}, // pile
    {20, 0x08ea20f55eca2ac4U}, // bullet
    {33, 0xe7fa4b263a50d39cU}, // far
    {22, 0x8cc9abec00e3d13fU}, // heap
    {35, 0xb37bbe9be0d67f43U}, // coarse
};

static void every_instruction_set_gives_the_recorded_hashes(void **state)
{
    (void)state;
    int wrong = 0;
    for (size_t i = 0; i < sizeof recorded / sizeof *recorded; i++)
        for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_NEON; simd++) {
            if (!bp_inspect_has_simd(simd))
                continue;
            bp_world *world = random_world(recorded[i].seed, 1000);
            assert_ok(bp_world_set_simd(world, simd));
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
