// The page's version of viewer/window.c: the window is a canvas, and its events come from input.js. The browser, the
// window and the simulation share one thread, so bp_window_wait is also the scheduler, which gives the browser and the
// simulation their turns.
#include "viewer/window.h"

#include "base/error.h"
#include "base/path.h"
#include "base/platform.h"
#include "render/draw_list.h"
#include "viewer/thread.h"
#include "web/page.h"

#include <ctype.h>
#include <emscripten/html5.h>
#include <math.h>
#include <string.h>

#define TURN_SECONDS 0.004 // the simulation's turn is a quarter of a frame, so it hardly delays input or drawing

// A key or a click may start long work that never yields, such as building a scene. So after either, the simulation is
// held back until the window has shown its next picture (which may say "Starting…"), but for at most this long.
#define HOLD_SECONDS 0.05

enum { REFRESH_RATE = 60, WORD_SIZE = 32 }; // the rate is assumed, since a page cannot ask for the screen's

static EMSCRIPTEN_WEBGL_CONTEXT_HANDLE webgl;
static bp_event_listener *current_listener;
static void *listener_context;
static double density = 1; // pixels per CSS pixel
static bool woken;         // bp_window_wake has been called since the last wait ended
static double held_until;  // see HOLD_SECONDS

// ---- The canvas -----------------------------------------------------------------------------------------------------

bp_status bp_window_init(void)
{
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = attributes.enableExtensionsByDefault = false;
    webgl = emscripten_webgl_create_context("canvas", &attributes);
    if (webgl > 0 && emscripten_webgl_make_context_current(webgl) == EMSCRIPTEN_RESULT_SUCCESS)
        return BP_OK;
    return bp_error_set(BP_ERROR_IO, "this page needs WebGL 2, which this browser lacks or has switched off");
}

void bp_window_terminate(void)
{
    emscripten_webgl_destroy_context(webgl);
}

// The canvas always fills the page, so the size is ignored.
bp_status bp_window_open(const char *title, int width, int height)
{
    (void)width;
    (void)height;
    bp_page_set_title(title, false);
    return BP_OK;
}

void bp_window_close(void)
{
}

void bp_window_measure(int *width, int *height, double *scale)
{
    *scale = density = bp_page_fit_canvas(width, height);
}

double bp_window_refresh_rate(void)
{
    return REFRESH_RATE;
}

void bp_window_set_title(const char *title, bool unsaved)
{
    bp_page_set_title(title, unsaved);
}

// F11 is left to the browser, and the canvas fills the browser's own full screen.
void bp_window_set_full_screen(bool full_screen)
{
    (void)full_screen;
}

void bp_window_present(void)
{
    bp_page_present();
}

// ---- Events ---------------------------------------------------------------------------------------------------------

// Returns what a physical key types on a US keyboard, or 0. `code` is the browser's name for it, such as KeyA, Digit1
// or Comma. Each string in the table is a character followed by that name.
static int us_key(const char *code)
{
    static const char *const others[] = {",Comma", ".Period", "-Minus", "=Equal", "[BracketLeft", "]BracketRight"};
    for (size_t index = 0; index < sizeof others / sizeof *others; index++)
        if (strcmp(code, others[index] + 1) == 0)
            return others[index][0];
    bool is_plain = strncmp(code, "Key", strlen("Key")) == 0 || strncmp(code, "Digit", strlen("Digit")) == 0;
    return is_plain ? tolower(code[strlen(code) - 1]) : 0;
}

// Converts the current input (the one last taken from input.js's queue) to a key event. The event's key and character
// are both 0 if the viewer has no use for it.
static bp_event read_key(void)
{
    static const struct {
        const char *name;
        int key;
    } named[] = {{"Tab", BP_KEY_TAB},        {"Escape", BP_KEY_ESCAPE},      {"Enter", BP_KEY_ENTER},
                 {"ArrowLeft", BP_KEY_LEFT}, {"ArrowRight", BP_KEY_RIGHT},   {"ArrowUp", BP_KEY_UP},
                 {"ArrowDown", BP_KEY_DOWN}, {"Backspace", BP_KEY_BACKSPACE}};
    char name[WORD_SIZE], code[WORD_SIZE];
    bp_page_input_text("key", name, sizeof name);
    bp_page_input_text("code", code, sizeof code);
    bp_event event = {.kind = BP_EVENT_KEY, .repeated = bp_page_input_number("repeat") != 0};
    for (size_t index = 0; index < sizeof named / sizeof *named; index++)
        if (strcmp(name, named[index].name) == 0)
            event.key = named[index].key;

    // The browser names a key that types something by that one character. Any longer name types nothing.
    const char *rest = name;
    int character = *name ? bp_draw_list_decode_utf8(&rest) : 0;
    if (!character || *rest)
        return event;
    int key = character < 128 ? tolower(character) : us_key(code);
    if (bp_page_input_number("control") == 0) {
        event.key = key;
        event.character = (unsigned)character;
    } else if (isalpha(key)) {
        event.key = BP_KEY_CONTROL + (bp_page_input_number("shift") != 0 ? toupper(key) : key);
    }
    return event;
}

// Converts the input that was last taken from the queue to an event, and passes it to the listener.
static void report_input(void)
{
    static const char *const kinds[] = {
        [BP_EVENT_KEY] = "key",         [BP_EVENT_MOVE] = "move",    [BP_EVENT_PRESS] = "press",
        [BP_EVENT_RELEASE] = "release", [BP_EVENT_SCROLL] = "zoom",  [BP_EVENT_LEAVE] = "leave",
        [BP_EVENT_DROP] = "drop",       [BP_EVENT_DAMAGE] = "damage"};
    char kind[WORD_SIZE], path[BP_PATH_SIZE];
    bp_page_input_text("kind", kind, sizeof kind);
    bp_page_input_text("path", path, sizeof path);
    bp_event event = {.shift = bp_page_input_number("shift") != 0,
                      .path = path,
                      .main_button = bp_page_input_number("main") != 0,
                      .pixel = {bp_page_input_number("x") * density, bp_page_input_number("y") * density}};
    // Find the kind by its name. DAMAGE is the last kind, so an unknown name only causes a redraw.
    while (event.kind < BP_EVENT_DAMAGE && strcmp(kind, kinds[event.kind]) != 0)
        event.kind++;
    if (event.kind == BP_EVENT_SCROLL)
        event.notches = log(bp_page_input_number("factor")) / log(BP_ZOOM_PER_NOTCH);
    if (event.kind == BP_EVENT_KEY && !(event = read_key()).key && !event.character)
        return;
    if ((event.kind == BP_EVENT_KEY && !event.repeated) || event.kind == BP_EVENT_PRESS || event.kind == BP_EVENT_DROP)
        held_until = bp_platform_seconds() + HOLD_SECONDS;
    if (current_listener)
        current_listener(listener_context, &event);
}

void bp_window_set_listener(bp_event_listener *listener, void *context)
{
    current_listener = listener;
    listener_context = context;
}

// ---- Waiting --------------------------------------------------------------------------------------------------------

// Returns the seconds until the simulation may have its next turn.
static double idle_seconds(void)
{
    return fmax(bp_thread_idle_seconds(), held_until - bp_platform_seconds());
}

// The wait does not end while a picture is pending (drawn, but not yet shown by the browser), just as a native buffer
// swap would block.
bool bp_window_wait(double seconds)
{
    double end = bp_platform_seconds() + seconds;
    do {
        if (idle_seconds() <= 0)
            bp_thread_run_for(TURN_SECONDS);
        bool was_pending = bp_page_is_pending();
        double remaining = was_pending ? INFINITY : woken || bp_page_has_input() ? 0 : end - bp_platform_seconds();
        bp_page_sleep(fmin(remaining, idle_seconds()));
        if (was_pending && !bp_page_is_pending())
            held_until = 0;
    } while (bp_page_is_pending() || !(woken || bp_page_has_input() || bp_platform_seconds() >= end));
    woken = false;
    while (bp_page_has_input()) {
        bp_page_take_input();
        report_input();
    }
    return true;
}

void bp_window_wake(void)
{
    woken = true;
}
