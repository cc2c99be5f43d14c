// Free flight along one axis between two walls. A loop of it vectorises, and writes a velocity only when it changes.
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
