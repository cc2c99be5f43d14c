// Moves a ball along one axis between two walls, for floor.c and textbook.c. The function is written so that a loop
// over it vectorises, and stores a velocity only at a bounce. `lowest` and `highest` are the limits of the ball's
// centre.
#ifndef BP_PEERS_FLIGHT_H
#define BP_PEERS_FLIGHT_H

#include "bench/peers/peer.h"

static inline void move_in_box(float *position, float *velocity, float time, float lowest, float highest)
{
    float moved = *position + *velocity * time;
    bool below = moved < lowest;
    bool above = moved > highest;
    if (below | above)
        *velocity = -*velocity;
    *position = below ? lowest : above ? highest : moved;
}

#endif
