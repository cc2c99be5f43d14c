// viewer/window.h for a page's canvas. Whenever the window waits, the browser and the simulation take turns.
#include "viewer/window.h"

#include "base/error.h"
#include "base/platform.h"
#include "render/font.h"
#include "viewer/keys.h"
#include "viewer/pointer.h"
#include "web/page.h"
#include "web/thread.h"

#include <ctype.h>
#include <emscripten/html5.h>
#include <math.h>
#include <string.h>

#define TURN_SECONDS 0.004 // the simulation's: a quarter of a frame, so that it delays input and drawing little

// What a key or a click asks for may be long work with no place to give way, such as building a scene. So the
// simulation is held back until the window has shown what it is waiting for, or for this long.
#define HOLD_SECONDS 0.05

enum { REFRESH_RATE = 60, WORD_SIZE = 32 }; // a page is not told the screen's rate

static EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
static bool woken;
static double held_until; // on the clock

bp_status bp_window_connect(void)
{
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = attributes.enableExtensionsByDefault = false;
    context = emscripten_webgl_create_context("canvas", &attributes);
    if (context > 0 && emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS)
        return BP_OK;
    return bp_error_set(BP_ERROR_IO, "this page needs WebGL 2, which this browser lacks or has switched off");
}

void bp_window_disconnect(void)
{
    emscripten_webgl_destroy_context(context);
}

bp_status bp_window_open(bp_window *window, const char *title, int width, int height)
{
    (void)width;
    (void)height;
    *window = (bp_window){.density = 1};
    bp_page_set_title(title, false);
    return BP_OK;
}

void bp_window_close(bp_window *window)
{
    (void)window;
}

// ---- Input ----------------------------------------------------------------------------------------------------------

// What the key at this place types on a US keyboard, or 0. Places have names such as KeyA, Digit1 and Comma.
static int us_key(const char *place)
{
    static const char *const others[] = {",Comma", ".Period", "-Minus", "=Equal", "[BracketLeft", "]BracketRight"};
    for (size_t index = 0; index < sizeof others / sizeof *others; index++)
        if (strcmp(place, others[index] + 1) == 0)
            return others[index][0];
    bool is_plain = strncmp(place, "Key", strlen("Key")) == 0 || strncmp(place, "Digit", strlen("Digit")) == 0;
    return is_plain ? tolower(place[strlen(place) - 1]) : 0;
}

// Its key is 0 and it types nothing, if the viewer has no use for it.
static bp_event read_key(void)
{
    static const struct {
        const char *name;
        int key;
    } named[] = {{"Tab", BP_KEY_TAB},        {"Escape", BP_KEY_ESCAPE},      {"Enter", BP_KEY_ENTER},
                 {"ArrowLeft", BP_KEY_LEFT}, {"ArrowRight", BP_KEY_RIGHT},   {"ArrowUp", BP_KEY_UP},
                 {"ArrowDown", BP_KEY_DOWN}, {"Backspace", BP_KEY_BACKSPACE}};
    char name[WORD_SIZE], place[WORD_SIZE];
    bp_page_input_text("key", name, sizeof name);
    bp_page_input_text("code", place, sizeof place);
    bp_event event = {.kind = BP_EVENT_KEY, .repeated = bp_page_input_number("repeat") != 0};
    for (size_t index = 0; index < sizeof named / sizeof *named; index++)
        if (strcmp(name, named[index].name) == 0)
            event.key = named[index].key;

    const char *rest = name;
    int character = *name ? bp_font_next_character(&rest) : 0;
    if (!character || *rest)
        return event;
    int key = character < 128 ? tolower(character) : us_key(place);
    if (bp_page_input_number("control") == 0) {
        event.key = key;
        event.character = (unsigned)character;
    } else if (isalpha(key)) {
        event.key = BP_KEY_CONTROL + (bp_page_input_number("shift") != 0 ? toupper(key) : key);
    }
    return event;
}

static void report_input(const bp_window *window)
{
    static const char *const kinds[] = {
        [BP_EVENT_KEY] = "key",         [BP_EVENT_MOVE] = "move",    [BP_EVENT_PRESS] = "press",
        [BP_EVENT_RELEASE] = "release", [BP_EVENT_SCROLL] = "zoom",  [BP_EVENT_LEAVE] = "leave",
        [BP_EVENT_DROP] = "drop",       [BP_EVENT_DAMAGE] = "damage"};
    char kind[WORD_SIZE], path[BP_PATH_SIZE];
    bp_page_input_text("kind", kind, sizeof kind);
    bp_page_input_text("path", path, sizeof path);
    bp_event event = {
        .shift = bp_page_input_number("shift") != 0,
        .path = path,
        .main_button = bp_page_input_number("main") != 0,
        .pixel = {bp_page_input_number("x") * window->density, bp_page_input_number("y") * window->density}};
    while (event.kind < BP_EVENT_DAMAGE && strcmp(kind, kinds[event.kind]) != 0)
        event.kind++;
    if (event.kind == BP_EVENT_SCROLL)
        event.notches = log(bp_page_input_number("factor")) / log(BP_POINTER_ZOOM_PER_NOTCH);
    if (event.kind == BP_EVENT_KEY && !(event = read_key()).key && !event.character)
        return;
    if ((event.kind == BP_EVENT_KEY && !event.repeated) || event.kind == BP_EVENT_PRESS || event.kind == BP_EVENT_DROP)
        held_until = bp_platform_seconds() + HOLD_SECONDS;
    if (window->listener)
        window->listener(window->context, &event);
}

// ---- Time -----------------------------------------------------------------------------------------------------------

static double idle_seconds(void)
{
    return fmax(bp_thread_idle_seconds(), held_until - bp_platform_seconds());
}

// A picture that is pending holds the wait, as a swap of buffers would.
bool bp_window_wait(bp_window *window, double seconds)
{
    double end = bp_platform_seconds() + seconds;
    do {
        if (idle_seconds() <= 0)
            bp_thread_run_for(TURN_SECONDS);
        bool was_pending = bp_page_is_pending();
        double left = was_pending ? INFINITY : woken || bp_page_has_input() ? 0 : end - bp_platform_seconds();
        bp_page_sleep(fmin(left, idle_seconds()));
        if (was_pending && !bp_page_is_pending())
            held_until = 0;
    } while (bp_page_is_pending() || !(woken || bp_page_has_input() || bp_platform_seconds() >= end));
    woken = false;
    while (bp_page_has_input()) {
        bp_page_take_input();
        report_input(window);
    }
    return true;
}

void bp_window_wake(void)
{
    woken = true;
}

double bp_window_refresh_rate(const bp_window *window)
{
    (void)window;
    return REFRESH_RATE;
}

// ---- The canvas -----------------------------------------------------------------------------------------------------

void bp_window_measure(bp_window *window, int *width, int *height, double *scale)
{
    *scale = window->density = bp_page_fit_canvas(width, height);
}

void bp_window_set_title(bp_window *window, const char *title, bool unsaved)
{
    (void)window;
    bp_page_set_title(title, unsaved);
}

// F11 is left to the browser, whose own full screen the canvas fills.
void bp_window_set_full_screen(bp_window *window, bool full_screen)
{
    (void)window;
    (void)full_screen;
}

void bp_window_present(bp_window *window)
{
    (void)window;
    bp_page_present();
}
