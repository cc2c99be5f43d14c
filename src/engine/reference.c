#include "engine/reference.h"

#include "engine/rules/flight.h"
#include "engine/rules/spring.h"

#include <string.h>

typedef struct loading {
    bp_impulse load;
    bool pressed;
} loading;

typedef struct bp_reference {
    BP_LIST(bp_body) bodies;
    BP_LIST(loading) loads;
    bp_impacts contacts;
    bp_queue queue;
    bp_tally tally;
} bp_reference;

static bp_status prepare(bp_world *world)
{
    if (!world->reference && !(world->reference = bp_memory_allocate(&world->memory, sizeof *world->reference)))
        return BP_ERROR_MEMORY;
    world->reference->tally.memory = &world->memory;
    return BP_LIST_RESET(&world->memory, world->reference->bodies, world->store.count) &&
                   BP_LIST_RESET(&world->memory, world->reference->loads, world->store.count)
               ? BP_OK
               : BP_ERROR_MEMORY;
}

static bool give_up(bp_tally *tally, bp_count cause)
{
    bp_tally_count(tally, cause, 1);
    return false;
}

static bool find(bp_world *world, const bp_body *bodies, bp_impacts *contacts, bp_tally *tally)
{
    uint32_t count = (uint32_t)world->store.count;
    contacts->count = 0;
    for (uint32_t first = 0; first < count; first++)
        for (uint32_t second = first + 1; second < count; second++) {
            if (!bp_pair_find(&world->substep, &bodies[first], &bodies[second], tally))
                continue;
            if (contacts->count == bp_contact_limit(count))
                return give_up(tally, BP_COUNT_TOO_DEEP);
            bp_impact impact = {{first, second}, bp_pair_age(&world->substep, &bodies[first], &bodies[second])};
            if (!bp_contacts_append(contacts, &impact, 1, &world->memory))
                return give_up(tally, BP_COUNT_OUT_OF_MEMORY);
        }
    return true;
}

// Moves the balls that have springs, and leaves only the impacts in the list.
static void press(bp_world *world, bp_body *bodies, bp_impacts *contacts, bp_tally *tally)
{
    loading *balls = world->reference->loads.items;
    for (size_t slot = 0; slot < world->store.count; slot++)
        balls[slot] = (loading){0};
    size_t impacts = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        bp_contact contact = contacts->items[i].contact;
        bp_impulse loads[2];
        if (bp_spring_press(&world->substep, &bodies[contact.first], &bodies[contact.second], loads, tally)) {
            bp_impulse_add(&balls[contact.first].load, loads[0]);
            bp_impulse_add(&balls[contact.second].load, loads[1]);
            balls[contact.first].pressed = balls[contact.second].pressed = true;
        } else {
            contacts->items[impacts++] = contacts->items[i];
        }
    }
    contacts->count = impacts;
    for (size_t slot = 0; slot < world->store.count; slot++)
        if (balls[slot].pressed)
            bp_spring_apply(&world->substep, &bodies[slot], balls[slot].load, tally);
}

static void take_substep(bp_world *world, bp_body *bodies, bp_tally *tally)
{
    const bp_substep *substep = &world->substep;
    bp_impacts *contacts = &world->reference->contacts;
    bp_queue *queue = &world->reference->queue;
    size_t count = world->store.count;

    for (size_t slot = 0; slot < count; slot++)
        bp_flight_move(substep, &bodies[slot], tally);
    if (!substep->colliding || !find(world, bodies, contacts, tally))
        return;
    world->pair_tests += count * (count - 1) / 2;

    press(world, bodies, contacts, tally);
    if (!bp_contacts_order(substep, &world->store, contacts, queue)) {
        give_up(tally, BP_COUNT_OUT_OF_MEMORY);
        return;
    }
    for (size_t turn = 0; turn < queue->turns.count; turn++) {
        bp_contact contact = queue->turns.items[turn].contact;
        bp_pair_resolve(substep, &bodies[contact.first], &bodies[contact.second], tally);
    }
}

static bp_body *load_bodies(const bp_world *world)
{
    bp_body *bodies = world->reference->bodies.items;
    for (size_t slot = 0; slot < world->store.count; slot++)
        bodies[slot] = bp_store_get_body(&world->store, slot);
    return bodies;
}

static bp_status substep(bp_world *world, double flight)
{
    (void)flight;
    double start = bp_clock_read(&world->clock);
    bp_body *bodies = load_bodies(world);
    take_substep(world, bodies, &world->reference->tally);
    for (size_t slot = 0; slot < world->store.count; slot++)
        bp_store_put_body(&world->store, slot, &bodies[slot]);
    bp_tally_merge(&world->tally, &world->reference->tally);
    world->clock.seconds[BP_PHASE_FIND] += bp_clock_read(&world->clock) - start;
    return BP_OK;
}

static bp_status survey(bp_world *world)
{
    find(world, load_bodies(world), &world->reference->contacts, &world->tally);
    return BP_OK;
}

static void sum(const bp_world *world, const bp_reduction *question, bp_totals *totals)
{
    bp_totals_add_slots(totals, question, &world->store, 0, world->store.count);
}

static bp_status bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_bins_frame frame = bp_bins_frame_of(&world->box, binning);
    memset(cells, 0, bp_bins_bytes(binning));
    for (size_t slot = 0; slot < world->store.count; slot++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(world->store.columns, slot);
        int32_t cell = bp_bins_cell(&frame, bp_bins_line(&frame, 0, ball.body.position[0]),
                                    bp_bins_line(&frame, 1, ball.body.position[1]), ball.body.radius);
        if (cell >= 0 && binning->paints) {
            uint32_t terms[BP_PAINT_TERMS];
            bp_bins_paint((bp_trait)binning->palette.trait, &frame, &binning->palette, &ball, terms);
            for (size_t term = 0; term < BP_PAINT_TERMS; term++)
                ((uint32_t *)cells)[(size_t)cell * BP_PAINT_TERMS + term] += terms[term];
        } else if (cell >= 0) {
            uint64_t terms[BP_MOTION_TERMS];
            bp_bins_motion(&frame, &ball.body, terms);
            for (size_t term = 0; term < BP_MOTION_TERMS; term++)
                ((uint64_t *)cells)[(size_t)cell * BP_MOTION_TERMS + term] += terms[term];
        }
    }
    return BP_OK;
}

static void describe(const bp_world *world, bp_work *work)
{
    (void)world;
    work->threads = 1;
    work->simd = BP_SIMD_SCALAR;
    work->broadphase = BP_BROADPHASE_ALL_PAIRS;
}

const bp_backend bp_reference_backend = {
    .prepare = prepare, .substep = substep, .survey = survey, .sum = sum, .bin = bin, .describe = describe};

void bp_reference_destroy(bp_world *world)
{
    bp_reference *reference = world->reference;
    if (!reference)
        return;
    bp_memory_free(&world->memory, reference->bodies.items);
    bp_memory_free(&world->memory, reference->loads.items);
    bp_memory_free(&world->memory, reference->contacts.items);
    bp_contacts_free_queue(&reference->queue, &world->memory);
    bp_tally_destroy(&reference->tally);
    bp_memory_free(&world->memory, reference);
}
