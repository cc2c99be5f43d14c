#include "scene/placing/neighbours.h"

#include <stdlib.h>
#include <string.h>

bool bp_neighbours_create(bp_neighbours *neighbours, const bp_disc *discs, size_t count, double largest, double width,
                          double reach)
{
    size_t buckets = 1024;
    while (buckets < 2 * count)
        buckets *= 2;
    *neighbours = (bp_neighbours){.discs = discs, .largest = largest, .reach = reach, .mask = buckets - 1};
    double cell = 2 * reach * largest;
    for (int size = 0; size < BP_MAX_CLASSES; size++) {
        neighbours->inverse_cell[size] = 1 / cell;
        // Rows follow each other in the table, but must not fold on to each other.
        double row_length = width / cell;
        neighbours->row_length[size] = row_length < (double)buckets / 32 ? (uint64_t)row_length + 5 : 0x9e3779b1;
        cell /= BP_CLASS_RATIO;
    }
    neighbours->heads = calloc(buckets, sizeof *neighbours->heads);
    neighbours->next = calloc(count + 1, sizeof *neighbours->next);
    neighbours->classes = calloc(count + 1, sizeof *neighbours->classes);
    return neighbours->heads && neighbours->next && neighbours->classes;
}

void bp_neighbours_free(bp_neighbours *neighbours)
{
    free(neighbours->heads);
    free(neighbours->next);
    free(neighbours->classes);
}

void bp_neighbours_clear(bp_neighbours *neighbours)
{
    memset(neighbours->heads, 0, (neighbours->mask + 1) * sizeof *neighbours->heads);
    neighbours->used_classes = 0;
}

int bp_neighbours_class(const bp_neighbours *neighbours, double radius)
{
    int size = 0;
    for (; size + 1 < BP_MAX_CLASSES && radius * BP_CLASS_RATIO <= neighbours->largest; size++)
        radius *= BP_CLASS_RATIO;
    return size;
}

static int64_t cell_of(const bp_neighbours *neighbours, int size, double coordinate)
{
    return (int64_t)(coordinate * neighbours->inverse_cell[size]);
}

static size_t bucket_of(const bp_neighbours *neighbours, int size, int64_t column, int64_t row)
{
    return ((uint64_t)column + (uint64_t)row * neighbours->row_length[size] + (uint64_t)size * 0x85ebca6b) &
           neighbours->mask;
}

void bp_neighbours_add(bp_neighbours *neighbours, uint32_t index)
{
    const bp_disc *disc = &neighbours->discs[index];
    int size = bp_neighbours_class(neighbours, disc->radius);
    size_t bucket = bucket_of(neighbours, size, cell_of(neighbours, size, disc->x), cell_of(neighbours, size, disc->y));
    neighbours->used_classes |= 1U << size;
    neighbours->classes[index] = (uint8_t)size;
    neighbours->next[index] = neighbours->heads[bucket];
    neighbours->heads[bucket] = index + 1;
}

static size_t find_in_class(const bp_neighbours *neighbours, int size, const bp_disc *disc, uint32_t *found,
                            size_t capacity)
{
    double span = neighbours->reach * disc->radius + 0.5 / neighbours->inverse_cell[size];
    int64_t left = cell_of(neighbours, size, disc->x - span);
    int64_t right = cell_of(neighbours, size, disc->x + span);
    int64_t top = cell_of(neighbours, size, disc->y + span);
    size_t count = 0;
    for (int64_t row = cell_of(neighbours, size, disc->y - span); row <= top; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint32_t link = neighbours->heads[bucket_of(neighbours, size, column, row)];
            for (; link && count < capacity; link = neighbours->next[link - 1]) {
                const bp_disc *other = &neighbours->discs[link - 1];
                double dx = other->x - disc->x;
                double dy = other->y - disc->y;
                double near = neighbours->reach * (other->radius + disc->radius);
                found[count] = link - 1;
                count += dx * dx + dy * dy < near * near && neighbours->classes[link - 1] == size;
            }
        }
    }
    return count;
}

size_t bp_neighbours_find(const bp_neighbours *neighbours, const bp_disc *disc, uint32_t *found, size_t capacity)
{
    size_t count = 0;
    for (int size = 0; neighbours->used_classes >> size; size++)
        if (neighbours->used_classes >> size & 1)
            count += find_in_class(neighbours, size, disc, found + count, capacity - count);
    return count;
}
