// The engine `textbook` uses the standard linked-cell method. Cells are at least the largest diameter wide, and each
// has a linked list of its balls, which is rebuilt in every substep. A ball is tested against the rest of its cell and
// four of the eight cells around it, and a pair is resolved as soon as it is found. The code is written with care and
// compiled for this processor, but it is not tuned.
#include "bench/peers/flight.h"
#include "bench/peers/settings.h"

#include <math.h>
#include <string.h>

enum { NONE = -1 }; // ends a list

// In a dilute gas the cells are made larger, to keep to this limit. More cells would cost more to clear and scan than
// they save in pair tests.
enum { MAX_CELLS_PER_BALL = 8 };

typedef struct disk {
    float x, y, vx, vy, radius, mass;
} disk;

// The grid has a border of empty cells on the left, the right and the top, so that the search needs no bounds checks.
typedef struct grid {
    int count, columns, rows, stride, substeps; // `count` is of disks; `stride` is the columns with the border
    float width, height;
    disk *disks;
    int *first, *next; // the first disk of each cell, and the disk after each disk
} grid;

static grid state;

static size_t cell_count(const grid *cells)
{
    return (size_t)cells->stride * (size_t)(cells->rows + 1);
}

const char *bp_peer_load_world(const bp_peer_world *world)
{
    const char *refusal = bp_settings_why_no_grid(world);
    if (world->periodic_x || world->periodic_y)
        return "it has no periodic box";
    if (refusal || world->gravity_x != 0 || world->gravity_y != 0 || world->restitution < 1 ||
        world->wall_restitution < 1)
        return refusal ? refusal : "it has no gravity, losses or lasting contacts";
    double cell =
        fmax(2 * world->largest_radius, sqrt(world->width * world->height / (double)world->count / MAX_CELLS_PER_BALL));
    state = (grid){.count = (int)world->count,
                   .columns = (int)fmax(world->width / cell, 1),
                   .rows = (int)fmax(world->height / cell, 1),
                   .substeps = bp_settings_substeps(1, world->effort),
                   .width = (float)world->width,
                   .height = (float)world->height};
    state.stride = state.columns + 2;
    state.disks = bp_peer_allocate(world->count, sizeof *state.disks);
    state.next = bp_peer_allocate(world->count, sizeof *state.next);
    state.first = bp_peer_allocate(cell_count(&state), sizeof *state.first);
    for (size_t index = 0; index < world->count; index++) {
        bp_peer_ball ball = world->balls[index];
        state.disks[index] = (disk){(float)ball.x,
                                    (float)ball.y,
                                    (float)ball.vx,
                                    (float)ball.vy,
                                    (float)world->radii[index],
                                    (float)world->masses[index]};
    }
    bp_peer_describe("%d substep%s", state.substeps, state.substeps > 1 ? "s" : "");
    return NULL;
}

static void fly_and_bin(grid cells)
{
    memset(cells.first, NONE, cell_count(&cells) * sizeof *cells.first); // -1 in every byte makes every int -1
    float columns_per_length = (float)cells.columns / cells.width, rows_per_length = (float)cells.rows / cells.height;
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

// Pushes two overlapping disks apart, and bounces them if they are approaching.
static void resolve(disk *one, disk *other, float apart_x, float apart_y, float distance)
{
    float normal_x = apart_x / distance, normal_y = apart_y / distance;
    float one_weight = other->mass / (one->mass + other->mass), other_weight = 1 - one_weight;
    float overlap = one->radius + other->radius - distance;
    one->x -= one_weight * overlap * normal_x;
    one->y -= one_weight * overlap * normal_y;
    other->x += other_weight * overlap * normal_x;
    other->y += other_weight * overlap * normal_y;

    float velocity_change = 2 * ((one->vx - other->vx) * normal_x + (one->vy - other->vy) * normal_y);
    if (velocity_change > 0) {
        one->vx -= one_weight * velocity_change * normal_x;
        one->vy -= one_weight * velocity_change * normal_y;
        other->vx += other_weight * velocity_change * normal_x;
        other->vy += other_weight * velocity_change * normal_y;
    }
}

static inline void collide_with_list(const grid *cells, disk *one, int index)
{
    for (; index != NONE; index = cells->next[index]) {
        disk *other = &cells->disks[index];
        float apart_x = other->x - one->x, apart_y = other->y - one->y, reach = one->radius + other->radius;
        float squared = apart_x * apart_x + apart_y * apart_y;
        if (squared < reach * reach && squared > 0)
            resolve(one, other, apart_x, apart_y, sqrtf(squared));
    }
}

static void collide(grid cells)
{
    const int ahead[] = {1, cells.stride - 1, cells.stride, cells.stride + 1}; // right, and the three above
    const int *end = cells.first + (size_t)cells.stride * (size_t)cells.rows;
    for (const int *cell = cells.first; cell < end; cell++) {
        for (int index = *cell; index != NONE; index = cells.next[index]) {
            disk *one = &cells.disks[index];
            collide_with_list(&cells, one, cells.next[index]);
            for (int step = 0; step < 4; step++)
                collide_with_list(&cells, one, cell[ahead[step]]);
        }
    }
}

static void advance(int steps)
{
    for (int step = 0; step < steps * state.substeps; step++) {
        fly_and_bin(state);
        collide(state);
    }
}

static double read_balls(bp_peer_ball *balls)
{
    for (int index = 0; index < state.count; index++) {
        disk one = state.disks[index];
        balls[index] = (bp_peer_ball){one.x, one.y, one.vx, one.vy};
    }
    return 0;
}

const bp_peer_engine bp_peer = {.step = advance, .read = read_balls};
