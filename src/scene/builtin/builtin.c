// The table of built-in scenes, and building one by name. builder.h describes the set-up functions that the rows name.
// In a summary, "the gas" is the first scene, `gas`, which has the default options.
#include "scene/builtin/builtin.h"

#include "base/error.h"
#include "options/nearest.h"
#include "scene/builtin/builder.h"
#include "scene/sizing.h"

#include <string.h>

#define CLASSIC_OPTIONS "box=400x400 separation=classic dt=1 substeps=1"
#define CLASSIC_HINTS .background = 0xeeeeee, .pace = 60, .colouring = BP_COLOURING_OWN, .max_balls = 2

// clang-format off
const bp_builtin bp_builtin_table[] = {
    {"gas", BP_FAMILY_GAS, "equal balls at a packing of 0.3 and a temperature of 1",
        .settings = ""},
    {"dense", BP_FAMILY_GAS, "the gas at a packing of 0.6",
        .settings = "packing=0.6"},
    {"mixed", BP_FAMILY_GAS, "the gas with radii from 0.5 to 1.5",
        .settings = "radius=0.5:1.5"},

    {"classic-swap", BP_FAMILY_CLASSIC, "two balls that trade velocities",
        CLASSIC_OPTIONS " mode=swap", bp_classic_swap, {CLASSIC_HINTS}},
    {"classic-head-on", BP_FAMILY_CLASSIC, "a light and a heavy ball that meet on one axis",
        CLASSIC_OPTIONS, bp_classic_head_on, {CLASSIC_HINTS}},
    {"classic-elastic", BP_FAMILY_CLASSIC, "a light and a heavy ball that collide at any angle",
        CLASSIC_OPTIONS, bp_classic_elastic, {CLASSIC_HINTS}},
    {"squash", BP_FAMILY_CLASSIC, "the pointer sprays balls that squash against the walls",
        "balls=60 radius=10:30 mode=none squash=0.25 lifespan=50 dt=1", bp_classic_squash,
        {.background = 0xffffff, .pace = 60, .colouring = BP_COLOURING_OWN, .spawn = bp_classic_spawn}},

    {"brownian", BP_FAMILY_SHOWPIECE, "a large grain, jostled by a fluid of small balls",
        "balls=2000 packing=0.2", bp_showpieces_brownian, {.pace = 20, .colouring = BP_COLOURING_OWN, .trail_id = 1}},
    {"mixing", BP_FAMILY_SHOWPIECE, "two colours of one gas, side by side, that diffuse into each other",
        "balls=4000 packing=0.2", bp_showpieces_mixing, {.pace = 20, .colouring = BP_COLOURING_OWN}},
    {"billiards", BP_FAMILY_SHOWPIECE, "the break, on a table with no friction and no pockets",
        "balls=16 restitution=0.96 wall-restitution=0.85 dt=0.005", bp_showpieces_billiards,
        {.background = 0x14603c, .pace = 1, .colouring = BP_COLOURING_OWN, .max_balls = BP_MAX_GROUPS}},
    {"pile", BP_FAMILY_SHOWPIECE, "balls that fall and settle 40 deep",
        "balls=5000 packing=0.45 radius=0.8:1.2 gravity=0,-1 restitution=0.5", bp_showpieces_pile, {.pace = 5}},
    {"pit", BP_FAMILY_SHOWPIECE, "a game's ball pit, in metres and seconds, at one step a frame",
        "balls=20k radius=0.036:0.044 speeds=rest gravity=0,-9.8 restitution=0.4 dt=0.016666667", bp_showpieces_pit,
        {.pace = 1}},
    {"galton", BP_FAMILY_SHOWPIECE, "balls trickle through rows of pegs, and heap up in a bell curve",
        "balls=800 packing=0.55 gravity=0,-1 restitution=0.5 temperature=0.05", bp_showpieces_galton,
        {.pace = 15, .colouring = BP_COLOURING_OWN}},
    {"hourglass", BP_FAMILY_SHOWPIECE, "layers of sand run through a narrow neck",
        "balls=1500 packing=0.55 radius=0.85:1.15 gravity=0,-1 restitution=0.4 temperature=0.05",
        bp_showpieces_hourglass, {.pace = 12, .colouring = BP_COLOURING_OWN}},
    {"piston", BP_FAMILY_SHOWPIECE, "a gas grows hot as a piston goes in, and cools as it goes out",
        .settings = "balls=2000 packing=0.18", .set_up = bp_showpieces_piston},
    {"effusion", BP_FAMILY_SHOWPIECE, "light balls escape through small holes sooner than heavy ones",
        "balls=1000 packing=0.07 dt=0.25", bp_showpieces_effusion, {.pace = 80, .colouring = BP_COLOURING_OWN}},
    {"meteor", BP_FAMILY_SHOWPIECE, "rocks that drive shock waves through a gas",
        "balls=250k packing=0.2", bp_showpieces_meteor, {.colouring = BP_COLOURING_TEMPERATURE, .best_effort_pace = true}},
    {"clustering", BP_FAMILY_SHOWPIECE, "a gas that cools, and gathers into clouds and threads",
        "balls=100k packing=0.2 restitution=0.8 boundary=periodic dt=5", bp_showpieces_clustering,
        {.pace = 300, .colouring = BP_COLOURING_DENSITY, .best_effort_pace = true}},
    {"shear", BP_FAMILY_SHOWPIECE, "two streams, whose borders roll up into vortices",
        "balls=200k packing=0.4 boundary=periodic", bp_showpieces_shear, {.colouring = BP_COLOURING_OWN, .best_effort_pace = true}},
    {"empty", BP_FAMILY_SHOWPIECE, "a box with no balls, to build an experiment in",
        "balls=0", bp_showpieces_empty, {.colouring = BP_COLOURING_OWN, .paused = true}},

    {"corner", BP_FAMILY_HARD, "the gas in a corner of a box 500,000 wide",
        "balls=100k", .set_up = bp_hard_corner},
    {"clusters", BP_FAMILY_HARD, "five clouds of gas, far apart in a box 500,000 wide",
        "balls=100k", .set_up = bp_hard_clusters},
    {"two-balls", BP_FAMILY_HARD, "two balls that meet in a box 1,000,000 wide",
        "box=1e6x1e6", bp_hard_two_balls, {.max_balls = 2}},
    {"giant", BP_FAMILY_HARD, "one ball of radius 100 in the gas",
        "balls=100k", .set_up = bp_hard_giant},
    {"power-law", BP_FAMILY_HARD, "radii from 1 to 100, as common as r^-3",
        .settings = "balls=100k radius=1:100 radius-power=-3 mass=area"},
    {"floor", BP_FAMILY_HARD, "the gas in the lowest tenth of its box",
        "balls=100k", .set_up = bp_hard_floor},
    {"wide", BP_FAMILY_HARD, "the gas in a box 10 high and about 10,000 wide",
        "", .set_up = bp_hard_wide},
    {"tall", BP_FAMILY_HARD, "the gas in a box 10 wide and about 10,000 high",
        "", .set_up = bp_hard_tall},
    {"jammed", BP_FAMILY_HARD, "a crystal at a packing of 0.9, or as near as its balls can reach",
        "steps=100", .set_up = bp_hard_jammed},
    {"bullet", BP_FAMILY_HARD, "one ball 1,000 times faster than the gas around it",
        "balls=100k steps=20", .set_up = bp_hard_bullet},
    {"far", BP_FAMILY_HARD, "the gas in a box at 3e6,4e6",
        .settings = "balls=100k origin=3e6,4e6"},
    {"tiny-radii", BP_FAMILY_HARD, "the gas, a billion times smaller",
        .settings = "balls=100k radius=1e-9 temperature=1e-18"},
    {"huge-radii", BP_FAMILY_HARD, "the gas, a billion times larger",
        .settings = "balls=100k radius=1e9 temperature=1e18"},
    {"pinch", BP_FAMILY_HARD, "a light ball between a wall and one 1e8 times heavier",
        "box=64x8", bp_hard_pinch, {.max_balls = 2}},
    {"heap", BP_FAMILY_HARD, "100 balls on one point in the gas",
        "balls=100k", .set_up = bp_hard_heap},
    {0},
};
// clang-format on

const bp_builtin *bp_builtin_find(const char *name)
{
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        if (strcmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}

static bp_status refuse_name(const char *name)
{
    bp_nearest nearest = {.word = name};
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        bp_nearest_consider(&nearest, builtin->name);
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "no scene or file is called '%s'; did you mean '%s'?", name,
                            nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "no scene or file is called '%s'; 'ballpit scenes' lists the scenes", name);
}

bp_status bp_builtin_start(const char *name, const bp_options *overrides, bp_start *start)
{
    return bp_builtin_start_part(name, overrides, &(bp_part){0}, start);
}

bp_status bp_builtin_start_part(const char *name, const bp_options *overrides, const bp_part *part, bp_start *start)
{
    start->world = NULL;
    const bp_builtin *builtin = bp_builtin_find(name);
    if (!builtin)
        return refuse_name(name);
    bp_scene scene = {.options = bp_options_default(), .hints = builtin->hints, .part = *part};
    bp_status status = bp_options_set_all(&scene.options, builtin->settings);
    bp_sizing_merge(&scene, overrides);
    if (status == BP_OK && builtin->set_up)
        status = builtin->set_up(&scene);
    if (status == BP_OK)
        status = bp_scene_build_merged(&scene, overrides, start);
    bp_scene_walls_free(&scene.walls);
    return status;
}
