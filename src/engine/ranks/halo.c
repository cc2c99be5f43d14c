// The halo exchange: finds the contacts (overlapping pairs) between the balls of neighbouring MPI ranks (ranks.h).
//
// A cut is the boundary between two ranks' slabs. Each rank sends its halo, the balls near a cut, to the rank beyond
// that cut, where the copies are called ghosts. Both ranks then hold the same two sets of balls, and so find the same
// contacts with no further message. So that a contact is counted once, only the rank below the cut adds it to its tally
// (the substep's statistics). A contact is either a spring, a lasting contact in a pile that only gives each ball an
// impulse, or an impact, an instant collision that must be resolved in a fixed order.
//
// Each thread takes the ghosts in one stretch of the cut, sorts them along the cut, and tests them against all of this
// rank's halo balls that reach that stretch. So every pair is tested once. The order in which impacts are found does
// not matter, because rounds.c sorts them. Threading the search is worthwhile only on many cores. In a rank of 2M balls
// one cut is about 3% of the work, so one thread would need as long for it as 32 threads need for all the rest.
//
// The counts of the messages `in` and `out` are in bytes. bp_ranks_require ends all ranks if an allocation has failed.
#include "base/radix.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/pair.h"

// ---- Sending the halos ----------------------------------------------------------------------------------------------

// Counts the balls in one thread's share of each halo. Given NULL, bp_slab_list_halo writes nothing.
static void count_halos(void *context, int thread)
{
    const bp_world *world = context;
    for (int cut = 0; cut < BP_CUTS; cut++)
        world->ranks->scratch.items[thread].halo_balls[cut] = bp_slab_list_halo(world, thread, cut, NULL);
}

// Returns how many balls the threads before `thread` contribute to the halo at a cut.
static size_t balls_before(const bp_ranks *ranks, int cut, int thread)
{
    size_t count = 0;
    for (int other = 0; other < thread; other++)
        count += ranks->scratch.items[other].halo_balls[cut];
    return count;
}

static void copy_halos(void *context, int thread)
{
    const bp_world *world = context;
    const bp_ranks *ranks = world->ranks;
    for (int cut = 0; cut < BP_CUTS; cut++)
        if (ranks->scratch.items[thread].halo_balls[cut])
            bp_slab_list_halo(world, thread, cut,
                              (bp_halo_ball *)ranks->out[cut].items + balls_before(ranks, cut, thread));
}

// Fills both outgoing messages. The threads count their balls first, so that each knows where to write them.
static void pack_halos(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    bp_slab_run(world, count_halos, world);
    for (int cut = 0; cut < BP_CUTS; cut++) {
        size_t bytes = balls_before(ranks, cut, bp_slab_threads(world)) * sizeof(bp_halo_ball);
        bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->out[cut], bytes));
        ranks->out[cut].count = bytes;
    }
    bp_slab_run(world, copy_halos, world);
}

// ---- Testing the halos against the ghosts ---------------------------------------------------------------------------

// The state that the threads share while they search.
typedef struct halo_search {
    bp_world *world;
    bool count_only;       // contacts are only tallied: no impulse is sent, and no impact is listed
    atomic_size_t impacts; // found so far
    atomic_bool out_of_memory, too_many_contacts;
} halo_search;

// Tests one of this rank's balls against a ghost. If they form a spring, this rank's ball gets its impulse. If they
// form an impact, that is listed for rounds.c.
static void test_pair(halo_search *search, int thread, int cut, const bp_halo_ball *own, const bp_body *ghost)
{
    bp_world *world = search->world;
    const bp_substep *substep = &world->substep;
    const int axis = world->ranks->slab.axis;
    bp_halo_scratch *scratch = &world->ranks->scratch.items[thread];
    // In a periodic box, two ranks can be neighbours at both cuts, and a pair counts only at the cut across which its
    // balls are nearest. `periods` is how many box lengths must be added to a ghost's position to bring it beside this
    // cut: 1 at the last rank's upper cut, -1 at the first rank's lower cut, and otherwise 0.
    int periods = cut == BP_CUT_ABOVE ? world->comm->rank == world->comm->count - 1 : -(world->comm->rank == 0);
    if (bp_box_nearest_image(&world->box, axis, ghost->position[axis] - own->body.position[axis]) != periods)
        return;
    // A NULL tally discards whatever is added to it.
    bp_tally *tally = cut == BP_CUT_ABOVE ? bp_slab_tally(world, thread) : NULL;
    if (!bp_pair_find(substep, &own->body, ghost, tally) || search->count_only)
        return;

    bp_impulse impulses[2];
    if (bp_spring_evaluate(substep, &own->body, ghost, impulses, tally)) { // False means an impact.
        if (!bp_slab_send_impulse(world, thread, own->slot, impulses[0]))
            search->out_of_memory = true;
    } else if (BP_LIST_RESERVE(&world->memory, scratch->found, 1)) {
        bp_contact_key key =
            bp_contact_key_of(substep, own->body.id, ghost->id, bp_pair_age(substep, &own->body, ghost));
        // The ghost has no slot here, so this rank's ball is named twice. The 0 is `number`, which rounds.c will set.
        scratch->found.items[scratch->found.count++] = (bp_pending_impact){key, {own->slot, own->slot}, cut, 0};
        if (++search->impacts > bp_contact_limit(world->global.balls))
            search->too_many_contacts = true;
    } else {
        search->out_of_memory = true;
    }
}

// Returns a ball's position along the cut, in position units (state/box.h). The result is wrapped or clamped to lie
// between 0 and the box's size, since a ball may have been pushed behind a side of the box.
static int64_t position_along(const bp_box *box, int along, const bp_halo_ball *ball)
{
    int32_t position = bp_box_wrap(box, along, ball->body.position[along]);
    return position < 0 ? 0 : position > box->size[along] ? box->size[along] : position;
}

// A thread's part of a cut, in position units, from `low` up to but not including `high`.
typedef struct stretch {
    int64_t low, high;
    float largest_radius; // of the ghosts in it
} stretch;

// Returns a thread's stretch of a cut, and lists the ghosts of that stretch in scratch->ghosts, sorted along the cut.
static stretch sort_ghosts(halo_search *search, int thread, int cut)
{
    bp_world *world = search->world;
    const bp_ranks *ranks = world->ranks;
    bp_halo_scratch *scratch = &ranks->scratch.items[thread];
    const int along = 1 - ranks->slab.axis;
    const int threads = bp_slab_threads(world);
    int64_t length = (int64_t)world->box.size[along] + 1;
    stretch part = {length * thread / threads, length * (thread + 1) / threads, 0};
    const bp_halo_ball *ghosts = (const bp_halo_ball *)ranks->in[cut].items;
    scratch->ghosts.count = 0;
    for (size_t i = 0; i < ranks->in[cut].count / sizeof *ghosts; i++) {
        int64_t position = position_along(&world->box, along, &ghosts[i]);
        if (position < part.low || position >= part.high)
            continue;
        if (!BP_LIST_RESERVE(&world->memory, scratch->ghosts, 1)) {
            search->out_of_memory = true;
            break;
        }
        // The position goes above the index, so that sorting these numbers sorts by position.
        scratch->ghosts.items[scratch->ghosts.count++] = (uint64_t)position << 32 | i;
        bp_tally_keep_maximum(&part.largest_radius, ghosts[i].body.radius);
    }
    bp_radix_sort(scratch->ghosts.items, scratch->ghosts.count);
    return part;
}

// Returns the index of the first sorted ghost that is not before a position along the cut, by binary search.
static size_t first_ghost_from(const bp_halo_scratch *scratch, int64_t position)
{
    size_t first = 0;
    for (size_t count = scratch->ghosts.count; count; count /= 2)
        first += (int64_t)(scratch->ghosts.items[first + count / 2] >> 32) < position ? count - count / 2 : 0;
    return first;
}

// Tests this rank's halo at one cut against the ghosts in one thread's stretch.
static void search_cut(halo_search *search, int thread, int cut)
{
    const bp_ranks *ranks = search->world->ranks;
    const bp_halo_scratch *scratch = &ranks->scratch.items[thread];
    const bp_box *box = &search->world->box;
    const int along = 1 - ranks->slab.axis;
    const int64_t images = box->period[along] != 0; // the periodic images to search on each side: 1 or 0
    const stretch part = sort_ghosts(search, thread, cut);
    const bp_halo_ball *ghosts = (const bp_halo_ball *)ranks->in[cut].items;
    const bp_halo_ball *own = (const bp_halo_ball *)ranks->out[cut].items;
    for (size_t remaining = ranks->out[cut].count / sizeof *own; remaining && !search->too_many_contacts;
         remaining--, own++) {
        int64_t reach = (int64_t)(((double)own->body.radius + part.largest_radius) * box->scale);
        // The reach is kept below half a period, because otherwise a ghost could be found in two images.
        if (images && reach > (box->size[along] - 1) / 2)
            reach = (box->size[along] - 1) / 2;
        for (int64_t image = -images; image <= images; image++) {
            int64_t centre = position_along(box, along, own) + image * box->size[along];
            if (centre + reach < part.low || centre - reach >= part.high)
                continue;
            for (size_t i = first_ghost_from(scratch, centre - reach);
                 i < scratch->ghosts.count && (int64_t)(scratch->ghosts.items[i] >> 32) <= centre + reach; i++)
                test_pair(search, thread, cut, own, &ghosts[(uint32_t)scratch->ghosts.items[i]].body);
        }
    }
}

static void search_both_cuts(void *context, int thread)
{
    halo_search *search = context;
    search->world->ranks->scratch.items[thread].found.count = 0;
    for (int cut = 0; cut < BP_CUTS; cut++)
        search_cut(search, thread, cut);
}

// Lists the impacts across both cuts in ranks->pending, and blocks their balls, which makes the back end leave those
// balls' other impacts to rounds.c too. Returns false if there are too many impacts. The call is collective.
bool bp_halo_find_contacts(bp_world *world, bool count_only)
{
    bp_ranks *ranks = world->ranks;
    const size_t threads = (size_t)bp_slab_threads(world);
    while (ranks->scratch.count < threads) {
        bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, ranks->scratch, 1));
        ranks->scratch.items[ranks->scratch.count++] = (bp_halo_scratch){0};
    }
    pack_halos(world);
    bp_ranks_exchange(world);
    halo_search search = {.world = world, .count_only = count_only};
    bp_slab_run(world, search_both_cuts, &search);
    bp_ranks_require(world, !search.out_of_memory); // Checked here, since worker threads may not call MPI.

    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->pending, search.impacts));
    for (size_t thread = 0; thread < threads; thread++) {
        const bp_halo_scratch *scratch = &ranks->scratch.items[thread];
        for (size_t i = 0; i < scratch->found.count; i++) {
            ranks->pending.items[ranks->pending.count++] = scratch->found.items[i];
            bp_slab_set_blocked(world, scratch->found.items[i].contact.first, true);
        }
    }
    return !search.too_many_contacts;
}
