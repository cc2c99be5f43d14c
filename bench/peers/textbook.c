// The textbook grid: an array of balls, and cells at least the largest diameter wide, whose linked lists are made anew
// in every step. Each ball is tested against the rest of its cell and four of the eight cells around, and a pair is
// resolved as soon as it is found. It is the method of the books, written with care and compiled for this processor,
// but not tuned.
#include "bench/peers/flight.h"
#include "bench/peers/settings.h"

#include <math.h>
#include <string.h>

// In a dilute gas, narrower cells than this cost more to clear and pass over than their tests save.
enum { NONE = -1, CELLS_FOR_A_BALL = 8 };

typedef struct disk {
    float x, y, vx, vy, radius, mass;
} disk;

// A rim of empty cells on the left, the right and the top spares the search its bounds checks.
typedef struct grid {
    int count, across, up, stride, substeps;
    float width, height;
    disk *disks;
    int *first, *next; // of each cell, and after each disk
} grid;

static grid kept;

static size_t cell_count(const grid *cells)
{
    return (size_t)cells->stride * (size_t)(cells->up + 1);
}

const char *bp_peer_load_world(const bp_peer_world *world)
{
    const char *refusal = bp_settings_refuse_grid(world);
    if (world->periodic_x || world->periodic_y)
        return "it has no periodic box";
    if (refusal || world->gravity_x != 0 || world->gravity_y != 0 || world->restitution < 1 ||
        world->wall_restitution < 1)
        return refusal ? refusal : "it has no gravity, losses or lasting contacts";
    double cell =
        fmax(2 * world->largest_radius, sqrt(world->width * world->height / (double)world->count / CELLS_FOR_A_BALL));
    kept = (grid){.count = (int)world->count,
                  .across = (int)fmax(world->width / cell, 1),
                  .up = (int)fmax(world->height / cell, 1),
                  .substeps = bp_settings_count(1, world->effort),
                  .width = (float)world->width,
                  .height = (float)world->height};
    kept.stride = kept.across + 2;
    kept.disks = bp_peer_allocate(world->count, sizeof *kept.disks);
    kept.next = bp_peer_allocate(world->count, sizeof *kept.next);
    kept.first = bp_peer_allocate(cell_count(&kept), sizeof *kept.first);
    for (size_t index = 0; index < world->count; index++) {
        bp_peer_ball ball = world->balls[index];
        kept.disks[index] = (disk){(float)ball.x,
                                   (float)ball.y,
                                   (float)ball.vx,
                                   (float)ball.vy,
                                   (float)world->radii[index],
                                   (float)world->masses[index]};
    }
    bp_peer_describe("%d substep%s", kept.substeps, kept.substeps > 1 ? "s" : "");
    return NULL;
}

static void fly_and_file(grid cells)
{
    memset(cells.first, NONE, cell_count(&cells) * sizeof *cells.first);
    float columns_per_length = (float)cells.across / cells.width, rows_per_length = (float)cells.up / cells.height;
    float time = (float)BP_PEER_DT / (float)cells.substeps;
    for (int index = 0; index < cells.count; index++) {
        disk *one = &cells.disks[index];
        move_in_box(&one->x, &one->vx, time, one->radius, cells.width - one->radius);
        move_in_box(&one->y, &one->vy, time, one->radius, cells.height - one->radius);
        int *first =
            &cells.first[(int)(one->y * rows_per_length) * cells.stride + (int)(one->x * columns_per_length) + 1];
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
    const int *end = cells.first + (size_t)cells.stride * (size_t)cells.up;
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
    for (int step = 0; step < steps * kept.substeps; step++) {
        fly_and_file(kept);
        collide(kept);
    }
}

static double read_balls(bp_peer_ball *balls)
{
    for (int index = 0; index < kept.count; index++) {
        disk one = kept.disks[index];
        balls[index] = (bp_peer_ball){one.x, one.y, one.vx, one.vy};
    }
    return 0;
}

const bp_peer_engine bp_peer = {.step = advance, .read = read_balls};
