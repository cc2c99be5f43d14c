#include "bench/timing.h"

#include "analysis/clocks.h"
#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "base/error.h"
#include "bench/calibration.h"
#include "engine/inspect.h"
#include "engine/instrument.h"
#include "job/job.h"

#include <math.h>

// The engine re-sorts several times in this many substeps, and the gas forgets its lattice.
#define SETTLING_SUBSTEPS 50.0
#define MOST_SUBSTEPS 20000.0
#define BALL_SUBSTEPS 2e7 // about a tenth of a second
#define PAIR_TESTS 2e8    // the same for all pairs

// Walls raise the collision rate of the balls beside them; in a box narrower than this many radii, by over a percent.
#define NARROWEST_BOX 100.0

// A dilute gas needs a longer warm-up to melt, and gets one of up to this many times the timed run.
#define LONGEST_WARMUP 10.0

#define PAUSE_BALL_SUBSTEPS 1e6 // about 5 ms
#define PAUSE_SUBSTEPS 1000.0   // the same in a world so small that the fixed cost of a substep is all
#define LOAD_SECONDS 0.02       // several of the scheduler's time slices
#define BARRIER_SECONDS 0.002

static bp_stretch stretch_of(bool given, uint64_t steps, double substeps)
{
    uint64_t length = (uint64_t)ceil(substeps);
    return (bp_stretch){.steps = given ? steps : length, .substeps = given ? UINT64_MAX : length};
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

static double melting_steps(const bp_world *world)
{
    bp_census census = bp_census_take(world, 0);
    double collisions = bp_census_expected_collision_rate(&census) * bp_world_get_dt(world);
    return theory_applies(world, &census)
               ? ceil(bp_figures_ratio(bp_theory_melting_collisions(census.packing), collisions))
               : NAN;
}

bp_length bp_timing_length(const bp_start *start, const bp_options *typed, bool uniform)
{
    double balls = fmax((double)bp_world_count(start->world), 1);
    double timed = fmin(fmax(BALL_SUBSTEPS / balls, SETTLING_SUBSTEPS), MOST_SUBSTEPS);
    if (bp_world_get_broadphase(start->world) == BP_BROADPHASE_ALL_PAIRS)
        timed = fmin(timed, 2 * PAIR_TESTS / (balls * balls));
    bool asked = bp_options_given(&start->options, BP_OPTION_WARMUP);
    bp_length length = {
        .warmup = stretch_of(asked, start->options.warmup, fmin(SETTLING_SUBSTEPS, timed)),
        .timed = stretch_of(bp_options_given(typed, BP_OPTION_STEPS), typed->steps, timed),
        .melting_steps = uniform ? melting_steps(start->world) : NAN,
    };
    if (!asked && length.melting_steps > (double)length.warmup.steps && length.melting_steps <= LONGEST_WARMUP * timed)
        length.warmup = stretch_of(true, (uint64_t)length.melting_steps, 0);
    return length;
}

static uint64_t substeps_of(const bp_world *world)
{
    return bp_world_total(world, BP_TOTAL_SUBSTEPS);
}

// Takes steps until either count is reached.
static bp_status time_until(bp_world *world, uint64_t steps, uint64_t substeps, bp_timing *timing)
{
    uint64_t first = substeps_of(world);
    bp_clocks start = bp_clocks_now();
    double before = start.wall;
    for (; timing->steps < steps && substeps_of(world) - first < substeps; timing->steps++) {
        timing->ball_steps += (double)bp_world_count(world);
        bp_status status = bp_world_step(world, 1);
        if (status != BP_OK)
            return status;
        double now = bp_platform_seconds();
        timing->slowest_step = fmax(timing->slowest_step, now - before);
        before = now;
    }
    timing->seconds += before - start.wall;
    timing->processor_seconds += bp_clocks_since(start).processor;
    return BP_OK;
}

// A shared core does not halve the loop's speed, so a longer time is that of an interrupt, and is cut down.
static void calibrate(const bp_world *world, bp_timing *timing)
{
    int threads = bp_inspect_work(world).threads;
    double ns = bp_calibration_measure(threads);
    timing->threads = threads > timing->threads ? threads : timing->threads;
    timing->best_calibration = fmin(timing->best_calibration, ns);
    timing->calibration += (fmin(ns, 2 * timing->best_calibration) - timing->calibration) / (double)++timing->pauses;
}

bp_status bp_timing_time(bp_world *world, bp_stretch stretch, bp_timing *timing)
{
    *timing = (bp_timing){.slowest_step = NAN, .best_calibration = INFINITY};
    uint64_t first = substeps_of(world);
    double between = ceil(fmin(PAUSE_BALL_SUBSTEPS / (double)(bp_world_count(world) + 1), PAUSE_SUBSTEPS));
    for (;;) {
        calibrate(world, timing);
        if (stretch.stop && stretch.stop())
            return bp_error_set(BP_ERROR_LIMIT, "stopped on request");
        uint64_t taken = substeps_of(world) - first;
        if (timing->steps >= stretch.steps || taken >= stretch.substeps)
            break;
        bp_status status =
            time_until(world, stretch.steps, (uint64_t)fmin(between, (double)(stretch.substeps - taken)), timing);
        if (status != BP_OK)
            return status;
    }
    return BP_OK;
}

void bp_timing_note_processor(const bp_timing *lone, bp_figure_set *figures)
{
    double *values = figures->values;
    values[BP_FIGURE_NS_PROCESSOR] = bp_figures_ratio(1e9 * lone->processor_seconds, lone->ball_steps);
    values[BP_FIGURE_PROCESSOR_RATIO] =
        bp_figures_ratio(values[BP_FIGURE_NS_PROCESSOR], values[BP_FIGURE_NS_PER_BALL_STEP]);
    values[BP_FIGURE_LONE_CALIBRATION] = lone->calibration;
}

// Notes how busy the machine is. Threads spin or sleep while they wait for each other, so their processor time does not
// say whether they had cores. That is tested now, on as many threads as the world might have used.
static void note_machine(const bp_world *world, const bp_timing *timing, bp_figure_set *figures)
{
    double *values = figures->values;
    int threads = bp_world_get_threads(world);
    bool shared = bp_inspect_comm(world) != NULL;
    bool lone = timing->threads == 1 && bp_inspect_work(world).device_bytes == 0 && !shared;
    values[BP_FIGURE_CALIBRATION] = timing->calibration;
    values[BP_FIGURE_BEST_CALIBRATION] = timing->best_calibration;
    if (lone)
        bp_timing_note_processor(timing, figures);
    values[BP_FIGURE_BARRIER] = timing->threads > 1 ? bp_calibration_barrier(timing->threads, BARRIER_SECONDS) : 0;
    if (threads == 0)
        threads = shared ? timing->threads : bp_platform_processors();
    double share =
        lone && threads == 1 ? values[BP_FIGURE_PROCESSOR_RATIO] : bp_calibration_free_share(threads, LOAD_SECONDS);
    values[BP_FIGURE_FREE_SHARE] = fmin(share, 1);
}

// Notes the figures that come from this rank's own clock, threads and traffic.
static void note_times(const bp_timing *timing, double substeps, bp_traffic per_step, bp_figure_set *figures)
{
    double *values = figures->values;
    values[BP_FIGURE_THREADS] = timing->threads;
    values[BP_FIGURE_STEPS] = (double)timing->steps;
    values[BP_FIGURE_SUBSTEPS] = substeps;
    values[BP_FIGURE_SECONDS] = timing->seconds;
    values[BP_FIGURE_NS_PER_BALL_STEP] = bp_figures_ratio(1e9 * timing->seconds, timing->ball_steps);
    values[BP_FIGURE_NS_PER_BALL_SUBSTEP] =
        bp_figures_ratio(values[BP_FIGURE_NS_PER_BALL_STEP] * (double)timing->steps, substeps);
    values[BP_FIGURE_MEAN_STEP] = bp_figures_ratio(1e3 * timing->seconds, (double)timing->steps);
    values[BP_FIGURE_SLOWEST_STEP] = 1e3 * timing->slowest_step;
    values[BP_FIGURE_RANKS] = bp_job_uses_mpi() ? (double)bp_job_size() : NAN;
    values[BP_FIGURE_SENT_BYTES] = per_step.bytes;
    values[BP_FIGURE_MESSAGES] = per_step.messages;
    values[BP_FIGURE_REDUCTIONS] = per_step.reductions;
}

// Replaces every figure so far by its worst value on any rank: the lowest free share, and the highest of the rest.
static void take_worst_of_ranks(const bp_comm *comm, bp_figure_set *figures)
{
    figures->values[BP_FIGURE_FREE_SHARE] *= -1;
    bp_comm_maximum(comm, figures->values, BP_FIGURE_COUNT);
    figures->values[BP_FIGURE_FREE_SHARE] *= -1;
}

bp_status bp_timing_measure(bp_world *world, bp_stretch stretch, bool melted, bp_figure_set *figures)
{
    const bp_comm *comm = bp_inspect_comm(world);
    bp_sample first = bp_sample_take(world);
    bp_work_stats before = bp_inspect_work(world);
    double energy_before = bp_energy_total(world), balls = (double)bp_world_count(world);
    bp_traffic traffic = bp_job_traffic();
    bp_timing timing;
    bp_status status = bp_timing_time(world, stretch, &timing);
    if (status != BP_OK)
        return status;
    traffic.reductions +=
        stretch.stop && comm ? (double)timing.pauses : 0; // asking whether to stop is no part of a step
    traffic = bp_job_traffic_per_step(traffic, timing.steps);
    bp_work_stats after = bp_inspect_work(world);
    bp_sample last = bp_sample_take(world);

    note_times(&timing, (double)(last.substeps - first.substeps), traffic, figures);
    note_machine(world, &timing, figures);
    take_worst_of_ranks(comm, figures);
    enum { PAIR_TEST_COUNT, PEAK_BYTES, ALLOCATIONS, SUMS };
    int64_t sums[SUMS] = {(int64_t)(after.pair_tests - before.pair_tests), (int64_t)after.peak_bytes,
                          (int64_t)(after.allocations - before.allocations)};
    bp_comm_sum(comm, sums, SUMS);

    double *values = figures->values;
    values[BP_FIGURE_BALLS] = balls;
    values[BP_FIGURE_SIMD] = after.simd;
    values[BP_FIGURE_BROADPHASE] = after.broadphase;
    values[BP_FIGURE_COLLISIONS] = (double)(last.collisions - first.collisions);
    values[BP_FIGURE_COLLISIONS_PER_SECOND] = bp_figures_ratio(values[BP_FIGURE_COLLISIONS], values[BP_FIGURE_SECONDS]);
    values[BP_FIGURE_PAIR_TESTS_PER_SECOND] =
        bp_figures_ratio((double)sums[PAIR_TEST_COUNT], values[BP_FIGURE_SECONDS]);
    values[BP_FIGURE_BYTES_PER_BALL] = bp_figures_ratio((double)sums[PEAK_BYTES], balls);
    values[BP_FIGURE_DEVICE_BYTES] = after.device_bytes ? (double)after.device_bytes / balls : NAN;
    values[BP_FIGURE_ALLOCATIONS] = (double)sums[ALLOCATIONS];
    values[BP_FIGURE_ENERGY_DRIFT] = bp_figures_ratio(bp_energy_total(world) - energy_before, fabs(energy_before));
    if (melted)
        values[BP_FIGURE_COLLISIONS_OVER_THEORY] =
            bp_figures_ratio(bp_sample_collision_rate(&first, &last), bp_census_expected_collision_rate(&first.census));
    return BP_OK;
}

bp_status bp_timing_measure_phases(bp_world *world, bp_stretch stretch, bp_figure_set *figures)
{
    _Static_assert(BP_FIGURE_FLY + (int)BP_PHASE_COUNT == BP_FIGURE_SERIAL + 1, "a figure for each phase");
    bp_work_stats before = bp_inspect_work(world);
    bp_timing timing;
    bp_instrument_time_phases(world, true);
    bp_status status = bp_timing_time(world, stretch, &timing);
    bp_instrument_time_phases(world, false);
    bp_work_stats after = bp_inspect_work(world);

    double total = 0;
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++) {
        double ns = bp_figures_ratio(1e9 * (after.seconds[phase] - before.seconds[phase]), timing.ball_steps);
        figures->values[BP_FIGURE_FLY + phase] = ns;
        total += ns;
    }
    figures->values[BP_FIGURE_SERIAL_SHARE] = bp_figures_ratio(figures->values[BP_FIGURE_SERIAL], total);
    return status;
}
