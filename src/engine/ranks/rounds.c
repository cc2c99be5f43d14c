// Resolves the pending impacts (instant collisions) of all MPI ranks (ranks.h): those that cross a cut, the boundary
// between two ranks' slabs, and those that the back end has deferred. The result is that of resolving them one by one
// in the order of rules/contact_order.h, although balls are sent only to neighbouring ranks.
//
// The work goes in rounds. In each, a rank goes through its pending impacts in order. An impact is ready if none of its
// balls on this rank is blocked, which means that the ball has an earlier impact still pending. A ready impact between
// two of this rank's balls is resolved at once. For a ready impact across a cut, the rank sends its ball to the
// neighbour as an offer. If both ranks have made an offer for the same impact, both resolve the pair, and each keeps
// its own ball.
//
// The earliest impact of all is always ready, so every round makes progress. Chains of impacts are usually short, so a
// few rounds are usually enough.
#include "engine/ranks/ranks.h"
#include "engine/rules/pair.h"

#include <stdlib.h>

typedef struct offer {
    uint32_t number; // bp_pending_impact.number
    bp_body ball;
} offer;

static int compare_pending(const void *a, const void *b)
{
    const bp_pending_impact *one = a;
    const bp_pending_impact *other = b;
    return bp_contact_compare(one->key, other->key);
}

// Adds the back end's deferred impacts to those that halo.c has found, sorts and numbers them, and unblocks their
// balls.
static void gather_pending(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    for (int thread = 0; thread < bp_slab_threads(world); thread++) {
        const bp_impacts *deferred = bp_slab_deferred(world, thread);
        bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, ranks->pending, deferred->count));
        for (size_t i = 0; i < deferred->count; i++) {
            bp_impact impact = deferred->items[i];
            bp_contact_key key = bp_contacts_key(&world->substep, &world->store, impact);
            ranks->pending.items[ranks->pending.count++] = (bp_pending_impact){key, impact.contact, BP_NO_CUT, 0};
        }
    }
    if (ranks->pending.count)
        qsort(ranks->pending.items, ranks->pending.count, sizeof *ranks->pending.items, compare_pending);
    uint32_t numbers[BP_NO_CUT + 1] = {0}; // the next number for each cut; BP_NO_CUT follows the cuts
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending_impact *impact = &ranks->pending.items[i];
        impact->number = numbers[impact->cut]++;
        bp_slab_set_blocked(world, impact->contact.first, false);
    }
}

static void set_both_blocked(const bp_world *world, bp_contact contact, bool blocked)
{
    bp_slab_set_blocked(world, contact.first, blocked);
    bp_slab_set_blocked(world, contact.second, blocked);
}

static void resolve_local(bp_world *world, bp_contact contact)
{
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    bp_pair_resolve(&world->substep, &first, &second, bp_slab_tally(world, 0));
    bp_slab_store_body(world, contact.first, &first);
    bp_slab_store_body(world, contact.second, &second);
}

// The first half of a round: resolves the ready impacts within the slab, and writes offers for those across a cut.
static void resolve_or_offer(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    ranks->out[BP_CUT_BELOW].count = ranks->out[BP_CUT_ABOVE].count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending_impact impact = ranks->pending.items[i];
        bp_contact contact = impact.contact;
        bool ready = !bp_slab_is_blocked(world, contact.first) && !bp_slab_is_blocked(world, contact.second);
        if (ready && impact.cut == BP_NO_CUT) {
            resolve_local(world, contact);
            continue;
        }
        if (ready)
            bp_ranks_append(world, impact.cut, &(offer){impact.number, bp_store_get_body(&world->store, contact.first)},
                            sizeof(offer));
        set_both_blocked(world, contact, true);
        ranks->pending.items[kept++] = impact;
    }
    ranks->pending.count = kept;
    for (size_t i = 0; i < kept; i++)
        set_both_blocked(world, ranks->pending.items[i].contact, false);
}

// Returns the offer with this number in a message, whose count is in bytes, or NULL. Offers are in ascending order and
// are asked for in that order, so the search goes on from *cursor.
static const offer *find_offer(const bp_ranks_message *message, size_t *cursor, uint32_t number)
{
    const offer *offers = (const offer *)message->items;
    size_t count = message->count / sizeof *offers;
    while (*cursor < count && offers[*cursor].number < number)
        ++*cursor;
    return *cursor < count && offers[*cursor].number == number ? &offers[*cursor] : NULL;
}

// The second half of a round: resolves each impact for which both ranks have made an offer. So that the impact is
// counted once, only the rank below the cut passes a tally (the substep's statistics).
static void resolve_offered(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    size_t out_cursors[BP_CUTS] = {0};
    size_t in_cursors[BP_CUTS] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < ranks->pending.count; i++) {
        bp_pending_impact impact = ranks->pending.items[i];
        int cut = impact.cut;
        const offer *sent = cut == BP_NO_CUT ? NULL : find_offer(&ranks->out[cut], &out_cursors[cut], impact.number);
        const offer *received = sent ? find_offer(&ranks->in[cut], &in_cursors[cut], impact.number) : NULL;
        if (!received) {
            ranks->pending.items[kept++] = impact;
            continue;
        }
        bp_body own = sent->ball;
        bp_body ghost = received->ball;
        bp_pair_resolve(&world->substep, &own, &ghost, cut == BP_CUT_ABOVE ? bp_slab_tally(world, 0) : NULL);
        bp_slab_store_body(world, impact.contact.first, &own);
    }
    ranks->pending.count = kept;
}

// A rank whose substep has `failed` resolves nothing, but joins in the first sum, which tells all ranks to stop.
void bp_rounds_resolve(bp_world *world, bool failed)
{
    if (!failed)
        gather_pending(world);
    for (;;) {
        if (!failed)
            resolve_or_offer(world);
        enum { PENDING, FAILURES };
        int64_t totals[2] = {[PENDING] = (int64_t)world->ranks->pending.count, [FAILURES] = failed};
        bp_comm_sum(world->comm, totals, 2);
        if (totals[PENDING] == 0 || totals[FAILURES])
            return;
        bp_ranks_exchange(world);
        resolve_offered(world);
    }
}
