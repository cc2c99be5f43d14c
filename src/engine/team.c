#include "engine/team.h"

#include "engine/radix.h"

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

void bp_team_create(bp_team *team)
{
    *team = (bp_team){.offered = 1, .contacts = USUAL_CONTACTS, .patience = LEAST_PATIENCE};
#ifdef _OPENMP
    team->offered = smaller(smaller(omp_get_max_threads(), bp_platform_processors()), BP_MAX_THREADS);
#endif
    team->allowed = team->offered;
}

void bp_team_form(bp_team *team, bp_member *members, int size)
{
    team->members = members;
    team->size = size;
    for (int member = 0; member <= size; member++)
        members[member] = (bp_member){.start = (double)member / size};
}

// A share moves by small steps and within bounds, since one slow job may only mean that its thread was interrupted.
static double next_share(const bp_team *team, int member, double mean_busy)
{
    const bp_member *own = &team->members[member];
    double factor = fmin(fmax(sqrt(mean_busy / own->busy), 0.9), 1.1);
    return fmin(fmax((own[1].start - own->start) * factor, 0.6 / team->size), 1.4 / team->size);
}

void bp_team_balance(bp_team *team)
{
    double mean_busy = 0;
    for (int member = 0; member < team->size; member++)
        mean_busy += team->members[member].busy / team->size;
    if (mean_busy == 0)
        return;
    double total = 0;
    for (int member = 0; member < team->size; member++)
        total += next_share(team, member, mean_busy);
    double start = 0;
    for (int member = 0; member < team->size; member++) {
        double share = next_share(team, member, mean_busy) / total;
        team->members[member] = (bp_member){.start = start};
        start += share;
    }
}

int bp_team_threads(int size)
{
#ifdef _OPENMP
    return omp_get_active_level() < omp_get_max_active_levels() ? smaller(size, omp_get_thread_limit()) : 1;
#else
    return smaller(size, 1);
#endif
}

int bp_team_advise(const bp_team *team, size_t balls)
{
    if (team->wanted)
        return team->wanted;
    double work = (double)balls * (1 + CONTACT_WORK * team->contacts);
    double worthwhile = fmin(work / WORK_WORTH_A_THREAD, (double)balls / LEAST_BALLS_FOR_A_THREAD);
    // Work that hovers about a threshold must not make the team change every step.
    if (worthwhile > 0.8 * team->size && worthwhile < 1.1 * (team->size + 1) && team->size)
        worthwhile = team->size;
    return (int)fmax(1, fmin(worthwhile, team->allowed));
}

// When other programs hold the cores, every barrier waits for a thread that is not running, and a team can be many
// times slower than one thread.
void bp_team_review(bp_team *team)
{
    if (team->wall > REVIEW_AFTER) {
        if (team->alone < team->wall * fmax(1, team->size / 4.0)) {
            team->allowed = team->alone < team->wall / 2 ? 1 : (team->size + 1) / 2;
            team->retry_at = bp_platform_seconds() + team->patience;
            team->patience = fmin(2 * team->patience, MOST_PATIENCE);
        } else {
            team->patience = fmax(0.9 * team->patience, LEAST_PATIENCE);
        }
        team->wall = team->alone = 0;
    }
    if (team->allowed < team->offered && bp_platform_seconds() > team->retry_at)
        team->allowed = team->offered;
}

void bp_team_spread(int size, bp_job *job, void *context)
{
    if (size == 1) {
        job(context, 0);
        return;
    }
#pragma omp parallel for num_threads(size) schedule(static, 1)
    for (int member = 0; member < size; member++)
        job(context, member);
}

typedef struct watched_job {
    bp_job *job;
    void *context;
    uint64_t nanoseconds[BP_MAX_THREADS];
} watched_job;

static void run_watched(void *context, int member)
{
    watched_job *watched = context;
    double start = bp_platform_seconds();
    watched->job(watched->context, member);
    watched->nanoseconds[member] = (uint64_t)(1e9 * (bp_platform_seconds() - start));
}

void bp_team_run(bp_team *team, bp_phase phase, bp_job *job, void *context)
{
    if (team->size == 1 && !team->timed) {
        bp_team_spread(team->size, job, context);
        return;
    }
    watched_job watched;
    watched.job = job;
    watched.context = context;
    double start = bp_platform_seconds();
    bp_team_spread(team->size, run_watched, &watched);
    double wall = bp_platform_seconds() - start;
    if (team->timed)
        team->seconds[phase] += wall;
    for (int member = 0; member < team->size; member++)
        team->members[member].busy += 1e-9 * (double)watched.nanoseconds[member];
    if (!team->wanted && team->size > 1) {
        // The median, since a thread that lost its core in mid-job took longer than its work did.
        bp_radix_sort(watched.nanoseconds, (size_t)team->size);
        uint64_t median = watched.nanoseconds[(team->size - 1) / 2];
        team->alone += 1e-9 * (double)median * team->size;
        team->wall += wall;
    }
}
