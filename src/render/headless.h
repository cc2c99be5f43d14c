// An OpenGL 3.3 context with no window to be seen. headless/egl.c needs no display either: it draws on a GPU where one
// can be opened, and otherwise in software. A build without EGL takes headless/glfw.c.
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
