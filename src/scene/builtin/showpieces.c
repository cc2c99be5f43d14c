// The set-up functions of the "showpieces", the built-in scenes that are made to be watched. Each adds groups of balls,
// walls and a box, whose sizes scale with the number of balls. A scene's pace is the simulated time that the viewer
// shows per second. The table in builtin.c has their options and summaries.
#include "base/error.h"
#include "base/maths.h"
#include "scene/builtin/builder.h"
#include "scene/random.h"
#include "scene/sizing.h"

static const double SCREEN_ASPECT = 16.0 / 9;

enum { AMBER = 0xffb000, SKY = 0x56b4e9, SLATE = 0x5f7fa8, IVORY = 0xfaf6e8 };
enum { CORAL = 0xf0705a, SAND = 0xf2dca8, MINT = 0x5fd0a8 };

// ---- Scenes in a plain box ------------------------------------------------------------------------------------------

// The box is 40 radii high, or larger if the user asks for balls that need more.
bp_status bp_showpieces_empty(bp_scene *scene)
{
    double height = bp_maths_max(40 * bp_builder_radius(scene), sqrt(bp_builder_gas_area(scene) / SCREEN_ASPECT));
    bp_builder_set_box(scene, SCREEN_ASPECT * height, height);
    return BP_OK;
}

bp_status bp_showpieces_brownian(bp_scene *scene)
{
    double radius = 8 * bp_builder_radius(scene);
    bp_builder_set_gas_box(scene, SCREEN_ASPECT, 8 * radius * radius);
    const double *box = scene->options.box;
    bp_builder_set_size(bp_builder_add_group_at(scene, "grain", AMBER, box[0] / 2, box[1] / 2), radius,
                        16 * bp_builder_mass(scene));
    bp_builder_add_group(scene, "fluid", SLATE);
    return BP_OK;
}

bp_status bp_showpieces_mixing(bp_scene *scene)
{
    bp_builder_set_gas_box(scene, SCREEN_ASPECT, 0);
    const double *box = scene->options.box;
    bp_builder_set_region(bp_builder_add_group(scene, "left", AMBER), 0, 0, box[0] / 2, box[1]);
    bp_builder_set_region(bp_builder_add_group(scene, "right", SKY), box[0] / 2, 0, box[0], box[1]);
    bp_builder_measure_chambers(scene, 0.5);
    return BP_OK;
}

// Each ball is a group of its own, so that it can have its own position and colour. More balls get a larger table.
bp_status bp_showpieces_billiards(bp_scene *scene)
{
    static const uint32_t colours[] = {0xf5c518, 0x1f5fd0, 0xd8302a, 0x6a3d9a, 0x141414, 0xf07f1a, 0x5fd08a, 0x8c2332,
                                       0xfbe58a, 0x8fb6f2, 0xf29a94, 0xb99adb, 0xf9c08a, 0xb5ecc9, 0xc98a7a};
    const bp_options *options = &scene->options;
    if (options->balls < 1 || options->balls > BP_MAX_GROUPS)
        return bp_error_set(BP_ERROR_LIMIT, "--balls must be from 1 to %d in this scene", BP_MAX_GROUPS);
    double radius = bp_builder_max_radius(scene);
    double length = radius * bp_maths_max(64, 16 * sqrt((double)options->balls));
    if (!bp_options_given(options, BP_OPTION_PACKING))
        bp_builder_set_box(scene, length, length / 2);
    else
        bp_builder_set_gas_box(scene, 2, 0);

    const double *box = options->box;
    bp_group *cue = bp_builder_add_group_at(scene, "cue", IVORY, box[0] / 4, box[1] / 2);
    double miss = bp_random_draw((bp_stream){options->seed, 0}, BP_PURPOSE_VELOCITY, 0, 0).uniform[0] - 0.5;
    // The cue ball is aimed a little off centre, by a random amount, so that each seed gives a different break.
    cue->velocity[0] = 1.5 * length;
    cue->velocity[1] = cue->velocity[0] * miss * radius / box[0];

    double pitch = 2.02 * radius;
    for (uint64_t row = 0; scene->group_count < options->balls; row++)
        for (uint64_t place = 0; place <= row && scene->group_count < options->balls; place++)
            bp_builder_add_group_at(scene, "rack",
                                    colours[(scene->group_count - 1) % (sizeof colours / sizeof *colours)],
                                    0.72 * box[0] + (double)row * pitch * sqrt(0.75),
                                    box[1] / 2 + ((double)place - (double)row / 2) * pitch);
    return BP_OK;
}

// 5,000 balls settle 40 deep. More balls make the pile wider, and fewer keep its proportions.
bp_status bp_showpieces_pile(bp_scene *scene)
{
    double balls = bp_maths_max((double)scene->options.balls, 4);
    double width = 2 * bp_builder_radius(scene) * bp_maths_max(balls / 40, sqrt(balls * 125 / 40));
    if (!bp_options_given(&scene->options, BP_OPTION_BOX))
        bp_builder_set_box(scene, width,
                           bp_maths_max(bp_builder_gas_area(scene) / width, 4 * bp_builder_radius(scene)));
    return BP_OK;
}

// 20,000 balls lie 46 deep in a pit of 32 by 8 metres. Other numbers of balls change only its width.
bp_status bp_showpieces_pit(bp_scene *scene)
{
    double scale = bp_builder_max_radius(scene) / 0.044;
    if (!bp_options_given(&scene->options, BP_OPTION_BOX))
        bp_builder_set_box(scene, scale * bp_maths_max((double)scene->options.balls / 625, 0.8), scale * 8);
    const double *box = scene->options.box;
    bp_builder_set_region(bp_builder_add_group(scene, "balls", 0), 0, 0, box[0], box[1] * 4.1 / 8);
    return BP_OK;
}

// ---- Scenes with obstacles ------------------------------------------------------------------------------------------

// Sets a box such that the balls have the scene's packing when they fill `fraction` of its area, and returns its width
// and height. The box is sized for at least 250 balls, because the obstacles scale with the box, and their gaps would
// otherwise be too narrow for a ball.
static const double *size_box(bp_scene *scene, double aspect, double fraction)
{
    const bp_options *options = &scene->options;
    double area = bp_sizing_area(options, options->balls > 250 ? options->balls : 250) / options->packing;
    double height = sqrt(area / fraction / aspect);
    bp_builder_set_box(scene, aspect * height, height);
    return options->box;
}

// Fills a rectangle with horizontal bands of balls in different colours, which show how the balls flow.
static void add_bands(bp_scene *scene, double left, double bottom, double right, double top)
{
    static const uint32_t colours[] = {AMBER, CORAL, SAND, SKY, MINT};
    enum { BANDS = sizeof colours / sizeof *colours };
    size_t bands = (size_t)bp_maths_clamp((top - bottom) / (6 * bp_builder_max_radius(scene)), 1, BANDS);
    double depth = (top - bottom) / (double)bands;
    for (size_t band = 0; band < bands; band++)
        bp_builder_set_region(bp_builder_add_group(scene, "band", colours[band]), left, bottom + (double)band * depth,
                              right, top - (double)(bands - 1 - band) * depth);
}

// Adds a polyline to the last wall, and its mirror image about the middle of the box. It leaves the points mirrored.
static bp_status add_mirrored(bp_scene *scene, double *points, size_t count)
{
    bp_status status = bp_scene_walls_add_polyline(&scene->walls, points, count, 0);
    for (size_t point = 0; point < count; point++)
        points[2 * point] = scene->options.box[0] - points[2 * point];
    return status == BP_OK ? bp_scene_walls_add_polyline(&scene->walls, points, count, 0) : status;
}

// Galton's board: from the top down, a hopper, staggered rows of pegs, and bins.
bp_status bp_showpieces_galton(bp_scene *scene)
{
    const double bins_top = 0.4, pegs_top = 0.655, spout = 0.69, brim = 0.84; // fractions of the height
    const double *box = size_box(scene, 0.66, 1 - brim);
    double width = box[0], height = box[1], radius = bp_builder_max_radius(scene);
    add_bands(scene, 0, brim * height + 0.01 * width, width, height);

    // More balls get more bins, up to 25. With any more, the heap would grow too tall for them.
    double half_bins = floor(bp_maths_clamp(width / (15 * radius), 1, 12));
    double pitch = width / (2 * half_bins + 1), neck = bp_maths_max(3.8 * radius, pitch / 4);
    double hopper[] = {0, brim * height, width / 2 - neck, (spout + 0.01) * height, width / 2 - neck, spout * height};
    bp_status status = bp_builder_add_wall(scene, "hopper", 0.1 * pitch, NULL, 0);
    if (status == BP_OK)
        status = add_mirrored(scene, hopper, 3);

    if (status == BP_OK)
        status = bp_builder_add_wall(scene, "pegs", 0.3 * pitch, NULL, 0);
    int rows = (int)((pegs_top - bins_top) * height / (0.7 * pitch) + 0.2);
    for (int row = 0; row < rows; row++) {
        double y = pegs_top * height - row * 0.7 * pitch;
        for (int peg = 0; peg <= 2 * (int)half_bins + row % 2 && status == BP_OK; peg++)
            status =
                bp_scene_walls_add_polyline(&scene->walls, (double[]){(peg + (row % 2 ? 0 : 0.5)) * pitch, y}, 1, 0);
    }

    if (status == BP_OK)
        status = bp_builder_add_wall(scene, "bins", 0.1 * pitch, NULL, 0);
    for (int bin = 1; bin <= (int)half_bins && status == BP_OK; bin++)
        status = add_mirrored(scene, (double[]){bin * pitch, 0, bin * pitch, bins_top * height}, 2);
    scene->hints.heap_bins = 2 * (size_t)half_bins + 1;
    scene->hints.heap_height = bins_top;
    // The time of a fall is proportional to the square root of its height.
    scene->hints.pace *= sqrt(height / radius / 300);
    return status;
}

bp_status bp_showpieces_hourglass(bp_scene *scene)
{
    enum { STEPS = 24, POINTS = 2 * STEPS + 5 };
    // These are distances from the centre: `shoulder` and `lid` as fractions of the height, and `bulb` of the width.
    const double shoulder = 0.23, lid = 0.485, bulb = 0.46;
    const double *box = size_box(scene, 0.56, 2 * bulb * (lid - shoulder));
    double width = box[0], height = box[1], radius = bp_builder_max_radius(scene);
    double thickness = 0.012 * width, neck = bp_maths_max(3.6 * radius, 0.025 * width);
    add_bands(scene, (0.5 - bulb) * width, (0.5 + shoulder) * height, (0.5 + bulb) * width, (0.5 + lid) * height);

    // These points trace the left half of the glass, from the middle of the base to the middle of the lid. Each bulb
    // narrows along a cubic curve.
    double top = lid * height + thickness / 2, points[POINTS][2];
    for (int step = 0; step <= STEPS + 2; step++) {
        double rise = bp_maths_min((double)step / STEPS, 1);
        double across = neck + (bulb * width - neck) * rise * rise * (3 - 2 * rise) + thickness / 2;
        for (int side = -1; side <= 1; side += 2) {
            double *point = points[STEPS + 2 + side * step];
            point[0] = width / 2 - (step == STEPS + 2 ? 0 : across);
            point[1] = height / 2 + side * (step > STEPS ? top : rise * shoulder * height);
        }
    }
    scene->hints.pace *= sqrt(height / radius / 300);
    bp_status status = bp_builder_add_wall(scene, "glass", thickness, NULL, 0);
    return status == BP_OK ? add_mirrored(scene, (double *)points, POINTS) : status;
}

// The piston moves in and out for ever, at a fraction of the speed of sound. Its wall has two segments: the face and
// the rod.
bp_status bp_showpieces_piston(bp_scene *scene)
{
    const double middle = 0.6, stroke = 0.28; // fractions of the width
    const double *box = size_box(scene, SCREEN_ASPECT, middle);
    double width = box[0], height = box[1], thickness = 0.025 * width, x = middle * width + thickness / 2;
    bp_builder_set_region(bp_builder_add_group(scene, "gas", 0), 0, 0, middle * width, height);
    bp_status status = bp_builder_add_wall(scene, "piston", thickness, (double[]){x, 0, x, height}, 2);
    if (status != BP_OK)
        return status;
    double speed = bp_builder_speed(scene) > 0 ? bp_builder_speed(scene) : bp_builder_radius(scene);
    bp_scene_wall *piston = bp_scene_walls_last(&scene->walls);
    piston->shake[0] = -stroke * width;
    piston->shake[2] = 5 * width / speed;
    scene->hints.pace = piston->shake[2] / 20;
    return bp_scene_walls_add_polyline(&scene->walls,
                                       (double[]){x, height / 2, x + (1 - middle + stroke) * width, height / 2}, 2, 0);
}

// Graham's law: balls 16 times lighter find a hole 4 times as often. That holds only for holes narrower than a ball's
// mean free path, so more balls get more holes, and not wider ones.
bp_status bp_showpieces_effusion(bp_scene *scene)
{
    const double chamber = 0.4; // a fraction of the width
    const double *box = size_box(scene, SCREEN_ASPECT, chamber);
    double width = box[0], height = box[1], radius = bp_builder_max_radius(scene);
    bp_builder_set_region(bp_builder_add_group(scene, "light", AMBER), 0, 0, chamber * width, height);
    bp_group *heavy = bp_builder_add_group(scene, "heavy", SKY);
    bp_builder_set_region(heavy, 0, 0, chamber * width, height);
    heavy->mass = (bp_spread){BP_SPREAD_MIXTURE, 1, {16 * bp_builder_mass(scene)}};
    bp_group_set_given(heavy, BP_GROUP_MASS);

    int pieces = (int)bp_maths_clamp(height / (30 * radius), 2, 10000);
    double x = chamber * width + radius, half_hole = 4.5 * radius, pitch = height / pieces;
    bp_builder_measure_chambers(scene, bp_maths_min(x / width, (1 + chamber) / 2));
    bp_status status = bp_builder_add_wall(scene, "partition", 2 * radius, NULL, 0);
    for (int piece = 0; piece < pieces && status == BP_OK; piece++) {
        double bottom = piece > 0 ? piece * pitch + half_hole : 0;
        double top = piece < pieces - 1 ? (piece + 1) * pitch - half_hole : height;
        status = bp_scene_walls_add_polyline(&scene->walls, (double[]){x, bottom, x, top}, 2, 0);
    }
    return status;
}

// ---- Scenes with so many balls that they act as a fluid -------------------------------------------------------------

// Sets a box of a screen's shape, with an area of at least 100 squared radii.
static void set_screen_box(bp_scene *scene)
{
    double minimum = 100 * bp_builder_radius(scene) * bp_builder_radius(scene);
    bp_builder_set_gas_box(scene, SCREEN_ASPECT, bp_maths_max(minimum - bp_builder_gas_area(scene), 0));
}

// A rock and two fragments fly at about five times the speed of sound. Each is heavy enough to cross the box many
// times. The pace is such that they cross it in 12 seconds.
bp_status bp_showpieces_meteor(bp_scene *scene)
{
    static const struct {
        double x, y, size, climb; // fractions of the box's width, its height, its shorter side, and the speed
    } rocks[] = {{0.17, 0.36, 0.02, 0.17}, {0.06, 0.66, 0.008, 0.2}, {0.02, 0.14, 0.005, 0.08}};
    double radius = bp_builder_radius(scene), speed = 7.5 * bp_builder_speed(scene);
    set_screen_box(scene);
    const double *box = scene->options.box;
    double side = bp_maths_min(box[0], box[1]);
    // A rock is at least 3.2 radii if the box allows. When the viewer shows a field such as temperature, it draws only
    // those balls that are more than three times as large as the rest.
    double minimum = bp_maths_clamp(side / 30, radius, 3.2 * radius);
    for (size_t rock = 0; rock < (side > 100 * radius ? 3 : 1) && rock < scene->options.balls; rock++) {
        double size = bp_maths_max(rocks[rock].size * side, minimum);
        bp_group *group = bp_builder_add_group_at(scene, "meteor", 0, bp_maths_max(rocks[rock].x * box[0], size),
                                                  rocks[rock].y * box[1]);
        bp_builder_set_size(group, size, 6 * size * box[0] / (radius * radius) * bp_builder_mass(scene));
        group->velocity[0] = speed;
        group->velocity[1] = speed * rocks[rock].climb;
    }
    bp_builder_add_group(scene, "air", 0);
    scene->hints.pace = speed > 0 ? box[0] / speed / 12 : 0;
    return BP_OK;
}

// An inelastic gas cools faster where it is denser, so its pressure there falls and it grows denser still.
bp_status bp_showpieces_clustering(bp_scene *scene)
{
    set_screen_box(scene);
    return BP_OK;
}

// The Kelvin-Helmholtz instability: the middle band of the box flows right, and the other two flow left. Waves would
// take tens of thousands of steps to grow from noise, so vertical stripes start by drifting up and down in turn.
bp_status bp_showpieces_shear(bp_scene *scene)
{
    static const double borders[] = {0, 0.25, 0.75, 1};
    set_screen_box(scene);
    const double *box = scene->options.box;
    double speed = 1.4 * bp_builder_speed(scene);
    int stripes = scene->options.balls < 5000 ? 1 : 4; // Fewer balls could not show the waves.
    bool has_bands = box[1] > 16 * bp_builder_radius(scene);
    for (int band = 0; band < (has_bands ? 3 : 1); band++)
        for (int stripe = 0; stripe < stripes; stripe++) {
            bp_group *group =
                bp_builder_add_group(scene, band == 1 ? "rightward" : "leftward", band == 1 ? AMBER : SKY);
            if (has_bands)
                bp_builder_set_region(group, box[0] * ((double)stripe / stripes), box[1] * borders[band],
                                      box[0] * ((stripe + 1.0) / stripes), box[1] * borders[band + 1]);
            group->type = band == 1 ? 1 : 2;
            group->velocity[0] = band == 1 ? speed : -speed;
            group->velocity[1] = stripes == 1 ? 0 : speed * (stripe % 2 ? 0.2 : -0.2);
        }
    scene->hints.pace = speed > 0 ? box[0] / speed / 15 : 0;
    return BP_OK;
}
