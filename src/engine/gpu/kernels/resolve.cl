// From the contacts that were found to the end of the substep. Only contacts that share a ball need an order:
//
//   sift              resolves a contact that is alone on both balls. Any other gets its key, or a spring its loads.
//   order             for each ball with such contacts: moves it by its springs, and sorts its impacts.
//   resolve           takes a round: the impacts that are first on both their balls, and so share none.
//   resolve_at_walls  does the same, and finishes the moves that the other three have put off.
//
// The wall rule needs so many registers that a GPU can run few work items of a kernel that has it. So the first three
// put off any move that may meet a wall. It is passed from round to round, and its balls' later impacts wait for it.
//
// Within a kernel no group reads what another wrote, since OpenCL 1.2 has no fence between groups. A round with many
// impacts is a launch of its own, and one group takes all the narrow rounds that follow, with barriers between.
#include "engine/gpu/kernels/find.cl"
#include "engine/gpu/kernels/fly.cl"

// A contact's role. The first is shifted by the side. An impact is put off once its balls have collided.
enum { HEADS_LIST = 1, IS_SPRING = 4, IS_PUT_OFF = 8 };

enum {
    WIDE_ROUND = 2 * BP_GPU_WIDTH, // impacts: a launch of its own would be faster,
    TOO_WIDE = 32 * BP_GPU_WIDTH,  // and so much faster that it is worth asking the host for one
    MOST_ROUNDS = 4096             // in one launch, lest a driver take it for a hang
};

typedef struct ball_pair {
    bp_body first, second;
} ball_pair;

static __global uint *next_of(const scope *all, uint end)
{
    return &all->contacts[end / 2].next[end % 2];
}

// A round is a list of ends. That of a spring stands for its ball, and that of an impact for the impact. They share no
// ball, so they fit a column that is spare between sorts.
static __global bp_word *list_of(const scope *all, uint round)
{
    return round % 2 ? all->spares[BP_COLUMN_Y] : all->spares[BP_COLUMN_X];
}

static void enlist(const scope *all, uint end, uint round)
{
    list_of(all, round)[atomic_inc(&all->report->ready[round % 3])].bits = end;
}

// Tells an impact that its turn has come on one of its balls.
static void release(const scope *all, uint end, uint round)
{
    if (end != BP_GPU_NONE && atomic_dec(&all->contacts[end / 2].waits) == 1)
        enlist(all, end, round);
}

static ball_pair get_pair(const scope *all, uint number)
{
    const __global uint *slots = all->contacts[number].slots;
    return (ball_pair){bp_columns_get_body(all->columns, slots[0]), bp_columns_get_body(all->columns, slots[1])};
}

static void put_pair(const scope *all, uint number, const ball_pair *pair)
{
    const __global uint *slots = all->contacts[number].slots;
    bp_columns_put_body(all->columns, slots[0], &pair->first);
    bp_columns_put_body(all->columns, slots[1], &pair->second);
}

// Does what bp_pair_shift does if both ways are clear. False, with the balls as they were, if one may not be.
static bool shift_freely(const bp_substep *substep, ball_pair *pair, bp_changes shifts, bp_tally *tally)
{
    ball_pair shifted = *pair;
    if (!move_freely(substep, &shifted.first, llrint(shifts.first.x), llrint(shifts.first.y)) ||
        !move_freely(substep, &shifted.second, llrint(shifts.second.x), llrint(shifts.second.y)))
        return false;
    *pair = shifted;
    bp_tally_maximum(tally, BP_MAXIMUM_RESOLVED, bp_body_speed_squared(&pair->first));
    bp_tally_maximum(tally, BP_MAXIMUM_RESOLVED, bp_body_speed_squared(&pair->second));
    return true;
}

// Resolves an impact, or returns false and puts it off to the round given.
static bool resolve_freely(const scope *all, uint number, ball_pair *pair, uint round, bp_tally *tally)
{
    bp_changes shifts = {{0, 0}, {0, 0}};
    if (!bp_pair_collide(all->substep, &pair->first, &pair->second, &shifts, tally))
        return true;
    bool done = shift_freely(all->substep, pair, shifts, tally);
    put_pair(all, number, pair);
    if (!done) {
        all->tasks[number].shifts = shifts;
        all->contacts[number].role = IS_PUT_OFF;
        enlist(all, 2 * number, round);
    }
    return done;
}

static void sift_contact(const scope *all, uint number, bp_tally *tally)
{
    const bp_substep *substep = all->substep;
    __global bp_gpu_contact *contact = &all->contacts[number];
    uint slots[2] = {contact->slots[0], contact->slots[1]};
    ball_pair pair = get_pair(all, number);
    bp_pair_find(substep, &pair.first, &pair.second, tally);
    if (all->frame.surveying)
        return;

    uint role = (all->heads[slots[0]] == 2 * number) | (all->heads[slots[1]] == 2 * number + 1) << 1;
    bp_impulse loads[2] = {{{0}}, {{0}}};
    if (bp_spring_press(substep, &pair.first, &pair.second, loads, tally)) {
        contact->role = role | IS_SPRING;
        all->tasks[number].loads[0] = loads[0];
        all->tasks[number].loads[1] = loads[1];
    } else if (role == 3 * HEADS_LIST && contact->next[0] == BP_GPU_NONE && contact->next[1] == BP_GPU_NONE) {
        contact->role = 0;
        all->heads[slots[0]] = all->heads[slots[1]] = BP_GPU_NONE;
        resolve_freely(all, number, &pair, 0, tally);
    } else {
        contact->role = role;
        contact->waits = 2;
        all->tasks[number].key =
            bp_contact_key_of(substep, pair.first.id, pair.second.id, bp_pair_age(substep, &pair.first, &pair.second));
    }
}

KERNEL(sift, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint count = is_found(all) ? all->report->contacts : 0;
    FOR_EACH (number, count)
        sift_contact(all, number, &tally);
    close_tally(&tally);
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

// Does what bp_spring_apply does if the ball's way is clear. False, with nothing changed, if it may not be.
static bool press_freely(const scope *all, uint slot, bp_impulse load, bp_tally *tally)
{
    bp_body body = bp_columns_get_body(all->columns, slot);
    long moves[2];
    bp_spring_accelerate(all->substep, &body, load, moves);
    if (!move_freely(all->substep, &body, moves[0], moves[1]))
        return false;
    bp_tally_maximum(tally, BP_MAXIMUM_RESOLVED, bp_body_speed_squared(&body));
    bp_columns_put_body(all->columns, slot, &body);
    return true;
}

static void order_ball(const scope *all, uint slot, uint list, bp_tally *tally)
{
    bp_impulse load = {{0}};
    uint spring = BP_GPU_NONE;
    uint impacts = BP_GPU_NONE;
    for (uint end = list, next; end != BP_GPU_NONE; end = next) {
        next = *next_of(all, end);
        if (all->contacts[end / 2].role & IS_SPRING) {
            bp_impulse_add(&load, all->tasks[end / 2].loads[end % 2]);
            spring = end;
        } else {
            *next_of(all, end) = impacts;
            impacts = end;
        }
    }
    impacts = sort_list(all, impacts);
    if (spring == BP_GPU_NONE || press_freely(all, slot, load, tally)) {
        release(all, impacts, 0);
    } else { // one of its springs takes the whole load, and leads its impacts
        all->tasks[spring / 2].loads[spring % 2] = load;
        *next_of(all, spring) = impacts;
        enlist(all, spring, 0);
    }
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
            order_ball(all, slot, end, &tally);
        }
    close_tally(&tally);
}

static void begin_round(const scope *all, uint round, uint count)
{
    __global bp_gpu_report *report = all->report;
    if (get_global_id(0) == 0) {
        report->ready[(round + 2) % 3] = 0;
        report->round = round + 1;
        if (count > WIDE_ROUND)
            report->wide_rounds = round + 1;
    }
}

KERNEL(resolve, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint round = all->frame.round;
    uint count = all->report->ready[round % 3];
    begin_round(all, round, count);
    FOR_EACH (place, count) {
        uint end = list_of(all, round)[place].bits;
        __global bp_gpu_contact *contact = &all->contacts[end / 2];
        if (contact->role & (IS_SPRING | IS_PUT_OFF)) {
            enlist(all, end, round + 1);
            continue;
        }
        ball_pair pair = get_pair(all, end / 2);
        if (resolve_freely(all, end / 2, &pair, round + 1, &tally)) {
            release(all, contact->next[0], round + 1);
            release(all, contact->next[1], round + 1);
        }
    }
    close_tally(&tally);
}

// Does all that an end in a round stands for.
static void finish(const scope *all, uint end, uint round, bp_tally *tally)
{
    __global bp_gpu_contact *contact = &all->contacts[end / 2];
    __global bp_gpu_task *task = &all->tasks[end / 2];
    if (contact->role & IS_SPRING) {
        bp_body body = bp_columns_get_body(all->columns, contact->slots[end % 2]);
        bp_spring_apply(all->substep, &body, task->loads[end % 2], tally);
        bp_columns_put_body(all->columns, contact->slots[end % 2], &body);
    } else {
        ball_pair pair = get_pair(all, end / 2);
        bp_changes shifts = task->shifts;
        if (contact->role & IS_PUT_OFF || bp_pair_collide(all->substep, &pair.first, &pair.second, &shifts, tally))
            bp_pair_shift(all->substep, &pair.first, &pair.second, shifts, tally);
        put_pair(all, end / 2, &pair);
        release(all, *next_of(all, end ^ 1), round + 1);
    }
    release(all, *next_of(all, end), round + 1);
}

// Many groups take one round. One group goes on until the rounds end, or one is too wide for it, be that the first.
KERNEL(resolve_at_walls, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    bool alone = get_num_groups(0) == 1;
    uint round = all->frame.round;
    uint last = round + (alone ? MOST_ROUNDS : 1);
    uint count = all->report->ready[round % 3];
    bool taken = !alone || count <= TOO_WIDE;
    do {
        if (taken)
            begin_round(all, round, count);
        FOR_EACH (place, taken ? count : 0)
            finish(all, list_of(all, round)[place].bits, round, &tally);
        barrier(CLK_GLOBAL_MEM_FENCE);
        count = taken && ++round < last ? all->report->ready[round % 3] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // only for PoCL, which cannot compile a branch between a barrier and a loop's end
    } while (count - 1 < TOO_WIDE);
    close_tally(&tally);
}
