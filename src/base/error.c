// Keeps each thread's last error message.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 1024 };

static _Thread_local char message[MESSAGE_SIZE];

const char *bp_error_message(void)
{
    return message;
}

bp_status bp_error_set(bp_status status, const char *format, ...)
{
    char text[MESSAGE_SIZE] = ""; // a second buffer, because an argument may point into `message`
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof message);
    return status;
}
