// The functions of peer.h that both drivers need: the engines' and the broadphases'.
#include "bench/peers/peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

void bp_peer_fail(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void *bp_peer_allocate(size_t count, size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, CACHE_LINE, count * size) != 0)
        bp_peer_fail("out of memory");
    return memset(memory, 0, count * size);
}
