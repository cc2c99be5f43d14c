// A small engine to copy as the start of your own. It finds pairs by sweep and prune: it sorts the balls by x, and
// tests each against those less than a diameter ahead. peer.h defines the interface. Time it with
//
//     bench/peers/run bench/peers/example.c --balls 10k,100k --engines textbook
#include "peer.h"

#include <stdlib.h>

typedef struct disk {
    bp_peer_ball ball;
    size_t index; // in the driver's array, to which read_balls must restore the ball
} disk;

static disk *disks;
static size_t count;
static double side;

static void load(const bp_peer_gas *gas)
{
    count = gas->count;
    side = gas->side;
    disks = (disk *)bp_peer_allocate(count, sizeof *disks);
    for (size_t i = 0; i < count; i++) {
        disks[i].ball = gas->balls[i];
        disks[i].index = i;
    }
}

static void fly(double *position, double *velocity)
{
    *position += *velocity * BP_PEER_DT;
    if ((*position < 1 && *velocity < 0) || (*position > side - 1 && *velocity > 0))
        *velocity = -*velocity;
}

static void collide(bp_peer_ball *one, bp_peer_ball *other)
{
    double x = other->x - one->x, y = other->y - one->y, squared = x * x + y * y;
    double closing = (one->vx - other->vx) * x + (one->vy - other->vy) * y;
    if (squared >= 4 || closing <= 0)
        return;
    one->vx -= x * closing / squared;
    one->vy -= y * closing / squared;
    other->vx += x * closing / squared;
    other->vy += y * closing / squared;
}

static int compare_x(const void *one, const void *other)
{
    double apart = ((const disk *)one)->ball.x - ((const disk *)other)->ball.x;
    return (apart > 0) - (apart < 0);
}

static void advance(int steps)
{
    for (int step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            fly(&disks[i].ball.x, &disks[i].ball.vx);
            fly(&disks[i].ball.y, &disks[i].ball.vy);
        }
        qsort(disks, count, sizeof *disks, compare_x);
        for (size_t i = 0; i < count; i++)
            for (size_t j = i + 1; j < count && disks[j].ball.x - disks[i].ball.x < 2; j++)
                collide(&disks[i].ball, &disks[j].ball);
    }
}

static double read_balls(bp_peer_ball *balls)
{
    for (size_t i = 0; i < count; i++)
        balls[disks[i].index] = disks[i].ball;
    return 0; // hard disks hold no energy in their contacts
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls};
