// Hints tell the viewer how to show a scene: its colours, its pace and what to measure. They never change a run. A
// world stores them as text, so that a checkpoint opens as its scene did, or as the window looked when it was saved.
#ifndef BP_SCENE_HINTS_H
#define BP_SCENE_HINTS_H

#include "scene/group.h"

enum { BP_MAX_REGIONS = 4, BP_MAX_NAMED_TYPES = 16, BP_MAX_HEAP_BINS = 32 };

// The values after AUTOMATIC are in the order of the choices of --colour. OWN shows the colour stored in each ball.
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

// A rectangle in fractions of the box's sides, measured from its lower left corner.
typedef struct bp_relative_region {
    double left, bottom, right, top;
} bp_relative_region;

// Zeroed hints leave every choice to the viewer.
typedef struct bp_hints {
    uint32_t background; // 0xRRGGBB
    double pace;         // simulated time per second of real time
    double pace_factor;  // the user's multiplier for the pace; 0 unless the world was saved from a window
    bp_colouring colouring;
    bool best_effort_pace; // most machines are too slow for the pace, so falling behind it is normal
    uint64_t trail_id;     // the id of a ball that leaves a trail, or 0

    size_t region_count; // of the regions whose count, temperature and pressure are shown
    bp_relative_region regions[BP_MAX_REGIONS];
    size_t heap_bins;   // if not 0, piled-up balls are counted in this many columns, as on a Galton board
    double heap_height; // the height below which balls are counted, as a fraction of the box's height

    size_t type_count;
    struct bp_type_name {
        uint32_t type;
        char name[BP_NAME_SIZE];
    } types[BP_MAX_NAMED_TYPES];

    // The remaining members are not stored in a world.
    bool paused;           // the window opens paused
    uint64_t max_balls;    // the most balls that the viewer offers for a built-in scene; 0 for no limit
    bool has_fixed_counts; // every group has its own count, so the viewer offers no --balls for a scene file
    // If this is set, moving the pointer spawns one ball in each frame, and the window starts empty unless --balls was
    // given. The function returns the spawned ball number `serial`, as near to (x, y) as the sides of the box allow.
    bp_ball (*spawn)(const bp_world *world, uint64_t serial, double x, double y);
} bp_hints;

// Sets has_fixed_counts and the names of the types from a scene's groups, and then stores the hints in `world`. A type
// of ball is named after the first named group of that type.
void bp_hints_complete(bp_hints *hints, const bp_group *groups, size_t count, bp_world *world);

// Returns the name of a type of ball, or NULL if it has none.
const char *bp_hints_type_name(const bp_hints *hints, uint32_t type);

// Stores the hints in a world, in place of any that it had.
void bp_hints_attach(const bp_hints *hints, bp_world *world);

// Returns the hints that are stored in a world. A line of their text that is unknown or out of range is ignored.
bp_hints bp_hints_from_world(const bp_world *world);

#endif
