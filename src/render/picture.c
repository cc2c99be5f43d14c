// Writes a framebuffer to a PNG file with libpng. The WebAssembly build uses web/picture.c instead.
#include "render/picture.h"

#include "base/atomic_file.h"
#include "base/error.h"

#include <png.h>
#include <stdlib.h>

bp_status bp_picture_save(const bp_framebuffer *target, const char *path, bool quickly)
{
    unsigned char *pixels;
    bp_status status = bp_framebuffer_read(target, &pixels);
    if (status != BP_OK)
        return status;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)target->width,
                       .height = (png_uint_32)target->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = quickly ? PNG_IMAGE_FLAG_FAST : 0};
    bp_atomic_file output = {0};
    status = bp_atomic_file_open(&output, path);
    if (status == BP_OK && !png_image_write_to_stdio(&image, output.file, 0, pixels, 0, NULL)) {
        status = bp_atomic_file_flush(&output); // reports the cause of a failed write, which libpng does not
        if (status == BP_OK)
            status = bp_error_set(BP_ERROR_IO, "cannot write %s: %s", path, image.message);
    }
    free(pixels);
    return bp_atomic_file_finish(&output, status);
}
