// The page's version of render/picture.c. It writes the PNG file with stb, and has the browser download it.
#include "render/picture.h"

#include "base/error.h"
#include "web/page.h"

#include <stb_image_write.h>
#include <stdlib.h>

bp_status bp_picture_save(const bp_framebuffer *target, const char *path, bool quickly)
{
    (void)quickly;
    unsigned char *pixels;
    bp_status status = bp_framebuffer_read(target, &pixels);
    if (status != BP_OK)
        return status;
    bool written = stbi_write_png(path, target->width, target->height, 3, pixels, 0);
    free(pixels);
    if (!written)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to write %s", path);
    bp_page_download(path);
    return BP_OK;
}
