// Creates a headless OpenGL context with EGL, which needs no display. It uses the first GPU that works, and otherwise
// Mesa's surfaceless platform, which can draw in software.
#include "render/headless.h"

#include "base/error.h"
#include "render/leaks.h"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 32 };

// A driver without EGL_KHR_no_config_context needs a configuration, though nothing is ever drawn to a surface.
static EGLConfig any_configuration(EGLDisplay display)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig configuration;
    EGLint found = 0;
    return eglChooseConfig(display, wanted, &configuration, 1, &found) && found ? configuration : EGL_NO_CONFIG_KHR;
}

// Returns whether a context could be created and made current. After a failure, `headless` is closed.
static bool try_platform(bp_headless *headless, EGLenum platform, void *device)
{
    static const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    headless->display = display;
    if (eglBindAPI(EGL_OPENGL_API))
        headless->context = eglCreateContext(display, any_configuration(display), EGL_NO_CONTEXT, version);
    if (headless->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context) &&
        gladLoadGL(eglGetProcAddress))
        return true;
    bp_headless_close(headless);
    return false;
}

static bool try_gpus(bp_headless *headless)
{
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !query || !list(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint index = 0; index < count; index++) {
        const char *extensions = query(devices[index], EGL_EXTENSIONS);
        bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!software && try_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[index]))
            return true;
    }
    return false;
}

bp_status bp_headless_open(bp_headless *headless)
{
    *headless = (bp_headless){0};
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE"); // drivers other than Mesa ignore it, so check it here
    bool gpu_allowed = !software || (strcmp(software, "1") != 0 && strcmp(software, "true") != 0);
    if ((gpu_allowed && try_gpus(headless)) || try_platform(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return BP_OK;
    return bp_error_set(BP_ERROR_IO, "no EGL driver offers OpenGL 3.3 without a display; on Debian, the packages "
                                     "libegl-mesa0 and libgl1-mesa-dri provide one that needs no GPU");
}

void bp_headless_close(bp_headless *headless)
{
    if (headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
        bp_leaks_check();
    }
    if (headless->display)
        eglTerminate(headless->display);
    *headless = (bp_headless){0};
}

const char *bp_headless_device(void)
{
    return (const char *)glGetString(GL_RENDERER);
}
