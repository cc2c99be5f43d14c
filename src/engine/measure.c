// Sums over all balls. Each is made of integers, so it depends neither on the threads nor on the order of the slots.
#include "base/mix.h"
#include "engine/step.h"

#include <math.h>

typedef struct summing {
    const bp_world *world;
    int threads;
    bp_quantity quantity;
    _Atomic int64_t bins[BP_EXACT_SUM_BINS];
    _Atomic uint64_t hash;
} summing;

static double term_of(const bp_world *world, bp_quantity quantity, size_t slot)
{
    const bp_store *store = &world->store;
    double vx = bp_store_velocities(store, 0)[slot].real;
    double vy = bp_store_velocities(store, 1)[slot].real;
    double mass = bp_store_mass(store, slot);
    if (quantity == BP_QUANTITY_KINETIC_ENERGY)
        return mass * (vx * vx + vy * vy) / 2;
    if (quantity != BP_QUANTITY_POTENTIAL_ENERGY)
        return mass * (quantity == BP_QUANTITY_MOMENTUM_X ? vx : vy);
    double x = bp_box_wrap(&world->box, 0, bp_store_positions(store, 0)[slot].fixed) * world->box.unit;
    double y = bp_box_wrap(&world->box, 1, bp_store_positions(store, 1)[slot].fixed) * world->box.unit;
    return -mass * (world->physics.gravity[0] * x + world->physics.gravity[1] * y);
}

static void sum_share(void *context, int thread)
{
    summing *all = context;
    size_t count = all->world->store.count;
    size_t last = bp_threads_share(count, thread + 1, all->threads);
    bp_exact_sum sum = {0};
    for (size_t slot = bp_threads_share(count, thread, all->threads); slot < last; slot++)
        bp_exact_sum_add(&sum, term_of(all->world, all->quantity, slot));
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        all->bins[bin] += sum.bins[bin];
}

double bp_world_measure(const bp_world *world, bp_quantity quantity)
{
    if (!world || (unsigned)quantity > BP_QUANTITY_VIRIAL)
        return NAN;
    if (quantity == BP_QUANTITY_TIME)
        return bp_world_time(world);
    if (quantity == BP_QUANTITY_VIRIAL)
        return world->history.virial;
    if (quantity == BP_QUANTITY_POTENTIAL_ENERGY && world->physics.gravity[0] == 0 && world->physics.gravity[1] == 0)
        return 0;
    summing all = {.world = world, .threads = bp_step_thread_count(world), .quantity = quantity};
    bp_threads_spread(all.threads, sum_share, &all);
    bp_exact_sum sum;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        sum.bins[bin] = all.bins[bin];
    return bp_comm_exact_total(world->ranks.comm, &sum);
}

uint64_t bp_world_total(const bp_world *world, bp_total total)
{
    return world && (unsigned)total < BP_TOTAL_COUNT ? world->history.totals[total] : 0;
}

static uint64_t hash_of(const bp_world *world, size_t slot)
{
    const bp_column *columns = world->store.columns;
    uint64_t x = (uint32_t)bp_box_wrap(&world->box, 0, columns[BP_FIELD_X].values[slot].fixed);
    uint64_t y = (uint32_t)bp_box_wrap(&world->box, 1, columns[BP_FIELD_Y].values[slot].fixed);
    uint64_t hash = bp_mix(bp_mix(bp_store_id(&world->store, slot)) + (y << 32 | x));
    // Adding zero turns -0 into 0.
    for (int field = BP_FIELD_VX; field <= BP_FIELD_MASS; field += 2) {
        bp_word low = {.real = bp_column_get(&columns[field], slot).real + 0.0F};
        bp_word high = {.real = bp_column_get(&columns[field + 1], slot).real + 0.0F};
        hash = bp_mix(hash + ((uint64_t)high.bits << 32 | low.bits));
    }
    return hash;
}

static void hash_share(void *context, int thread)
{
    summing *all = context;
    size_t count = all->world->store.count;
    size_t last = bp_threads_share(count, thread + 1, all->threads);
    uint64_t hash = 0;
    for (size_t slot = bp_threads_share(count, thread, all->threads); slot < last; slot++)
        hash += hash_of(all->world, slot);
    all->hash += hash;
}

uint64_t bp_world_hash(const bp_world *world)
{
    if (!world)
        return 0;
    summing all = {.world = world, .threads = bp_step_thread_count(world)};
    bp_threads_spread(all.threads, hash_share, &all);
    return (uint64_t)bp_comm_total(world->ranks.comm, (int64_t)all.hash);
}
