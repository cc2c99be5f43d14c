// Resolves the contacts (overlapping pairs) that find.cl listed, in parallel but with a serial loop's result.
//
// A contact is a spring or an impact. A spring is a lasting contact in a pile: the impulses of a ball's springs are
// summed and applied once, before any of its impacts. An impact is an instant collision. The physics requires the
// result of resolving impacts one by one in the order of a sort key (rules/contact_order.h), but that order matters
// only among impacts that share a ball.
//
// So the impacts form a dependency graph, in which each waits for the one before it on each of its two balls. The graph
// is resolved in rounds, as in Kahn's topological sort. A round holds the impacts that have no dependency left. Like
// one colour of a graph colouring they share no ball, so work items (GPU threads) can resolve them at once without
// locks. Each then decrements the dependency count of the next impact on each of its balls, and an impact whose count
// reaches 0 joins the next round.
//
// Each ball has a linked list of its contacts. Contact c has the list nodes 2c and 2c + 1, one for each of its balls,
// so node / 2 is the contact and node % 2 tells which ball. The kernels run in this order:
//
//   classify          for each contact: computes a spring's impulses or an impact's key. An impact whose balls have no
//                     other contact, which is the usual case in a dilute scene, is resolved at once.
//   order_impacts     for each ball that has contacts left: applies its springs, sorts its impacts by key, and so
//                     fills round 0.
//   resolve           resolves one round.
//   resolve_at_walls  resolves one round or many, and finishes deferred moves.
//
// Resolving a contact moves its balls, perhaps into a wall. The code for walls needs so many registers that a GPU can
// run few work items of a kernel that contains it, so only resolve_at_walls contains it. The other three kernels defer
// any move that may meet a wall. A deferred move is passed on from round to round until resolve_at_walls finishes it,
// and the later impacts of its balls wait until then.
//
// A round must see all that the last one wrote, and OpenCL 1.2 has no barrier between work groups. So a large round
// gets a launch of its own, and a single work group loops over the small rounds at the end, with barriers between them.
#include "engine/gpu/kernels/find.cl"
#include "engine/gpu/kernels/fly.cl"

// The bits of bp_gpu_contact.flags.
enum {
    FIRST_IS_HEAD = 1,  // node 2c is the head of its ball's list
    SECOND_IS_HEAD = 2, // node 2c + 1 is the head of its ball's list
    IS_SPRING = 4,
    IS_DEFERRED = 8 // an impact whose balls have their new velocities, but have not yet been moved apart
};

enum {
    LARGE_ROUND = 2 * BP_GPU_GROUP_SIZE,      // a larger round gets a launch of its own in the next substep
    MAX_GROUP_ROUND = 32 * BP_GPU_GROUP_SIZE, // a single work group leaves a larger round for the host to launch
    MAX_ROUNDS_PER_LAUNCH = 4096              // keeps a launch short, so that no driver mistakes it for a hang
};

typedef struct ball_pair {
    bp_body first, second;
} ball_pair;

// Returns the link from a node to the next in its ball's list.
static __global uint *next_of(const kernel_args *args, uint node)
{
    return &args->contacts[node / 2].next[node % 2];
}

// Returns the array of nodes that make up a round. An impact's node stands for the impact, and a spring's node for the
// deferred move of its ball. No two nodes of a round share a ball, so they fit in one of the sort's scratch arrays,
// which have an entry for each ball. Two such arrays alternate, one being read while the other is filled.
static __global bp_word *nodes_of_round(const kernel_args *args, uint round)
{
    return round % 2 ? args->scratch[BP_COLUMN_Y] : args->scratch[BP_COLUMN_X];
}

static void add_to_round(const kernel_args *args, uint node, uint round)
{
    nodes_of_round(args, round)[atomic_inc(&args->counters->round_sizes[round % 3])].bits = node;
}

// Records that the ball of a node is ready for that node's impact. If the other ball is ready too, the impact joins
// `round`. The node may be BP_GPU_NONE, the end of a list.
static void remove_dependency(const kernel_args *args, uint node, uint round)
{
    // atomic_dec returns the old value, so 1 means that this was the last dependency.
    if (node != BP_GPU_NONE && atomic_dec(&args->contacts[node / 2].dependencies) == 1)
        add_to_round(args, node, round);
}

static ball_pair load_pair(const kernel_args *args, uint index)
{
    const __global uint *slots = args->contacts[index].slots;
    return (ball_pair){bp_columns_get_body(args->columns, slots[0]), bp_columns_get_body(args->columns, slots[1])};
}

static void store_pair(const kernel_args *args, uint index, const ball_pair *pair)
{
    const __global uint *slots = args->contacts[index].slots;
    bp_columns_put_body(args->columns, slots[0], &pair->first);
    bp_columns_put_body(args->columns, slots[1], &pair->second);
}

// Moves two balls apart, as bp_pair_shift would, if both certainly meet no wall. Otherwise this returns false and
// leaves both unchanged.
static bool shift_if_clear(const bp_substep *substep, ball_pair *pair, bp_changes shifts, bp_tally *tally)
{
    ball_pair shifted = *pair;
    if (!move_if_clear(substep, &shifted.first, llrint(shifts.first.x), llrint(shifts.first.y)) ||
        !move_if_clear(substep, &shifted.second, llrint(shifts.second.x), llrint(shifts.second.y)))
        return false;
    *pair = shifted;
    bp_tally_maximum(tally, BP_MAXIMUM_CONTACT_SPEED_SQUARED, bp_body_speed_squared(&pair->first));
    bp_tally_maximum(tally, BP_MAXIMUM_CONTACT_SPEED_SQUARED, bp_body_speed_squared(&pair->second));
    return true;
}

// Resolves the impact with this index and returns true, unless moving its balls apart may meet a wall. In that case the
// balls get only their new velocities, the move is deferred to `round`, and this returns false.
static bool resolve_or_defer(const kernel_args *args, uint index, ball_pair *pair, uint round, bp_tally *tally)
{
    bp_changes shifts = {{0, 0}, {0, 0}};
    if (!bp_pair_collide(args->substep, &pair->first, &pair->second, &shifts, tally))
        return true; // An earlier contact has already separated the balls.
    bool done = shift_if_clear(args->substep, pair, shifts, tally);
    store_pair(args, index, pair);
    if (!done) {
        args->contact_data[index].shifts = shifts;
        args->contacts[index].flags = IS_DEFERRED;
        add_to_round(args, 2 * index, round);
    }
    return done;
}

static void classify_contact(const kernel_args *args, uint index, bp_tally *tally)
{
    const bp_substep *substep = args->substep;
    __global bp_gpu_contact *contact = &args->contacts[index];
    uint slots[2] = {contact->slots[0], contact->slots[1]};
    ball_pair pair = load_pair(args, index);
    bp_pair_find(substep, &pair.first, &pair.second, tally); // This is called only to tally the overlap and its depth.
    if (args->params.count_only)
        return;

    // Bit 0 is FIRST_IS_HEAD, and bit 1 is SECOND_IS_HEAD.
    uint flags = (args->heads[slots[0]] == 2 * index) | (args->heads[slots[1]] == 2 * index + 1) << 1;
    bp_impulse impulses[2] = {{{0}}, {{0}}};
    if (bp_spring_evaluate(substep, &pair.first, &pair.second, impulses, tally)) {
        contact->flags = flags | IS_SPRING;
        args->contact_data[index].impulses[0] = impulses[0];
        args->contact_data[index].impulses[1] = impulses[1];
    } else if (flags == (FIRST_IS_HEAD | SECOND_IS_HEAD) && contact->next[0] == BP_GPU_NONE &&
               contact->next[1] == BP_GPU_NONE) {
        // The impact is alone in both lists. Clearing its flags makes order_impacts skip it.
        contact->flags = 0;
        args->heads[slots[0]] = args->heads[slots[1]] = BP_GPU_NONE;
        resolve_or_defer(args, index, &pair, 0, tally); // A deferred move joins round 0.
    } else {
        contact->flags = flags;
        contact->dependencies = 2;
        args->contact_data[index].key =
            bp_contact_key_of(substep, pair.first.id, pair.second.id, bp_pair_age(substep, &pair.first, &pair.second));
    }
}

KERNEL(classify, bp_gpu_tally)
{
    bp_tally tally = begin_tally(args, shared);
    uint count = search_succeeded(args) ? args->counters->contacts : 0;
    FOR_EACH (index, count)
        classify_contact(args, index, &tally);
    end_tally(&tally);
}

static bool comes_before(const kernel_args *args, uint node, uint other)
{
    return bp_contact_compare(args->contact_data[node / 2].key, args->contact_data[other / 2].key) < 0;
}

// Sorts a linked list of impacts by key, and returns its new head. A huge ball can have a long list, so this is a
// bottom-up merge sort: each pass merges pairs of sorted runs of `length` nodes, until a pass needs only one merge.
static uint sort_list(const kernel_args *args, uint head)
{
    for (uint length = 1, merges = 2; merges > 1; length *= 2) {
        uint right = head;
        uint tail = BP_GPU_NONE;
        for (merges = 0; right != BP_GPU_NONE; merges++) {
            uint left = right;
            uint left_count = 0;
            for (; left_count < length && right != BP_GPU_NONE; left_count++)
                right = *next_of(args, right);
            for (uint right_count = length; left_count || (right_count && right != BP_GPU_NONE);) {
                bool from_right =
                    right_count && right != BP_GPU_NONE && (!left_count || comes_before(args, right, left));
                uint node = from_right ? right : left;
                if (from_right)
                    right = *next_of(args, node), right_count--;
                else
                    left = *next_of(args, node), left_count--;
                if (tail == BP_GPU_NONE)
                    head = node;
                else
                    *next_of(args, tail) = node;
                tail = node;
            }
        }
        if (tail != BP_GPU_NONE)
            *next_of(args, tail) = BP_GPU_NONE;
    }
    return head;
}

// Applies the summed impulse of a ball's springs, as bp_spring_apply would, if the ball certainly meets no wall.
// Otherwise this returns false and changes nothing.
static bool apply_springs_if_clear(const kernel_args *args, uint slot, bp_impulse impulse, bp_tally *tally)
{
    bp_body body = bp_columns_get_body(args->columns, slot);
    long moves[2];
    bp_spring_accelerate(args->substep, &body, impulse, moves);
    if (!move_if_clear(args->substep, &body, moves[0], moves[1]))
        return false;
    bp_tally_maximum(tally, BP_MAXIMUM_CONTACT_SPEED_SQUARED, bp_body_speed_squared(&body));
    bp_columns_put_body(args->columns, slot, &body);
    return true;
}

// Takes the springs out of one ball's list and applies them, sorts the impacts that remain, and makes the ball ready
// for the first of those.
static void order_ball(const kernel_args *args, uint slot, uint head, bp_tally *tally)
{
    bp_impulse impulse = {{0}};
    uint spring = BP_GPU_NONE;  // the node of any one of the ball's springs
    uint impacts = BP_GPU_NONE; // the head of the list of its impacts
    for (uint node = head, next; node != BP_GPU_NONE; node = next) {
        next = *next_of(args, node);
        if (args->contacts[node / 2].flags & IS_SPRING) {
            bp_impulse_add(&impulse, args->contact_data[node / 2].impulses[node % 2]);
            spring = node;
        } else {
            *next_of(args, node) = impacts;
            impacts = node;
        }
    }
    impacts = sort_list(args, impacts);
    if (spring == BP_GPU_NONE || apply_springs_if_clear(args, slot, impulse, tally)) {
        remove_dependency(args, impacts, 0);
    } else {
        // The move is deferred. One spring's node carries the whole impulse, and goes before the impacts in the list.
        args->contact_data[spring / 2].impulses[spring % 2] = impulse;
        *next_of(args, spring) = impacts;
        add_to_round(args, spring, 0);
    }
}

// The loop is over nodes rather than balls, because usually most balls have no contact. The work item that gets the
// head of a ball's list handles that ball, and empties `heads` for the next substep.
KERNEL(order_impacts, bp_gpu_tally)
{
    bp_tally tally = begin_tally(args, shared);
    uint count = search_succeeded(args) ? 2 * args->counters->contacts : 0;
    // For an odd node, the shift turns FIRST_IS_HEAD into SECOND_IS_HEAD.
    FOR_EACH (node, count)
        if (args->contacts[node / 2].flags & FIRST_IS_HEAD << node % 2) {
            uint slot = args->contacts[node / 2].slots[node % 2];
            args->heads[slot] = BP_GPU_NONE;
            order_ball(args, slot, node, &tally);
        }
    end_tally(&tally);
}

// Has one work item record the progress for the host. The three sizes rotate: during round r, the size of r is read,
// that of r + 1 is counted up, and that of r + 2 is zeroed here, so no plain write races with another access.
static void begin_round(const kernel_args *args, uint round, uint size)
{
    __global bp_gpu_counters *counters = args->counters;
    if (get_global_id(0) == 0) {
        counters->round_sizes[(round + 2) % 3] = 0;
        counters->next_round = round + 1;
        if (size > LARGE_ROUND)
            counters->large_rounds = round + 1;
    }
}

KERNEL(resolve, bp_gpu_tally)
{
    bp_tally tally = begin_tally(args, shared);
    uint round = args->params.round;
    uint size = args->counters->round_sizes[round % 3];
    begin_round(args, round, size);
    FOR_EACH (index, size) {
        uint node = nodes_of_round(args, round)[index].bits;
        __global bp_gpu_contact *contact = &args->contacts[node / 2];
        if (contact->flags & (IS_SPRING | IS_DEFERRED)) { // Only resolve_at_walls can make a deferred move.
            add_to_round(args, node, round + 1);
            continue;
        }
        ball_pair pair = load_pair(args, node / 2);
        if (resolve_or_defer(args, node / 2, &pair, round + 1, &tally)) {
            remove_dependency(args, contact->next[0], round + 1);
            remove_dependency(args, contact->next[1], round + 1);
        }
    }
    end_tally(&tally);
}

// Completes one node of a round, walls included. It is a deferred move by springs, a deferred impact or a new impact.
static void complete_node(const kernel_args *args, uint node, uint round, bp_tally *tally)
{
    __global bp_gpu_contact *contact = &args->contacts[node / 2];
    __global bp_gpu_contact_data *data = &args->contact_data[node / 2];
    if (contact->flags & IS_SPRING) {
        bp_body body = bp_columns_get_body(args->columns, contact->slots[node % 2]);
        bp_spring_apply(args->substep, &body, data->impulses[node % 2], tally);
        bp_columns_put_body(args->columns, contact->slots[node % 2], &body);
    } else {
        ball_pair pair = load_pair(args, node / 2);
        bp_changes shifts = data->shifts; // For a new impact, bp_pair_collide overwrites these.
        if (contact->flags & IS_DEFERRED || bp_pair_collide(args->substep, &pair.first, &pair.second, &shifts, tally))
            bp_pair_shift(args->substep, &pair.first, &pair.second, shifts, tally);
        store_pair(args, node / 2, &pair);
        remove_dependency(args, *next_of(args, node ^ 1), round + 1); // node ^ 1 is the other ball's node.
    }
    remove_dependency(args, *next_of(args, node), round + 1);
}

// Launched with several work groups, this resolves one round. Launched with one group, it goes on from round to round,
// and stops before a round that is empty or larger than MAX_GROUP_ROUND, even if that is its first.
KERNEL(resolve_at_walls, bp_gpu_tally)
{
    bp_tally tally = begin_tally(args, shared);
    bool one_group = get_num_groups(0) == 1;
    uint round = args->params.round;
    uint end_round = round + (one_group ? MAX_ROUNDS_PER_LAUNCH : 1);
    uint size = args->counters->round_sizes[round % 3];
    bool active = !one_group || size <= MAX_GROUP_ROUND;
    do {
        if (active)
            begin_round(args, round, size);
        FOR_EACH (index, active ? size : 0)
            complete_node(args, nodes_of_round(args, round)[index].bits, round, &tally);
        barrier(CLK_GLOBAL_MEM_FENCE);
        size = active && ++round < end_round ? args->counters->round_sizes[round % 3] : 0;
        // Only the PoCL driver needs this barrier: it cannot compile a branch between a barrier and a loop's end.
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (size - 1 < MAX_GROUP_ROUND); // A size of 0 wraps round, and so ends the loop too.
    end_tally(&tally);
}
