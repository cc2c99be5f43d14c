#include "viewer/typing.h"

#include "viewer/keys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char *last_part(char *path)
{
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// With `narrowed`, it lists only the names that start as the text's last part does.
static void note_new_text(bp_typing *typing, bool narrowed)
{
    typing->replacing = false;
    typing->problem = NULL;
    typing->first_listed = 0;
    if (typing->purpose == BP_TYPING_PROPERTY)
        return;
    char folder[BP_PATH_SIZE];
    memcpy(folder, typing->text, sizeof folder);
    *last_part(folder) = '\0';
    bp_files_expand_home(folder);
    bp_files_list(&typing->listing, folder, narrowed ? last_part(typing->text) : "");
}

void bp_typing_begin(bp_typing *typing, bp_typing_purpose purpose, const char *text)
{
    typing->purpose = purpose;
    snprintf(typing->text, sizeof typing->text, "%s", text);
    typing->selected = *text != '\0';
    note_new_text(typing, false);
}

static void append_character(char text[BP_PATH_SIZE], unsigned character)
{
    size_t length = strlen(text);
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000); // bytes after the first
    if (length + (size_t)more + 2 > BP_PATH_SIZE)
        return;
    text[length++] = (char)(more ? (0xff80U >> more) | character >> 6 * more : character);
    while (more-- > 0)
        text[length++] = (char)(0x80 | (character >> 6 * more & 0x3f));
    text[length] = '\0';
}

static void delete_character(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[--length] & 0xc0) == 0x80)
        continue;
    text[length] = '\0';
}

void bp_typing_press(bp_typing *typing, int key, unsigned character)
{
    if (key == BP_KEY_TAB && typing->purpose != BP_TYPING_PROPERTY && typing->listing.count == 1)
        bp_typing_pick(typing, 0);
    if (key == BP_KEY_UP || key == BP_KEY_DOWN)
        bp_typing_scroll(typing, key == BP_KEY_UP ? -1 : 1);
    if (key == BP_KEY_LEFT || key == BP_KEY_RIGHT)
        typing->selected = false;
    if (!character && key != BP_KEY_BACKSPACE)
        return;
    if (typing->selected)
        typing->text[0] = '\0';
    typing->selected = false;
    if (character)
        append_character(typing->text, character);
    else
        delete_character(typing->text);
    note_new_text(typing, true);
}

bool bp_typing_pick(bp_typing *typing, size_t index)
{
    if (index >= typing->listing.count)
        return false;
    const char *name = typing->listing.names[index];
    char *place = last_part(typing->text);
    if (strcmp(place, name) == 0)
        return true;
    snprintf(place, BP_PATH_SIZE - (size_t)(place - typing->text), "%s", name);
    typing->selected = typing->replacing = false;
    typing->problem = NULL;
    if (strchr(name, '/'))
        note_new_text(typing, false);
    return false;
}

void bp_typing_scroll(bp_typing *typing, double lines)
{
    double last = (double)typing->listing.count - BP_LISTED_FILES;
    typing->first_listed = (size_t)fmax(fmin(round((double)typing->first_listed + lines), last), 0);
}

bool bp_typing_accept_path(bp_typing *typing, const char *own_file, char path[BP_PATH_SIZE])
{
    memcpy(path, typing->text, BP_PATH_SIZE);
    bp_files_expand_home(path);
    if (!*last_part(path)) {
        typing->problem = "Type a name, or choose a file";
        return false;
    }
    if (bp_files_is_folder(path)) {
        typing->selected = false;
        bp_typing_press(typing, '/', '/');
        return false;
    }
    if (typing->purpose == BP_TYPING_OPEN) {
        if (!strpbrk(path, "./")) // or it might be taken for a built-in scene
            snprintf(path, BP_PATH_SIZE, "./%.4000s", typing->text);
        typing->problem = bp_files_exist(path) ? NULL : "There is no such file";
        return !typing->problem;
    }
    if (!strchr(last_part(path), '.'))
        snprintf(path + strlen(path), BP_PATH_SIZE - strlen(path), ".ballpit");
    if (typing->replacing || strcmp(path, own_file) == 0 || !bp_files_exist(path))
        return true;
    typing->replacing = true;
    typing->problem = "That file exists. Press Enter again to replace it";
    return false;
}
