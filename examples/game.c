// The logic of a small game, without graphics. It shows how to add, find, change and remove balls between steps, and
// how to react to collisions. Coins and rocks drop into an arena, and a ship steers towards the nearest coin. The ship
// collects the coins that it hits, and rocks damage it. Every two seconds the player zaps the rock ahead of the ship.
#include <ballpit.h>

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHIP, COIN, ROCK }; // kept in each ball's `type`
enum { FRAME_RATE = 60, FRAMES = 60 * FRAME_RATE, MAX_IN_SIGHT = 256 };

// The side of the square arena and the range of the ship's sight, in metres; the ship's acceleration, in metres per
// second squared; and the speed at which drag balances that acceleration.
static const double arena = 60, sight = 20, thrust = 30, top_speed = 12;

typedef struct game_state {
    bp_world *world;
    uint64_t ship; // the ship's id
    int spawned, collected, zapped;
    double damage; // the summed impulse of all collisions with rocks
} game_state;

static void check(bp_status status)
{
    if (status != BP_OK) {
        fprintf(stderr, "%s\n", bp_error_message());
        exit(EXIT_FAILURE);
    }
}

static bp_ball read_ball(const game_state *game, uint64_t id)
{
    bp_ball ball;
    check(bp_world_read(game->world, &id, 1, &ball));
    return ball;
}

// Drops a coin or a rock along the top, unless something is in the way. `turn` counts the calls, and varies the
// position and the velocity.
static void spawn(game_state *game, int turn)
{
    bp_ball ball = {.x = 2 + turn * 37 % 56, .y = arena - 2, .vx = turn % 7 - 3, .vy = -4};
    ball.type = turn % 2 ? ROCK : COIN;
    ball.radius = ball.type == ROCK ? 1.5 : 0.5;
    ball.mass = ball.radius * ball.radius;
    if (bp_world_query_circle(game->world, ball.x, ball.y, ball.radius, NULL, 0) == 0) {
        check(bp_world_add(game->world, &ball, 1, NULL));
        game->spawned++;
    }
}

// Accelerates the ship towards the nearest coin in sight, or else towards the middle of the arena.
static void steer(const game_state *game)
{
    bp_ball ship = read_ball(game, game->ship);
    uint64_t ids[MAX_IN_SIGHT];
    bp_ball seen[MAX_IN_SIGHT];
    size_t count = bp_world_query_circle(game->world, ship.x, ship.y, sight, ids, MAX_IN_SIGHT);
    count = count < MAX_IN_SIGHT ? count : MAX_IN_SIGHT;
    check(bp_world_read(game->world, ids, count, seen));

    double target_x = arena / 2, target_y = arena / 2, nearest = INFINITY;
    for (size_t index = 0; index < count; index++) {
        double distance = hypot(seen[index].x - ship.x, seen[index].y - ship.y);
        if (seen[index].type == COIN && distance < nearest) {
            nearest = distance;
            target_x = seen[index].x;
            target_y = seen[index].y;
        }
    }
    double angle = atan2(target_y - ship.y, target_x - ship.x);
    ship.vx += (cos(angle) - ship.vx / top_speed) * thrust / FRAME_RATE;
    ship.vy += (sin(angle) - ship.vy / top_speed) * thrust / FRAME_RATE;
    check(bp_world_write(game->world, &ship, 1));
}

// Removes the first rock on the ship's course within two seconds, as if the player had dragged the pointer along it.
static void zap(game_state *game)
{
    bp_ball ship = read_ball(game, game->ship);
    for (int frames_ahead = 0; frames_ahead < 2 * FRAME_RATE; frames_ahead++) {
        double seconds = (double)frames_ahead / FRAME_RATE;
        uint64_t id = bp_world_pick(game->world, ship.x + ship.vx * seconds, ship.y + ship.vy * seconds);
        if (id != BP_NO_BALL && read_ball(game, id).type == ROCK) {
            check(bp_world_remove(game->world, &id, 1));
            game->zapped++;
            return;
        }
    }
}

// Handles the ship's collisions in the last step. Removing a ball does not change the list of collisions, so the list
// may name a coin that has just been collected.
static void react(game_state *game)
{
    size_t count = 0;
    const bp_collision *collisions = bp_world_collisions(game->world, &count);
    for (size_t index = 0; index < count; index++) {
        const bp_collision *hit = &collisions[index];
        if (hit->first != game->ship || hit->second == BP_NO_BALL) // the ship was added first: its id is the lowest
            continue;
        bp_ball other;
        bp_status status = bp_world_read(game->world, &hit->second, 1, &other);
        if (status == BP_ERROR_NOT_FOUND)
            continue;
        check(status);
        if (other.type == ROCK) {
            game->damage += hit->impulse;
        } else {
            check(bp_world_remove(game->world, &other.id, 1));
            game->collected++;
        }
    }
}

int main(void)
{
    game_state game = {0};
    bp_ball ship = {.x = arena / 2, .y = arena / 2, .radius = 1, .mass = 4, .type = SHIP};
    check(bp_world_create(&game.world, 0, 0, arena, arena, BP_BOUNDARY_WALLS));
    check(bp_world_set_dt(game.world, 1.0 / FRAME_RATE));
    check(bp_world_set_restitution(game.world, 0.8));
    check(bp_world_set_recording(game.world, 1));
    check(bp_world_add(game.world, &ship, 1, &game.ship));

    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame % (FRAME_RATE / 2) == 0)
            spawn(&game, frame / (FRAME_RATE / 2));
        if (frame % (2 * FRAME_RATE) == 0)
            zap(&game);
        steer(&game);
        check(bp_world_step(game.world, 1));
        react(&game);
    }
    printf("spawned %d, collected %d, zapped %d, left %zu, damage %.0f\n", game.spawned, game.collected, game.zapped,
           bp_world_count(game.world) - 1, game.damage);
    bp_world_destroy(game.world);
}
