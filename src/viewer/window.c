// Implements the window (see window.h) with GLFW, and translates each of GLFW's callbacks into a bp_event.
#include "viewer/window.h"

#include "base/error.h"
#include "render/leaks.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <glad/gl.h>

enum { MIN_WIDTH = 160, MIN_HEIGHT = 120, DEFAULT_REFRESH_RATE = 60 };

static struct window_state {
    GLFWwindow *handle;
    bp_event_listener *listener;
    void *context;
    double density;     // pixels per unit of the window system
    bool pointer_known; // a move has been reported
    int us_key;         // what the last key that was pressed would type on a US keyboard, or 0
    bool repeating;     // that key is being held down
    bp_rect windowed;   // where the window was before it went to full screen
} window;

static const char *last_error(void)
{
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

bp_status bp_window_init(void)
{
    if (glfwInit())
        return BP_OK;
    return bp_error_set(BP_ERROR_IO,
                        "there is no display to open a window on (%s). Without one, `ballpit run` simulates, and "
                        "`ballpit render` draws pictures",
                        last_error());
}

void bp_window_terminate(void)
{
    bp_leaks_check(); // this must come before the graphics driver is unloaded; see leaks.h
    glfwTerminate();
}

// ---- Events ---------------------------------------------------------------------------------------------------------

static void report(const GLFWwindow *handle, bp_event event)
{
    if (handle == window.handle && window.listener)
        window.listener(window.context, &event);
}

// Reports named keys and Ctrl combinations. GLFW calls on_character next for a key that types something.
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    static const int named[][2] = {{GLFW_KEY_TAB, BP_KEY_TAB},        {GLFW_KEY_ESCAPE, BP_KEY_ESCAPE},
                                   {GLFW_KEY_LEFT, BP_KEY_LEFT},      {GLFW_KEY_RIGHT, BP_KEY_RIGHT},
                                   {GLFW_KEY_UP, BP_KEY_UP},          {GLFW_KEY_DOWN, BP_KEY_DOWN},
                                   {GLFW_KEY_F11, BP_KEY_F11},        {GLFW_KEY_ENTER, BP_KEY_ENTER},
                                   {GLFW_KEY_KP_ENTER, BP_KEY_ENTER}, {GLFW_KEY_BACKSPACE, BP_KEY_BACKSPACE}};
    window.repeating = action == GLFW_REPEAT;
    window.us_key = key > 0 && key < 128 ? tolower(key) : 0; // GLFW's key codes are those of a US keyboard
    if (action == GLFW_RELEASE || (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)))
        return;
    if (modifiers & GLFW_MOD_CONTROL) { // GLFW sends no character while Ctrl is down
        // Use the letter of the user's keyboard layout if it is ASCII, and otherwise that of a US keyboard.
        const char *name = window.us_key ? glfwGetKeyName(key, scancode) : NULL;
        int letter = name && (unsigned char)name[0] < 128 ? name[0] : window.us_key;
        letter = modifiers & GLFW_MOD_SHIFT ? toupper(letter) : tolower(letter);
        if (isalpha(letter))
            report(handle,
                   (bp_event){.kind = BP_EVENT_KEY, .key = BP_KEY_CONTROL + letter, .repeated = window.repeating});
    }
    for (size_t index = 0; index < sizeof named / sizeof *named; index++)
        if (key == named[index][0])
            report(handle, (bp_event){.kind = BP_EVENT_KEY, .key = named[index][1], .repeated = window.repeating});
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    report(handle, (bp_event){.kind = BP_EVENT_KEY,
                              .key = character < 128 ? tolower((int)character) : window.us_key,
                              .character = character,
                              .repeated = window.repeating});
}

static bool is_shift_down(GLFWwindow *handle)
{
    return glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
           glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    window.pointer_known = true;
    report(handle, (bp_event){.kind = BP_EVENT_MOVE,
                              .shift = is_shift_down(handle),
                              .pixel = {x * window.density, y * window.density}});
}

// Reports the pointer's position if the window opened under it and it has not moved since. Once a move has been
// reported, GLFW is not asked: the last move says where a click happened, whereas GLFW would say where the pointer has
// gone since.
static void locate_pointer(GLFWwindow *handle)
{
    if (window.pointer_known)
        return;
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_move(handle, x, y);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    locate_pointer(handle);
    report(handle, (bp_event){.kind = action == GLFW_PRESS ? BP_EVENT_PRESS : BP_EVENT_RELEASE,
                              .shift = modifiers & GLFW_MOD_SHIFT,
                              .main_button = button == GLFW_MOUSE_BUTTON_LEFT});
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches)
{
    (void)sideways;
    locate_pointer(handle);
    report(handle, (bp_event){.kind = BP_EVENT_SCROLL, .notches = notches});
}

static void on_crossing(GLFWwindow *handle, int entered)
{
    if (!entered)
        report(handle, (bp_event){.kind = BP_EVENT_LEAVE});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    if (count > 0)
        report(handle, (bp_event){.kind = BP_EVENT_DROP, .path = paths[0]});
}

static void on_damage(GLFWwindow *handle)
{
    report(handle, (bp_event){.kind = BP_EVENT_DAMAGE});
}

void bp_window_set_listener(bp_event_listener *listener, void *context)
{
    window.listener = listener;
    window.context = context;
}

bool bp_window_wait(double seconds)
{
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    return !glfwWindowShouldClose(window.handle);
}

void bp_window_wake(void)
{
    glfwPostEmptyEvent();
}

// ---- The window -----------------------------------------------------------------------------------------------------

bp_status bp_window_open(const char *title, int width, int height)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    GLFWwindow *handle = glfwCreateWindow(width, height, title, NULL, NULL);
    window = (struct window_state){.handle = handle, .density = 1};
    if (!handle)
        return bp_error_set(BP_ERROR_IO, "cannot open a window with OpenGL 3.3 (%s). `ballpit run` needs neither",
                            last_error());
    glfwSetWindowSizeLimits(handle, MIN_WIDTH, MIN_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetCursorEnterCallback(handle, on_crossing);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    if (!gladLoadGL(glfwGetProcAddress))
        return bp_error_set(BP_ERROR_IO, "cannot load the functions of OpenGL 3.3");
    return BP_OK;
}

void bp_window_close(void)
{
    glfwDestroyWindow(window.handle);
    window.handle = NULL;
}

void bp_window_measure(int *width, int *height, double *scale)
{
    float content_scale = 1;
    int window_width = 0;
    glfwGetWindowSize(window.handle, &window_width, NULL);
    glfwGetFramebufferSize(window.handle, width, height);
    if (window_width > 0 && *width > 0)
        window.density = (double)*width / window_width;
    glfwGetWindowContentScale(window.handle, &content_scale, NULL);
    *scale = content_scale > 0 ? content_scale : 1;
}

// Returns the monitor that shows the middle of the window, or else the primary one, or NULL if there is none.
static GLFWmonitor *current_monitor(void)
{
    bp_rect frame, screen;
    glfwGetWindowPos(window.handle, &frame.x, &frame.y);
    glfwGetWindowSize(window.handle, &frame.width, &frame.height);
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int index = 0; index < count; index++) {
        glfwGetMonitorWorkarea(monitors[index], &screen.x, &screen.y, &screen.width, &screen.height);
        if (bp_rect_contains(screen, bp_rect_centre(frame)))
            return monitors[index];
    }
    return glfwGetPrimaryMonitor();
}

double bp_window_refresh_rate(void)
{
    GLFWmonitor *monitor = current_monitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return mode && mode->refreshRate >= DEFAULT_REFRESH_RATE / 3 ? mode->refreshRate : DEFAULT_REFRESH_RATE;
}

void bp_window_set_title(const char *title, bool unsaved)
{
    (void)unsaved;
    glfwSetWindowTitle(window.handle, title);
}

void bp_window_set_full_screen(bool full_screen)
{
    if (full_screen == (glfwGetWindowMonitor(window.handle) != NULL))
        return;
    bp_rect *old = &window.windowed;
    if (!full_screen) {
        glfwSetWindowMonitor(window.handle, NULL, old->x, old->y, old->width, old->height, GLFW_DONT_CARE);
        return;
    }
    GLFWmonitor *monitor = current_monitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    glfwGetWindowPos(window.handle, &old->x, &old->y);
    glfwGetWindowSize(window.handle, &old->width, &old->height);
    glfwSetWindowMonitor(window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void bp_window_present(void)
{
    glfwSwapBuffers(window.handle);
}
