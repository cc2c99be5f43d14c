// Runs and times parallel passes, and from those times chooses the number of threads and their shares (threads.h).
#include "engine/cpu/threads.h"

#include "base/maths.h"
#include "base/radix.h"
#include "engine/state/limits.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#endif

// The unit of work is the cost of one ball, and a contact costs WORK_PER_CONTACT. A thread is added only if every
// thread would have both enough work and enough balls.
static const double WORK_PER_CONTACT = 20, MIN_WORK_PER_THREAD = 5000, MIN_BALLS_PER_THREAD = 1500;
static const double INITIAL_CONTACTS_PER_BALL = 0.03;

// The limit on threads is reconsidered after this many seconds in passes. A lowered limit lasts for a back-off time,
// also in seconds, which doubles each time.
static const double SAMPLE_SECONDS = 0.02, MIN_BACKOFF = 0.25, MAX_BACKOFF = 8;

void bp_threads_init(bp_threads *threads, bp_phase_timer *timer)
{
    *threads = (bp_threads){
        .timer = timer, .available = 1, .contacts_per_ball = INITIAL_CONTACTS_PER_BALL, .backoff = MIN_BACKOFF};
#ifdef _OPENMP
    threads->available =
        (int)bp_maths_min(bp_maths_min(omp_get_max_threads(), bp_platform_processors()), BP_MAX_THREADS);
#endif
    threads->limit = threads->available;
}

void bp_threads_resize(bp_threads *threads, bp_thread_share *shares, int size)
{
    threads->shares = shares;
    threads->size = size;
    for (int thread = 0; thread <= size; thread++)
        shares[thread] = (bp_thread_share){.start = (double)thread / size};
}

// Returns a thread's next fraction of the balls, before normalising. It changes by at most a tenth, and stays near an
// equal share, because one slow pass may only mean that the thread was interrupted.
static double next_fraction(const bp_threads *threads, int thread, double mean_busy)
{
    const bp_thread_share *share = &threads->shares[thread];
    double factor = bp_maths_clamp(sqrt(mean_busy / share->busy), 0.9, 1.1);
    return bp_maths_clamp((share[1].start - share->start) * factor, 0.6 / threads->size, 1.4 / threads->size);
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
        total += next_fraction(threads, thread, mean_busy);
    double start = 0;
    for (int thread = 0; thread < threads->size; thread++) {
        double fraction = next_fraction(threads, thread, mean_busy) / total;
        threads->shares[thread] = (bp_thread_share){.start = start};
        start += fraction;
    }
}

int bp_threads_granted(int size)
{
    int limit = 1;
#ifdef _OPENMP
    if (omp_get_active_level() < omp_get_max_active_levels()) // Otherwise the caller's nesting allows no more threads.
        limit = omp_get_thread_limit();
#endif
    return size < limit ? size : limit;
}

int bp_threads_choose_size(const bp_threads *threads, int requested, size_t balls)
{
    if (requested)
        return requested;
    double work = (double)balls * (1 + WORK_PER_CONTACT * threads->contacts_per_ball);
    double worthwhile = fmin(work / MIN_WORK_PER_THREAD, (double)balls / MIN_BALLS_PER_THREAD);
    // Hysteresis: work that hovers about a threshold must not change the number in every step.
    if (worthwhile > 0.8 * threads->size && worthwhile < 1.1 * (threads->size + 1) && threads->size)
        worthwhile = threads->size;
    return (int)fmax(1, fmin(worthwhile, threads->limit));
}

// The threads are halved if together they are slower than one thread or under 25% efficient, and cut to one if they are
// twice as slow. That happens when other programs hold the cores, so that every barrier waits for a thread that is not
// running.
void bp_threads_update_limit(bp_threads *threads)
{
    if (threads->parallel_seconds > SAMPLE_SECONDS) {
        if (threads->serial_seconds < threads->parallel_seconds * fmax(1, threads->size / 4.0)) {
            threads->limit = threads->serial_seconds < threads->parallel_seconds / 2 ? 1 : (threads->size + 1) / 2;
            threads->retry_at = bp_platform_seconds() + threads->backoff;
            threads->backoff = fmin(2 * threads->backoff, MAX_BACKOFF);
        } else {
            threads->backoff = fmax(0.9 * threads->backoff, MIN_BACKOFF);
        }
        threads->parallel_seconds = threads->serial_seconds = 0;
    }
    if (threads->limit < threads->available && bp_platform_seconds() > threads->retry_at)
        threads->limit = threads->available;
}

void bp_threads_run_untimed(int size, bp_thread_function *function, void *context)
{
    if (size == 1) {
        function(context, 0);
        return;
    }
#pragma omp parallel for num_threads(size) schedule(static, 1)
    for (int thread = 0; thread < size; thread++)
        function(context, thread);
}

typedef struct timed_pass {
    bp_thread_function *function;
    void *context;
    uint64_t nanoseconds[BP_MAX_THREADS];
} timed_pass;

static void run_timed(void *context, int thread)
{
    timed_pass *pass = context;
    double start = bp_platform_seconds();
    pass->function(pass->context, thread);
    pass->nanoseconds[thread] = (uint64_t)(1e9 * (bp_platform_seconds() - start));
}

void bp_threads_run(bp_threads *threads, bp_phase phase, bp_thread_function *function, void *context)
{
    if (threads->size == 1 && !threads->timer->enabled) {
        function(context, 0);
        return;
    }
    timed_pass pass;
    pass.function = function;
    pass.context = context;
    double start = bp_platform_seconds();
    bp_threads_run_untimed(threads->size, run_timed, &pass);
    double elapsed = bp_platform_seconds() - start;
    if (threads->timer->enabled)
        threads->timer->seconds[phase] += elapsed;
    for (int thread = 0; thread < threads->size; thread++)
        threads->shares[thread].busy += 1e-9 * (double)pass.nanoseconds[thread];
    if (!threads->requested && threads->size > 1) {
        // The estimate uses the median time, because the time of a thread that lost its core overstates its work.
        bp_radix_sort(pass.nanoseconds, (size_t)threads->size);
        uint64_t median = pass.nanoseconds[(threads->size - 1) / 2];
        threads->serial_seconds += 1e-9 * (double)median * threads->size;
        threads->parallel_seconds += elapsed;
    }
}
