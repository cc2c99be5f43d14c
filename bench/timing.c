// Chooses how many steps to time, times them, and measures the phases and the scaling over threads. The results are
// stored as figures, which are named numbers with NaN for "not measured". See timing.h.
#include "bench/timing.h"

#include "analysis/clocks.h"
#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "base/error.h"
#include "base/maths.h"
#include "bench/machine.h"
#include "engine/inspect.h"
#include "engine/instrument.h"
#include "job/job.h"

#include <math.h>
#include <stdlib.h>

// ---- The schedule ---------------------------------------------------------------------------------------------------

#define MIN_SUBSTEPS 50.0 // the default warm-up and shortest timed run; long enough to include several sorts
#define MAX_SUBSTEPS 20000.0
#define TIMED_BALL_SUBSTEPS 2e7 // the default timed run, which takes about a tenth of a second
#define TIMED_PAIR_TESTS 2e8    // the default timed run with the all-pairs broadphase, which takes as long
#define MAX_WARMUP_RATIO 10.0   // the default warm-up grows to melting_steps, if that is at most this many timed runs

// The collision rate is compared with theory only in a box that is periodic or at least this many radii wide. Walls
// raise the rate of the balls beside them, so in a narrower box the mean rate is over 1% too high.
#define MIN_BOX_IN_RADII 100.0

// Returns a limit of `steps` steps if the user gave that number, and otherwise a limit of `substeps` substeps.
static bp_timing_limit make_limit(bool given, uint64_t steps, double substeps)
{
    uint64_t length = (uint64_t)ceil(substeps);
    return (bp_timing_limit){.steps = given ? steps : length, .substeps = given ? UINT64_MAX : length};
}

// Returns how many steps the balls need to lose the order of their starting lattice, after which their collision rate
// should agree with theory. Returns NaN if the theory does not apply to this world.
static double melting_steps(const bp_world *world)
{
    bp_census census = bp_census_take(world, 0);
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    bool walls_matter = bp_world_get_boundary(world) != BP_BOUNDARY_PERIODIC &&
                        fmin(width, height) < MIN_BOX_IN_RADII * census.largest_radius;
    if (walls_matter || gravity_x != 0 || gravity_y != 0 || bp_world_get_mode(world) == BP_MODE_NONE ||
        !bp_energy_is_conserved(world))
        return NAN;
    double collisions_per_step = bp_census_expected_collision_rate(&census) * bp_world_get_dt(world);
    return ceil(bp_figures_ratio(bp_theory_melting_collisions(census.packing), collisions_per_step));
}

bp_timing_schedule bp_timing_choose_schedule(const bp_start *start, const bp_options *overrides, bool uniform)
{
    double balls = fmax((double)bp_world_count(start->world), 1);
    double timed = bp_maths_clamp(TIMED_BALL_SUBSTEPS / balls, MIN_SUBSTEPS, MAX_SUBSTEPS);
    if (bp_world_get_broadphase(start->world) == BP_BROADPHASE_ALL_PAIRS)
        timed = fmin(timed, 2 * TIMED_PAIR_TESTS / (balls * balls));
    bool warmup_given = bp_options_given(&start->options, BP_OPTION_WARMUP);
    bp_timing_limit warmup = make_limit(warmup_given, start->options.warmup, fmin(MIN_SUBSTEPS, timed));
    double melting = uniform ? melting_steps(start->world) : NAN;
    if (!warmup_given && melting > (double)warmup.steps && melting <= MAX_WARMUP_RATIO * timed)
        warmup = make_limit(true, (uint64_t)melting, 0);
    return (bp_timing_schedule){
        warmup, make_limit(bp_options_given(overrides, BP_OPTION_STEPS), overrides->steps, timed), melting};
}

// ---- Stepping -------------------------------------------------------------------------------------------------------

// After this much work, which takes about 5 ms, the steps pause for a calibration (a timing of the fixed loop in
// machine.h). The second limit is for a world so small that the fixed cost of a substep dominates.
#define PAUSE_BALL_SUBSTEPS 1e6
#define PAUSE_SUBSTEPS 1000.0

static uint64_t substeps_of(const bp_world *world)
{
    return bp_world_total(world, BP_TOTAL_SUBSTEPS);
}

// Adds steps to a timing until it has `steps` in all, or until this call has taken `substeps` substeps.
static bp_status time_steps(bp_world *world, uint64_t steps, uint64_t substeps, bp_timing *timing)
{
    uint64_t first = substeps_of(world);
    bp_clocks start = bp_clocks_now();
    double step_start = start.wall;
    for (; timing->steps < steps && substeps_of(world) - first < substeps; timing->steps++) {
        timing->ball_steps += (double)bp_world_count(world);
        bp_status status = bp_world_step(world, 1);
        if (status != BP_OK)
            return status;
        double now = bp_platform_seconds();
        timing->slowest_step = fmax(timing->slowest_step, now - step_start);
        step_start = now;
    }
    timing->seconds += step_start - start.wall;
    timing->processor_seconds += bp_clocks_since(start).processor;
    return BP_OK;
}

// Adds one calibration to the running mean, clamped to twice the best so far. Sharing a core slows the loop by less
// than that, so a longer time must include an interrupt.
static void calibrate(const bp_world *world, bp_timing *timing)
{
    int threads = bp_inspect_work(world).threads;
    double ns = bp_machine_calibrate(threads);
    timing->threads = threads > timing->threads ? threads : timing->threads;
    timing->best_calibration = fmin(timing->best_calibration, ns);
    timing->calibration += (fmin(ns, 2 * timing->best_calibration) - timing->calibration) / (double)++timing->pauses;
}

bp_status bp_timing_run(bp_world *world, bp_timing_limit limit, bp_timing *timing)
{
    *timing = (bp_timing){.slowest_step = NAN, .best_calibration = INFINITY};
    uint64_t first = substeps_of(world);
    double interval = ceil(fmin(PAUSE_BALL_SUBSTEPS / (double)(bp_world_count(world) + 1), PAUSE_SUBSTEPS));
    bp_status status = BP_OK;
    while (status == BP_OK) {
        calibrate(world, timing);
        if (limit.stop && limit.stop())
            return bp_error_set(BP_ERROR_LIMIT, "stopped on request");
        uint64_t taken = substeps_of(world) - first;
        if (timing->steps >= limit.steps || taken >= limit.substeps)
            break;
        status = time_steps(world, limit.steps, (uint64_t)fmin(interval, (double)(limit.substeps - taken)), timing);
    }
    return status;
}

// ---- Figures --------------------------------------------------------------------------------------------------------

#define LOAD_TEST_SECONDS 0.02 // several of the scheduler's time slices
#define BARRIER_TEST_SECONDS 0.002

// Stores the figures that come from this rank's own clock, threads and traffic.
static void store_times(const bp_timing *timing, double substeps, bp_traffic per_step, double *values)
{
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

// Stores the processor time of a single-threaded run, and its ratio to the wall time that store_times has stored.
static void store_processor_time(const bp_timing *timing, double *values)
{
    values[BP_FIGURE_NS_PROCESSOR] = bp_figures_ratio(1e9 * timing->processor_seconds, timing->ball_steps);
    values[BP_FIGURE_PROCESSOR_RATIO] =
        bp_figures_ratio(values[BP_FIGURE_NS_PROCESSOR], values[BP_FIGURE_NS_PER_BALL_STEP]);
    values[BP_FIGURE_ONE_THREAD_CALIBRATION] = timing->calibration;
}

// Stores the calibrations, the cost of a barrier, and the fraction of the cores that was free. For one thread, that
// fraction is processor time over wall time. Several threads spin or sleep while they wait for each other, so they need
// a separate test, on as many threads as the world was allowed to use.
static void store_machine_load(const bp_world *world, const bp_timing *timing, double *values)
{
    int allowed = bp_world_get_threads(world); // 0 if the engine chooses
    bool has_ranks = bp_inspect_comm(world) != NULL;
    bool serial = timing->threads == 1 && bp_inspect_work(world).device_bytes == 0 && !has_ranks;
    values[BP_FIGURE_CALIBRATION] = timing->calibration;
    values[BP_FIGURE_BEST_CALIBRATION] = timing->best_calibration;
    if (serial)
        store_processor_time(timing, values);
    values[BP_FIGURE_BARRIER] =
        timing->threads > 1 ? bp_machine_time_barrier(timing->threads, BARRIER_TEST_SECONDS) : 0;
    if (allowed == 0)
        allowed = has_ranks ? timing->threads : bp_platform_processors();
    double fraction = serial && allowed == 1 ? values[BP_FIGURE_PROCESSOR_RATIO]
                                             : bp_machine_free_fraction(allowed, LOAD_TEST_SECONDS);
    values[BP_FIGURE_FREE_SHARE] = fmin(fraction, 1);
}

// Replaces each figure by its worst value on any rank: the minimum of the free fraction, and the maximum of the rest.
// Negating the free fraction lets one collective maximum do both.
static void take_worst_of_ranks(const bp_comm *comm, double *values)
{
    values[BP_FIGURE_FREE_SHARE] *= -1;
    bp_comm_maximum(comm, values, BP_FIGURE_COUNT);
    values[BP_FIGURE_FREE_SHARE] *= -1;
}

bp_status bp_timing_measure(bp_world *world, bp_timing_limit limit, bool melted, bp_figure_set *figures)
{
    const bp_comm *comm = bp_inspect_comm(world);
    bp_sample first = bp_sample_take(world);
    bp_work_stats before = bp_inspect_work(world);
    double energy_before = bp_energy_total(world), balls = (double)bp_world_count(world);
    bp_traffic traffic = bp_job_traffic();
    bp_timing timing;
    bp_status status = bp_timing_run(world, limit, &timing);
    if (status != BP_OK)
        return status;
    if (limit.stop && comm) // each poll of `stop` was a reduction; adding them to the starting count excludes them
        traffic.reductions += (double)timing.pauses;
    traffic = bp_job_traffic_per_step(traffic, timing.steps);
    bp_work_stats after = bp_inspect_work(world);
    bp_sample last = bp_sample_take(world);

    double *values = figures->values;
    store_times(&timing, (double)(last.substeps - first.substeps), traffic, values);
    store_machine_load(world, &timing, values);
    take_worst_of_ranks(comm, values);
    enum { PAIR_TESTS, PEAK_BYTES, ALLOCATIONS, SUMS };
    int64_t sums[SUMS] = {(int64_t)(after.pair_tests - before.pair_tests), (int64_t)after.peak_bytes,
                          (int64_t)(after.allocations - before.allocations)};
    bp_comm_sum(comm, sums, SUMS);

    values[BP_FIGURE_BALLS] = balls;
    values[BP_FIGURE_SIMD] = after.simd;
    values[BP_FIGURE_BROADPHASE] = after.broadphase;
    values[BP_FIGURE_COLLISIONS] = (double)(last.collisions - first.collisions);
    values[BP_FIGURE_COLLISIONS_PER_SECOND] = bp_figures_ratio(values[BP_FIGURE_COLLISIONS], values[BP_FIGURE_SECONDS]);
    values[BP_FIGURE_PAIR_TESTS_PER_SECOND] = bp_figures_ratio((double)sums[PAIR_TESTS], values[BP_FIGURE_SECONDS]);
    values[BP_FIGURE_BYTES_PER_BALL] = bp_figures_ratio((double)sums[PEAK_BYTES], balls);
    values[BP_FIGURE_DEVICE_BYTES] = after.device_bytes ? (double)after.device_bytes / balls : NAN;
    values[BP_FIGURE_ALLOCATIONS] = (double)sums[ALLOCATIONS];
    values[BP_FIGURE_ENERGY_DRIFT] = bp_figures_ratio(bp_energy_total(world) - energy_before, fabs(energy_before));
    if (melted)
        values[BP_FIGURE_COLLISIONS_OVER_THEORY] =
            bp_figures_ratio(bp_sample_collision_rate(&first, &last), bp_census_expected_collision_rate(&first.census));
    return BP_OK;
}

bp_status bp_timing_measure_phases(bp_world *world, bp_timing_limit limit, bp_figure_set *figures)
{
    _Static_assert(BP_FIGURE_FLY + (int)BP_PHASE_COUNT == BP_FIGURE_SERIAL + 1, "each phase has a figure");
    bp_work_stats before = bp_inspect_work(world);
    bp_timing timing;
    bp_instrument_time_phases(world, true);
    bp_status status = bp_timing_run(world, limit, &timing);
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

// ---- Scaling over threads -------------------------------------------------------------------------------------------

typedef struct serial_run {
    bp_world *world;
    bp_timing timing;
    bp_status status;
    char message[BP_TEXT_SIZE]; // a copy of the error's message, which is local to the thread that failed
} serial_run;

static void advance(serial_run *run, bp_timing_limit limit)
{
    if (run->status != BP_OK)
        return;
    run->status = bp_timing_run(run->world, limit, &run->timing);
    if (run->status != BP_OK)
        snprintf(run->message, sizeof run->message, "%s", bp_error_message());
}

// Warms up and times each run on a thread of its own. The implicit barrier between the loops makes the timed steps
// start at the same moment. Returns false if OpenMP supplied too few threads for that.
static bool run_concurrently(serial_run *runs, int count, bp_timing_schedule schedule)
{
    if (count == 1) {
        advance(runs, schedule.warmup);
        advance(runs, schedule.timed);
        return true;
    }
    int threads = 0;
#pragma omp parallel num_threads(count)
    {
#pragma omp atomic
        threads++;
#pragma omp for schedule(static, 1)
        for (int index = 0; index < count; index++)
            advance(&runs[index], schedule.warmup);
#pragma omp for schedule(static, 1)
        for (int index = 0; index < count; index++)
            advance(&runs[index], schedule.timed);
    }
    return threads == count;
}

// Times `count` single-threaded copies of a variant at once, and stores the time per ball-step of their combined
// throughput. With one copy it also stores the processor time.
static bp_status time_serial_runs(bp_start_function *starter, const bp_variant *variant, bp_timing_schedule schedule,
                                  int count, double *values)
{
    serial_run *runs = calloc((size_t)count, sizeof *runs);
    if (!runs)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for %d separate runs", count);
    bp_status status = BP_OK;
    for (int index = 0; index < count && status == BP_OK; index++) {
        bp_start start;
        status = starter(variant->scene, &variant->options, &start);
        runs[index].world = start.world;
        if (status == BP_OK)
            status = bp_world_set_threads(start.world, 1);
    }
    bool concurrent = status == BP_OK && run_concurrently(runs, count, schedule);

    double ball_steps_per_second = 0;
    for (const serial_run *run = runs; run < runs + count; run++) {
        if (status == BP_OK && run->status != BP_OK)
            status = bp_error_set(run->status, "%s", run->message);
        ball_steps_per_second += bp_figures_ratio(run->timing.ball_steps, run->timing.seconds);
        bp_world_destroy(run->world);
    }
    if (concurrent && count == 1)
        store_processor_time(&runs->timing, values);
    free(runs);
    values[count == 1 ? BP_FIGURE_NS_ONE_THREAD : BP_FIGURE_NS_SEPARATE] =
        concurrent ? bp_figures_ratio(1e9, ball_steps_per_second) : NAN;
    return status;
}

bp_status bp_timing_measure_scaling(bp_start_function *starter, const bp_variant *variant, bp_timing_schedule schedule,
                                    bp_figure_set *figures)
{
    double *values = figures->values;
    int threads = (int)values[BP_FIGURE_THREADS];
    if (threads < 2)
        return BP_OK;
    bp_status status = time_serial_runs(starter, variant, schedule, 1, values);
    double bytes = threads * values[BP_FIGURE_BYTES_PER_BALL] * values[BP_FIGURE_BALLS];
    if (status == BP_OK && bytes / (double)bp_platform_memory() < BP_BENCH_MEMORY_FRACTION)
        status = time_serial_runs(starter, variant, schedule, threads, values);
    return status;
}
