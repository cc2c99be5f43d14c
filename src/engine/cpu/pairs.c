#include "engine/cpu/pairs.h"

enum { WORTH_A_KERNEL = 4 }; // contacts

void bp_pairs_resolve_impact(const bp_world *world, bp_worker *worker, bp_contact contact)
{
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    bp_pair_resolve(&world->substep, &first, &second, &worker->tally);
    bp_cpu_store(world, worker, contact.first, &first);
    bp_cpu_store(world, worker, contact.second, &second);
}

// A lone contact's loads are the only ones on its balls, so they need not wait.
static void resolve_lone(const bp_world *world, bp_worker *worker, bp_contact contact, bool found)
{
    const bp_substep *substep = &world->substep;
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    if (!found && !bp_pair_find(substep, &first, &second, &worker->tally))
        return;
    bp_impulse loads[2];
    if (bp_spring_press(substep, &first, &second, loads, &worker->tally)) {
        bp_spring_apply(substep, &first, loads[0], &worker->tally);
        bp_spring_apply(substep, &second, loads[1], &worker->tally);
    } else {
        bp_pair_resolve(substep, &first, &second, &worker->tally);
    }
    bp_cpu_store(world, worker, contact.first, &first);
    bp_cpu_store(world, worker, contact.second, &second);
}

// The collision kernel knows only the usual rules.
static bool suits_kernel(const bp_substep *substep, size_t count)
{
    return count >= WORTH_A_KERNEL && substep->rewinding && substep->nudge == 0 && !substep->auditing;
}

static void resolve_all(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count, bool lone)
{
    bool vectorised = suits_kernel(&world->substep, count);
    uint64_t left = count ? UINT64_MAX >> (BP_PAIRS - count) : 0;
    if (vectorised)
        left = world->cpu->kernels->collide(world, contacts, count, lone, worker);
    for (; left; left &= left - 1) {
        if (lone)
            resolve_lone(world, worker, contacts[__builtin_ctzll(left)], vectorised);
        else
            bp_pairs_resolve_impact(world, worker, contacts[__builtin_ctzll(left)]);
    }
}

void bp_pairs_resolve_impacts(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count)
{
    resolve_all(world, worker, contacts, count, false);
}

void bp_pairs_resolve_lone(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count)
{
    resolve_all(world, worker, contacts, count, true);
}
