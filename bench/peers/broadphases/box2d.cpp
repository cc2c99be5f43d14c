// Box2D's dynamic tree as a broadphase (pairs.h), used as Box2D itself uses it. Each ball has a bounding box with a
// margin. Only a ball that leaves its box is moved in the tree and queried for new neighbours. Pairs whose boxes
// overlap are kept from frame to frame.
#include "bench/peers/broadphases/pairs.h"

#include <box2d/box2d.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

namespace
{

// The mean radius, in Box2D's metres, in which its margin is 0.1. This value is a compromise: a gas is fastest with a
// radius of 0.1, and a pile with 0.3.
constexpr double mean_radius = 0.15;

struct ball {
    b2Vec2 centre;
    float radius;
    int32 proxy;
    bool moved;
};

struct tree {
    b2BroadPhase boxes;
    double scale = 1;
    std::vector<ball> balls;
    std::vector<bp_pairs_pair> near;
};

std::unique_ptr<tree> state;

uint32_t index_of(const void *data)
{
    return static_cast<uint32_t>(static_cast<const ball *>(data) - state->balls.data());
}

// Box2D calls this once for each pair of overlapping boxes of which one or both have moved.
struct collector {
    static void AddPair(void *first, void *second)
    {
        state->near.push_back({index_of(first), index_of(second)});
    }
};

void update_ball(const bp_pairs_frame *frame, size_t index)
{
    ball &one = state->balls[index];
    b2Vec2 centre(static_cast<float>(frame->x[index] * state->scale),
                  static_cast<float>(frame->y[index] * state->scale));
    one.radius = static_cast<float>(frame->radius[index] * state->scale);
    b2AABB box = {centre - b2Vec2(one.radius, one.radius), centre + b2Vec2(one.radius, one.radius)};
    one.moved = frame->fresh || !state->boxes.GetFatAABB(one.proxy).Contains(box);
    if (frame->fresh)
        one.proxy = state->boxes.CreateProxy(box, &one);
    else if (one.moved)
        state->boxes.MoveProxy(one.proxy, box, centre - one.centre);
    one.centre = centre;
}

} // namespace

size_t bp_pairs_find(const bp_pairs_frame *frame, bp_pairs_pair *pairs, size_t capacity)
{
    if (frame->fresh) {
        state = std::make_unique<tree>();
        state->balls.resize(frame->count);
        state->scale = mean_radius * static_cast<double>(frame->count) /
                       std::accumulate(frame->radius, frame->radius + frame->count, 0.0);
    }
    for (size_t index = 0; index < frame->count; index++)
        update_ball(frame, index);
    const std::vector<ball> &balls = state->balls;
    std::vector<bp_pairs_pair> &near = state->near;
    auto stale = [&](bp_pairs_pair pair) { return balls[pair.first].moved || balls[pair.second].moved; };
    near.erase(std::remove_if(near.begin(), near.end(), stale), near.end());
    collector new_pairs;
    state->boxes.UpdatePairs(&new_pairs);

    size_t found = 0;
    for (bp_pairs_pair pair : near) {
        const ball &first = balls[pair.first], &second = balls[pair.second];
        float reach = first.radius + second.radius;
        if (b2DistanceSquared(first.centre, second.centre) < reach * reach && found < capacity)
            pairs[found++] = pair;
    }
    return found;
}
