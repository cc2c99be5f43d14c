// From the contacts that were found to the end of the substep. Only contacts that share a ball need an order:
//
//   sift      resolves a contact that is alone on both balls. Any other gets its key, or its loads if it is a spring.
//   order     for each ball with such contacts: moves it by its springs, and sorts its impacts.
//   resolve   takes a round: the impacts that are first on both their balls, and so share none.
//
// Within a kernel no group reads what another wrote, since OpenCL 1.2 has no fence between groups. A round with many
// impacts is a launch of its own, and one group takes all the narrow rounds that follow, with barriers between.
#include "engine/gpu/kernels/find.cl"
#include "engine/gpu/kernels/tally.cl"

enum { HEADS_LIST = 1, IS_SPRING = 4 }; // a contact's role. The first is shifted by the side.

enum {
    WIDE_ROUND = 2 * BP_GPU_WIDTH, // impacts: a launch of its own would be faster,
    TOO_WIDE = 32 * BP_GPU_WIDTH,  // and so much faster that it is worth asking the host for one
    MOST_ROUNDS = 4096             // in one launch, lest a driver take it for a hang
};

static __global uint *next_of(const scope *all, uint end)
{
    return &all->contacts[end / 2].next[end % 2];
}

static __global uint *ready_in(const scope *all, uint round)
{
    return all->ready + round % 2 * all->frame.contact_room;
}

// Tells an impact that its turn has come on one of its balls.
static void release(const scope *all, uint end, uint round)
{
    if (end != BP_GPU_NONE && atomic_dec(&all->contacts[end / 2].waits) == 1)
        ready_in(all, round)[atomic_inc(&all->report->ready[round % 3])] = end / 2;
}

static void collide_and_store(const scope *all, const uint *slots, bp_body *bodies, bp_tally *tally)
{
    bp_pair_resolve(all->substep, &bodies[0], &bodies[1], tally);
    bp_columns_put_body(all->columns, slots[0], &bodies[0]);
    bp_columns_put_body(all->columns, slots[1], &bodies[1]);
}

// Returns its role.
static uint sift_contact(const scope *all, uint number, bp_tally *tally)
{
    const bp_substep *substep = all->substep;
    __global bp_gpu_contact *contact = &all->contacts[number];
    uint slots[2] = {contact->slots[0], contact->slots[1]};
    bp_body bodies[2] = {bp_columns_get_body(all->columns, slots[0]), bp_columns_get_body(all->columns, slots[1])};
    uint role = (all->heads[slots[0]] == 2 * number) | (all->heads[slots[1]] == 2 * number + 1) << 1;
    bp_pair_find(substep, &bodies[0], &bodies[1], tally);
    if (all->frame.surveying)
        return 0;

    bp_load loads[2];
    if (bp_spring_press(substep, &bodies[0], &bodies[1], loads, tally)) {
        all->tasks[number].loads[0] = loads[0];
        all->tasks[number].loads[1] = loads[1];
        return role | IS_SPRING;
    }
    if (role == 3 * HEADS_LIST && contact->next[0] == BP_GPU_NONE && contact->next[1] == BP_GPU_NONE) {
        all->heads[slots[0]] = all->heads[slots[1]] = BP_GPU_NONE;
        collide_and_store(all, slots, bodies, tally);
        return 0;
    }
    all->tasks[number].key =
        bp_contact_key_of(substep, bodies[0].id, bodies[1].id, bp_pair_age(substep, &bodies[0], &bodies[1]));
    contact->waits = 2;
    return role;
}

KERNEL(sift, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint count = is_found(all) ? all->report->contacts : 0;
    FOR_EACH (number, count)
        all->contacts[number].role = sift_contact(all, number, &tally);
    close_tally(&tally);
}

// Moves a ball by the springs in its list, and returns the list of the rest.
static uint press(const scope *all, uint slot, uint list, bp_tally *tally)
{
    bp_load load = {{0}};
    bool pressed = false;
    uint impacts = BP_GPU_NONE;
    for (uint end = list, next; end != BP_GPU_NONE; end = next) {
        next = *next_of(all, end);
        if (all->contacts[end / 2].role & IS_SPRING) {
            bp_load_add(&load, all->tasks[end / 2].loads[end % 2]);
            pressed = true;
        } else {
            *next_of(all, end) = impacts;
            impacts = end;
        }
    }
    if (pressed) {
        bp_body body = bp_columns_get_body(all->columns, slot);
        bp_spring_apply(all->substep, &body, load, tally);
        bp_columns_put_body(all->columns, slot, &body);
    }
    return impacts;
}

static bool comes_before(const scope *all, uint one, uint other)
{
    return bp_contact_compare(all->tasks[one / 2].key, all->tasks[other / 2].key) < 0;
}

// A merge sort from the bottom up, since a giant's list may be long. Each pass merges pairs of runs of one length.
static uint sort_list(const scope *all, uint list)
{
    for (uint length = 1, merges = 2; merges > 1; length *= 2) {
        uint right = list;
        uint tail = BP_GPU_NONE;
        for (merges = 0; right != BP_GPU_NONE; merges++) {
            uint left = right;
            uint lefts = 0;
            for (; lefts < length && right != BP_GPU_NONE; lefts++)
                right = *next_of(all, right);
            for (uint rights = length; lefts || (rights && right != BP_GPU_NONE);) {
                bool from_right = rights && right != BP_GPU_NONE && (!lefts || comes_before(all, right, left));
                uint end = from_right ? right : left;
                if (from_right)
                    right = *next_of(all, end), rights--;
                else
                    left = *next_of(all, end), lefts--;
                if (tail == BP_GPU_NONE)
                    list = end;
                else
                    *next_of(all, tail) = end;
                tail = end;
            }
        }
        if (tail != BP_GPU_NONE)
            *next_of(all, tail) = BP_GPU_NONE;
    }
    return list;
}

// Each ball is seen to by the end that heads its list.
KERNEL(order, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint count = is_found(all) ? 2 * all->report->contacts : 0;
    FOR_EACH (end, count)
        if (all->contacts[end / 2].role & HEADS_LIST << end % 2) {
            uint slot = all->contacts[end / 2].slots[end % 2];
            all->heads[slot] = BP_GPU_NONE;
            release(all, sort_list(all, press(all, slot, end, &tally)), 0);
        }
    close_tally(&tally);
}

static void take_round(const scope *all, uint round, uint count, bp_tally *tally)
{
    __global bp_gpu_report *report = all->report;
    if (get_global_id(0) == 0) {
        report->ready[(round + 2) % 3] = 0;
        report->round = round + 1;
        if (count > WIDE_ROUND)
            report->wide_rounds = round + 1;
    }
    FOR_EACH (place, count) {
        __global bp_gpu_contact *contact = &all->contacts[ready_in(all, round)[place]];
        uint slots[2] = {contact->slots[0], contact->slots[1]};
        bp_body bodies[2] = {bp_columns_get_body(all->columns, slots[0]), bp_columns_get_body(all->columns, slots[1])};
        collide_and_store(all, slots, bodies, tally);
        release(all, contact->next[0], round + 1);
        release(all, contact->next[1], round + 1);
    }
}

KERNEL(resolve, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint round = all->frame.round;
    uint last = get_num_groups(0) == 1 ? round + MOST_ROUNDS : round + 1;
    uint count = all->report->ready[round % 3];
    do {
        take_round(all, round++, count, &tally);
        barrier(CLK_GLOBAL_MEM_FENCE);
        count = round < last ? all->report->ready[round % 3] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // only for PoCL, which cannot compile a branch between a barrier and a loop's end
    } while (count - 1 < TOO_WIDE);
    close_tally(&tally);
}
