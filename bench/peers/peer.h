// The interface through which ballpit-peers times an engine (docs/peers.md). Each engine is a separate program, so that
// none disturbs another's memory or threads. The program is the driver (driver.c), which has main(), and one file that
// defines bp_peer. A function that cannot go on should call bp_peer_fail.
//
// An engine that defines only bp_peer is given plain gases: balls of radius 1 and mass 1 in a square box with walls,
// with restitution 1 and no gravity. To run other worlds too, it also defines bp_peer_load_world.
#ifndef BP_PEERS_PEER_H
#define BP_PEERS_PEER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BP_PEER_DT 0.05 // the simulated time of a step, which the engine may divide into substeps

// The driver asks for steps in multiples of this number. An engine's own time step therefore need not divide
// BP_PEER_DT, as long as it divides BP_PEER_STRIDE * BP_PEER_DT.
enum { BP_PEER_STRIDE = 4 };

typedef struct bp_peer_ball {
    double x, y, vx, vy;
} bp_peer_ball;

typedef struct bp_peer_gas {
    size_t count;
    double side;         // the box extends from 0 to this along both axes
    bp_peer_ball *balls; // belongs to the driver, so the engine must copy it
} bp_peer_gas;

typedef struct bp_peer_engine {
    void (*load)(const bp_peer_gas *gas);
    void (*step)(int steps); // returns when the steps are done; no other function is timed
    // Writes each ball that the engine still has at its original index. Returns the potential energy that is stored in
    // contacts, which is 0 for hard balls.
    double (*read)(bp_peer_ball *balls);

    // The rest may be NULL. `open` is called first, and what it allocates is not counted as the balls' memory.
    void (*open)(int cores);
    // Called last. An engine of several processes sums *bytes over them. Returns true in the process that is to print
    // the results.
    bool (*close)(double *bytes);
} bp_peer_engine;

extern const bp_peer_engine bp_peer;

// Any world without obstacles. Its units are chosen so that the mean radius and mass are 1, and a step is BP_PEER_DT.
typedef struct bp_peer_world {
    size_t count;
    bp_peer_ball *balls; // these three arrays belong to the driver, so the engine must copy them
    double *radii, *masses;
    double width, height; // the box extends from 0 to these
    bool periodic_x, periodic_y;
    double gravity_x, gravity_y, restitution, wall_restitution;
    double smallest_radius, largest_radius, lightest, heaviest, temperature; // the temperature is kT
    double collision_rate; // collisions per ball and unit time, as measured in ballpit
    // The depth of the pile, if the balls lie at rest in one, and otherwise 0. In the first call of `step` a pile
    // settles under the engine's own contact model, and the engine may damp the balls during that call only.
    double depth;
    // The level of accuracy, from 0 for the engine's cheapest settings. If the engine calls bp_peer_describe, it is run
    // with one level after another until it passes validation, which means that its results agree with ballpit's.
    int effort;
} bp_peer_world;

// An engine may define this function, which is then called in place of bp_peer.load for every world. It returns NULL,
// or the reason why the engine does not support the world, such as "it has no periodic box".
const char *bp_peer_load_world(const bp_peer_world *world);

// The driver supplies the rest. This function names the settings that `effort` led to, for the table of results.
__attribute__((format(printf, 1, 2))) void bp_peer_describe(const char *format, ...);

// The device to run on: "cpu", or "opencl:N" for the engines that run on a GPU.
extern const char *bp_peer_device;

// Returns memory that is zeroed, resident and aligned for SIMD, or exits if there is none. Release it with free.
void *bp_peer_allocate(size_t count, size_t size);

// Prints the reason and exits.
__attribute__((noreturn)) void bp_peer_fail(const char *reason);

#ifdef __cplusplus
}
#endif

#endif
