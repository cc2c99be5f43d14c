// Lets a command stop in good order. A second signal ends the program at once.
#ifndef BP_CLI_SIGNALS_H
#define BP_CLI_SIGNALS_H

#include <stdbool.h>

// From now on, SIGINT and SIGTERM are noted instead of ending the program. So is SIGHUP, unless nohup has it ignored.
void bp_signals_catch(void);

// The signal that has come, or 0.
int bp_signals_caught(void);

// Whether a signal has come to any rank. This is collective, so that all ranks stop at the same step.
bool bp_signals_caught_anywhere(void);

#endif
