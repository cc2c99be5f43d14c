// The window and its input events. window.c implements it with GLFW, and web/window.c with a page's canvas. There is
// one window at a time, and only the main thread may use it, except through bp_window_wake.
//
// Unless stated otherwise, positions and sizes are in framebuffer pixels. The widgets are laid out in points, which are
// one pixel on an ordinary screen and more on a high-density one. (The type bp_point is just an x and a y.)
#ifndef BP_VIEWER_WINDOW_H
#define BP_VIEWER_WINDOW_H

#include "ballpit.h"
#include "render/camera.h"

#define BP_ZOOM_PER_NOTCH 1.2 // the factor by which one notch of the mouse wheel zooms

// Key codes. A key that types an ASCII character has that character, in lower case, as its code. A key that types any
// other character, as on a Russian layout, has as its code the character that it would type on a US keyboard. The other
// keys have the codes below.
enum {
    BP_KEY_LEFT = 1,
    BP_KEY_RIGHT,
    BP_KEY_UP,
    BP_KEY_DOWN,
    BP_KEY_F11,
    BP_KEY_BACKSPACE = '\b',
    BP_KEY_TAB = '\t',
    BP_KEY_ENTER = '\n',
    BP_KEY_ESCAPE = 27,
    BP_KEY_CONTROL = 128 // added to a letter while Ctrl is down; the letter is in upper case if Shift is down too
};

typedef enum bp_event_kind {
    BP_EVENT_KEY,
    BP_EVENT_MOVE,
    BP_EVENT_PRESS, // of a mouse button
    BP_EVENT_RELEASE,
    BP_EVENT_SCROLL,
    BP_EVENT_LEAVE, // the pointer has left the window
    BP_EVENT_DROP,  // a file was dropped on the window
    BP_EVENT_DAMAGE // the window must be drawn again
} bp_event_kind;

typedef struct bp_event {
    bp_event_kind kind;
    int key;            // KEY: the key code
    unsigned character; // KEY: the Unicode character that the key types, or 0
    bool repeated;      // KEY: this event is an auto-repeat
    bool shift;         // MOVE and PRESS: Shift is down
    bool main_button;   // PRESS: the button is the left one
    bp_point pixel;     // MOVE
    double notches;     // SCROLL: positive when the wheel rolls forward
    const char *path;   // DROP: valid only during the call of the listener
} bp_event;

typedef void bp_event_listener(void *context, const bp_event *event);

// Connects to the window system. Errors: IO, when there is no display.
bp_status bp_window_init(void);
void bp_window_terminate(void);

// Opens a window of this size in points, and makes its OpenGL context current. Call bp_window_close even after an
// error. Errors: IO.
bp_status bp_window_open(const char *title, int width, int height);
void bp_window_close(void);

// Sets the function that receives events. While it is NULL, events are dropped.
void bp_window_set_listener(bp_event_listener *listener, void *context);

// Waits up to `seconds` for an event, and passes all pending events to the listener. Returns false once the user has
// closed the window.
bool bp_window_wait(double seconds);

// Makes bp_window_wait return early. Any thread may call it between bp_window_init and bp_window_terminate.
void bp_window_wake(void);

// Gives the window's size in pixels, which is 0 while it is minimised, and the screen's pixels per point.
void bp_window_measure(int *width, int *height, double *scale);

// Returns the screen's frames per second.
double bp_window_refresh_rate(void);

// If `unsaved` is true, a web page asks the user before it closes. A native program ignores `unsaved`, since it can
// still save after its window has closed.
void bp_window_set_title(const char *title, bool unsaved);

void bp_window_set_full_screen(bool full_screen);

// Shows what has been drawn.
void bp_window_present(void);

#endif
