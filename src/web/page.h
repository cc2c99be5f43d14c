// The JavaScript functions that the page's C code calls. library.js defines them, and page.js and input.js do the work.
#ifndef BP_WEB_PAGE_H
#define BP_WEB_PAGE_H

#include <stdbool.h>

// Gives parameter number `index` of the page's URL, as two strings that the caller frees. Returns false past the last.
bool bp_page_parameter(int index, char **name, char **value);

// Covers the page with an error message. The page may also fail by itself, as when it loses its WebGL context.
void bp_page_fail(const char *message);
int bp_page_has_failed(void);

void bp_page_set_title(const char *title, bool unsaved);

// Resizes the canvas to the screen pixels that it covers, and stores that size. Returns the pixels per CSS pixel.
double bp_page_fit_canvas(int *width, int *height);

// Call bp_page_present after drawing. The picture is then pending until the browser has shown it.
void bp_page_present(void);
bool bp_page_is_pending(void);

// Lets the browser run for up to `seconds`, and for at least one of its tasks. It returns early on input or when a
// picture has been shown, and it does not return while the page is hidden.
void bp_page_sleep(double seconds);

// The queue of input events. bp_page_take_input removes the first, and the last two functions read that event's
// properties, which Input in types.d.ts lists. A missing property reads as 0 or "".
bool bp_page_has_input(void);
void bp_page_take_input(void);
double bp_page_input_number(const char *property);
void bp_page_input_text(const char *property, char *text, int size);

// Opens the browser's file dialog. The chosen file then arrives as if it had been dropped on the page.
void bp_page_choose_file(void);

// Has the browser download a file of Emscripten's file system. The file is then emptied but not deleted, so that the
// next download gets another name.
void bp_page_download(const char *path);

#endif
