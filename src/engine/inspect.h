// What our own programs need from the engine beyond ballpit.h. It is neither installed nor exported, so it is free to
// change. Nothing here alters a run.
#ifndef BP_ENGINE_INSPECT_H
#define BP_ENGINE_INSPECT_H

#include "ballpit.h"
#include "base/atomic_file.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/exact_sum.h"
#include "base/platform.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/rules/bins.h"
#include "engine/rules/control.h"
#include "engine/rules/touch.h"
#include "engine/state/columns.h"
#include "engine/state/limits.h"
#include "engine/state/work.h"
#include "engine/totals.h"

#include <stdbool.h>

// ---- Building large worlds ------------------------------------------------------------------------------------------

// Makes room for this many balls in all, so that adding them in chunks copies nothing.
bp_status bp_inspect_reserve(bp_world *world, size_t count);

// bp_world_add_with_ids for a caller who knows that the ids are distinct: it builds no index of them.
bp_status bp_inspect_add_distinct(bp_world *world, const bp_ball *balls, size_t count);

// What bp_world_add would say of one ball. The message names the cause alone, so that a reader can add the place.
bp_status bp_inspect_check_ball(const bp_world *world, const bp_ball *ball);

// Bytes of a program's own, which checkpoints carry and nothing in the engine reads. Errors: LIMIT, MEMORY.
bp_status bp_inspect_set_bookmark(bp_world *world, const void *bytes, size_t size);
const void *bp_inspect_bookmark(const bp_world *world, size_t *size);

// Text that says how the world is to be shown (scene/hints.h), which checkpoints carry too. It is empty at first, and
// what passes BP_VIEW_TEXT_SIZE is cut off.
void bp_inspect_set_view_text(bp_world *world, const char *text);
const char *bp_inspect_view_text(const bp_world *world);

// ---- Long steps -----------------------------------------------------------------------------------------------------

// Has a function called between the substeps of a step, so that a program with one thread can attend to other things.
// It must not touch the world. NULL calls nothing.
void bp_inspect_call_between_substeps(bp_world *world, void (*function)(void));

// ---- Ranks ----------------------------------------------------------------------------------------------------------

// Makes one world of several. Each rank brings a world with the same box and settings and any share of the balls, and
// ends with those of its own slab. From then on, every rank must call these together, and all get the answer for the
// whole world: bp_world_step, _measure, _measure_overlap, _measure_field and _hash, and bp_inspect_substeps.
// bp_world_count and _total and bp_inspect_audit speak of the whole world too. Reading and queries see the rank's own
// balls, and no ball may be added, removed or overwritten. A refusal is the same on all ranks. With one rank it does
// nothing.
bp_status bp_inspect_join(bp_world *world, const bp_comm *comm);

// NULL unless the world was joined.
const bp_comm *bp_inspect_comm(const bp_world *world);

// The balls that this rank holds: bp_world_count, unless the world was joined.
size_t bp_inspect_own_count(const bp_world *world);

// ---- Sums over the balls --------------------------------------------------------------------------------------------

// Answers a question of rules/terms.h where the balls are, so that a device keeps them. It fills in the question's box
// and gravity. `histogram` gets question.bins counts, and may be NULL if that is 0. Ranks call it together.
bp_answer bp_inspect_sum(const bp_world *world, bp_question question, int64_t *histogram);

// ---- Pictures and fields --------------------------------------------------------------------------------------------
// These work where the balls are, and return little. A rank sees its own balls. Errors: only a device's.

#define BP_GATHER_ALL ((bp_gathering){.reach = {INFINITY, INFINITY}, .id = BP_ANY_ID})

// Sets the scales of a binning of motion as fine as `count` balls within these bounds allow.
void bp_inspect_scale_bins(bp_binning *binning, size_t count, double largest_radius, double heaviest, double top_speed);

// Fills the cells of rules/bins.h.
bp_status bp_inspect_bin(bp_world *world, const bp_binning *binning, void *cells);

// Counts the wanted balls into *found, and if there is room for them all, lists them in no set order.
bp_status bp_inspect_gather(bp_world *world, bp_gathering wanted, bp_sighting *balls, size_t capacity, size_t *found);

// ---- Balls by id ----------------------------------------------------------------------------------------------------

// bp_world_read, which may give unwrapped positions in place of the others.
bp_status bp_inspect_read(bp_world *world, const uint64_t *ids, size_t count, bool unwrapped, bp_ball *balls);

// ---- Balls in storage order -----------------------------------------------------------------------------------------
// A slot is a ball's place in storage. It holds until the next call that takes a non-const world. These calls fetch the
// balls from a device.

void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls);

// All columns, indexed by bp_field, for reading only.
const bp_column *bp_inspect_columns(const bp_world *world);

// The length of one unit of position: a power of two.
double bp_inspect_unit(const bp_world *world);

// Whether the box is periodic along an axis, where 0 is x.
bool bp_inspect_wraps(const bp_world *world, int axis);

// BP_FIELD_TOUCHED is kept up only while a restitution is below 1, unless this asks for it.
void bp_inspect_track_touches(bp_world *world, bool track);

// ---- Devices --------------------------------------------------------------------------------------------------------

// NULL past the last.
const bp_device_facts *bp_inspect_device(size_t number);

// Whether bp_world_set_device would understand a word.
bp_status bp_inspect_check_device_word(const char *word);

// Call after the last measurements of a world. If its device was lost during them, they were of an earlier state.
bp_status bp_inspect_confirm(const bp_world *world);

// ---- Walls ----------------------------------------------------------------------------------------------------------

// Reads the walls one after another in order of id, sides too, from a cursor that starts at 0. False after the last.
bool bp_inspect_next_wall(const bp_world *world, size_t *cursor, bp_wall *wall);

// The lines of the wall that bp_inspect_next_wall has just read, as they were given: without its offset or its shake.
// They last until a wall is added or removed.
const bp_line *bp_inspect_given_lines(const bp_world *world, size_t cursor);

// Where that wall is in its swing, as a share of the period from 0 up to 1; 0 if it does not shake.
double bp_inspect_wall_phase(const bp_world *world, size_t cursor);

// Puts a wall that has just been set shaking, and has the highest id, at such a phase.
void bp_inspect_set_last_phase(bp_world *world, double phase);

// How far a wall moved in the last step. The id is one that exists.
void bp_inspect_wall_travel(const bp_world *world, uint32_t id, double *x, double *y);

// ---- What the engine did --------------------------------------------------------------------------------------------

bp_work bp_inspect_work(const bp_world *world);

// Phase times cost a few percent, so they are taken only on request.
void bp_inspect_time_phases(bp_world *world, bool timed);

// It may take a pass over the balls, to find the fastest.
bp_substep_report bp_inspect_substeps(const bp_world *world);

// The report's count for one bit of bp_warning, with no such pass.
uint64_t bp_inspect_warned_steps(const bp_world *world, int bit);

// Sums over the collisions between balls while auditing was on. Angular momentum is taken about the pair's centre of
// mass, with the balls where they collided.
typedef struct bp_audit {
    double impulse;                // half of |change of momentum| of one ball plus that of the other
    double momentum_error;         // |change of the pair's momentum|
    double angular_impulse;        // impulse times the distance between the centres
    double angular_momentum_error; // |change of the pair's angular momentum|
} bp_audit;

void bp_inspect_audit_collisions(bp_world *world, bool audited);
bp_audit bp_inspect_audit(const bp_world *world);

// A hash of the counts and tops of every substep since the world was made or loaded. Back ends must agree on these even
// where they happen not to steer the run.
uint64_t bp_inspect_trace(const bp_world *world);

// Makes the CPU's grid give each factor of two in radius a level of its own, whatever that costs, so that tests of
// small worlds reach the search between levels.
void bp_inspect_split_sizes(bp_world *world);

// The cells of the most populous size class, whose lines pass through the box's corner. False while there are none.
bool bp_inspect_cell_size(const bp_world *world, double *width, double *height);

// Whether this build and this processor can run an instruction set.
bool bp_inspect_has_simd(bp_simd simd);

#endif
