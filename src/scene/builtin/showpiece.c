// Scenes that are made to be watched.
#include "scene/builtin/arrange.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/random.h"

#include <math.h>

#define SCREEN_SHAPE (16.0 / 9)

enum { AMBER = 0xffb000, SKY = 0x56b4e9, SLATE = 0x5f7fa8, IVORY = 0xfaf6e8 };

// The box is 40 radii high, or larger if balls were asked for and need that.
bp_status bp_showpiece_empty(bp_scene *scene)
{
    double height = bp_maths_max(40 * bp_arrange_radius(scene), sqrt(bp_arrange_area(scene) / SCREEN_SHAPE));
    bp_arrange_box(scene, SCREEN_SHAPE * height, height);
    return BP_OK;
}

bp_status bp_showpiece_brownian(bp_scene *scene)
{
    double radius = 8 * bp_arrange_radius(scene);
    bp_arrange_gas_box(scene, SCREEN_SHAPE, 8 * radius * radius);
    const double *box = scene->options.box;
    bp_arrange_size(bp_arrange_pin(scene, "grain", AMBER, box[0] / 2, box[1] / 2), radius, 16 * bp_arrange_mass(scene));
    bp_arrange_loose(scene, "fluid", SLATE);
    return BP_OK;
}

bp_status bp_showpiece_mixing(bp_scene *scene)
{
    bp_arrange_gas_box(scene, SCREEN_SHAPE, 0);
    const double *box = scene->options.box;
    bp_arrange_region(bp_arrange_loose(scene, "left", AMBER), 0, 0, box[0] / 2, box[1]);
    bp_arrange_region(bp_arrange_loose(scene, "right", SKY), box[0] / 2, 0, box[0], box[1]);
    bp_arrange_measure_chambers(scene, 0.5);
    return BP_OK;
}

// A larger rack gets a larger table.
bp_status bp_showpiece_billiards(bp_scene *scene)
{
    static const uint32_t colours[] = {0xf5c518, 0x1f5fd0, 0xd8302a, 0x6a3d9a, 0x141414, 0xf07f1a, 0x5fd08a, 0x8c2332,
                                       0xfbe58a, 0x8fb6f2, 0xf29a94, 0xb99adb, 0xf9c08a, 0xb5ecc9, 0xc98a7a};
    const bp_options *options = &scene->options;
    if (options->balls < 1 || options->balls > BP_MAX_GROUPS)
        return bp_error_set(BP_ERROR_LIMIT, "--balls must be from 1 to %d in this scene", BP_MAX_GROUPS);
    double radius = options->radius.values[options->radius.count - 1];
    double length = radius * bp_maths_max(64, 16 * sqrt((double)options->balls));
    if (!bp_options_given(options, BP_OPTION_PACKING))
        bp_arrange_box(scene, length, length / 2);
    else
        bp_arrange_gas_box(scene, 2, 0);

    const double *box = options->box;
    bp_group *cue = bp_arrange_pin(scene, "cue", IVORY, box[0] / 4, box[1] / 2);
    double aim = bp_random_draw((bp_stream){options->seed, 0}, BP_PURPOSE_VELOCITY, 0, 0).uniform[0] - 0.5;
    cue->velocity[0] = 1.5 * length;
    cue->velocity[1] = cue->velocity[0] * aim * radius / box[0];

    double pitch = 2.02 * radius;
    for (uint64_t row = 0; scene->group_count < options->balls; row++)
        for (uint64_t place = 0; place <= row && scene->group_count < options->balls; place++)
            bp_arrange_pin(scene, "rack", colours[(scene->group_count - 1) % (sizeof colours / sizeof *colours)],
                           0.72 * box[0] + (double)row * pitch * sqrt(0.75),
                           box[1] / 2 + ((double)place - (double)row / 2) * pitch);
    return BP_OK;
}

// 5,000 balls settle 40 deep. More make the pile wider, and fewer keep its shape.
bp_status bp_showpiece_pile(bp_scene *scene)
{
    double balls = bp_maths_max((double)scene->options.balls, 4);
    double width = 2 * bp_arrange_radius(scene) * bp_maths_max(balls / 40, sqrt(balls * 125 / 40));
    if (!bp_options_given(&scene->options, BP_OPTION_BOX))
        bp_arrange_box(scene, width, bp_maths_max(bp_arrange_area(scene) / width, 4 * bp_arrange_radius(scene)));
    return BP_OK;
}

// 20,000 balls lie 46 deep in a pit of 32 by 8 metres. Other numbers change its width alone.
bp_status bp_showpiece_pit(bp_scene *scene)
{
    const bp_spread *radius = &scene->options.radius;
    double scale = radius->values[radius->count - 1] / 0.044;
    if (!bp_options_given(&scene->options, BP_OPTION_BOX))
        bp_arrange_box(scene, scale * bp_maths_max((double)scene->options.balls / 625, 0.8), scale * 8);
    const double *box = scene->options.box;
    bp_arrange_region(bp_arrange_loose(scene, "balls", 0), 0, 0, box[0], box[1] * 4.1 / 8);
    return BP_OK;
}
