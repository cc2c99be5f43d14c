// The cases on which ballpit-peers times its targets (the engines or broadphases that it compares). A case is one world
// at one size. ballpit builds it, steps it to a steady state, and saves it in a file from which every target starts.
#ifndef BP_PEERS_CASES_H
#define BP_PEERS_CASES_H

#include "ballpit.h"
#include "bench/peers/protocol.h"

typedef struct bp_case {
    const char *name; // a built-in scene, a file, or "dilute", which is the scene "gas" at a packing of 0.05
    uint64_t balls;   // 0 for the world's default number; bp_cases_save sets the actual number

    // The rest is filled in by bp_cases_save, from ballpit's run.
    bp_case_header header; // without its arrays; for engines only
    double substeps;       // per step
    double collisions;     // per ball and step
    double over_theory;    // the collision rate divided by that of Enskog's theory, or NaN where it does not apply
} bp_case;

// Builds the world, to check that the targets could run it. Errors: those of bp_source_start, and ARGUMENT.
bp_status bp_cases_check(const bp_case *input, bool for_broadphases);

// Steps the world until a gas has lost the order of its starting lattice or a pile has settled, and saves it as the
// FILE of protocol.h. Errors: those of bp_source_start and bp_world_step, and IO.
bp_status bp_cases_save(bp_case *input, bool for_broadphases, const char *path);

// Returns whether collisions lose energy.
static inline bool bp_cases_is_lossy(const bp_case *input)
{
    return input->header.world.restitution < 1 || input->header.world.wall_restitution < 1;
}

static inline bool bp_cases_is_pile(const bp_case *input)
{
    return input->header.world.depth > 0;
}

// Returns the scene or file that a case's name stands for.
const char *bp_cases_scene(const char *name);

// Returns whether a name is that of a built-in gas, which takes any number of balls.
bool bp_cases_is_gas(const char *name);

#endif
