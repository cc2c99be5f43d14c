// Helpers for those programs of ballpit-peers that call ballpit's library: the two drivers, and ballpit's own entries.
#ifndef BP_PEERS_LIBRARY_H
#define BP_PEERS_LIBRARY_H

#include "ballpit.h"
#include "bench/peers/peer.h"

// Exits with the library's message unless the status is BP_OK.
static inline void bp_peer_require(bp_status status)
{
    if (status != BP_OK)
        bp_peer_fail(bp_error_message());
}

static inline bp_boundary bp_peer_boundary(const bp_peer_world *world)
{
    if (world->periodic_x)
        return world->periodic_y ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_PERIODIC_X;
    return world->periodic_y ? BP_BOUNDARY_PERIODIC_Y : BP_BOUNDARY_WALLS;
}

#endif
