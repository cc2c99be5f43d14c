// The table of common options. The command line, scene files, --help and the man page all use it. Each list of choices
// is in the order of the enum that stores it.
#include "options/options.h"

#include "base/error.h"
#include "engine/device.h"

#include <stdio.h>

static const char *const boundaries[] = {"walls", "periodic", "periodic-x", "periodic-y", NULL};
static const char *const modes[] = {"elastic", "swap", "none", NULL};
static const char *const separations[] = {"rewind", "classic", NULL};
static const char *const instruction_sets[] = {"auto", "scalar", "avx2", "avx512", "neon", "wasm", NULL};
static const char *const broadphases[] = {"auto", "grid", "hash", "all-pairs", NULL};
static const char *const automatic[] = {"auto", NULL};
static const char *const last[] = {"last", NULL};
const char *const bp_options_speeds[] = {"maxwell", "equal", "rest", NULL};
const char *const bp_options_area[] = {"area", NULL};

#define MAX_STEPS 1e15
#define MEMBER(TOPIC, TYPE, member)                                                                                    \
    .topic = BP_TOPIC_##TOPIC, .type = BP_TYPE_##TYPE, .offset = offsetof(bp_options, member)

// clang-format off
const bp_option bp_options_table[BP_OPTION_COUNT + 1] = {
    [BP_OPTION_BALLS] = {"balls", "N", "the number of balls, which may be written as 100k, 1M or 1e6",
        MEMBER(START, COUNT, balls), .default_text = "10k", .maximum = BP_MAX_BALLS},
    [BP_OPTION_PACKING] = {"packing", "F", "the fraction of the box that the balls cover",
        MEMBER(START, REAL, packing), .default_text = "0.3", .minimum = 1e-12, .maximum = BP_CLOSEST_PACKING},
    [BP_OPTION_RADIUS] = {"radius", "R|MIN:MAX|A+B", "one radius, a range, or a mixture in equal numbers",
        MEMBER(START, SPREAD, radius), .default_text = "1", .minimum = BP_MIN_RADIUS, .maximum = BP_MAX_SIDE},
    [BP_OPTION_RADIUS_POWER] = {"radius-power", "P", "draw the radii of a range with a density proportional to r^P",
        MEMBER(START, REAL, radius_power), .default_text = "0", .minimum = -BP_MAX_POWER, .maximum = BP_MAX_POWER},
    [BP_OPTION_MASS] = {"mass", "M|MIN:MAX|A+B|area", "one mass, a range, a mixture, or the radius squared",
        MEMBER(START, SPREAD, mass), .default_text = "1", .minimum = BP_MIN_MASS, .maximum = BP_MAX_MASS,
        .choices = bp_options_area},
    [BP_OPTION_SPEEDS] = {"speeds", NULL, "start from Maxwell's distribution, at one speed, or at rest",
        MEMBER(START, CHOICE, speeds), .default_text = "maxwell", .choices = bp_options_speeds},
    [BP_OPTION_TEMPERATURE] = {"temperature", "KT", "the kinetic energy of N balls starts at (N - 1) KT",
        MEMBER(START, REAL, temperature), .default_text = "1", .maximum = BP_MAX_TEMPERATURE},
    [BP_OPTION_BOX] = {"box", "WxH", "the size of the box; without it, the packing decides",
        MEMBER(START, SIZE, box), .minimum = BP_MIN_SIDE, .maximum = BP_MAX_SIDE},
    [BP_OPTION_ORIGIN] = {"origin", "X,Y", "the lower left corner of the box",
        MEMBER(START, PAIR, origin), .default_text = "0,0", .minimum = -BP_MAX_SIDE, .maximum = BP_MAX_SIDE},
    [BP_OPTION_BOUNDARY] = {"boundary", NULL, "bounce off the edges, or wrap around them along both axes or one",
        MEMBER(START, CHOICE, boundary), .default_text = "walls", .choices = boundaries},
    [BP_OPTION_SEED] = {"seed", "N", "the seed of all random numbers",
        MEMBER(START, COUNT, seed), .default_text = "1"},
    [BP_OPTION_FRAME] = {"frame", "last|N", "which frame of a file to start from, counted from 1",
        MEMBER(START, COUNT, frame), .default_text = "last", .minimum = 1, .maximum = MAX_STEPS, .choices = last},
    [BP_OPTION_HEADER] = {"header", "NAMES", "name a file's columns in order, as in id,x,y",
        MEMBER(START, TEXT, header)},

    [BP_OPTION_MODE] = {"mode", NULL, "colliding balls bounce, swap velocities, or pass through each other",
        MEMBER(PHYSICS, CHOICE, mode), .default_text = "elastic", .choices = modes},
    [BP_OPTION_SEPARATION] = {"separation", NULL, "rewind a pair to its touch, or push it apart where it is found",
        MEMBER(PHYSICS, CHOICE, separation), .default_text = "rewind", .choices = separations},
    [BP_OPTION_RESTITUTION] = {"restitution", "E", "the fraction of the closing speed that survives a collision",
        MEMBER(PHYSICS, REAL, restitution), .default_text = "1", .maximum = 1},
    [BP_OPTION_WALL_RESTITUTION] = {"wall-restitution", "E", "the restitution of walls, if not that of the balls",
        MEMBER(PHYSICS, REAL, wall_restitution), .maximum = 1},
    [BP_OPTION_GRAVITY] = {"gravity", "GX,GY", "acceleration; y points up, so 0,-1 pulls down",
        MEMBER(PHYSICS, PAIR, gravity), .default_text = "0,0", .minimum = -BP_MAX_SPEED, .maximum = BP_MAX_SPEED},
    [BP_OPTION_DT] = {"dt", "T", "the time that one step covers",
        MEMBER(PHYSICS, REAL, dt), .default_text = "0.05", .minimum = BP_MIN_DT, .maximum = BP_MAX_DT},
    [BP_OPTION_SUBSTEPS] = {"substeps", "auto|N", "substeps in a step; auto follows speed and crowding",
        MEMBER(PHYSICS, COUNT, substeps), .default_text = "auto", .minimum = 1, .maximum = BP_MAX_SUBSTEPS,
        .choices = automatic},
    [BP_OPTION_SQUASH] = {"squash", "F", "the fraction of its radius by which a ball sinks into a wall",
        MEMBER(PHYSICS, REAL, squash), .default_text = "0", .maximum = BP_MAX_SQUASH},
    [BP_OPTION_LIFESPAN] = {"lifespan", "N", "remove a ball after N bounces off walls; 0 is never",
        MEMBER(PHYSICS, COUNT, lifespan), .default_text = "0", .maximum = UINT32_MAX},
    [BP_OPTION_NUDGE] = {"nudge", "SPEED", "the speed given to a ball that a swap has stopped dead",
        MEMBER(PHYSICS, REAL, nudge), .default_text = "0", .maximum = BP_MAX_SPEED},
    [BP_OPTION_UNWRAPPED] = {"unwrapped", NULL, "keep unwrapped positions in a periodic box, and write them to files",
        MEMBER(PHYSICS, FLAG, unwrapped)},

    [BP_OPTION_THREADS] = {"threads", "auto|N", "the number of threads; auto uses as many as make the run faster",
        MEMBER(WORK, COUNT, threads), .default_text = "auto", .minimum = 1, .maximum = BP_MAX_THREADS, .choices = automatic},
    [BP_OPTION_SIMD] = {"simd", NULL, "the instruction set",
        MEMBER(WORK, CHOICE, simd), .default_text = "auto", .choices = instruction_sets},
    [BP_OPTION_BROADPHASE] = {"broadphase", NULL, "how touching pairs are found",
        MEMBER(WORK, CHOICE, broadphase), .default_text = "auto", .choices = broadphases},
    [BP_OPTION_DEVICE] = {"device", "cpu|gpu|auto|opencl:N", "the hardware to run on; 'ballpit devices' lists it",
        MEMBER(WORK, TEXT, device), .default_text = "cpu", .check = bp_device_check_name},

    [BP_OPTION_STEPS] = {"steps", "N", "steps to take; after a checkpoint, N more",
        MEMBER(STEPS, COUNT, steps), .default_text = "1000", .maximum = MAX_STEPS},
    [BP_OPTION_WARMUP] = {"warmup", "N", "steps to take before measuring starts",
        MEMBER(STEPS, COUNT, warmup), .default_text = "0", .maximum = MAX_STEPS},

    [BP_OPTION_OUTPUT] = {"output", "FILE", "write the final state, in the format that the extension names",
        MEMBER(FILES, TEXT, output), .letter = 'o'},
    [BP_OPTION_LOG] = {"log", "FILE.csv", "write energy, pressure and more as a time series",
        MEMBER(FILES, TEXT, log)},
    [BP_OPTION_TRAJECTORY] = {"trajectory", "FILE", "write every ball, frame after frame",
        MEMBER(FILES, TEXT, trajectory)},
    [BP_OPTION_EVERY] = {"every", "K", "steps between the rows of the log and the frames of the trajectory",
        MEMBER(FILES, COUNT, every), .default_text = "100", .minimum = 1, .maximum = MAX_STEPS},
    [BP_OPTION_APPEND] = {"append", NULL, "go on with the log and the trajectory from the checkpoint's step",
        MEMBER(FILES, FLAG, append)},
    [BP_OPTION_CHECKPOINT] = {"checkpoint", "FILE", "save a checkpoint at the end, or when told to stop",
        MEMBER(FILES, TEXT, checkpoint)},
    [BP_OPTION_CHECKPOINT_EVERY] = {"checkpoint-every", "K", "also save it every K steps",
        MEMBER(FILES, COUNT, checkpoint_every), .minimum = 1, .maximum = MAX_STEPS},
    [BP_OPTION_FIELD] = {"field", "FILE.csv", "write the final density, flow and temperature, cell by cell",
        MEMBER(FILES, TEXT, field)},
    [BP_OPTION_CELLS] = {"cells", "WxH", "the field's columns and rows, if not 64 along the box's longer side",
        MEMBER(FILES, SIZE, cells), .minimum = 1, .maximum = BP_MAX_FIELD_CELLS},
    [BP_OPTION_JSON] = {"json", NULL, "print the results as JSON",
        MEMBER(JSON, FLAG, json)},
};
// clang-format on

bp_options bp_options_default(void)
{
    bp_options options = {0};
    bp_option_reset(bp_options_table, &options);
    return options;
}

bp_status bp_options_set(bp_options *options, const char *name, const char *text)
{
    const bp_option *option = bp_option_find(bp_options_table, name);
    if (!option)
        return bp_option_refuse_name(bp_options_table, "option", name);
    bp_status status = bp_option_parse(option, text, options);
    if (status == BP_OK)
        bp_options_set_given(options, (bp_option_id)(option - bp_options_table));
    return status;
}

bp_status bp_options_set_all(bp_options *options, const char *settings)
{
    bp_status status = BP_OK;
    char name[64];
    char value[64];
    for (int used = 0; status == BP_OK && sscanf(settings, " %63[^=]=%63s%n", name, value, &used) == 2;
         settings += used)
        status = bp_options_set(options, name, value);
    return status;
}

void bp_options_overlay(bp_options *under, const bp_options *over)
{
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_given(over, id))
            bp_option_copy(&bp_options_table[id], under, over);
    under->given |= over->given;
}

static bp_status apply_one(const bp_options *options, bp_option_id id, bp_world *world)
{
    switch (id) {
    case BP_OPTION_SEED:
        return bp_world_set_seed(world, options->seed);
    case BP_OPTION_MODE:
        return bp_world_set_mode(world, options->mode);
    case BP_OPTION_SEPARATION:
        return bp_world_set_separation(world, options->separation);
    case BP_OPTION_RESTITUTION: { // --wall-restitution is applied next, and overrides this for walls
        bp_status status = bp_world_set_restitution(world, options->restitution);
        return status == BP_OK ? bp_world_set_wall_restitution(world, options->restitution) : status;
    }
    case BP_OPTION_WALL_RESTITUTION:
        return bp_world_set_wall_restitution(world, options->wall_restitution);
    case BP_OPTION_GRAVITY:
        return bp_world_set_gravity(world, options->gravity[0], options->gravity[1]);
    case BP_OPTION_DT:
        return bp_world_set_dt(world, options->dt);
    case BP_OPTION_SUBSTEPS:
        return bp_world_set_substeps(world, (uint32_t)options->substeps);
    case BP_OPTION_SQUASH:
        return bp_world_set_squash(world, options->squash);
    case BP_OPTION_LIFESPAN:
        return bp_world_set_lifespan(world, (uint32_t)options->lifespan);
    case BP_OPTION_NUDGE:
        return bp_world_set_nudge(world, options->nudge);
    case BP_OPTION_UNWRAPPED:
        return bp_world_set_unwrapping(world, options->unwrapped);
    case BP_OPTION_THREADS:
        return bp_world_set_threads(world, (int)options->threads);
    case BP_OPTION_SIMD:
        return bp_world_set_simd(world, options->simd);
    case BP_OPTION_BROADPHASE:
        return bp_world_set_broadphase(world, options->broadphase);
    case BP_OPTION_DEVICE:
        return bp_world_set_device(world, options->device);
    default:
        return BP_OK;
    }
}

bp_status bp_options_apply(const bp_options *options, bp_world *world)
{
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++) {
        bp_status status = bp_options_given(options, id) ? apply_one(options, id, world) : BP_OK;
        if (status != BP_OK)
            return bp_error_set(status, "--%s: %s", bp_options_table[id].name, bp_error_message());
    }
    return BP_OK;
}

const char *bp_options_choice_name(bp_option_id id, int value)
{
    return bp_options_table[id].choices[value];
}
