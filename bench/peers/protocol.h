// The protocol between ballpit-peers and the programs that it times. Each program is one engine or broadphase, linked
// with a driver (driver.c or broadphases/driver.c). It is run as
//
//     PROGRAM FILE STEPS CORES DEVICE EFFORT
//
// where EFFORT is the level of accuracy (peer.h). It prints one line: BP_PROTOCOL_PREFIX, a number for each
// bp_measured_id, and a note.
#ifndef BP_PEERS_PROTOCOL_H
#define BP_PEERS_PROTOCOL_H

#include "bench/peers/peer.h"

#include <stdio.h>

// An engine's FILE holds the bytes of this struct, followed by the arrays of balls, radii and masses. A broadphase's
// FILE is a checkpoint. The three integers count steps. A window is a period over which something is measured, and both
// begin where the warm-up ends.
typedef struct bp_case_header {
    bp_peer_world world;
    int warmup;           // not timed
    int collision_window; // for the collision rate
    int energy_window;    // for the energy drift; at least as long as the collision window
} bp_case_header;

typedef enum bp_measured_id {
    BP_MEASURED_NS,      // wall time per ball-step or ball-frame; NaN if the engine does not support the world
    BP_MEASURED_BYTES,   // memory per ball
    BP_MEASURED_LOST,    // the number of balls that left the box
    BP_MEASURED_DRIFT,   // the relative change of energy
    BP_MEASURED_RATE,    // the rate per step at which collisions randomise the balls' directions
    BP_MEASURED_HEIGHT,  // the height of the centre of mass above the lowest corner of the box
    BP_MEASURED_OVERLAP, // the deepest overlap, as a fraction of the smaller radius
    BP_MEASURED_SPEED,   // the root mean square speed, divided by sqrt(gravity * mean radius)
    BP_MEASURED_PAIRS,   // the mean number of pairs that a broadphase listed in a frame
    BP_MEASURED_SEARCH,  // the ns per ball-substep that ballpit spent on sorting and finding, between the frames
    BP_MEASURED_COUNT
} bp_measured_id;

enum { BP_NOTE_SIZE = 512 };

typedef struct bp_driver_output {
    double values[BP_MEASURED_COUNT];
    char note[BP_NOTE_SIZE]; // an engine's settings or its reason for refusing the world; a broadphase's first mistake
} bp_driver_output;

#define BP_PROTOCOL_PREFIX "measured " // sets the line apart from whatever else an engine prints

static inline void bp_protocol_print(const bp_driver_output *output)
{
    printf("\n" BP_PROTOCOL_PREFIX);
    for (int id = 0; id < BP_MEASURED_COUNT; id++)
        printf("%.9g ", output->values[id]);
    printf("%s\n", output->note);
}

#endif
