// Handles text that the user types: a number in the inspector, or a file's name in the dialog for Save and Open. This
// file edits that text (a bp_prompt, in view.h), and turns the finished text into an edit. There is no cursor:
// characters are added and deleted only at the end. display.c and inspector.c draw the prompt.
#include "viewer/input.h"

#include "options/parse.h"
#include "viewer/display.h"

#include <stdio.h>
#include <string.h>

// ---- Editing the text -----------------------------------------------------------------------------------------------

static char *file_name(char *path)
{
    return path + bp_path_folder_length(path);
}

// Clears the dialog's warnings, and lists the folder that the text names. With `narrowed`, it lists only the names that
// start with the text's file name.
static void text_changed(bp_prompt *prompt, bool narrowed)
{
    prompt->replacing = false;
    prompt->error = NULL;
    prompt->first_listed = 0;
    if (prompt->kind == BP_PROMPT_PROPERTY)
        return;
    char folder[BP_PATH_SIZE];
    memcpy(folder, prompt->text, sizeof folder);
    *file_name(folder) = '\0';
    bp_files_expand_home(folder);
    bp_files_list(&prompt->listing, folder, narrowed ? file_name(prompt->text) : "");
}

// Opens a prompt, with its text selected.
static void begin(bp_prompt *prompt, bp_prompt_kind kind, const char *text)
{
    prompt->kind = kind;
    snprintf(prompt->text, sizeof prompt->text, "%s", text);
    prompt->selected = *text != '\0';
    text_changed(prompt, false);
}

// Appends a Unicode character as UTF-8, if it fits.
static void append_character(char text[BP_PATH_SIZE], unsigned character)
{
    size_t length = strlen(text);
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000); // bytes after the first
    if (length + (size_t)more + 2 > BP_PATH_SIZE)
        return;
    // The first byte starts with one set bit for each byte of the sequence: 0xc0, 0xe0 or 0xf0. Each later byte is 0x80
    // plus six bits of the character.
    text[length++] = (char)(more ? (0xff80U >> more) | character >> 6 * more : character);
    while (more-- > 0)
        text[length++] = (char)(0x80 | (character >> 6 * more & 0x3f));
    text[length] = '\0';
}

// Deletes the last UTF-8 character: any continuation bytes (10xxxxxx), and the byte before them.
static void delete_character(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[--length] & 0xc0) == 0x80)
        continue;
    text[length] = '\0';
}

// Types a character, or deletes one if `character` is 0. Either replaces the whole text if that is selected.
static void type(bp_prompt *prompt, unsigned character)
{
    if (prompt->selected)
        prompt->text[0] = '\0';
    prompt->selected = false;
    if (character)
        append_character(prompt->text, character);
    else
        delete_character(prompt->text);
    text_changed(prompt, true);
}

// Replaces the text's file name by an entry of the listing. Returns whether the text already had that name.
static bool complete(bp_prompt *prompt, size_t index)
{
    if (index >= prompt->listing.count)
        return false;
    const char *name = prompt->listing.names[index];
    char *old_name = file_name(prompt->text);
    if (strcmp(old_name, name) == 0)
        return true;
    snprintf(old_name, BP_PATH_SIZE - (size_t)(old_name - prompt->text), "%s", name);
    prompt->selected = prompt->replacing = false;
    prompt->error = NULL;
    if (strchr(name, '/'))
        text_changed(prompt, false);
    return false;
}

void bp_prompt_scroll(bp_prompt *prompt, double lines)
{
    double last = (double)prompt->listing.count - BP_LISTED_FILES;
    prompt->first_listed = (size_t)fmax(fmin(round((double)prompt->first_listed + lines), last), 0);
}

// ---- Numbers --------------------------------------------------------------------------------------------------------

void bp_prompt_begin_number(bp_input *input, bp_property property)
{
    bp_prompt *prompt = &input->view->prompt;
    prompt->property = property;
    begin(prompt, BP_PROMPT_PROPERTY, bp_inspector_format(input->frame, 0, property).text);
}

// The edit gets a gesture number of its own (see edit.h), so that Undo treats it separately from the key or the click
// that ended the prompt.
void bp_prompt_finish_number(bp_input *input)
{
    bp_view *view = input->view;
    bp_prompt *prompt = &view->prompt;
    if (prompt->kind != BP_PROMPT_PROPERTY)
        return;
    prompt->kind = BP_PROMPT_NONE;
    if (prompt->selected || !*prompt->text) // nothing was typed, so do not set the rounded number on show
        return;
    char *comma = strchr(prompt->text, ',');
    if (comma) // many keyboards have a decimal comma
        *comma = '.';
    bp_edit edit = {.kind = prompt->property >= BP_PROPERTY_WALL_VX ? BP_EDIT_SET_WALL : BP_EDIT_SET_BALL,
                    .property = prompt->property,
                    .stroke = {.ball = view->inspected_ball, .wall = view->inspected_wall}};
    input->gesture++;
    if (bp_parse_list(prompt->text, " ", &edit.amount, 1) == 1)
        bp_input_send(input, edit);
    else
        bp_input_notify(input, bp_gui_format("“%.30s” is not a number", prompt->text).text);
    input->gesture++;
}

// ---- Files ----------------------------------------------------------------------------------------------------------

static void send_path(bp_input *input, bp_edit_kind kind, const char *path)
{
    char *copy = strdup(path);
    if (!copy) {
        bp_input_notify(input, "There is not enough memory");
        return;
    }
    bp_input_send_slow(input, (bp_edit){.kind = kind, .path = copy}, kind == BP_EDIT_SAVE ? "Saving…" : "Opening…");
}

void bp_prompt_open_file(bp_input *input, const char *path)
{
    input->view->prompt.kind = BP_PROMPT_NONE;
    send_path(input, BP_EDIT_RESET, path);
}

// Returns the name that Save suggests, and that it may overwrite without asking: the file that this scene was last
// saved to, or else the checkpoint that it was opened from. Returns "" if there is neither.
static const char *current_file(const bp_input *input)
{
    const bp_scene_info *info = &input->view->info;
    if (*input->saved_as && input->saved_scene_serial == info->scene_serial)
        return input->saved_as;
    return info->kind == BP_SCENE_CHECKPOINT && bp_files_stores_walls(info->scene) ? info->scene : "";
}

void bp_prompt_begin_save(bp_input *input)
{
    const char *title = bp_files_base_name(input->view->info.scene);
    char stem[BP_FILE_NAME_SIZE], name[BP_PATH_SIZE];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(title, "."), title);
    bp_files_unused_name(name, stem, ".ballpit");
    if (input->choose_file)
        send_path(input, BP_EDIT_SAVE, name);
    else
        begin(&input->view->prompt, BP_PROMPT_SAVE, *current_file(input) ? current_file(input) : name);
}

void bp_prompt_begin_open(bp_input *input)
{
    if (input->choose_file)
        input->choose_file();
    else
        begin(&input->view->prompt, BP_PROMPT_OPEN, "");
}

// Turns the dialog's text into a path. Returns false, and sets an error or lists a folder, if the path cannot be used
// yet. To save over an existing file other than `current`, the user must accept the name twice.
static bool resolve_path(bp_prompt *prompt, const char *current, char path[BP_PATH_SIZE])
{
    memcpy(path, prompt->text, BP_PATH_SIZE);
    bp_files_expand_home(path);
    if (!*file_name(path)) {
        prompt->error = "Type a name, or choose a file";
        return false;
    }
    if (bp_files_is_folder(path)) {
        prompt->selected = false;
        type(prompt, '/');
        return false;
    }
    if (prompt->kind == BP_PROMPT_OPEN) {
        if (!strpbrk(path, "./")) // a bare name could be taken for a built-in scene's
            snprintf(path, BP_PATH_SIZE, "./%.4000s", prompt->text);
        prompt->error = bp_files_exist(path) ? NULL : "There is no such file";
        return !prompt->error;
    }
    if (!strchr(file_name(path), '.'))
        snprintf(path + strlen(path), BP_PATH_SIZE - strlen(path), ".ballpit");
    if (prompt->replacing || strcmp(path, current) == 0 || !bp_files_exist(path))
        return true;
    prompt->replacing = true;
    prompt->error = "That file exists. Press Enter again to replace it";
    return false;
}

void bp_prompt_accept(bp_input *input)
{
    bp_prompt *prompt = &input->view->prompt;
    char path[BP_PATH_SIZE];
    bp_prompt_finish_number(input);
    if (prompt->kind == BP_PROMPT_NONE || !resolve_path(prompt, current_file(input), path))
        return;
    if (prompt->kind == BP_PROMPT_OPEN) {
        bp_prompt_open_file(input, path);
        return;
    }
    prompt->kind = BP_PROMPT_NONE;
    memcpy(input->saved_as, path, sizeof path);
    input->saved_scene_serial = input->view->info.scene_serial;
    send_path(input, BP_EDIT_SAVE, path);
}

void bp_prompt_pick(bp_input *input, size_t index)
{
    if (complete(&input->view->prompt, index))
        bp_prompt_accept(input);
}

// ---- Keys -----------------------------------------------------------------------------------------------------------

// Tab moves to the next number, or completes a file's name if only one matches.
void bp_prompt_press(bp_input *input, const bp_event *event)
{
    bp_prompt *prompt = &input->view->prompt;
    int key = event->key;
    if (key == BP_KEY_ENTER && !event->repeated) {
        bp_prompt_accept(input);
    } else if (key == BP_KEY_TAB && prompt->kind == BP_PROMPT_PROPERTY) {
        bp_prompt_finish_number(input);
        bp_prompt_begin_number(input, bp_inspector_next_property(input->frame, prompt->property));
    } else if (key == BP_KEY_TAB && prompt->listing.count == 1) {
        complete(prompt, 0);
    } else if (key == BP_KEY_UP || key == BP_KEY_DOWN) {
        bp_prompt_scroll(prompt, key == BP_KEY_UP ? -1 : 1);
    } else if (key == BP_KEY_LEFT || key == BP_KEY_RIGHT) {
        prompt->selected = false;
    } else if (event->character || key == BP_KEY_BACKSPACE) {
        type(prompt, event->character);
    }
}
