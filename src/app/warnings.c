// Warns the user about a world before and after a run. Each warning has a function here, which measures the world and
// stays silent if nothing is amiss.
#include "app/warnings.h"

#include "analysis/census.h"
#include "analysis/energy.h"
#include "app/console.h"
#include "base/comm.h"
#include "engine/inspect.h"
#include "engine/state/boundary.h"

#include <inttypes.h>
#include <math.h>

#define MIN_OVERLAP 0.01       // as a fraction of the smaller radius; a shallower one may come from rounding
#define MAX_STRAIN 0.05        // the fraction that a distorted lattice may add to the pressure without a warning
#define MAX_DRIFT 1e-3         // the fraction of the energy that may be gained or lost without a warning
#define BALL_SECONDS 1e-8      // roughly what one ball costs in one substep
#define PAIR_SECONDS 1e-9      // roughly what one pair costs, when all pairs are tested
#define SLOW_STEP_SECONDS 60.0 // a step that may take longer gets a warning

// Balls that start overlapped take a few steps to move apart, and the engine warns of deep overlaps in each of those
// steps. If the user was already warned at the start, up to PARTING_STEPS such steps are not reported again. The flag
// records whether that warning was given for the world that this thread started last.
enum { PARTING_STEPS = 4 };
static _Thread_local bool started_overlapping;

// Warns if the balls cover more of the box than is possible. For equal discs the limit is their closest packing. For
// mixed sizes it is the whole area, since small balls fill the gaps between large ones.
static void warn_of_packing(const bp_world *world)
{
    if (bp_world_get_mode(world) == BP_MODE_NONE)
        return;
    bp_census census = bp_census_take(world, 0);
    double limit = census.smallest_radius == census.largest_radius ? BP_CLOSEST_PACKING : 1;
    if (census.packing > limit)
        bp_console_warn("the balls cannot fit in their box: the packing is %.3g, and the limit is %g. They will stay "
                        "overlapped, and the run will be slow. Check their radii and the box",
                        census.packing, limit);
}

// Only a world that has never been stepped is checked. Any other, such as a checkpoint's, is expected to have overlaps.
static void warn_of_overlaps(bp_world *world)
{
    uint64_t pairs = 0;
    double deepest = 0;
    if (bp_world_get_mode(world) == BP_MODE_NONE || bp_world_total(world, BP_TOTAL_STEPS) > 0 ||
        bp_world_measure_overlap(world, MIN_OVERLAP, &pairs, NULL, &deepest) != BP_OK || pairs == 0)
        return;
    started_overlapping = true;
    bp_console_warn("%" PRIu64 " %s at the start, by up to %.3g%% of a radius; they will be pushed apart", pairs,
                    pairs == 1 ? "pair of balls overlaps" : "pairs of balls overlap", 100 * deepest);
}

// The engine refuses a ball only if its centre is outside the box, so a ball may still reach through a side.
static void warn_of_balls_in_walls(const bp_world *world)
{
    enum { BATCH = 256 };
    bp_boundary boundary = bp_world_get_boundary(world);
    if (boundary == BP_BOUNDARY_PERIODIC || bp_world_total(world, BP_TOTAL_STEPS) > 0)
        return;
    double left, bottom, width, height;
    bp_world_get_box(world, &left, &bottom, &width, &height);
    double least_gap = 1 - bp_world_get_squash(world) - MIN_OVERLAP; // from centre to wall, in radii
    size_t local_count = bp_inspect_local_count(world);              // the balls that this MPI rank holds
    int64_t balls_in_walls = 0;
    for (size_t first = 0; first < local_count; first += BATCH) {
        bp_ball balls[BATCH];
        size_t count = local_count - first < BATCH ? local_count - first : BATCH;
        bp_inspect_read_slots(world, first, count, balls);
        for (const bp_ball *ball = balls; ball < balls + count; ball++)
            balls_in_walls += (!bp_boundary_is_periodic(boundary, 0) &&
                               fabs(ball->x - left - width / 2) > width / 2 - least_gap * ball->radius) ||
                              (!bp_boundary_is_periodic(boundary, 1) &&
                               fabs(ball->y - bottom - height / 2) > height / 2 - least_gap * ball->radius);
    }
    balls_in_walls = bp_comm_sum_of(bp_inspect_comm(world), balls_in_walls);
    if (balls_in_walls > 0)
        bp_console_warn("%" PRId64 " %s through a wall at the start, and will be put back inside", balls_in_walls,
                        balls_in_walls == 1 ? "ball reaches" : "balls reach");
}

static void warn_of_slow_steps(const bp_world *world)
{
    bp_substep_report report = bp_inspect_substeps(world);
    bp_work_stats work = bp_inspect_work(world);
    double balls = (double)bp_world_count(world);
    const bp_comm *comm = bp_inspect_comm(world);
    double workers = (double)work.threads * (comm ? comm->count : 1);
    bool all_pairs = work.broadphase == BP_BROADPHASE_ALL_PAIRS && bp_world_get_mode(world) != BP_MODE_NONE;
    // The fixed cost of a substep is assumed to equal the cost of 100 balls.
    double seconds =
        report.substeps * (all_pairs ? PAIR_SECONDS * balls * balls / 2 : BALL_SECONDS * (balls + 100) / workers);
    if (seconds < SLOW_STEP_SECONDS || report.substeps > BP_MAX_SUBSTEPS) // the step itself would then fail
        return;
    bool for_speed = report.cause == BP_SUBSTEPS_SPEED || report.cause == BP_SUBSTEPS_NO_COLLISIONS;
    char time[64];
    bp_console_describe_time(seconds, time, sizeof time);
    if (all_pairs && seconds > report.substeps)
        bp_console_warn("one step may take %s, because --broadphase all-pairs tests every pair of %.0f balls", time,
                        balls);
    else if (for_speed && bp_census_has_moving_walls(world))
        bp_console_warn(
            "one step may take %s: the walls' motion and the fastest ball, at speed %.3g with a smallest radius of "
            "%.3g, need %.0f substeps. Check each wall's velocity and shake, or take a smaller --dt",
            time, report.top_speed, report.smallest_radius, report.substeps);
    else if (for_speed)
        bp_console_warn(
            "one step may take %s: the fastest ball, at speed %.3g with a smallest radius of %.3g, needs %.0f "
            "substeps. Check the units, or take a smaller --dt",
            time, report.top_speed, report.smallest_radius, report.substeps);
    else
        bp_console_warn("one step may take %s, since it has %.0f substeps", time, report.substeps);
}

static void warn_of_strain(const bp_start *start)
{
    if (start->strain > MAX_STRAIN)
        bp_console_warn("the starting lattice is strained, since no perfect crystal of %zu balls fits this box, so its "
                        "pressure may be up to %.0f%% too high. One fits if there is no --box, and --balls is the "
                        "square of an even number",
                        bp_world_count(start->world), 100 * start->strain);
}

void bp_warnings_before(const bp_start *start)
{
    started_overlapping = false;
    if (*start->notes)
        bp_console_note("%s", start->notes);
    warn_of_slow_steps(start->world);
    warn_of_strain(start);
    if (start->is_overlap_free)
        return;
    warn_of_packing(start->world);
    warn_of_overlaps(start->world);
    warn_of_balls_in_walls(start->world);
}

// Returns the number of steps in which the engine gave the warning 1 << bit, or 0 if it is not worth reporting.
static uint64_t count_warned(const bp_world *world, int bit)
{
    uint64_t steps = bp_inspect_warned_steps(world, bit);
    bool parted = 1U << bit == BP_WARNING_OVERLAP && started_overlapping && steps <= PARTING_STEPS &&
                  steps < bp_world_total(world, BP_TOTAL_STEPS);
    return parted ? 0 : steps;
}

bool bp_warnings_are_due(const bp_world *world)
{
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        if (count_warned(world, bit) > 0)
            return true;
    return false;
}

void bp_warnings_of_steps(int bit, uint64_t steps)
{
    if (steps > 0)
        bp_console_warn("in %" PRIu64 " of the steps, %s", steps, bp_warning_message((bp_warning)(1U << bit)));
}

void bp_warnings_after(const bp_world *world)
{
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        bp_warnings_of_steps(bit, count_warned(world, bit));
}

// Returns the likeliest cause of a change in energy, with advice.
static const char *explain_drift(const bp_world *world, const bp_census *census)
{
    if (bp_world_get_mode(world) == BP_MODE_SWAP && census->lightest != census->heaviest)
        return "--mode swap ignores the masses. Try --mode elastic";
    if (bp_world_get_separation(world) == BP_SEPARATION_CLASSIC)
        return "--separation classic moves balls against gravity at no cost. Try --separation rewind";
    if (bp_warnings_are_due(world))
        return "see the warning above";
    if (started_overlapping)
        return "the balls that overlapped at the start were pushed apart";
    return "the steps are too coarse. Try a smaller --dt, and --substeps auto";
}

void bp_warnings_of_energy(const bp_world *world, double start_energy)
{
    if (!bp_energy_is_conserved(world) || bp_world_get_nudge(world) > 0)
        return;
    double change = bp_energy_total(world) - start_energy;
    // The change is measured relative to `available`, the starting energy minus the lowest possible energy. Since
    // `available` is at least start_energy, a small change can be accepted without a pass over the balls.
    if (fabs(change) <= MAX_DRIFT * start_energy)
        return;
    bp_census census = bp_census_take(world, 0);
    double available = start_energy - bp_energy_minimum(world, census.mass);
    if (fabs(change) > MAX_DRIFT * available && available > 0)
        bp_console_warn("this world should keep its energy, but %s %.3g%% of it: %s", change > 0 ? "gained" : "lost",
                        100 * fabs(change) / available, explain_drift(world, &census));
}
