#include "bench/timing.h"

#include "analysis/energy.h"
#include "analysis/mark.h"
#include "engine/inspect.h"
#include "job/job.h"

#include <math.h>

// The gas forgets its lattice in about three mean free times, and the engine re-sorts several times in as many steps.
#define SETTLING_SUBSTEPS 50.0
#define MOST_SUBSTEPS 20000.0
#define BALL_SUBSTEPS 2e7 // about a tenth of a second
#define PAIR_TESTS 2e8    // the same for all pairs

// Walls raise the collision rate of the balls beside them; in a box narrower than this many radii, by over a percent.
#define NARROWEST_BOX 100.0

static bp_stretch stretch_of(bool given, uint64_t steps, double substeps)
{
    return given ? (bp_stretch){steps, UINT64_MAX} : (bp_stretch){(uint64_t)ceil(substeps), (uint64_t)ceil(substeps)};
}

bp_length bp_timing_length(const bp_start *start, const bp_options *typed)
{
    double balls = fmax((double)bp_world_count(start->world), 1);
    double timed = fmin(fmax(BALL_SUBSTEPS / balls, SETTLING_SUBSTEPS), MOST_SUBSTEPS);
    if (bp_world_get_broadphase(start->world) == BP_BROADPHASE_ALL_PAIRS)
        timed = fmin(timed, 2 * PAIR_TESTS / (balls * balls));
    const bp_options *merged = &start->options;
    return (bp_length){
        .warmup =
            stretch_of(bp_options_given(merged, BP_OPTION_WARMUP), merged->warmup, fmin(SETTLING_SUBSTEPS, timed)),
        .timed = stretch_of(bp_options_given(typed, BP_OPTION_STEPS), typed->steps, timed),
    };
}

bp_status bp_timing_time(bp_world *world, bp_stretch stretch, bp_timing *timing)
{
    *timing = (bp_timing){.slowest_step = NAN};
    uint64_t first = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    double start = bp_platform_seconds(), before = start;
    for (; timing->steps < stretch.steps && bp_world_total(world, BP_TOTAL_SUBSTEPS) - first < stretch.substeps;
         timing->steps++) {
        timing->ball_steps += (double)bp_world_count(world);
        bp_status status = bp_world_step(world, 1);
        if (status != BP_OK)
            return status;
        double now = bp_platform_seconds();
        timing->slowest_step = fmax(timing->slowest_step, now - before);
        before = now;
    }
    timing->seconds = before - start;
    return BP_OK;
}

static bool theory_applies(const bp_world *world, const bp_census *census)
{
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    bool walls_matter = bp_world_get_boundary(world) != BP_BOUNDARY_PERIODIC &&
                        fmin(width, height) < NARROWEST_BOX * census->largest_radius;
    return !walls_matter && gravity_x == 0 && gravity_y == 0 && bp_world_get_mode(world) != BP_MODE_NONE &&
           bp_energy_is_conserved(world);
}

static double over_ranks(uint64_t count)
{
    return (double)bp_comm_total(bp_job_comm(), (int64_t)count);
}

bp_status bp_timing_measure(bp_world *world, bp_stretch stretch, bool uniform, bp_figures *figures)
{
    bp_mark first = bp_mark_take(world);
    bp_work before = bp_inspect_work(world);
    double energy_before = bp_energy_total(world), balls = (double)bp_world_count(world);
    bp_traffic traffic = bp_job_traffic();
    bp_timing timing;
    bp_status status = bp_timing_time(world, stretch, &timing);
    if (status != BP_OK)
        return status;
    traffic = bp_job_traffic_per_step(traffic, timing.steps);
    bp_work after = bp_inspect_work(world);
    bp_mark last = bp_mark_take(world);

    double *values = figures->values;
    double seconds = bp_job_most(timing.seconds);
    values[BP_FIGURE_BALLS] = balls;
    values[BP_FIGURE_THREADS] = bp_job_most(after.threads);
    values[BP_FIGURE_SIMD] = after.simd;
    values[BP_FIGURE_BROADPHASE] = after.broadphase;
    values[BP_FIGURE_STEPS] = (double)timing.steps;
    values[BP_FIGURE_SUBSTEPS] = (double)(last.substeps - first.substeps);
    values[BP_FIGURE_SECONDS] = seconds;
    values[BP_FIGURE_NS] = bp_figures_ratio(1e9 * seconds, timing.ball_steps);
    values[BP_FIGURE_NS_SUBSTEP] =
        bp_figures_ratio(values[BP_FIGURE_NS] * (double)timing.steps, values[BP_FIGURE_SUBSTEPS]);
    values[BP_FIGURE_MEAN_STEP] = bp_figures_ratio(1e3 * seconds, (double)timing.steps);
    values[BP_FIGURE_SLOWEST_STEP] = 1e3 * bp_job_most(timing.slowest_step);
    values[BP_FIGURE_COLLISIONS] = (double)(last.collisions - first.collisions);
    values[BP_FIGURE_COLLISION_SPEED] = bp_figures_ratio(values[BP_FIGURE_COLLISIONS], seconds);
    values[BP_FIGURE_TEST_SPEED] = bp_figures_ratio(over_ranks(after.pair_tests - before.pair_tests), seconds);
    values[BP_FIGURE_BYTES] = bp_figures_ratio(over_ranks(after.peak_bytes), balls);
    values[BP_FIGURE_DEVICE_BYTES] = after.device_bytes ? (double)after.device_bytes / balls : NAN;
    values[BP_FIGURE_ALLOCATIONS] = over_ranks(after.allocations - before.allocations);
    values[BP_FIGURE_RANKS] = bp_job_is_enlisted() ? (double)bp_job_size() : NAN;
    values[BP_FIGURE_SENT_BYTES] = traffic.bytes;
    values[BP_FIGURE_MESSAGES] = traffic.messages;
    values[BP_FIGURE_REDUCTIONS] = traffic.reductions;
    values[BP_FIGURE_ENERGY_DRIFT] = bp_figures_ratio(bp_energy_total(world) - energy_before, fabs(energy_before));
    if (uniform && theory_applies(world, &first.census))
        values[BP_FIGURE_THEORY] =
            bp_figures_ratio(bp_mark_collision_rate(&first, &last), bp_census_expected_collision_rate(&first.census));
    return BP_OK;
}

bp_status bp_timing_measure_phases(bp_world *world, bp_stretch stretch, bp_figures *figures)
{
    _Static_assert(BP_FIGURE_FLY + BP_PHASE_COUNT == BP_FIGURE_SERIAL + 1, "a figure for each phase");
    bp_work before = bp_inspect_work(world);
    bp_timing timing;
    bp_inspect_time_phases(world, true);
    bp_status status = bp_timing_time(world, stretch, &timing);
    bp_inspect_time_phases(world, false);
    bp_work after = bp_inspect_work(world);

    double total = 0;
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++) {
        double ns = bp_figures_ratio(1e9 * (after.seconds[phase] - before.seconds[phase]), timing.ball_steps);
        figures->values[BP_FIGURE_FLY + phase] = ns;
        total += ns;
    }
    figures->values[BP_FIGURE_SERIAL_SHARE] = bp_figures_ratio(figures->values[BP_FIGURE_SERIAL], total);
    return status;
}
