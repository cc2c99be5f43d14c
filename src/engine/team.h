// The threads. A job runs once for each band, and the call returns when all have finished: that is the engine's only
// barrier. Since no result depends on the number of threads, it is free to follow the state of the machine.
#ifndef BP_ENGINE_TEAM_H
#define BP_ENGINE_TEAM_H

#include "engine/inspect.h"

typedef struct bp_member {
    double start; // of its share of the balls, from 0 to 1
    double busy;  // seconds in jobs since the shares were last set
} bp_member;

typedef struct bp_team {
    int wanted;      // the caller's setting
    int offered;     // by OpenMP, the affinity mask and the container
    int size;        // of the team at work
    double contacts; // for each ball, in recent substeps

    bp_member *members; // and one more, whose start is 1

    // With the default setting, threads that do not pay are dropped for a while.
    int allowed;
    double wall, alone; // recent time in jobs, and an estimate of what one thread would have taken
    double retry_at, patience;

    bool timed;
    double seconds[BP_PHASE_COUNT];
} bp_team;

typedef void bp_job(void *context, int member);

void bp_team_create(bp_team *team);

// Takes on `size` members with equal shares. The array has room for one more.
void bp_team_form(bp_team *team, bp_member *members, int size);

// Moves work from the members that took longer to those that waited for them. Cores differ, and so do crowds.
void bp_team_balance(bp_team *team);

// The size that suits this many balls.
int bp_team_advise(const bp_team *team, size_t balls);

static inline void bp_team_note_contacts(bp_team *team, int64_t contacts, size_t balls)
{
    team->contacts += ((double)contacts / ((double)balls + 1) - team->contacts) / 16;
}

// Between steps: judges the recent jobs, which may change the advice.
void bp_team_review(bp_team *team);

// How many threads a team of this size really gets.
int bp_team_threads(int size);

void bp_team_run(bp_team *team, bp_phase phase, bp_job *job, void *context);

// The same without the clocks, for work outside a step.
void bp_team_spread(int size, bp_job *job, void *context);

// Where a member's share of `count` things begins. Shares are whole cache lines of words.
static inline size_t bp_team_start(const bp_team *team, size_t count, int member)
{
    return member == team->size ? count : (size_t)(team->members[member].start * (double)count) / 16 * 16;
}

// The same for equal shares.
static inline size_t bp_team_share(size_t count, int member, int size)
{
    return member == size ? count : count * (size_t)member / (size_t)size / 16 * 16;
}

static inline double bp_team_clock(const bp_team *team)
{
    return team->timed ? bp_platform_seconds() : 0;
}

#endif
