#include "engine/cpu/threads.h"

#include "base/radix.h"
#include "engine/state/limits.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#endif

// A contact costs as much as this many balls, and a thread must have enough of both.
static const double CONTACT_WORK = 20, WORK_WORTH_A_THREAD = 5000, LEAST_BALLS_FOR_A_THREAD = 1500;
static const double USUAL_CONTACTS = 0.03; // for each ball, until a step has shown otherwise

// In seconds.
static const double REVIEW_AFTER = 0.02, LEAST_PATIENCE = 0.25, MOST_PATIENCE = 8;

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

void bp_threads_create(bp_threads *threads, bp_clock *clock)
{
    *threads = (bp_threads){.clock = clock, .offered = 1, .contacts = USUAL_CONTACTS, .patience = LEAST_PATIENCE};
#ifdef _OPENMP
    threads->offered = smaller(smaller(omp_get_max_threads(), bp_platform_processors()), BP_MAX_THREADS);
#endif
    threads->allowed = threads->offered;
}

void bp_threads_form(bp_threads *threads, bp_share *shares, int size)
{
    threads->shares = shares;
    threads->size = size;
    for (int thread = 0; thread <= size; thread++)
        shares[thread] = (bp_share){.start = (double)thread / size};
}

// A share moves by small steps and within bounds, since one slow routine may only mean that its thread was interrupted.
static double next_share(const bp_threads *threads, int thread, double mean_busy)
{
    const bp_share *own = &threads->shares[thread];
    double factor = fmin(fmax(sqrt(mean_busy / own->busy), 0.9), 1.1);
    return fmin(fmax((own[1].start - own->start) * factor, 0.6 / threads->size), 1.4 / threads->size);
}

void bp_threads_balance(bp_threads *threads)
{
    double mean_busy = 0;
    for (int thread = 0; thread < threads->size; thread++)
        mean_busy += threads->shares[thread].busy / threads->size;
    if (mean_busy == 0)
        return;
    double total = 0;
    for (int thread = 0; thread < threads->size; thread++)
        total += next_share(threads, thread, mean_busy);
    double start = 0;
    for (int thread = 0; thread < threads->size; thread++) {
        double share = next_share(threads, thread, mean_busy) / total;
        threads->shares[thread] = (bp_share){.start = start};
        start += share;
    }
}

int bp_threads_granted(int size)
{
#ifdef _OPENMP
    return omp_get_active_level() < omp_get_max_active_levels() ? smaller(size, omp_get_thread_limit()) : 1;
#else
    return smaller(size, 1);
#endif
}

int bp_threads_advise(const bp_threads *threads, int wanted, size_t balls)
{
    if (wanted)
        return wanted;
    double work = (double)balls * (1 + CONTACT_WORK * threads->contacts);
    double worthwhile = fmin(work / WORK_WORTH_A_THREAD, (double)balls / LEAST_BALLS_FOR_A_THREAD);
    // Work that hovers about a threshold must not make the number change every step.
    if (worthwhile > 0.8 * threads->size && worthwhile < 1.1 * (threads->size + 1) && threads->size)
        worthwhile = threads->size;
    return (int)fmax(1, fmin(worthwhile, threads->allowed));
}

// When other programs hold the cores, every barrier waits for a thread that is not running, and threads can be many
// times slower than one thread.
void bp_threads_review(bp_threads *threads)
{
    if (threads->wall > REVIEW_AFTER) {
        if (threads->alone < threads->wall * fmax(1, threads->size / 4.0)) {
            threads->allowed = threads->alone < threads->wall / 2 ? 1 : (threads->size + 1) / 2;
            threads->retry_at = bp_platform_seconds() + threads->patience;
            threads->patience = fmin(2 * threads->patience, MOST_PATIENCE);
        } else {
            threads->patience = fmax(0.9 * threads->patience, LEAST_PATIENCE);
        }
        threads->wall = threads->alone = 0;
    }
    if (threads->allowed < threads->offered && bp_platform_seconds() > threads->retry_at)
        threads->allowed = threads->offered;
}

void bp_threads_spread(int size, bp_routine *routine, void *context)
{
    if (size == 1) {
        routine(context, 0);
        return;
    }
#pragma omp parallel for num_threads(size) schedule(static, 1)
    for (int thread = 0; thread < size; thread++)
        routine(context, thread);
}

typedef struct watched_routine {
    bp_routine *routine;
    void *context;
    uint64_t nanoseconds[BP_MAX_THREADS];
} watched_routine;

static void run_watched(void *context, int thread)
{
    watched_routine *watched = context;
    double start = bp_platform_seconds();
    watched->routine(watched->context, thread);
    watched->nanoseconds[thread] = (uint64_t)(1e9 * (bp_platform_seconds() - start));
}

void bp_threads_run(bp_threads *threads, bp_phase phase, bp_routine *routine, void *context)
{
    if (threads->size == 1 && !threads->clock->running) {
        bp_threads_spread(threads->size, routine, context);
        return;
    }
    watched_routine watched;
    watched.routine = routine;
    watched.context = context;
    double start = bp_platform_seconds();
    bp_threads_spread(threads->size, run_watched, &watched);
    double wall = bp_platform_seconds() - start;
    if (threads->clock->running)
        threads->clock->seconds[phase] += wall;
    for (int thread = 0; thread < threads->size; thread++)
        threads->shares[thread].busy += 1e-9 * (double)watched.nanoseconds[thread];
    if (!threads->wanted && threads->size > 1) {
        // The median, since a thread that lost its core in mid-routine took longer than its work did.
        bp_radix_sort(watched.nanoseconds, (size_t)threads->size);
        uint64_t median = watched.nanoseconds[(threads->size - 1) / 2];
        threads->alone += 1e-9 * (double)median * threads->size;
        threads->wall += wall;
    }
}
