#include "viewer/settings.h"

#include "base/error.h"

const char *const bp_settings_draw_words[] = {"auto", "instanced", NULL};

bp_status bp_settings_check(const bp_view_settings *settings, const bp_options *typed)
{
    const double *size = settings->size;
    if (size[0] != floor(size[0]) || size[1] != floor(size[1]))
        return bp_error_set(BP_ERROR_ARGUMENT, "--size must be whole numbers of pixels, not %gx%g", size[0], size[1]);
    if (settings->compare && bp_options_given(typed, BP_OPTION_MODE))
        return bp_error_set(BP_ERROR_ARGUMENT, "--compare shows both the elastic and the swap mode; leave out --mode");
    if (settings->top > 0 && settings->colour != BP_SHADE_SPEED &&
        (settings->colour < 0 || !bp_shade_is_field((bp_shade)settings->colour)))
        return bp_error_set(BP_ERROR_ARGUMENT, "--top needs --colour speed, density, temperature, flow or vorticity");
    return BP_OK;
}
