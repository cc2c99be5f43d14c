// What an engine supplies to be timed. Each engine is a program of its own, made of driver.c and one file that defines
// bp_peer, so that none disturbs another's memory or threads. A call that cannot go on prints why and exits.
//
// With bp_peer alone, an engine is given the plain gases: balls of radius 1 and mass 1 in a square walled box, with
// restitution 1 and no gravity. To take other worlds too, it defines bp_peer_load_world.
#ifndef BP_PEERS_PEER_H
#define BP_PEERS_PEER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BP_PEER_DT 0.05 // a step is this much simulated time, however the engine cuts it up

// Steps are taken in multiples of this, so that an engine with a time step of its own can keep in step.
enum { BP_PEER_STRIDE = 4 };

typedef struct bp_peer_ball {
    double x, y, vx, vy;
} bp_peer_ball;

typedef struct bp_peer_gas {
    size_t count;
    double side;         // the box runs from 0 to this along both axes
    bp_peer_ball *balls; // the driver's: copy them
} bp_peer_gas;

typedef struct bp_peer_engine {
    void (*load)(const bp_peer_gas *gas);
    void (*step)(int steps); // it alone is timed, and returns when the steps are done
    // Overwrites each ball that the engine still has, in the order of the gas, and returns the energy held in contacts
    // between them.
    double (*read)(bp_peer_ball *balls);

    // The rest may be NULL. What `open` allocates is not counted as the balls' memory.
    void (*open)(int cores);
    // Adds up *bytes over the engine's processes, and is true in the one that is to report.
    bool (*close)(double *bytes);
} bp_peer_engine;

extern const bp_peer_engine bp_peer;

// Any world without obstacles. Its units are chosen so that the mean radius and mass are 1, and a step is BP_PEER_DT.
typedef struct bp_peer_world {
    size_t count;
    bp_peer_ball *balls; // these three arrays are the driver's: copy them
    double *radii, *masses;
    double width, height; // the box runs from 0 to these
    bool periodic_x, periodic_y;
    double gravity_x, gravity_y, restitution, wall_restitution;
    double smallest_radius, largest_radius, lightest, heaviest, temperature; // the last is kT
    double collision_rate; // how often one ball collides in unit time, as ballpit found
    // The depth of the pile in which the balls lie at rest, or 0 if they do not. The first call of `step` lets a pile
    // settle onto the engine's own contacts, and the engine may damp the balls during that call alone.
    double depth;
    // How much care to take, from 0 up. An engine that calls bp_peer_describe is run with each in turn, until it does
    // the work.
    int effort;
} bp_peer_world;

// Optional. If it is defined, it is called in place of bp_peer.load, for every world. It returns NULL, or why the
// engine cannot take this world, as in "it has no periodic box".
const char *bp_peer_load_world(const bp_peer_world *world);

// From the driver: names the settings that `effort` led to, for the engine's row in the table.
__attribute__((format(printf, 1, 2))) void bp_peer_describe(const char *format, ...);

// Where the engine is to run: "cpu", or for the two rows of a device its "opencl:N".
extern const char *bp_peer_device;

// From the driver: memory that is zeroed, resident and aligned for vectors, and the way to give up.
void *bp_peer_allocate(size_t count, size_t size);
__attribute__((noreturn)) void bp_peer_fail(const char *reason);

#ifdef __cplusplus
}
#endif

#endif
