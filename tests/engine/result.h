// Runs a random world (random_world.h) and records everything observable about the run in a `result`. Tests compare the
// results of two back ends, which must be equal bit for bit.
//
// The kind of a world is seed % KIND_COUNT. Other choices here depend on seed / KIND_COUNT, so that each kind meets
// each of them.
#ifndef BP_TESTS_ENGINE_RESULT_H
#define BP_TESTS_ENGINE_RESULT_H

#include "base/comm.h"
#include "engine/inspect.h"
#include "engine/instrument.h"
#include "engine/random_world.h"
#include "engine/rule_worlds.h"
#include "support/check.h"
#include "support/seeds.h"

#include <inttypes.h>
#include <stdlib.h>

// The variants of a seed's world. The collision rules that a seed draws often keep a back end off its fastest path, so
// each seed is also run with the default rules.
typedef enum variant {
    VARIANT_DRAWN,     // the settings that the seed drew
    VARIANT_DEFAULT,   // the same, but with the default mode, separation and nudge
    VARIANT_OBSTACLES, // with obstacles; half the seeds keep the drawn rules, and half get the default ones
    VARIANT_COUNT,
    VARIANT_RULE // not a random world: the "seed" is an index into rule_worlds
} variant;

// Results are compared as bytes, so this struct must have no padding.
typedef struct result {
    uint64_t hash, trace;              // bp_world_hash and bp_instrument_trace
    uint64_t events, walls, unwrapped; // hashes of the recorded collisions, the walls and the unwrapped positions
    uint64_t count, overlaps, jams;    // the numbers of balls, of overlapping pairs, and of steps that jammed
    uint64_t totals[BP_TOTAL_RETIRED + 1];
    double quantities[BP_QUANTITY_VIRIAL + 1];
    double mean_overlap, deepest_overlap;
    bp_audit audit;
} result;

// Returns `hash` extended by some bytes, as in FNV-1a.
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

// Returns a new world for a seed and a variant. Some seeds also turn on recording, the audit, or a grid of many levels.
static inline bp_world *result_world(uint64_t seed, size_t max_balls, variant rules)
{
    bp_world *world =
        rules == VARIANT_RULE ? rule_worlds[seed].make() : draw_world(seed, max_balls, rules == VARIANT_OBSTACLES);
    if (!world)
        fail_msg("seed %" PRIu64 ": %s", seed, bp_error_message());
    if (rules == VARIANT_DEFAULT || (rules == VARIANT_OBSTACLES && seed / KIND_COUNT % 4 > 1)) {
        assert_ok(bp_world_set_mode(world, BP_MODE_ELASTIC));
        assert_ok(bp_world_set_separation(world, BP_SEPARATION_REWIND));
        assert_ok(bp_world_set_nudge(world, 0));
    }
    if (seed / KIND_COUNT % 3 != 2)
        bp_instrument_split_sizes(world);
    assert_ok(bp_world_set_recording(world, seed / KIND_COUNT % 2));
    bp_instrument_audit_collisions(world, rules == VARIANT_DRAWN && seed / KIND_COUNT % 2);
    return world;
}

// Returns whether a status is a jam that is not a failure. None of the usual seeds may jam, but others that
// BALLPIT_SEEDS chooses can.
static inline bool result_is_allowed_jam(bp_status status)
{
    return status == BP_ERROR_JAMMED && seeds_to_try(0).chosen;
}

// Returns how many steps to run a world for, up to `steps`. A few worlds start so overlapped that each step has
// hundreds of substeps, so a trial run stops once it has taken MAX_SUBSTEPS.
static inline int result_affordable_steps(uint64_t seed, size_t max_balls, variant rules, int steps)
{
    enum { MAX_SUBSTEPS = 250 };
    if (rules == VARIANT_RULE)
        return rule_worlds[seed].steps;
    bp_world *world = result_world(seed, max_balls, rules);
    int taken = 0;
    for (; taken < steps && bp_world_total(world, BP_TOTAL_SUBSTEPS) < MAX_SUBSTEPS; taken++) {
        bp_status status = bp_world_step(world, 1);
        if (status != BP_OK && !result_is_allowed_jam(status))
            fail_msg("seed %" PRIu64 ": %s", seed, bp_error_message());
    }
    bp_world_destroy(world);
    return taken;
}

// Takes steps, and adds their collisions to the result. A jam ends the steps early, and is counted. This function and
// the next two assert nothing, so any thread may call them.
static inline bp_status result_step(bp_world *world, int steps, result *outcome)
{
    bp_status status = BP_OK;
    for (int step = 0; step < steps && (status = bp_world_step(world, 1)) == BP_OK; step++) {
        size_t count = 0;
        const bp_collision *collisions = bp_world_collisions(world, &count);
        outcome->events = hash_bytes(outcome->events, collisions, count * sizeof *collisions);
        outcome->events = hash_bytes(outcome->events, bp_world_collision_walls(world, NULL), count * sizeof(uint32_t));
    }
    outcome->jams += status == BP_ERROR_JAMMED;
    return result_is_allowed_jam(status) ? BP_OK : status;
}

// Returns a hash of the unwrapped positions, or 0 if the world keeps none. It is a sum over the balls of all ranks, so
// their order does not matter.
static inline uint64_t result_unwrapped(bp_world *world)
{
    size_t count = bp_inspect_local_count(world);
    double(*positions)[2] = malloc((count + 1) * sizeof *positions);
    uint64_t sum = 0;
    if (bp_world_read_doubles(world, BP_ATTRIBUTE_UNWRAPPED_POSITION, BP_ORDER_STORAGE, (double *)positions, NULL,
                              count) == BP_OK)
        for (size_t i = 0; i < count; i++)
            sum += hash_bytes(1, positions[i], sizeof *positions) >> 24;
    free(positions);
    return (uint64_t)bp_comm_sum_of(bp_inspect_comm(world), (int64_t)sum);
}

// Fills in the rest of a result from the world's final state.
static inline bp_status result_finish(bp_world *world, result *outcome)
{
    outcome->hash = bp_world_hash(world);
    outcome->trace = bp_instrument_trace(world);
    outcome->count = bp_world_count(world);
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        outcome->walls = hash_bytes(outcome->walls, &wall, sizeof wall);
    outcome->unwrapped = result_unwrapped(world);
    outcome->audit = bp_instrument_audit(world);
    for (int total = 0; total <= BP_TOTAL_RETIRED; total++)
        outcome->totals[total] = bp_world_total(world, (bp_total)total);
    for (int quantity = 0; quantity <= BP_QUANTITY_VIRIAL; quantity++)
        outcome->quantities[quantity] = bp_world_measure(world, (bp_quantity)quantity);
    return bp_world_measure_overlap(world, 0, &outcome->overlaps, &outcome->mean_overlap, &outcome->deepest_overlap);
}

// Fails the test unless two results are equal. The other arguments are for the message: `how` names the back end that
// `got` came from.
static inline void result_expect(const result *got, const result *wanted, uint64_t seed, variant rules, const char *how)
{
    for (int quantity = 0; quantity <= BP_QUANTITY_VIRIAL; quantity++)
        assert_true(isfinite(got->quantities[quantity]));
    if (hash_bytes(0, got, sizeof *got) != hash_bytes(0, wanted, sizeof *wanted))
        fail_msg("seed %" PRIu64 " (%s, %s), %s: hash %016" PRIx64 " after %" PRIu64 " collisions, not %016" PRIx64
                 " after %" PRIu64 "; the traces %s",
                 seed, rules == VARIANT_RULE ? rule_worlds[seed].rule : kind_names[seed % KIND_COUNT],
                 (const char *[]){"drawn rules", "default rules", "obstacles", "", "rule world"}[rules], how, got->hash,
                 got->totals[BP_TOTAL_COLLISIONS], wanted->hash, wanted->totals[BP_TOTAL_COLLISIONS],
                 got->trace == wanted->trace ? "agree" : "differ");
}

#endif
