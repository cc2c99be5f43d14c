// Text that the user is typing: a number in the inspector, or a file's name in the dialog that saves or opens one.
// While there is any, the keys type and do nothing else.
#ifndef BP_VIEWER_TYPING_H
#define BP_VIEWER_TYPING_H

#include "viewer/files.h"
#include "viewer/properties.h"

typedef enum bp_typing_purpose {
    BP_TYPING_NOTHING,
    BP_TYPING_PROPERTY,
    BP_TYPING_SAVE,
    BP_TYPING_OPEN
} bp_typing_purpose;

enum { BP_LISTED_FILES = 11 }; // that the dialog shows at once

// Start one as {0}, and free its listing's names.
typedef struct bp_typing {
    bp_typing_purpose purpose;
    bp_property property;
    char text[BP_PATH_SIZE]; // UTF-8
    bool selected;           // so the next character replaces it

    // The rest is the dialog's.
    bp_folder_listing listing; // of the text's folder
    size_t first_listed;
    bool replacing;      // the user has been told that the file exists
    const char *problem; // with the name, or NULL
} bp_typing;

// The text starts selected.
void bp_typing_begin(bp_typing *typing, bp_typing_purpose purpose, const char *text);

// `key` is as in viewer/keys.h, and `character` is what it types, or 0. Tab completes a file's name.
void bp_typing_press(bp_typing *typing, int key, unsigned character);

// Puts an entry of the listing in place of the last part of the text. Returns whether the text was that file already.
bool bp_typing_pick(bp_typing *typing, size_t index);

void bp_typing_scroll(bp_typing *typing, double lines);

// Gives the path that the text stands for. False, with a problem to show or a folder to list, if it will not do yet.
// A file is replaced at the second time of asking, unless it is `own_file`.
bool bp_typing_accept_path(bp_typing *typing, const char *own_file, char path[BP_PATH_SIZE]);

#endif
