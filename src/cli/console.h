// The program's two streams. Results go to stdout with plain stdio, and are checked once, when the command returns.
// Everything else goes to stderr through here, so that it never lands in the middle of the progress bar.
#ifndef BP_CLI_CONSOLE_H
#define BP_CLI_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>

// One line each, without its newline.
void bp_console_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void bp_console_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
void bp_console_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Hands this thread's warnings and notes to a listener in place of stderr, without their prefix. NULL ends that.
void bp_console_divert(void (*listener)(const char *text, void *context), void *context);

// A rough length of time, such as "40 s" or "3 hours".
void bp_console_describe_time(double seconds, char *text, size_t size);

// Shows a bar with the time remaining, if stderr is a terminal. `done` runs from 0, which starts the clock, to 1, which
// clears the bar. It is cheap to call often.
void bp_console_progress(const char *label, double done);

// Silences both streams, for all but one of several processes.
void bp_console_mute(void);

// Flushes stdout. False, after a complaint, if any of the results was lost.
bool bp_console_finish(void);

#endif
