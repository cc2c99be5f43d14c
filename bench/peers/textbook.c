// The textbook grid: an array of balls, and cells one diameter wide whose linked lists are made anew in every step.
// Each ball is tested against the rest of its cell and four of the eight cells around, and a pair is resolved as soon
// as it is found. It is the method of the books, written with care and compiled for this processor, but not tuned.
#include "bench/peers/flight.h"

#include <math.h>
#include <string.h>

enum { NONE = -1 };

typedef struct disk {
    float x, y, vx, vy, radius, mass;
} disk;

// A rim of empty cells on the left, the right and the top spares the search its bounds checks.
typedef struct grid {
    int count, across, stride;
    float side;
    disk *disks;
    int *first, *next; // of each cell, and after each disk
} grid;

static grid world;

static size_t cell_count(const grid *cells)
{
    return (size_t)cells->stride * (size_t)(cells->across + 1);
}

static void load(const bp_peer_gas *gas)
{
    world = (grid){.count = (int)gas->count, .across = (int)(gas->side / 2), .side = (float)gas->side};
    world.stride = world.across + 2;
    world.disks = bp_peer_allocate(gas->count, sizeof *world.disks);
    world.next = bp_peer_allocate(gas->count, sizeof *world.next);
    world.first = bp_peer_allocate(cell_count(&world), sizeof *world.first);
    for (size_t index = 0; index < gas->count; index++) {
        bp_peer_ball ball = gas->balls[index];
        world.disks[index] = (disk){(float)ball.x, (float)ball.y, (float)ball.vx, (float)ball.vy, 1, 1};
    }
}

static void fly_and_file(grid cells)
{
    memset(cells.first, NONE, cell_count(&cells) * sizeof *cells.first);
    float cells_per_length = (float)cells.across / cells.side;
    for (int index = 0; index < cells.count; index++) {
        disk *one = &cells.disks[index];
        bp_flight_move(&one->x, &one->vx, one->radius, cells.side - one->radius);
        bp_flight_move(&one->y, &one->vy, one->radius, cells.side - one->radius);
        int *first =
            &cells.first[(int)(one->y * cells_per_length) * cells.stride + (int)(one->x * cells_per_length) + 1];
        cells.next[index] = *first;
        *first = index;
    }
}

static void resolve(disk *one, disk *other, float apart_x, float apart_y, float distance)
{
    float normal_x = apart_x / distance, normal_y = apart_y / distance;
    float ours = other->mass / (one->mass + other->mass), theirs = 1 - ours;
    float overlap = one->radius + other->radius - distance;
    one->x -= ours * overlap * normal_x;
    one->y -= ours * overlap * normal_y;
    other->x += theirs * overlap * normal_x;
    other->y += theirs * overlap * normal_y;

    float kick = 2 * ((one->vx - other->vx) * normal_x + (one->vy - other->vy) * normal_y);
    if (kick > 0) {
        one->vx -= ours * kick * normal_x;
        one->vy -= ours * kick * normal_y;
        other->vx += theirs * kick * normal_x;
        other->vy += theirs * kick * normal_y;
    }
}

static inline void meet_list(const grid *cells, disk *one, int index)
{
    for (; index != NONE; index = cells->next[index]) {
        disk *other = &cells->disks[index];
        float apart_x = other->x - one->x, apart_y = other->y - one->y, touch = one->radius + other->radius;
        float squared = apart_x * apart_x + apart_y * apart_y;
        if (squared < touch * touch && squared > 0)
            resolve(one, other, apart_x, apart_y, sqrtf(squared));
    }
}

static void collide(grid cells)
{
    const int ahead[] = {1, cells.stride - 1, cells.stride, cells.stride + 1};
    const int *end = cells.first + (size_t)cells.stride * (size_t)cells.across;
    for (const int *cell = cells.first; cell < end; cell++) {
        for (int index = *cell; index != NONE; index = cells.next[index]) {
            disk *one = &cells.disks[index];
            meet_list(&cells, one, cells.next[index]);
            for (int step = 0; step < 4; step++)
                meet_list(&cells, one, cell[ahead[step]]);
        }
    }
}

static void advance(int steps)
{
    for (int step = 0; step < steps; step++) {
        fly_and_file(world);
        collide(world);
    }
}

static double read_balls(bp_peer_ball *balls)
{
    for (int index = 0; index < world.count; index++) {
        disk one = world.disks[index];
        balls[index] = (bp_peer_ball){one.x, one.y, one.vx, one.vy};
    }
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls};
