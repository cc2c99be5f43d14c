#include "viewer/prompts.h"

#include "options/parse.h"
#include "viewer/inspector.h"

#include <stdio.h>
#include <string.h>

static void send_path(bp_controls *controls, bp_edit_kind kind, const char *path)
{
    char *copy = strdup(path);
    if (!copy) {
        bp_controls_announce(controls, "There is not enough memory");
        return;
    }
    bp_controls_announce_wait(controls, kind == BP_EDIT_SAVE ? "Saving…" : "Opening…");
    bp_controls_send(controls, (bp_edit){.kind = kind, .path = copy});
}

void bp_prompts_open_file(bp_controls *controls, const char *path)
{
    controls->view->typing.purpose = BP_TYPING_NOTHING;
    send_path(controls, BP_EDIT_RESET, path);
}

// The file that Save offers and replaces without asking: the last saved, or else the checkpoint that was opened.
// Returns "" if there is neither.
static const char *own_file(const bp_controls *controls)
{
    const bp_scene_info *info = &controls->view->info;
    if (*controls->saved_as && controls->saved_opening == info->opening)
        return controls->saved_as;
    return info->kind == BP_SCENE_CHECKPOINT && bp_files_hold_walls(info->scene) ? info->scene : "";
}

void bp_prompts_begin_saving(bp_controls *controls)
{
    const char *title = bp_view_title(controls->view->info.scene);
    char stem[BP_FILE_NAME_SIZE], name[BP_PATH_SIZE];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(title, "."), title);
    bp_files_name_new(name, stem, ".ballpit");
    if (controls->choose_file)
        send_path(controls, BP_EDIT_SAVE, name);
    else
        bp_typing_begin(&controls->view->typing, BP_TYPING_SAVE, *own_file(controls) ? own_file(controls) : name);
}

void bp_prompts_begin_opening(bp_controls *controls)
{
    if (controls->choose_file)
        controls->choose_file();
    else
        bp_typing_begin(&controls->view->typing, BP_TYPING_OPEN, "");
}

void bp_prompts_finish_number(bp_controls *controls)
{
    bp_view *view = controls->view;
    bp_typing *typing = &view->typing;
    if (typing->purpose != BP_TYPING_PROPERTY)
        return;
    typing->purpose = BP_TYPING_NOTHING;
    if (typing->selected || !*typing->text) // the number on show is rounded, and was not typed
        return;
    char *comma = strchr(typing->text, ',');
    if (comma) // the decimal mark of many keyboards
        *comma = '.';
    bp_edit edit = {.kind = typing->property >= BP_PROPERTY_WALL_VX ? BP_EDIT_SET_WALL : BP_EDIT_SET_BALL,
                    .property = typing->property,
                    .stroke = {.ball = view->inspected, .wall = view->inspected_wall}};
    controls->gesture++;
    if (bp_parse_list(typing->text, " ", &edit.amount, 1) == 1)
        bp_controls_send(controls, edit);
    else
        bp_controls_announce(controls, bp_theme_label("“%.30s” is not a number", typing->text).text);
    controls->gesture++;
}

void bp_prompts_accept(bp_controls *controls)
{
    bp_typing *typing = &controls->view->typing;
    char path[BP_PATH_SIZE];
    bp_prompts_finish_number(controls);
    if (typing->purpose == BP_TYPING_NOTHING || !bp_typing_accept_path(typing, own_file(controls), path))
        return;
    if (typing->purpose == BP_TYPING_OPEN) {
        bp_prompts_open_file(controls, path);
        return;
    }
    typing->purpose = BP_TYPING_NOTHING;
    memcpy(controls->saved_as, path, sizeof path);
    controls->saved_opening = controls->view->info.opening;
    send_path(controls, BP_EDIT_SAVE, path);
}

void bp_prompts_begin_number(bp_controls *controls, const bp_frame_data *frame, bp_property property)
{
    bp_typing *typing = &controls->view->typing;
    typing->property = property;
    bp_typing_begin(typing, BP_TYPING_PROPERTY, bp_inspector_write(frame, 0, property).text);
}
