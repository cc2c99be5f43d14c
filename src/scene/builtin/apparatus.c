// Scenes made of obstacles. Each is drawn in shares of its box, which is sized for the balls, and in which what falls
// takes the longer the larger it is.
#include "scene/builtin/arrange.h"

#include "base/maths.h"
#include "scene/sizing.h"

#include <math.h>

#define SCREEN_SHAPE (16.0 / 9)

enum { AMBER = 0xffb000, SKY = 0x56b4e9, CORAL = 0xf0705a, SAND = 0xf2dca8, MINT = 0x5fd0a8 };
enum { FEWEST = 250 }; // fewer balls get the apparatus of so many, or they would not pass its gaps

// Gives the scene a box in which the balls have their packing on a share of the area.
static const double *size_box(bp_scene *scene, double shape, double share)
{
    const bp_options *options = &scene->options;
    double area = bp_sizing_area(options, options->balls > FEWEST ? options->balls : FEWEST) / options->packing;
    double height = sqrt(area / share / shape);
    bp_arrange_box(scene, shape * height, height);
    return options->box;
}

static double largest_radius(const bp_scene *scene)
{
    return scene->options.radius.values[scene->options.radius.count - 1];
}

// Layers of colour, which show how the balls flow.
static void lay_bands(bp_scene *scene, double left, double bottom, double right, double top)
{
    static const uint32_t colours[] = {AMBER, CORAL, SAND, SKY, MINT};
    enum { BANDS = sizeof colours / sizeof *colours };
    size_t bands = (size_t)bp_maths_clamp((top - bottom) / (6 * largest_radius(scene)), 1, BANDS);
    double depth = (top - bottom) / (double)bands;
    for (size_t band = 0; band < bands; band++)
        bp_arrange_region(bp_arrange_loose(scene, "band", colours[band]), left, bottom + (double)band * depth, right,
                          top - (double)(bands - 1 - band) * depth);
}

// Adds lines to the last wall, and their mirror image about the middle of the box. It changes the points.
static bp_status join_mirrored(bp_scene *scene, double *points, size_t count)
{
    bp_status status = bp_scene_walls_join(&scene->walls, points, count, 0);
    for (size_t point = 0; point < count; point++)
        points[2 * point] = scene->options.box[0] - points[2 * point];
    return status == BP_OK ? bp_scene_walls_join(&scene->walls, points, count, 0) : status;
}

// ---- Galton's board -------------------------------------------------------------------------------------------------

bp_status bp_apparatus_galton(bp_scene *scene)
{
    const double bins_top = 0.4, pegs_top = 0.655, spout = 0.69, brim = 0.84; // shares of the height
    const double *box = size_box(scene, 0.66, 1 - brim);
    double width = box[0], height = box[1], radius = largest_radius(scene);
    lay_bands(scene, 0, brim * height + 0.01 * width, width, height);

    // More balls get a finer board, but not so much finer that the bell grows too tall for it.
    double half_bins = floor(bp_maths_clamp(width / (15 * radius), 1, 12));
    double pitch = width / (2 * half_bins + 1), neck = bp_maths_max(3.8 * radius, pitch / 4);
    double hopper[] = {0, brim * height, width / 2 - neck, (spout + 0.01) * height, width / 2 - neck, spout * height};
    bp_status status = bp_arrange_wall(scene, "hopper", 0.1 * pitch, NULL, 0);
    if (status == BP_OK)
        status = join_mirrored(scene, hopper, 3);

    if (status == BP_OK)
        status = bp_arrange_wall(scene, "pegs", 0.3 * pitch, NULL, 0);
    int rows = (int)((pegs_top - bins_top) * height / (0.7 * pitch) + 0.2);
    for (int row = 0; row < rows; row++) {
        double y = pegs_top * height - row * 0.7 * pitch;
        for (int peg = 0; peg <= 2 * (int)half_bins + row % 2 && status == BP_OK; peg++)
            status = bp_scene_walls_join(&scene->walls, (double[]){(peg + (row % 2 ? 0 : 0.5)) * pitch, y}, 1, 0);
    }

    if (status == BP_OK)
        status = bp_arrange_wall(scene, "bins", 0.1 * pitch, NULL, 0);
    for (int bin = 1; bin <= (int)half_bins && status == BP_OK; bin++)
        status = join_mirrored(scene, (double[]){bin * pitch, 0, bin * pitch, bins_top * height}, 2);
    scene->hints.heap_bins = 2 * (size_t)half_bins + 1;
    scene->hints.heap_top = bins_top;
    scene->hints.pace *= sqrt(height / radius / 300);
    return status;
}

// ---- The hourglass --------------------------------------------------------------------------------------------------

bp_status bp_apparatus_hourglass(bp_scene *scene)
{
    enum { STEPS = 24, POINTS = 2 * STEPS + 5 };
    const double shoulder = 0.23, lid = 0.485, bulb = 0.46; // from the middle, in shares of the height and the width
    const double *box = size_box(scene, 0.56, 2 * bulb * (lid - shoulder));
    double width = box[0], height = box[1], radius = largest_radius(scene);
    double thickness = 0.012 * width, neck = bp_maths_max(3.6 * radius, 0.025 * width);
    lay_bands(scene, (0.5 - bulb) * width, (0.5 + shoulder) * height, (0.5 + bulb) * width, (0.5 + lid) * height);

    // The left half, from the middle of the lid to that of the base. Each bulb narrows along a smooth step.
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
    bp_status status = bp_arrange_wall(scene, "glass", thickness, NULL, 0);
    return status == BP_OK ? join_mirrored(scene, (double *)points, POINTS) : status;
}

// ---- Gases ----------------------------------------------------------------------------------------------------------

// The piston goes in and out for ever, at a fraction of the speed of sound.
bp_status bp_apparatus_piston(bp_scene *scene)
{
    const double middle = 0.6, stroke = 0.28; // shares of the width
    const double *box = size_box(scene, SCREEN_SHAPE, middle);
    double width = box[0], height = box[1], thickness = 0.025 * width, x = middle * width + thickness / 2;
    bp_arrange_region(bp_arrange_loose(scene, "gas", 0), 0, 0, middle * width, height);
    bp_status status = bp_arrange_wall(scene, "piston", thickness, (double[]){x, 0, x, height}, 2);
    if (status != BP_OK)
        return status;
    double speed = bp_arrange_speed(scene) > 0 ? bp_arrange_speed(scene) : bp_arrange_radius(scene);
    bp_scene_wall *piston = bp_scene_walls_last(&scene->walls);
    piston->shake[0] = -stroke * width;
    piston->shake[2] = 5 * width / speed;
    scene->hints.pace = piston->shake[2] / 20;
    return bp_scene_walls_join(&scene->walls, (double[]){x, height / 2, x + (1 - middle + stroke) * width, height / 2},
                               2, 0);
}

// Graham's law: balls 16 times lighter find a hole 4 times as often. That holds only for holes narrower than a ball's
// free path, so more balls get more holes, and not wider ones.
bp_status bp_apparatus_effusion(bp_scene *scene)
{
    const double chamber = 0.4; // share of the width
    const double *box = size_box(scene, SCREEN_SHAPE, chamber);
    double width = box[0], height = box[1], radius = largest_radius(scene);
    bp_arrange_region(bp_arrange_loose(scene, "light", AMBER), 0, 0, chamber * width, height);
    bp_group *heavy = bp_arrange_loose(scene, "heavy", SKY);
    bp_arrange_region(heavy, 0, 0, chamber * width, height);
    heavy->mass = (bp_spread){BP_SPREAD_MIXTURE, 1, {16 * bp_arrange_mass(scene)}};
    bp_group_mark(heavy, BP_GROUP_MASS);

    int pieces = (int)bp_maths_clamp(height / (30 * radius), 2, 10000);
    double x = chamber * width + radius, half_hole = 4.5 * radius, pitch = height / pieces;
    bp_arrange_measure_chambers(scene, bp_maths_min(x / width, (1 + chamber) / 2));
    bp_status status = bp_arrange_wall(scene, "partition", 2 * radius, NULL, 0);
    for (int piece = 0; piece < pieces && status == BP_OK; piece++) {
        double bottom = piece > 0 ? piece * pitch + half_hole : 0;
        double top = piece < pieces - 1 ? (piece + 1) * pitch - half_hole : height;
        status = bp_scene_walls_join(&scene->walls, (double[]){x, bottom, x, top}, 2, 0);
    }
    return status;
}
