// Creates an OpenGL 3.3 context that has no visible window. headless/egl.c implements this without a display. A build
// without EGL uses headless/glfw.c, which does need a display.
#ifndef BP_RENDER_HEADLESS_H
#define BP_RENDER_HEADLESS_H

#include "ballpit.h"

typedef struct bp_headless {
    void *display, *context;
} bp_headless;

// Creates the context, and makes it current on the calling thread. Errors: IO.
bp_status bp_headless_open(bp_headless *headless);

// Does nothing for a context that is {0} or that failed to open.
void bp_headless_close(bp_headless *headless);

// Returns the driver's name for the current context's device, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
const char *bp_headless_device(void);

#endif
