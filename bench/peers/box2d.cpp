// Box2D 2.4 as an engine of the comparison (peer.h). It has no threads. Sleep, continuous collision detection, friction
// and rotation are off.
#include "bench/peers/settings.h"

#include <box2d/box2d.h>

#include <vector>

namespace
{

// The mean radius, in Box2D's metres. Box2D's margins are fixed lengths, so smaller balls would give it too many pairs.
constexpr double radius = 0.3;
constexpr int pile_passes = 16;

bp_solver_settings solver;
int position_passes;
b2World *space;
std::vector<b2Body *> bodies;

b2Vec2 scaled(double x, double y)
{
    return {static_cast<float>(x * radius), static_cast<float>(y * radius)};
}

// Box2D gives a contact the greater restitution of its two fixtures, and the lesser threshold. Nothing bounces below
// the threshold speed, so a pile needs a threshold in order to come to rest, and a gas must not have one.
void add_fixture(b2Body *body, const b2Shape *shape, double restitution, const bp_peer_world *world)
{
    b2FixtureDef definition;
    definition.shape = shape;
    definition.friction = 0;
    definition.restitution = static_cast<float>(restitution);
    double fall = sqrt(4 * hypot(world->gravity_x, world->gravity_y)); // the speed after a fall through one diameter
    definition.restitutionThreshold = world->depth > 0 ? static_cast<float>(fall * radius) : 0;
    body->CreateFixture(&definition);
}

// An edge is b2_polygonRadius thick, so each wall lies that far outside the box.
void add_walls(const bp_peer_world *world)
{
    b2BodyDef definition;
    b2Body *box = space->CreateBody(&definition);
    double skin = b2_polygonRadius / radius, right = world->width + skin, top = world->height + skin;
    const b2Vec2 corners[] = {scaled(-skin, -skin), scaled(right, -skin), scaled(right, top), scaled(-skin, top)};
    for (int wall = 0; wall < 4; wall++) {
        b2EdgeShape edge;
        edge.SetTwoSided(corners[wall], corners[(wall + 1) % 4]);
        add_fixture(box, &edge, world->wall_restitution, world);
    }
}

void add_ball(const bp_peer_world *world, size_t index)
{
    const bp_peer_ball &ball = world->balls[index];
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.fixedRotation = true;
    definition.position = scaled(ball.x, ball.y);
    definition.linearVelocity = scaled(ball.vx, ball.vy);
    definition.linearDamping = static_cast<float>(bp_settings_damping(world));
    b2Body *body = space->CreateBody(&definition);
    b2CircleShape circle;
    circle.m_radius = static_cast<float>(world->radii[index] * radius);
    add_fixture(body, &circle, world->restitution, world);
    b2MassData mass = {static_cast<float>(world->masses[index]), b2Vec2_zero, 0};
    body->SetMassData(&mass);
    bodies.push_back(body);
}

void advance(int steps)
{
    for (int step = 0; step < steps * solver.substeps; step++)
        space->Step(static_cast<float>(BP_PEER_DT / solver.substeps), solver.passes, position_passes);
    if (bodies.front()->GetLinearDamping() > 0) // a pile is damped only in the first call, in which it settles
        for (b2Body *body : bodies)
            body->SetLinearDamping(0);
}

double read_balls(bp_peer_ball *balls)
{
    for (const b2Body *body : bodies) {
        const b2Vec2 &position = body->GetPosition(), &velocity = body->GetLinearVelocity();
        *balls++ = {position.x / radius, position.y / radius, velocity.x / radius, velocity.y / radius};
    }
    return 0;
}

} // namespace

const char *bp_peer_load_world(const bp_peer_world *world)
{
    if (world->periodic_x || world->periodic_y)
        return "it has no periodic box";
    solver = bp_settings_of_solver(world, pile_passes);
    position_passes = world->depth > 0 ? 2 : 1;
    bp_peer_describe("%d substep%s of %d + %d passes", solver.substeps, solver.substeps > 1 ? "s" : "", solver.passes,
                     position_passes);
    space = new b2World(scaled(world->gravity_x, world->gravity_y));
    space->SetAllowSleeping(false);
    space->SetContinuousPhysics(false);
    add_walls(world);
    bodies.reserve(world->count);
    for (size_t index = 0; index < world->count; index++)
        add_ball(world, index);
    // Box2D resolves a step's contacts in the next step. One extra substep lines its collisions up with other engines'.
    space->Step(static_cast<float>(BP_PEER_DT / solver.substeps), solver.passes, position_passes);
    return nullptr;
}

const bp_peer_engine bp_peer = {nullptr, advance, read_balls, nullptr, nullptr};
