// Messages to the user, and the progress bar. Results go to stdout with plain stdio, and errors in writing them are
// checked once, by bp_console_finish. Everything else goes to stderr through this file, which clears the bar first.
#ifndef BP_APP_CONSOLE_H
#define BP_APP_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>

// Each of these prints one line. The format has no newline.
void bp_console_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void bp_console_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
void bp_console_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// From now on, this thread's warnings and notes go to a function in place of stderr, without their prefix.
void bp_console_redirect(void (*listener)(const char *text));

// Writes a rough length of time, such as "40 s" or "3 hours".
void bp_console_describe_time(double seconds, char *text, size_t size);

// Shows a bar with the time remaining, if stderr is a terminal. `done` is a fraction: 0 starts the clock, and 1 clears
// the bar. It is cheap enough to call after every step.
void bp_console_progress(const char *label, double done);

// Silences stdout and all messages, which an MPI run does in every process except the first.
void bp_console_mute(void);

// Flushes stdout. If any of the results could not be written, it prints an error and returns false.
bool bp_console_finish(void);

#endif
