// Error reporting, for every layer of the project. A function that fails returns a bp_status and leaves a message in a
// thread-local buffer, which bp_error_message() reads.
#ifndef BP_BASE_ERROR_H
#define BP_BASE_ERROR_H

#include "ballpit.h"

// Formats the calling thread's message as printf would, and returns `status`. An argument may be bp_error_message()
// itself, so that a caller can add context to the message of a call that has just failed.
bp_status bp_error_set(bp_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
