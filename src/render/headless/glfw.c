// Creates a headless OpenGL context on systems without EGL, such as macOS. It opens a hidden GLFW window, so it needs a
// display.
#include "render/headless.h"

#include "base/error.h"
#include "render/leaks.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

bp_status bp_headless_open(bp_headless *headless)
{
    *headless = (bp_headless){0};
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        headless->context = glfwCreateWindow(1, 1, "ballpit", NULL, NULL);
    }
    if (headless->context) {
        glfwMakeContextCurrent(headless->context);
        if (gladLoadGL(glfwGetProcAddress))
            return BP_OK;
    }
    const char *reason = NULL;
    glfwGetError(&reason);
    bp_status status = bp_error_set(BP_ERROR_IO,
                                    "this ballpit was built without EGL, so it needs a display with OpenGL 3.3 "
                                    "to draw (%s)",
                                    reason ? reason : "no reason given");
    glfwTerminate();
    headless->context = NULL;
    return status;
}

void bp_headless_close(bp_headless *headless)
{
    if (headless->context) {
        bp_leaks_check();
        glfwTerminate();
    }
    *headless = (bp_headless){0};
}

const char *bp_headless_device(void)
{
    return (const char *)glGetString(GL_RENDERER);
}
