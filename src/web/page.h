// What C may ask of the page. library.js has these functions, and page.js and input.js do the work.
#ifndef BP_WEB_PAGE_H
#define BP_WEB_PAGE_H

#include <stdbool.h>

// Gives the address's parameter of this index, as text that the caller frees. False past the last.
bool bp_page_parameter(int index, char **name, char **value);

// Covers the page with a message. The page also does so of itself, as when it loses its WebGL context.
void bp_page_fail(const char *message);
int bp_page_has_failed(void);

void bp_page_set_title(const char *title, bool unsaved);

// Gives the canvas as many pixels as it covers on the screen, and returns how many there are to a point.
double bp_page_fit_canvas(int *width, int *height);

// A picture that has been drawn is pending until the browser has shown it.
void bp_page_present(void);
bool bp_page_is_pending(void);

// Lets the browser run, for at least one of its tasks. It returns early on input, or when a picture has been shown,
// and not at all while the page is hidden.
void bp_page_sleep(double seconds);

// Takes the next input from the queue, if there is one. The two after it read its fields: see Input in types.d.ts.
bool bp_page_has_input(void);
void bp_page_take_input(void);
double bp_page_input_number(const char *field);
void bp_page_input_text(const char *field, char *text, int size);

// Opens the browser's dialog for a file, which then arrives as a dropped one.
void bp_page_choose_file(void);

// Hands a file to the user. It leaves an empty one in its place, so that the name is not taken again.
void bp_page_download(const char *path);

#endif
