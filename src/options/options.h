// The common options, which mean the same in every command and in scene files. A bp_options holds a value for each, and
// records which were explicitly given. That lets one set override another: a scene's options override the defaults, and
// the command line overrides both. docs/commands.md describes each option.
#ifndef BP_OPTIONS_OPTIONS_H
#define BP_OPTIONS_OPTIONS_H

#include "engine/state/limits.h"
#include "options/option.h"

#define BP_CLOSEST_PACKING 0.9069 // the largest fraction of the plane that equal discs can cover: pi / sqrt(12)
#define BP_MIN_RADIUS 1e-18
#define BP_MAX_POWER 6 // the limit on --radius-power, of either sign

// A topic is a category of options, and a bit in a mask. Each command names the topics whose options it accepts.
typedef enum bp_topic {
    BP_TOPIC_START = 1 << 0,   // the initial balls and box; these are refused when resuming from a checkpoint
    BP_TOPIC_PHYSICS = 1 << 1, // the engine's settings that change the results
    BP_TOPIC_WORK = 1 << 2,    // the engine's settings that change only the speed
    BP_TOPIC_STEPS = 1 << 3,   // --steps, --warmup
    BP_TOPIC_FILES = 1 << 4,   // the output files, and how often they are written
    BP_TOPIC_JSON = 1 << 5,
    BP_TOPIC_WORLD = BP_TOPIC_START | BP_TOPIC_PHYSICS | BP_TOPIC_WORK
} bp_topic;

// The rows of bp_options_table.
typedef enum bp_option_id {
    BP_OPTION_BALLS,
    BP_OPTION_PACKING,
    BP_OPTION_RADIUS,
    BP_OPTION_RADIUS_POWER,
    BP_OPTION_MASS,
    BP_OPTION_SPEEDS,
    BP_OPTION_TEMPERATURE,
    BP_OPTION_BOX,
    BP_OPTION_ORIGIN,
    BP_OPTION_BOUNDARY,
    BP_OPTION_SEED,
    BP_OPTION_FRAME,
    BP_OPTION_HEADER,
    BP_OPTION_MODE,
    BP_OPTION_SEPARATION,
    BP_OPTION_RESTITUTION,
    BP_OPTION_WALL_RESTITUTION,
    BP_OPTION_GRAVITY,
    BP_OPTION_DT,
    BP_OPTION_SUBSTEPS,
    BP_OPTION_SQUASH,
    BP_OPTION_LIFESPAN,
    BP_OPTION_NUDGE,
    BP_OPTION_UNWRAPPED,
    BP_OPTION_THREADS,
    BP_OPTION_SIMD,
    BP_OPTION_BROADPHASE,
    BP_OPTION_DEVICE,
    BP_OPTION_STEPS,
    BP_OPTION_WARMUP,
    BP_OPTION_OUTPUT,
    BP_OPTION_LOG,
    BP_OPTION_TRAJECTORY,
    BP_OPTION_EVERY,
    BP_OPTION_APPEND,
    BP_OPTION_CHECKPOINT,
    BP_OPTION_CHECKPOINT_EVERY,
    BP_OPTION_FIELD,
    BP_OPTION_CELLS,
    BP_OPTION_JSON,
    BP_OPTION_COUNT
} bp_option_id;

typedef enum bp_start_speeds { BP_SPEEDS_MAXWELL, BP_SPEEDS_EQUAL, BP_SPEEDS_REST } bp_start_speeds;

typedef struct bp_options {
    uint64_t given; // a bit for each bp_option_id that was given

    uint64_t balls;
    double packing;
    bp_spread radius, mass;
    double radius_power;
    bp_start_speeds speeds;
    double temperature;
    double box[2], origin[2];
    bp_boundary boundary;
    uint64_t seed;
    uint64_t frame; // counted from 1; 0 is the last
    char header[BP_TEXT_SIZE];

    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution;
    double gravity[2];
    double dt;
    uint64_t substeps;
    double squash;
    uint64_t lifespan;
    double nudge;
    bool unwrapped;

    uint64_t threads;
    bp_simd simd;
    bp_broadphase broadphase;
    char device[BP_TEXT_SIZE];

    uint64_t steps, warmup;
    char output[BP_TEXT_SIZE], log[BP_TEXT_SIZE], trajectory[BP_TEXT_SIZE], checkpoint[BP_TEXT_SIZE];
    uint64_t every, checkpoint_every;
    char field[BP_TEXT_SIZE];
    double cells[2];
    bool append, json;
} bp_options;

extern const bp_option bp_options_table[BP_OPTION_COUNT + 1];
extern const char *const bp_options_speeds[], *const bp_options_area[]; // lists of choices, shared with scene/group.c

// Returns options that all have their defaults, and of which none is given.
bp_options bp_options_default(void);

// Sets an option by name, as in ("balls", "1M"), and records it as given. Errors: ARGUMENT; the caller may add the file
// and line to the message.
bp_status bp_options_set(bp_options *options, const char *name, const char *text);

// Sets several options from a text such as "balls=5000 gravity=0,-1". It stops with no error at anything that is not
// NAME=VALUE, so it is not for a user's input.
bp_status bp_options_set_all(bp_options *options, const char *settings);

static inline bool bp_options_given(const bp_options *options, bp_option_id id)
{
    return options->given >> id & 1;
}

// Records an option as given, after its member has been assigned directly.
static inline void bp_options_set_given(bp_options *options, bp_option_id id)
{
    options->given |= UINT64_C(1) << id;
}

static inline void bp_options_clear_given(bp_options *options, bp_option_id id)
{
    options->given &= ~(UINT64_C(1) << id);
}

// Copies the options that are given in `over` to `under`.
void bp_options_overlay(bp_options *under, const bp_options *over);

// Applies to a world the given options of BP_TOPIC_PHYSICS and BP_TOPIC_WORK, and the seed if it is given. Errors:
// ARGUMENT, DEVICE.
bp_status bp_options_apply(const bp_options *options, bp_world *world);

// Returns the name of one of an option's choices. For example, (BP_OPTION_SIMD, BP_SIMD_AVX2) gives "avx2".
const char *bp_options_choice_name(bp_option_id id, int value);

#endif
