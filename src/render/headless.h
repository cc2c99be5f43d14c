// An OpenGL 3.3 context with no display, through EGL: on a GPU where one can be opened, and otherwise in software.
#ifndef BP_RENDER_HEADLESS_H
#define BP_RENDER_HEADLESS_H

#include "ballpit.h"

typedef struct bp_headless {
    void *display, *context;
} bp_headless;

// Makes the context current on the calling thread. Errors: IO.
bp_status bp_headless_open(bp_headless *headless);

// One that is {0}, or failed to open, is allowed.
void bp_headless_close(bp_headless *headless);

// What draws in the current context, as its driver names it.
const char *bp_headless_device(void);

#endif
