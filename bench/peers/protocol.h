// What ballpit-peers and the programs that it runs tell each other. Each is run as PROGRAM FILE STEPS CORES DEVICE
// EFFORT, and prints one line: "readings", a number for each bp_reading, and a note.
#ifndef BP_PEERS_PROTOCOL_H
#define BP_PEERS_PROTOCOL_H

#include "bench/peers/peer.h"

#include <stdio.h>

// An engine's file is this, as it lies in memory, and then the balls, the radii and the masses. A broadphase's file is
// a checkpoint.
typedef struct bp_world_header {
    bp_peer_world world;
    int warmup; // steps that are not timed
    int window; // the first of the timed steps, from which the collision rate is inferred
    int audit;  // the first of the timed steps, over which the energy is followed; no fewer than the window
} bp_world_header;

typedef enum bp_reading {
    BP_READING_NS,      // per ball and step; NaN if the engine cannot take the world
    BP_READING_BYTES,   // per ball
    BP_READING_LOST,    // balls that left the box
    BP_READING_DRIFT,   // of the energy, as a share
    BP_READING_RATE,    // at which collisions turn the balls, per step
    BP_READING_HEIGHT,  // of the centre of mass, above the lowest corner of the box
    BP_READING_OVERLAP, // the deepest, as a share of the smaller radius
    BP_READING_SPEED,   // the root mean square, over the root of gravity times the mean radius
    BP_READING_PAIRS,   // that a broadphase listed in a frame
    BP_READING_SEARCH,  // the ns per ball that ballpit spent sorting and searching in each substep between the frames
    BP_READING_COUNT
} bp_reading;

enum { BP_NOTE_SIZE = 512 };

// The note of an engine is its settings, or why it cannot take the world. That of a broadphase is its first mistake.
typedef struct bp_readings {
    double values[BP_READING_COUNT];
    char note[BP_NOTE_SIZE];
} bp_readings;

#define BP_READINGS_MARK "readings "

static inline void bp_readings_print(const bp_readings *readings)
{
    printf("\n" BP_READINGS_MARK);
    for (int reading = 0; reading < BP_READING_COUNT; reading++)
        printf("%.9g ", readings->values[reading]);
    printf("%s\n", readings->note);
}

#endif
