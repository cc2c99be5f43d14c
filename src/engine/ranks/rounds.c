// Resolves the deferred contacts of all ranks in their order, by trading with neighbours alone.
//
// In each round a rank walks its pending contacts in order. One whose balls have no earlier contact pending is resolved
// if both are the rank's own. If it crosses a cut, the rank offers its ball instead, and when both ranks have offered,
// both resolve the pair and each keeps its own ball. The earliest contact of all is always free, so every round gets
// somewhere; chains in their order are short, so a few rounds are enough.
#include "engine/cpu/pairs.h"
#include "engine/cpu/resolve.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/pair.h"

#include <stdlib.h>

typedef struct offer {
    uint32_t number;
    bp_body ball;
} offer;

static int compare_pending(const void *a, const void *b)
{
    const bp_pending *one = a;
    const bp_pending *other = b;
    return bp_contact_compare(one->key, other->key);
}

static void gather_pending(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    for (const bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size;
         worker++) {
        bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, ranks->pending, worker->ahead.count));
        for (size_t i = 0; i < worker->ahead.count; i++) {
            bp_impact impact = worker->ahead.items[i];
            ranks->pending.items[ranks->pending.count++] =
                (bp_pending){bp_contacts_key(&world->substep, &world->store, impact), impact.contact, BP_SIDES, 0};
        }
    }
    if (ranks->pending.count)
        qsort(ranks->pending.items, ranks->pending.count, sizeof(bp_pending), compare_pending);
    uint32_t numbers[BP_SIDES + 1] = {0};
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending *next = &ranks->pending.items[i];
        next->number = numbers[next->side]++;
        world->cpu->grid.holds[next->contact.first] = 0;
    }
}

static void walk(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    uint8_t *holds = world->cpu->grid.holds;
    ranks->out[BP_BELOW].count = ranks->out[BP_ABOVE].count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending next = ranks->pending.items[i];
        bool free = !holds[next.contact.first] && !holds[next.contact.second];
        if (free && next.side == BP_SIDES) {
            bp_pairs_resolve_impact(world, world->cpu->workers, next.contact);
            continue;
        }
        if (free)
            bp_ranks_pack(world, next.side, &(offer){next.number, bp_store_get_body(&world->store, next.contact.first)},
                          sizeof(offer));
        holds[next.contact.first] = holds[next.contact.second] = BP_HELD_DEFERRED;
        ranks->pending.items[kept++] = next;
    }
    ranks->pending.count = kept;
    for (size_t i = 0; i < kept; i++)
        holds[ranks->pending.items[i].contact.first] = holds[ranks->pending.items[i].contact.second] = 0;
}

// Moves along a parcel of offers, which are in order, and returns the one with this number if it is there.
static const offer *find_offer(const bp_parcel *parcel, size_t *place, uint32_t number)
{
    const offer *offers = (const offer *)parcel->items;
    size_t count = parcel->count / sizeof *offers;
    while (*place < count && offers[*place].number < number)
        ++*place;
    return *place < count && offers[*place].number == number ? &offers[*place] : NULL;
}

static void resolve_across(bp_world *world, const bp_pending *contact, bp_body own, bp_body other)
{
    bp_worker *worker = world->cpu->workers;
    bp_pair_resolve(&world->substep, &own, &other, contact->side == BP_ABOVE ? &worker->tally : NULL);
    bp_cpu_store(world, worker, contact->contact.first, &own);
}

static void accept_offers(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    size_t places[BP_SIDES][2] = {{0}};
    size_t kept = 0;
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending next = ranks->pending.items[i];
        const offer *own =
            next.side == BP_SIDES ? NULL : find_offer(&ranks->out[next.side], &places[next.side][0], next.number);
        const offer *other = own ? find_offer(&ranks->in[next.side], &places[next.side][1], next.number) : NULL;
        if (other)
            resolve_across(world, &next, own->ball, other->ball);
        else
            ranks->pending.items[kept++] = next;
    }
    ranks->pending.count = kept;
}

void bp_ranks_resolve(bp_world *world)
{
    bool failed = bp_grid_has_failed(&world->cpu->grid);
    if (!failed)
        gather_pending(world);
    for (;;) {
        if (!failed)
            walk(world);
        int64_t state[2] = {(int64_t)world->ranks->pending.count, failed};
        bp_comm_sum(world->comm, state, 2);
        if (state[0] == 0 || state[1])
            return;
        bp_ranks_trade(world);
        accept_offers(world);
    }
}
