// Scenes in which scale shows: with enough balls, a gas of them is a fluid. Each plays out in the same number of
// seconds at any size, if the engine can keep up.
#include "base/maths.h"
#include "scene/builtin/arrange.h"

#define SCREEN_SHAPE (16.0 / 9)

enum { AMBER = 0xffb000, SKY = 0x56b4e9, MANY = 5000 }; // fewer balls than that have no room for detail

// With room for a few balls at least.
static void arrange_screen(bp_scene *scene)
{
    double least = 100 * bp_arrange_radius(scene) * bp_arrange_radius(scene);
    bp_arrange_gas_box(scene, SCREEN_SHAPE, bp_maths_max(least - bp_arrange_area(scene), 0));
}

// A rock and two fragments at about five times the speed of sound. Each is heavy enough to cross the box many times.
bp_status bp_flows_meteor(bp_scene *scene)
{
    static const struct {
        double x, y, size, climb; // shares of the box's sides, of its height, and of the speed
    } rocks[] = {{0.17, 0.36, 0.02, 0.17}, {0.06, 0.66, 0.008, 0.2}, {0.02, 0.14, 0.005, 0.08}};
    double radius = bp_arrange_radius(scene), speed = 7.5 * bp_arrange_speed(scene);
    arrange_screen(scene);
    const double *box = scene->options.box;
    double side = bp_maths_min(box[0], box[1]);
    // A field shows a ball as itself only if it is over three times as large as the rest.
    double least = bp_maths_clamp(side / 30, radius, 3.2 * radius);
    for (size_t rock = 0; rock < (side > 100 * radius ? 3 : 1) && rock < scene->options.balls; rock++) {
        double size = bp_maths_max(rocks[rock].size * side, least);
        bp_group *group =
            bp_arrange_pin(scene, "meteor", 0, bp_maths_max(rocks[rock].x * box[0], size), rocks[rock].y * box[1]);
        bp_arrange_size(group, size, 6 * size * box[0] / (radius * radius) * bp_arrange_mass(scene));
        group->velocity[0] = speed;
        group->velocity[1] = speed * rocks[rock].climb;
    }
    bp_arrange_loose(scene, "air", 0);
    scene->hints.pace = speed > 0 ? box[0] / speed / 12 : 0;
    return BP_OK;
}

// Where it is denser it cools faster, so its pressure falls and it grows denser still.
bp_status bp_flows_clustering(bp_scene *scene)
{
    arrange_screen(scene);
    return BP_OK;
}

// The middle of the box flows one way and the rest the other. Left to chance, their borders would take tens of
// thousands of steps to wave, so upright stripes start with a drift up and down by turns.
bp_status bp_flows_shear(bp_scene *scene)
{
    static const double borders[] = {0, 0.25, 0.75, 1};
    arrange_screen(scene);
    const double *box = scene->options.box;
    double speed = 1.4 * bp_arrange_speed(scene);
    int stripes = scene->options.balls < MANY ? 1 : 4;
    bool roomy = box[1] > 16 * bp_arrange_radius(scene);
    for (int band = 0; band < (roomy ? 3 : 1); band++)
        for (int stripe = 0; stripe < stripes; stripe++) {
            bp_group *group = bp_arrange_loose(scene, band == 1 ? "rightward" : "leftward", band == 1 ? AMBER : SKY);
            if (roomy)
                bp_arrange_region(group, box[0] * ((double)stripe / stripes), box[1] * borders[band],
                                  box[0] * ((stripe + 1.0) / stripes), box[1] * borders[band + 1]);
            group->type = band == 1 ? 1 : 2;
            group->velocity[0] = band == 1 ? speed : -speed;
            group->velocity[1] = stripes == 1 ? 0 : speed * (stripe % 2 ? 0.2 : -0.2);
        }
    scene->hints.pace = speed > 0 ? box[0] / speed / 15 : 0;
    return BP_OK;
}
