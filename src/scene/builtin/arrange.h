// The functions that arrange built-in scenes, and the few moves that they are made of. Each sees the scene's options
// with what was typed already on top, and keeps a typed box.
#ifndef BP_SCENE_BUILTIN_ARRANGE_H
#define BP_SCENE_BUILTIN_ARRANGE_H

#include "scene/scene.h"

// Adds a group. The caller knows that there is room for it.
bp_group *bp_arrange_loose(bp_scene *scene, const char *name, uint32_t colour);
bp_group *bp_arrange_pin(bp_scene *scene, const char *name, uint32_t colour, double x, double y);

void bp_arrange_region(bp_group *group, double left, double bottom, double right, double top);
void bp_arrange_size(bp_group *group, double radius, double mass);

// Starts an obstacle, and joins `count` points, which may be none. Errors: LIMIT, MEMORY.
bp_status bp_arrange_wall(bp_scene *scene, const char *name, double thickness, const double *points, size_t count);

// Has the window measure the box on each side of a border, which is a share of its width.
void bp_arrange_measure_chambers(bp_scene *scene, double border);

// The area in which the scene's balls have its packing.
double bp_arrange_area(const bp_scene *scene);

// Gives the scene this box unless it has one, and takes its number of balls as settled.
void bp_arrange_box(bp_scene *scene, double width, double height);

// A box of the scene's packing, `shape` times as wide as it is high, with `extra` more area to cover. In a typed box
// the packing decides the number of balls instead, if that is open.
void bp_arrange_gas_box(bp_scene *scene, double shape, double extra);

// The scene's typical radius, mass and speed.
double bp_arrange_radius(const bp_scene *scene);
double bp_arrange_mass(const bp_scene *scene);
double bp_arrange_speed(const bp_scene *scene);

bp_status bp_classic_swap(bp_scene *scene);
bp_status bp_classic_head_on(bp_scene *scene);
bp_status bp_classic_elastic(bp_scene *scene);
bp_status bp_classic_squash(bp_scene *scene);
bp_ball bp_classic_spawn(const bp_world *world, uint64_t serial, double x, double y);

bp_status bp_showpiece_empty(bp_scene *scene);
bp_status bp_showpiece_brownian(bp_scene *scene);
bp_status bp_showpiece_mixing(bp_scene *scene);
bp_status bp_showpiece_billiards(bp_scene *scene);
bp_status bp_showpiece_pile(bp_scene *scene);
bp_status bp_showpiece_pit(bp_scene *scene);

bp_status bp_apparatus_galton(bp_scene *scene);
bp_status bp_apparatus_hourglass(bp_scene *scene);
bp_status bp_apparatus_piston(bp_scene *scene);
bp_status bp_apparatus_effusion(bp_scene *scene);

bp_status bp_flows_meteor(bp_scene *scene);
bp_status bp_flows_clustering(bp_scene *scene);
bp_status bp_flows_shear(bp_scene *scene);

bp_status bp_hard_corner(bp_scene *scene);
bp_status bp_hard_clusters(bp_scene *scene);
bp_status bp_hard_two_balls(bp_scene *scene);
bp_status bp_hard_giant(bp_scene *scene);
bp_status bp_hard_floor(bp_scene *scene);
bp_status bp_hard_wide(bp_scene *scene);
bp_status bp_hard_tall(bp_scene *scene);
bp_status bp_hard_jammed(bp_scene *scene);
bp_status bp_hard_bullet(bp_scene *scene);
bp_status bp_hard_pinch(bp_scene *scene);
bp_status bp_hard_heap(bp_scene *scene);

#endif
