// The interface between the CPU back end and engine/ranks/, which includes no other header of this folder.
//
// When MPI ranks share a world, each steps one slab of the box, which lies between two boundaries called cuts. The back
// end knows where the cuts are, but sends no balls: it calls the three hooks of bp_slab. Those in turn use the
// functions below, and never see the grid or the workers. A slab's halo is the set of its balls that are near enough to
// a cut to touch a ball of the rank beyond it. narrowphase.h defines springs and impacts, and resolve.h the resolve
// pass.
#ifndef BP_ENGINE_CPU_SLAB_H
#define BP_ENGINE_CPU_SLAB_H

#include "engine/contacts.h"
#include "engine/rules/spring.h"
#include "engine/world.h"

enum { BP_CUT_BELOW, BP_CUT_ABOVE, BP_CUTS };

// ---- What the back end needs from the ranks -------------------------------------------------------------------------

typedef struct bp_slab {
    int axis;                    // the cuts are positions on this axis
    int32_t cuts[BP_CUTS];       // in position units
    bool has_neighbour[BP_CUTS]; // false where the cut is a side of the box
    int32_t narrowest;           // the least width of any rank's slab, in position units

    // The hooks are collective: all ranks call them at the same point of a substep, on the thread that called the step.

    // Called before each sort, with positions wrapped. Moves every ball to the rank whose slab holds it.
    void (*migrate)(bp_world *world);

    // Called once the contacts within the slab have been found. Finds those across the cuts, passes the impulses of
    // springs to bp_slab_send_impulse, and blocks the balls of impacts. With `count_only` it only counts the contacts.
    // Returns false if there are too many impacts.
    bool (*find)(bp_world *world, bool count_only);

    // Called after the resolve pass. Resolves the impacts across the cuts and all deferred impacts, and unblocks their
    // balls. If any rank has `failed`, all stop.
    void (*resolve)(bp_world *world, bool failed);
} bp_slab;

// ---- What the back end offers to the ranks --------------------------------------------------------------------------

// Makes the back end step this slab from now on. The caller keeps ownership.
void bp_slab_attach(bp_world *world, const bp_slab *slab);

// Wraps all positions into the box, and widens `low` and `high` to hold them. It may be called before the first step.
void bp_slab_wrap_and_bound(bp_world *world, int32_t low[2], int32_t high[2]);

// These three give the number of threads, run a function on all of them, and give one thread's statistics.
int bp_slab_threads(const bp_world *world);
void bp_slab_run(bp_world *world, void (*function)(void *context, int thread), void *context);
bp_tally *bp_slab_tally(const bp_world *world, int thread);

typedef struct bp_halo_ball {
    bp_body body;
    uint32_t slot; // on the rank that owns it
} bp_halo_ball;

// Returns the number of balls in a thread's share of the halo at a cut, and writes them to `balls` unless that is NULL.
size_t bp_slab_list_halo(const bp_world *world, int thread, int cut, bp_halo_ball *balls);

// Adds a spring's impulse to those that the resolve pass will apply to a ball. Returns false when memory runs out.
bool bp_slab_send_impulse(bp_world *world, int thread, uint32_t slot, bp_impulse impulse);

// Blocking a ball makes the resolve pass defer its impacts, and any that must come after those, to the `resolve` hook.
// That hook may reuse the flags for its own purposes.
void bp_slab_set_blocked(const bp_world *world, uint32_t slot, bool blocked);
bool bp_slab_is_blocked(const bp_world *world, uint32_t slot);

// Returns the impacts that a thread deferred in the resolve pass, including those at the borders between threads.
const bp_impacts *bp_slab_deferred(const bp_world *world, int thread);

// Stores a ball that an impact has moved. Only the thread that called the step may call this.
void bp_slab_store_body(const bp_world *world, uint32_t slot, const bp_body *body);

// ---- For the back end itself ----------------------------------------------------------------------------------------

// Takes the rows that can hold the halo out of the workers' private slots after a sort, so that none of their contacts
// is resolved early as isolated (narrowphase.h). It is collective.
void bp_slab_exclude_halo(bp_world *world);

#endif
