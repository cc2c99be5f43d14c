#include "cli/signals.h"

#include "base/platform.h"
#include "job/job.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

// Tools such as timeout signal both the process and its group, so two signals this close together are one request.
// A hangup is never a request to hurry: it comes from the shell, and again from the terminal when the shell has gone.
enum { ECHO_MILLISECONDS = 200 };

static atomic_int caught;
static atomic_llong caught_at;

static void note(int number)
{
    long long now = (long long)(1000 * bp_platform_seconds()); // clock_gettime is safe in a handler
    long long first = 0;
    if (atomic_compare_exchange_strong(&caught_at, &first, now)) {
        caught = number;
    } else if (now - first > ECHO_MILLISECONDS && number != SIGHUP) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

void bp_signals_catch(void)
{
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int bp_signals_caught(void)
{
    return caught;
}

bool bp_signals_caught_anywhere(void)
{
    return bp_job_any(caught != 0);
}
