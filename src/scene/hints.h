// How a scene would like to be shown. Hints change no run. A world carries them as text, so that a checkpoint opens as
// the scene did, or as the window showed it when it was saved.
#ifndef BP_SCENE_HINTS_H
#define BP_SCENE_HINTS_H

#include "scene/group.h"

enum { BP_MAX_REGIONS = 4, BP_MAX_NAMED_TYPES = 16, BP_MAX_HEAP_BINS = 32 };

// After the first, these are the values of --colour, in order.
typedef enum bp_colouring {
    BP_COLOURING_AUTOMATIC,
    BP_COLOURING_OWN,
    BP_COLOURING_SPEED,
    BP_COLOURING_MASS,
    BP_COLOURING_COLLISION,
    BP_COLOURING_DENSITY,
    BP_COLOURING_TEMPERATURE,
    BP_COLOURING_FLOW,
    BP_COLOURING_VORTICITY
} bp_colouring;

// A rectangle in shares of the box's sides, from its lower left corner.
typedef struct bp_box_part {
    double left, bottom, right, top;
} bp_box_part;

// All zeros leave every choice to the viewer.
typedef struct bp_hints {
    uint32_t background; // 0xRRGGBB
    double pace;         // simulated time per second
    double pace_factor;  // what a window multiplied that by; 0 unless the world was saved from one
    bp_colouring colouring;
    bool flat_out;    // the pace is more than most machines can keep, and they are to come as near as they can
    uint64_t trailed; // the id of a ball that leaves a trail

    size_t region_count; // of the parts of the box that are measured
    bp_box_part regions[BP_MAX_REGIONS];
    size_t heap_bins; // if not 0, the balls below heap_top are counted in this many columns
    double heap_top;  // a share of the box's height

    size_t type_count;
    struct bp_type_name {
        uint32_t type;
        char name[BP_NAME_SIZE];
    } types[BP_MAX_NAMED_TYPES];

    // No world carries the rest.
    bool paused;         // the window opens paused
    uint64_t most_balls; // that --balls may ask of a built-in scene; 0 for no limit
    bool all_counted;    // every group says how many balls it has, so a scene file leaves --balls no choice
    // If set, moving the pointer spawns a ball a frame, and the window starts empty unless --balls was typed. This
    // makes the ball with a given serial number, moved clear of the walls.
    bp_ball (*spawn)(const bp_world *world, uint64_t serial, double x, double y);
} bp_hints;

// Adds what a scene's groups say, of which the first of each type names it, and attaches the hints to the scene's
// world.
void bp_hints_complete(bp_hints *hints, const bp_group *groups, size_t count, bp_world *world);

// NULL for a type that has no name.
const char *bp_hints_type_name(const bp_hints *hints, uint32_t type);

// Gives the hints to a world, in place of any that it had.
void bp_hints_attach(const bp_hints *hints, bp_world *world);

// The hints that a world carries. A line that is unknown or out of range is passed over.
bp_hints bp_hints_of(const bp_world *world);

#endif
