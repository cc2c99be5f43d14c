// Free flight along one axis between two walls, without a branch, so that a loop of it can be vectorised.
#ifndef BP_PEERS_FLIGHT_H
#define BP_PEERS_FLIGHT_H

#include "bench/peers/peer.h"

static inline void bp_flight_move(float *position, float *velocity, float lowest, float highest)
{
    float speed = *velocity, wanted = *position + speed * (float)BP_PEER_DT;
    float above = wanted > lowest ? wanted : lowest, allowed = above < highest ? above : highest;
    *position = allowed;
    *velocity = allowed == wanted ? speed : -speed;
}

#endif
