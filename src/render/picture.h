// Saves a framebuffer as a PNG file. The file appears under its name only once it is complete.
#ifndef BP_RENDER_PICTURE_H
#define BP_RENDER_PICTURE_H

#include "render/framebuffer.h"

// With `quickly`, saving takes a fraction of the time, and the file is about a third larger. Errors: ARGUMENT, IO,
// MEMORY.
bp_status bp_picture_save(const bp_framebuffer *target, const char *path, bool quickly);

#endif
