// The reference back end, which defines a substep: it applies the physics of rules/ to one ball or pair at a time, on
// one thread, and finds contacts (overlapping pairs) by testing all pairs. A contact is either a lasting spring or an
// instant impact, and the tally collects counts and sums of what happened. Start reading at take_substep. backend.h
// describes the entry points.
#include "engine/reference.h"

#include "engine/contacts.h"
#include "engine/rules/flight.h"
#include "engine/rules/spring.h"

#include <string.h>

// The sum of the impulses that springs give one ball in a substep.
typedef struct spring_sum {
    bp_impulse impulse;
    bool has_spring;
} spring_sum;

typedef struct bp_reference {
    BP_LIST(bp_body) bodies; // a copy of the store, by slot
    BP_LIST(spring_sum) spring_sums;
    bp_impacts contacts;
    bp_impact_queue queue;
    bp_tally tally;
} bp_reference;

static bp_status prepare(bp_world *world)
{
    if (!world->reference && !(world->reference = bp_memory_allocate(&world->memory, sizeof *world->reference)))
        return BP_ERROR_MEMORY;
    world->reference->tally.memory = &world->memory;
    return BP_LIST_RESET(&world->memory, world->reference->bodies, world->store.count) &&
                   BP_LIST_RESET(&world->memory, world->reference->spring_sums, world->store.count)
               ? BP_OK
               : BP_ERROR_MEMORY;
}

// Tallies why the substep cannot be finished, and returns false.
static bool give_up(bp_tally *tally, bp_count cause)
{
    bp_tally_count(tally, cause, 1);
    return false;
}

// Lists every overlapping pair. Returns false if there are too many, or memory runs out.
static bool find_contacts(bp_world *world, const bp_body *bodies, bp_impacts *contacts, bp_tally *tally)
{
    uint32_t count = (uint32_t)world->store.count;
    contacts->count = 0;
    for (uint32_t first = 0; first < count; first++)
        for (uint32_t second = first + 1; second < count; second++) {
            if (!bp_pair_find(&world->substep, &bodies[first], &bodies[second], tally))
                continue;
            if (contacts->count == bp_contact_limit(count))
                return give_up(tally, BP_COUNT_TOO_MANY_CONTACTS);
            bp_impact impact = {{first, second}, bp_pair_age(&world->substep, &bodies[first], &bodies[second])};
            if (!bp_contacts_append(contacts, &impact, 1, &world->memory))
                return give_up(tally, BP_COUNT_OUT_OF_MEMORY);
        }
    return true;
}

// Sums the impulses of all the contacts that are springs, and then applies them. Leaves only the impacts in the list.
static void apply_springs(bp_world *world, bp_body *bodies, bp_impacts *contacts, bp_tally *tally)
{
    spring_sum *sums = world->reference->spring_sums.items;
    for (size_t slot = 0; slot < world->store.count; slot++)
        sums[slot] = (spring_sum){0};
    size_t impacts = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        bp_contact contact = contacts->items[i].contact;
        bp_impulse impulses[2];
        if (bp_spring_evaluate(&world->substep, &bodies[contact.first], &bodies[contact.second], impulses, tally)) {
            bp_impulse_add(&sums[contact.first].impulse, impulses[0]);
            bp_impulse_add(&sums[contact.second].impulse, impulses[1]);
            sums[contact.first].has_spring = sums[contact.second].has_spring = true;
        } else {
            contacts->items[impacts++] = contacts->items[i];
        }
    }
    contacts->count = impacts;
    for (size_t slot = 0; slot < world->store.count; slot++)
        if (sums[slot].has_spring)
            bp_spring_apply(&world->substep, &bodies[slot], sums[slot].impulse, tally);
}

// The four parts of a substep: fly, find the contacts, apply the springs, and resolve the impacts in their order.
static void take_substep(bp_world *world, bp_body *bodies, bp_tally *tally)
{
    const bp_substep *substep = &world->substep;
    bp_impacts *contacts = &world->reference->contacts;
    bp_impact_queue *queue = &world->reference->queue;
    size_t count = world->store.count;

    for (size_t slot = 0; slot < count; slot++)
        bp_flight_move(substep, &bodies[slot], tally);
    if (!substep->colliding || !find_contacts(world, bodies, contacts, tally))
        return;
    world->pair_tests += count * (count - 1) / 2;

    apply_springs(world, bodies, contacts, tally);
    if (!bp_contacts_sort(substep, &world->store, contacts, queue)) {
        give_up(tally, BP_COUNT_OUT_OF_MEMORY);
        return;
    }
    for (size_t i = 0; i < queue->sorted.count; i++) {
        bp_contact contact = queue->sorted.items[i].contact;
        bp_pair_resolve(substep, &bodies[contact.first], &bodies[contact.second], tally);
    }
}

// Copies every ball out of the store, and returns the copies.
static bp_body *load_bodies(const bp_world *world)
{
    bp_body *bodies = world->reference->bodies.items;
    for (size_t slot = 0; slot < world->store.count; slot++)
        bodies[slot] = bp_store_get_body(&world->store, slot);
    return bodies;
}

static bp_status substep(bp_world *world, double max_flight)
{
    (void)max_flight;
    double start = bp_phase_timer_now(&world->timer);
    bp_body *bodies = load_bodies(world);
    take_substep(world, bodies, &world->reference->tally);
    for (size_t slot = 0; slot < world->store.count; slot++)
        bp_store_put_body(&world->store, slot, &bodies[slot]);
    bp_tally_merge(&world->tally, &world->reference->tally);
    world->timer.seconds[BP_PHASE_FIND] += bp_phase_timer_now(&world->timer) - start;
    return BP_OK;
}

static bp_status find_overlaps(bp_world *world)
{
    find_contacts(world, load_bodies(world), &world->reference->contacts, &world->tally);
    return BP_OK;
}

static void reduce(const bp_world *world, const bp_reduction *reduction, bp_accumulator *accumulator)
{
    bp_accumulator_add_slots(accumulator, reduction, &world->store, 0, world->store.count);
}

// Adds each ball to the cell that holds it: its colour to a colour cell, or its motion to a motion cell.
static bp_status bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_bins_grid bins = bp_bins_make_grid(&world->box, binning);
    memset(cells, 0, bp_bins_bytes(binning));
    for (size_t slot = 0; slot < world->store.count; slot++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(world->store.columns, slot);
        int32_t cell = bp_bins_cell(&bins, bp_bins_index(&bins, 0, ball.body.position[0]),
                                    bp_bins_index(&bins, 1, ball.body.position[1]), ball.body.radius);
        if (cell >= 0 && binning->has_colour_cells) {
            uint32_t terms[BP_COLOUR_CELL_TERMS];
            bp_bins_colour_terms((bp_palette_mode)binning->palette.colour_by, &bins, &binning->palette, &ball, terms);
            for (size_t term = 0; term < BP_COLOUR_CELL_TERMS; term++)
                ((uint32_t *)cells)[(size_t)cell * BP_COLOUR_CELL_TERMS + term] += terms[term];
        } else if (cell >= 0) {
            uint64_t terms[BP_MOTION_TERMS];
            bp_bins_motion_terms(&bins, &ball.body, terms);
            for (size_t term = 0; term < BP_MOTION_TERMS; term++)
                ((uint64_t *)cells)[(size_t)cell * BP_MOTION_TERMS + term] += terms[term];
        }
    }
    return BP_OK;
}

static void describe(const bp_world *world, bp_work_stats *work)
{
    (void)world;
    work->threads = 1;
    work->simd = BP_SIMD_SCALAR;
    work->broadphase = BP_BROADPHASE_ALL_PAIRS;
}

const bp_backend bp_reference_backend = {.prepare = prepare,
                                         .substep = substep,
                                         .find_overlaps = find_overlaps,
                                         .reduce = reduce,
                                         .bin = bin,
                                         .describe = describe};

void bp_reference_destroy(bp_world *world)
{
    bp_reference *reference = world->reference;
    if (!reference)
        return;
    bp_memory_free(&world->memory, reference->bodies.items);
    bp_memory_free(&world->memory, reference->spring_sums.items);
    bp_memory_free(&world->memory, reference->contacts.items);
    bp_contacts_free_queue(&reference->queue, &world->memory);
    bp_tally_destroy(&reference->tally);
    bp_memory_free(&world->memory, reference);
}
