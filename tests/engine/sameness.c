// The engine's main test: every fast path equals all pairs, bit for bit. BALLPIT_SEEDS=FIRST,COUNT tries other worlds.
#include "engine/inspect.h"
#include "engine/random_world.h"
#include "support/check.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct method {
    bp_broadphase broadphase;
    bp_simd simd;
    int threads;
} method;

typedef struct result {
    uint64_t hash, events, overlaps;
    uint64_t totals[BP_TOTAL_RETIRED + 1];
    double quantities[BP_QUANTITY_VIRIAL + 1];
    double mean_overlap, deepest_overlap;
    bp_audit audit;
} result;

static void use(bp_world *world, method how)
{
    assert_ok(bp_world_set_broadphase(world, how.broadphase));
    assert_ok(bp_world_set_simd(world, how.simd));
    assert_ok(bp_world_set_threads(world, how.threads));
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static void finish(bp_world *world, result *outcome)
{
    outcome->hash = bp_world_hash(world);
    outcome->audit = bp_inspect_audit(world);
    for (int total = 0; total <= BP_TOTAL_RETIRED; total++)
        outcome->totals[total] = bp_world_total(world, (bp_total)total);
    for (int quantity = 0; quantity <= BP_QUANTITY_VIRIAL; quantity++) {
        outcome->quantities[quantity] = bp_world_measure(world, (bp_quantity)quantity);
        assert_true(isfinite(outcome->quantities[quantity]));
    }
    assert_ok(
        bp_world_measure_overlap(world, 0, &outcome->overlaps, &outcome->mean_overlap, &outcome->deepest_overlap));
    bp_world_destroy(world);
}

static result run(uint64_t seed, size_t most_balls, int steps, method how)
{
    bp_world *world = random_world(seed, most_balls);
    if (!world)
        fail_msg("seed %" PRIu64 ": %s", seed, bp_error_message());
    use(world, how);
    bool observed = seed / KIND_COUNT % 2;
    assert_ok(bp_world_set_recording(world, observed));
    bp_inspect_audit_collisions(world, observed);
    result outcome = {0};
    for (int step = 0; step < steps; step++) {
        assert_ok(bp_world_step(world, 1));
        size_t count = 0;
        const bp_collision *collisions = bp_world_collisions(world, &count);
        outcome.events = hash_bytes(outcome.events, collisions, count * sizeof *collisions);
    }
    finish(world, &outcome);
    return outcome;
}

static void expect_same(const result *got, const result *wanted, uint64_t seed, method how)
{
    if (hash_bytes(0, got, sizeof *got) != hash_bytes(0, wanted, sizeof *wanted))
        fail_msg("seed %" PRIu64 " (%s), broadphase %d, simd %d, %d threads: hash %016" PRIx64 " after %" PRIu64
                 " collisions, not %016" PRIx64 " after %" PRIu64,
                 seed, kind_names[seed % KIND_COUNT], how.broadphase, how.simd, how.threads, got->hash,
                 got->totals[BP_TOTAL_COLLISIONS], wanted->hash, wanted->totals[BP_TOTAL_COLLISIONS]);
}

// Every instruction set on both broadphases, with the thread counts taking turns. Returns the collisions.
static uint64_t check_world(uint64_t seed, size_t most_balls, int steps)
{
    static const int threads[] = {1, 2, 3, 7};
    result wanted = run(seed, most_balls, steps, (method){BP_BROADPHASE_ALL_PAIRS, BP_SIMD_SCALAR, 1});
    uint64_t turn = seed / KIND_COUNT;
    for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_NEON; simd++)
        for (bp_broadphase broadphase = BP_BROADPHASE_AUTO;
             bp_inspect_has_simd(simd) && broadphase <= BP_BROADPHASE_HASH; broadphase++) {
            method how = {broadphase, simd, threads[turn++ % 4]};
            if (broadphase == BP_BROADPHASE_GRID && seed % KIND_COUNT == KIND_CLUSTERS && seed > KIND_COUNT)
                continue; // a full grid over so much emptiness is slow: once is enough
            result got = run(seed, most_balls, steps, how);
            expect_same(&got, &wanted, seed, how);
        }
    return wanted.totals[BP_TOTAL_COLLISIONS];
}

static void small_worlds_match_all_pairs(void **state)
{
    (void)state;
    const char *choice = getenv("BALLPIT_SEEDS");
    char *comma = NULL;
    uint64_t first = choice ? strtoull(choice, &comma, 10) : 0;
    uint64_t count = choice && *comma ? strtoull(comma + 1, NULL, 10) : 8 * (uint64_t)KIND_COUNT;
    uint64_t collisions = 0;
    for (uint64_t seed = first; seed < first + count; seed++)
        collisions += check_world(seed, 200, 30);
    assert_true(collisions > 10 * count);
}

// Large enough that a band is swept in several strips.
static void large_worlds_match_all_pairs(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {25, 42, 72};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        assert_true(check_world(seeds[i], 6000, 5) > 1000);
}

static void changing_the_method_in_mid_run_changes_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < KIND_COUNT; seed++) {
        method how = {BP_BROADPHASE_AUTO, BP_SIMD_AUTO, 1};
        result wanted = run(seed, 300, 24, how);
        bp_world *world = random_world(seed, 300);
        for (int turn = 0; turn < 8; turn++) {
            static const bp_broadphase broadphases[] = {BP_BROADPHASE_AUTO, BP_BROADPHASE_ALL_PAIRS,
                                                        BP_BROADPHASE_HASH};
            how = (method){broadphases[turn % 3], turn % 2 ? BP_SIMD_SCALAR : BP_SIMD_AUTO, turn % 4};
            use(world, how);
            bp_inspect_track_touches(world, turn % 2);
            assert_ok(bp_world_step(world, 2));
            assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, NULL));
            assert_ok(bp_world_step(world, 1));
        }
        result got = {0};
        finish(world, &got);
        expect_same(&got, &wanted, seed, how);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_match_all_pairs),
        cmocka_unit_test(large_worlds_match_all_pairs),
        cmocka_unit_test(changing_the_method_in_mid_run_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
