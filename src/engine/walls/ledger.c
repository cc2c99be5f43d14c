// What each wall has taken and given. Sums are exact within a step and rounded once at its end, so the totals are the
// same however the work was shared. Only a wall that was hit has an account, so a step costs nothing for the others.
#include "engine/walls/walls.h"

bool bp_walls_book(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    size_t count = world->tally.hits.count;
    world->tally.hits.count = 0;
    for (size_t i = 0; i < count; i++) {
        const bp_wall_hit *hit = &world->tally.hits.items[i];
        bp_stored_wall *wall = &set->walls.items[hit->surface];
        if (!wall->account) {
            if (!BP_LIST_RESERVE(&world->memory, set->accounts, 1))
                return false;
            set->accounts.items[set->accounts.count++] = (bp_account){.wall = hit->surface};
            wall->account = (uint32_t)set->accounts.count;
        }
        bp_account *account = &set->accounts.items[wall->account - 1];
        account->collisions += hit->collided;
        bp_exact_sum_add(&account->sums[BP_ACCOUNT_IMPULSE_X], hit->impulse_x);
        bp_exact_sum_add(&account->sums[BP_ACCOUNT_IMPULSE_Y], hit->impulse_y);
        bp_exact_sum_add(&account->sums[BP_ACCOUNT_WORK], hit->work);
    }
    return true;
}

static void close_account(bp_world *world, bp_account *account)
{
    bp_stored_wall *wall = &world->walls.walls.items[account->wall];
    wall->settings.collisions += (uint64_t)bp_comm_total(world->comm, account->collisions);
    wall->settings.impulse_x += bp_comm_exact_total(world->comm, &account->sums[BP_ACCOUNT_IMPULSE_X]);
    wall->settings.impulse_y += bp_comm_exact_total(world->comm, &account->sums[BP_ACCOUNT_IMPULSE_Y]);
    double work = bp_comm_exact_total(world->comm, &account->sums[BP_ACCOUNT_WORK]);
    wall->settings.work += work;
    wall->account = 0;
    if (bp_walls_is_set_to_move(&wall->settings) && work > world->walls.most_work) {
        world->walls.most_work = work;
        world->walls.most_working = account->wall;
    }
}

// Ranks close every account that any of them has, and in the same order.
static void close_together(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    if (!BP_LIST_RESET(&world->memory, set->booked, set->walls.count))
        world->comm->abandon("out of memory while summing what the walls took");
    for (size_t wall = 0; wall < set->walls.count; wall++)
        set->booked.items[wall] = set->walls.items[wall].account;
    bp_comm_sum(world->comm, set->booked.items, set->walls.count);
    for (uint32_t wall = 0; wall < set->walls.count; wall++) {
        uint32_t own = set->walls.items[wall].account;
        if (set->booked.items[wall])
            close_account(world, own ? &set->accounts.items[own - 1] : &(bp_account){.wall = wall});
    }
}

void bp_walls_close_accounts(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    set->most_work = 0;
    if (world->comm)
        close_together(world);
    for (size_t i = 0; i < set->accounts.count && !world->comm; i++)
        close_account(world, &set->accounts.items[i]);
    set->accounts.count = 0;
}
