// Finds the discs near a disc, among discs of any sizes that are added largest first.
//
// Each size class has a grid whose cells are as wide as its largest disc, so a disc of that class or a later one need
// look only at the cells around it. Cells are folded into one table, so empty space costs nothing.
#ifndef BP_SCENE_PLACING_NEIGHBOURS_H
#define BP_SCENE_PLACING_NEIGHBOURS_H

#include "scene/placing/region.h"

#define BP_CLASS_RATIO 3.1 // of the largest radius of a class to that of the next

enum { BP_MAX_CLASSES = 16 };

typedef struct bp_neighbours {
    const bp_disc *discs;
    double largest, reach;
    uint32_t used_classes; // a bit for each
    double inverse_cell[BP_MAX_CLASSES];
    uint64_t row_length[BP_MAX_CLASSES];
    uint32_t *heads, *next; // lists of discs, counted from 1
    uint8_t *classes;
    size_t mask;
} bp_neighbours;

// Two discs are near when their distance is below `reach` times the sum of their radii. False if memory ran out.
bool bp_neighbours_create(bp_neighbours *neighbours, const bp_disc *discs, size_t count, double largest, double width,
                          double reach);
void bp_neighbours_free(bp_neighbours *neighbours);
void bp_neighbours_clear(bp_neighbours *neighbours);

// 0 for the largest discs.
int bp_neighbours_class(const bp_neighbours *neighbours, double radius);

void bp_neighbours_add(bp_neighbours *neighbours, uint32_t index);

// Lists up to `capacity` of the added discs that are near one, and returns how many it listed.
size_t bp_neighbours_find(const bp_neighbours *neighbours, const bp_disc *disc, uint32_t *found, size_t capacity);

#endif
