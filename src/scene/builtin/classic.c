// Scenes that reproduce classic HTML canvas demos of colliding balls. The unit of length is a pixel, and the unit of
// time is a frame, of which there are 60 a second. A canvas's y points down and ours up, so vertical velocities change
// sign.
#include "base/maths.h"
#include "scene/builtin/builder.h"
#include "scene/random.h"

enum { BLUE = 0x0000ff, RED = 0xff0000 };

static const double MIN_RADIUS = 10, MAX_RADIUS = 30; // of the balls in the squash demo

// Adds a blue ball on the left and a red one on the right, each with its centre 50 from its wall.
static void add_pair(bp_scene *scene, double blue_radius, double red_radius, double red_mass)
{
    const double *box = scene->options.box;
    bp_builder_set_size(bp_builder_add_group_at(scene, "blue", BLUE, 50, box[1] / 2), blue_radius, 1);
    bp_builder_set_size(bp_builder_add_group_at(scene, "red", RED, box[0] - 50, box[1] / 2), red_radius, red_mass);
}

static void launch_at_random(bp_scene *scene)
{
    bp_draw draw = bp_random_draw((bp_stream){scene->options.seed, 0}, BP_PURPOSE_VELOCITY, 0, 0);
    for (size_t ball = 0; ball < 2; ball++) {
        scene->groups[ball].velocity[0] = 1 + 5 * draw.uniform[2 * ball];
        scene->groups[ball].velocity[1] = -(1 + 5 * draw.uniform[2 * ball + 1]);
    }
}

bp_status bp_classic_swap(bp_scene *scene)
{
    add_pair(scene, 30, 50, 1);
    launch_at_random(scene);
    return BP_OK;
}

bp_status bp_classic_head_on(bp_scene *scene)
{
    add_pair(scene, 20, 50, 2.5);
    scene->groups[0].velocity[0] = 1;
    scene->groups[1].velocity[0] = -1;
    return BP_OK;
}

bp_status bp_classic_elastic(bp_scene *scene)
{
    add_pair(scene, 20, 50, 5);
    launch_at_random(scene);
    return BP_OK;
}

// Gives a ball a random colour and direction, and a speed that falls from 10 for the smallest to 5 for the largest.
static void randomise_ball(bp_ball *ball, uint64_t seed)
{
    bp_stream stream = {seed, 0};
    double size = bp_maths_clamp((ball->radius - MIN_RADIUS) / (MAX_RADIUS - MIN_RADIUS), 0, 1);
    double direction[2];
    bp_random_direction(stream, ball->id, direction);
    ball->vx = (10 - 5 * size) * direction[0];
    ball->vy = (10 - 5 * size) * direction[1];
    // The 1 is added because a colour of 0 means none.
    ball->colour = 1 + (uint32_t)(0xffffff * bp_random_draw(stream, BP_PURPOSE_APPEARANCE, ball->id, 0).uniform[0]);
}

// The box is the demo's 640 by 480 canvas, unless a packing is given, or the balls collide and need more room.
bp_status bp_classic_squash(bp_scene *scene)
{
    const bp_options *options = &scene->options;
    bp_group *group = bp_builder_add_group(scene, "", 0);
    group->may_overlap = options->mode == BP_MODE_NONE;
    bool speeds_given = bp_options_given(options, BP_OPTION_SPEEDS) || bp_options_given(options, BP_OPTION_TEMPERATURE);
    group->adjust = speeds_given ? NULL : randomise_ball;
    if (bp_options_given(options, BP_OPTION_PACKING) || (!group->may_overlap && bp_builder_gas_area(scene) > 640 * 480))
        bp_builder_set_gas_box(scene, 4.0 / 3, 0);
    else
        bp_builder_set_box(scene, 640, 480);
    return BP_OK;
}

bp_ball bp_classic_spawn(const bp_world *world, uint64_t serial, double x, double y)
{
    double corner[2];
    double box[2];
    bp_world_get_box(world, &corner[0], &corner[1], &box[0], &box[1]);
    // The seed is inverted so that spawned balls differ from those that the scene started with.
    uint64_t seed = ~bp_world_get_seed(world);
    double size = bp_random_draw((bp_stream){seed, 0}, BP_PURPOSE_APPEARANCE, serial, 0).uniform[1];
    double radius = MIN_RADIUS + size * (MAX_RADIUS - MIN_RADIUS);
    radius = bp_maths_min(radius, bp_maths_min(box[0], box[1]) / 5);
    bp_ball ball = {.x = bp_maths_clamp(x, corner[0] + radius, corner[0] + box[0] - radius),
                    .y = bp_maths_clamp(y, corner[1] + radius, corner[1] + box[1] - radius),
                    .radius = radius,
                    .mass = 1,
                    .id = serial};
    randomise_ball(&ball, seed);
    return ball;
}
