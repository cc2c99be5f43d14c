// Finds the obstacle that a disc reaches into, among lines of any number, length and direction. The balls of a scene's
// files count as pegs, so that its other balls make room for them.
//
// A line with its thickness is a capsule: all the points within some radius of a segment. The lines are sorted along a
// Z-shaped curve through the four coordinates of their ends, so that neighbours are alike in place and direction, and a
// complete binary tree stands on that order. Each node bounds its lines by a rectangle and, where they are long and
// slanting, by a capsule too. Unlike a grid it has no scale of its own, so empty space and long lines cost nothing.
#ifndef BP_SCENE_PLACING_LINE_TREE_H
#define BP_SCENE_PLACING_LINE_TREE_H

#include "scene/placing/region.h"
#include "scene/scene.h"

typedef struct bp_line_tree {
    size_t count;
    struct bp_line_leaf *leaves;
    struct bp_line_node *nodes; // node 1 is the root, node n has 2n and 2n + 1 below it, and leaf i is first_leaf + i
    size_t first_leaf;
    double period[2]; // of the box, or 0 between walls
} bp_line_tree;

typedef struct bp_intrusion {
    double depth;              // 0 if the disc is clear of every obstacle
    double out[2];             // the unit vector along which it leaves soonest
    const bp_scene_wall *wall; // NULL for a file's ball
} bp_intrusion;

// Makes the tree of a scene that has its box. Free it after a failure too. Errors: MEMORY, and those of bp_part_sum.
bp_status bp_line_tree_make(bp_line_tree *tree, const bp_scene *scene);
void bp_line_tree_free(bp_line_tree *tree);

// Where a disc reaches deepest into an obstacle, or into one's image across a periodic edge.
bp_intrusion bp_line_tree_probe(const bp_line_tree *tree, const bp_disc *disc);

// Whether it reaches into any, which is found sooner.
bool bp_line_tree_blocks(const bp_line_tree *tree, const bp_disc *disc);

#endif
