// The message behind bp_error_message(). Every layer of the project reports failures this way.
#ifndef BP_BASE_ERROR_H
#define BP_BASE_ERROR_H

#include "ballpit.h"

// Sets the calling thread's message, and returns `status`. An argument may be bp_error_message() itself, which is how a
// caller puts the place in front of the cause.
bp_status bp_error_set(bp_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
