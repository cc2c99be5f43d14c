// The window: window.c makes it with GLFW, and web/window.c of a page's canvas. It reports in the pixels of its
// framebuffer, which on a dense screen are not the window system's own coordinates. There is one at a time, on the main
// thread.
#ifndef BP_VIEWER_WINDOW_H
#define BP_VIEWER_WINDOW_H

#include "ballpit.h"
#include "render/camera.h"

typedef enum bp_event_kind {
    BP_EVENT_KEY,
    BP_EVENT_MOVE,
    BP_EVENT_PRESS,
    BP_EVENT_RELEASE,
    BP_EVENT_SCROLL,
    BP_EVENT_LEAVE,
    BP_EVENT_DROP,
    BP_EVENT_DAMAGE // the window needs drawing again
} bp_event_kind;

typedef struct bp_event {
    bp_event_kind kind;
    int key;            // as in viewer/keys.h
    unsigned character; // that the key types, in Unicode, or 0
    bool shift;         // of a move or a press: whether Shift is down
    const char *path;   // of the file that was dropped; it lasts as the event does
    bool repeated;      // of a key
    bool main_button;   // of a press
    bp_point pixel;     // of a move
    double notches;     // of the wheel, away from the user
} bp_event;

typedef struct bp_window {
    void (*listener)(void *context, const bp_event *event); // the caller's to set; until then, events are dropped
    void *context;

    struct GLFWwindow *handle;
    double density; // pixels to one of the window system's units
    bool pointer_known;
    int us_key;       // what the key that types the next character would type on a US keyboard, or 0
    bool repeating;   // whether that key is being held
    bp_rect windowed; // where it was before it filled the screen
} bp_window;

// Errors: IO, when there is no display.
bp_status bp_window_connect(void);
void bp_window_disconnect(void);

// The size is in points. It makes the window's OpenGL context current. Errors: IO.
bp_status bp_window_open(bp_window *window, const char *title, int width, int height);
void bp_window_close(bp_window *window);

// Passes on events, after waiting up to this long for one. False once the user has closed the window.
bool bp_window_wait(bp_window *window, double seconds);

// Ends that wait. Any thread may call it while connected.
void bp_window_wake(void);

// In pixels, which are 0 while it is minimised; `scale` is pixels per point.
void bp_window_measure(bp_window *window, int *width, int *height, double *scale);
double bp_window_refresh_rate(const bp_window *window);

// With `unsaved` work, a page asks before it lets itself be closed. A program can still save it afterwards.
void bp_window_set_title(bp_window *window, const char *title, bool unsaved);
void bp_window_set_full_screen(bp_window *window, bool full_screen);
void bp_window_present(bp_window *window);

#endif
