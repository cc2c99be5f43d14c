// The worlds of the comparison: how each is made from its name, brought to a steady state and saved for the programs.
#ifndef BP_PEERS_WORLDS_H
#define BP_PEERS_WORLDS_H

#include "bench/peers/protocol.h"
#include "scene/scene.h"

typedef struct bp_saved_world {
    const char *name; // one of the comparison's own, or a scene's, or a file's
    uint64_t balls;   // 0 asks for the world's own number
    // The rest is filled in when it is saved.
    bp_world_header header; // without its arrays
    double substeps;        // that ballpit takes for a step
    double collisions;      // that each ball has in a step, by ballpit's count
    double over_theory;     // those over Enskog's; NaN where there is no theory
} bp_saved_world;

// Makes the world, and says whether it can be compared. Errors: those of the starter, and ARGUMENT.
bp_status bp_worlds_check(const bp_saved_world *saved, bp_starter *starter, bool for_broadphases);

// Saves the file of protocol.h, once a gas has forgotten its lattice or a pile has settled. Errors: those of the
// starter and of bp_world_step, and IO.
bp_status bp_worlds_save(bp_saved_world *saved, bp_starter *starter, bool for_broadphases, const char *path);

static inline bool bp_worlds_is_lossy(const bp_saved_world *saved)
{
    return saved->header.world.restitution < 1 || saved->header.world.wall_restitution < 1;
}

static inline bool bp_worlds_is_pile(const bp_saved_world *saved)
{
    return saved->header.world.depth > 0;
}

// The scene or file that a name stands for.
const char *bp_worlds_scene(const char *name);

// Whether a name is of a gas that takes any number of balls, and has none of its own.
bool bp_worlds_is_gas(const char *name);

#endif
