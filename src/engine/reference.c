#include "engine/reference.h"

#include "engine/rules/flight.h"
#include "engine/rules/pair.h"

static bool find(bp_world *world, bp_contacts *contacts, bp_outcome *outcome)
{
    uint32_t count = (uint32_t)world->store.count;
    contacts->count = 0;
    for (uint32_t first = 0; first < count; first++)
        for (uint32_t second = first + 1; second < count; second++) {
            if (!bp_pair_find(&world->substep, first, second, outcome))
                continue;
            world->grid.too_deep = (size_t)outcome->found > bp_contact_limit(count);
            world->grid.out_of_memory = !bp_contact_append(contacts, &(bp_contact){first, second}, 1, &world->memory);
            if (bp_grid_has_failed(&world->grid))
                return false;
        }
    return true;
}

void bp_all_pairs_substep(void *context, int thread)
{
    bp_world *world = context;
    const bp_substep *substep = &world->substep;
    bp_worker *worker = &world->workers[thread];
    bp_tally *tally = &worker->tally;
    size_t count = world->store.count;

    for (size_t slot = 0; slot < count && !substep->surveying; slot++)
        bp_flight_move(substep, slot, true, tally);
    if (substep->physics.mode == BP_MODE_NONE && !substep->surveying)
        return;

    if (!find(world, &worker->waiting, &tally->outcome) || substep->surveying)
        return;
    world->grid.pair_tests += count * (count - 1) / 2;

    if (!bp_contact_order(substep, &worker->waiting, &worker->queue)) {
        world->grid.out_of_memory = true;
        return;
    }
    for (size_t turn = 0; turn < worker->queue.turns.count; turn++) {
        bp_contact contact = worker->queue.turns.items[turn].contact;
        bp_pair_resolve(substep, contact.first, contact.second, tally);
    }
}
