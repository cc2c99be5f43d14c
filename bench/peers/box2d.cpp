// Box2D 2.4, which has no threads. Sleep, swept collisions and rotation are off, since the gas needs none of them.
#include "bench/peers/peer.h"

#include <box2d/box2d.h>

#include <vector>

namespace
{

// With fewer velocity passes, balls that meet two others at once lose a percent of the energy in 100 steps.
constexpr int velocity_iterations = 4, position_iterations = 1;

b2World *world;
std::vector<b2Body *> bodies;

void add_fixture(b2Body *body, const b2Shape *shape)
{
    b2FixtureDef definition;
    definition.shape = shape;
    definition.density = 1 / b2_pi;
    definition.friction = 0;
    definition.restitution = 1;
    definition.restitutionThreshold = 0; // or gentle collisions would not bounce
    body->CreateFixture(&definition);
}

b2Vec2 vector(double x, double y)
{
    return {static_cast<float>(x), static_cast<float>(y)};
}

void load(const bp_peer_gas *gas)
{
    world = new b2World(vector(0, 0));
    world->SetAllowSleeping(false);
    world->SetContinuousPhysics(false);

    b2BodyDef definition;
    b2Body *box = world->CreateBody(&definition);
    const b2Vec2 corners[] = {vector(0, 0), vector(gas->side, 0), vector(gas->side, gas->side), vector(0, gas->side)};
    for (int wall = 0; wall < 4; wall++) {
        b2EdgeShape edge;
        edge.SetTwoSided(corners[wall], corners[(wall + 1) % 4]);
        add_fixture(box, &edge);
    }

    b2CircleShape circle;
    circle.m_radius = 1;
    definition.type = b2_dynamicBody;
    definition.fixedRotation = true;
    bodies.reserve(gas->count);
    for (size_t index = 0; index < gas->count; index++) {
        const bp_peer_ball &ball = gas->balls[index];
        definition.position = vector(ball.x, ball.y);
        definition.linearVelocity = vector(ball.vx, ball.vy);
        bodies.push_back(world->CreateBody(&definition));
        add_fixture(bodies.back(), &circle);
    }
}

void advance(int steps)
{
    for (int step = 0; step < steps; step++)
        world->Step(static_cast<float>(BP_PEER_DT), velocity_iterations, position_iterations);
}

double read_balls(bp_peer_ball *balls)
{
    for (const b2Body *body : bodies) {
        const b2Vec2 &position = body->GetPosition(), &velocity = body->GetLinearVelocity();
        *balls++ = {position.x, position.y, velocity.x, velocity.y};
    }
    return 0;
}

} // namespace

const bp_peer_engine bp_peer = {load, advance, read_balls, nullptr, nullptr};
