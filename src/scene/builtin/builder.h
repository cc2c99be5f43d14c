// Helpers for building a scene in code, and the set-up functions of the built-in scenes, which use them. A set-up
// function adds groups, walls and a box. The user's options are already merged into the scene's when it runs, so it can
// size everything to suit them. It never replaces a box that the user gave. "The gas" means all the balls that the
// options ask for, at the options' packing (the fraction of the area that they cover).
#ifndef BP_SCENE_BUILTIN_BUILDER_H
#define BP_SCENE_BUILTIN_BUILDER_H

#include "scene/scene.h"

// These add a group, with or without a position. The scene must have fewer than BP_MAX_GROUPS.
bp_group *bp_builder_add_group(bp_scene *scene, const char *name, uint32_t colour);
bp_group *bp_builder_add_group_at(bp_scene *scene, const char *name, uint32_t colour, double x, double y);

void bp_builder_set_region(bp_group *group, double left, double bottom, double right, double top);
void bp_builder_set_size(bp_group *group, double radius, double mass);

// Adds an obstacle, with a polyline through `count` points. With no points, the caller adds its lines. Errors: LIMIT,
// MEMORY.
bp_status bp_builder_add_wall(bp_scene *scene, const char *name, double thickness, const double *points, size_t count);

// Makes the viewer show measurements of the two parts of the box on either side of `border`, a fraction of the box's
// width.
void bp_builder_measure_chambers(bp_scene *scene, double border);

// Returns the area in which the scene's balls would have its packing.
double bp_builder_gas_area(const bp_scene *scene);

// Sets the box, unless the user gave one. It also marks the number of balls as given and the packing as not given, so
// that sizing.h keeps that number.
void bp_builder_set_box(bp_scene *scene, double width, double height);

// Sets a box whose area is bp_builder_gas_area plus `extra`, and whose width is `aspect` times its height. If the user
// gave a box this does nothing, so the packing may still decide the number of balls.
void bp_builder_set_gas_box(bp_scene *scene, double aspect, double extra);

double bp_builder_max_radius(const bp_scene *scene);

// These return the scene's root-mean-square radius, the mass midway between its lightest and heaviest, and the
// root-mean-square speed of that mass at the scene's temperature.
double bp_builder_radius(const bp_scene *scene);
double bp_builder_mass(const bp_scene *scene);
double bp_builder_speed(const bp_scene *scene);

// The set-up functions. The table in builtin.c describes their scenes.
bp_status bp_classic_swap(bp_scene *scene);
bp_status bp_classic_head_on(bp_scene *scene);
bp_status bp_classic_elastic(bp_scene *scene);
bp_status bp_classic_squash(bp_scene *scene);
bp_ball bp_classic_spawn(const bp_world *world, uint64_t serial, double x, double y); // see bp_hints

bp_status bp_showpieces_empty(bp_scene *scene);
bp_status bp_showpieces_brownian(bp_scene *scene);
bp_status bp_showpieces_mixing(bp_scene *scene);
bp_status bp_showpieces_billiards(bp_scene *scene);
bp_status bp_showpieces_pile(bp_scene *scene);
bp_status bp_showpieces_pit(bp_scene *scene);
bp_status bp_showpieces_galton(bp_scene *scene);
bp_status bp_showpieces_hourglass(bp_scene *scene);
bp_status bp_showpieces_piston(bp_scene *scene);
bp_status bp_showpieces_effusion(bp_scene *scene);
bp_status bp_showpieces_meteor(bp_scene *scene);
bp_status bp_showpieces_clustering(bp_scene *scene);
bp_status bp_showpieces_shear(bp_scene *scene);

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
