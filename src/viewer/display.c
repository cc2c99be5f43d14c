// Draws a picture from the bottom layer up: the panes with their overlays, the panels, and then the pop-ups. This file
// also draws the pop-ups: notices, the menus, the file dialog and the tooltip. Lengths are in points.
#include "viewer/display.h"

#include "scene/builtin/builtin.h"

#include <string.h>

#define ENTRY_HEIGHT 24.0 // of a menu's line
#define PADDING 10.0
#define SCENE_WIDTH 152.0 // of a column of the scene menu

enum { BALL_COUNTS = 15, SCENE_COLUMNS = 3 };

// ---- Menus and the file dialog --------------------------------------------------------------------------------------

// Draws a line of a menu. Returns whether the pointer is over it.
static bool draw_entry(bp_gui *gui, bp_ui_rect line, bp_action action, const char *label, bool chosen)
{
    bool hovered = bp_gui_add(gui, line, action);
    if (chosen || hovered)
        bp_draw_list_box(gui->list, line, 6, chosen ? BP_THEME_ACCENT : BP_THEME_HOVER);
    bp_draw_list_text_within(gui->list, line.x + 10, line.y + 16, line.width - 20,
                             (bp_text_style){12, false, bp_gui_tint(gui, action, BP_THEME_BRIGHT), BP_ALIGN_LEFT},
                             label);
    return hovered;
}

static void draw_heading(bp_draw_list *list, bp_ui_rect line, const char *heading)
{
    bp_draw_list_text(list, line.x + 10, line.y + 17, (bp_text_style){10.5, true, BP_THEME_FAINT, BP_ALIGN_LEFT},
                      heading);
}

// Lists the built-in scenes by family, and the user's last file. The bottom line describes the scene under the pointer.
static void draw_scene_menu(bp_draw_list *list, bp_view *view, const bp_scene_info *info)
{
    static const struct {
        bp_family family;
        int column;
        const char *heading;
    } sections[] = {{BP_FAMILY_SHOWPIECE, 0, "To watch"},
                    {BP_FAMILY_GAS, 1, "Gases"},
                    {BP_FAMILY_CLASSIC, 1, "Classic demos"},
                    {BP_FAMILY_HARD, 2, "Hard worlds"}};
    // The card's height assumes that the column with the largest family is the tallest.
    int lengths[BP_FAMILY_COUNT] = {0}, longest = 0;
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        longest = ++lengths[builtin->family] > longest ? lengths[builtin->family] : longest;
    bp_ui_rect card = {BP_SIDEBAR_MARGIN, 56, SCENE_COLUMNS * SCENE_WIDTH + 2 * PADDING,
                       (longest + 2.3) * ENTRY_HEIGHT + 2 * PADDING};
    bp_gui_solid_card(&view->gui, card);

    bp_ui_rect lines[SCENE_COLUMNS];
    for (int column = 0; column < SCENE_COLUMNS; column++)
        lines[column] =
            (bp_ui_rect){card.x + PADDING + column * SCENE_WIDTH, card.y + PADDING, SCENE_WIDTH, ENTRY_HEIGHT};
    const char *summary = "";
    for (size_t section = 0; section < sizeof sections / sizeof *sections; section++) {
        bp_ui_rect *line = &lines[sections[section].column];
        draw_heading(list, *line, sections[section].heading);
        for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++) {
            if (builtin->family != sections[section].family)
                continue;
            line->y += ENTRY_HEIGHT;
            if (draw_entry(&view->gui, *line, (bp_action){BP_ACTION_SET_SCENE, (int)(builtin - bp_builtin_table)},
                           builtin->name, strcmp(builtin->name, info->scene) == 0))
                summary = builtin->summary;
        }
        line->y += 1.5 * ENTRY_HEIGHT;
    }
    if (info->file) {
        draw_heading(list, lines[1], "Your file");
        lines[1].y += ENTRY_HEIGHT;
        draw_entry(&view->gui, lines[1], (bp_action){BP_ACTION_SET_SCENE, -1}, bp_files_base_name(info->file),
                   info->scene == info->file);
    }
    bp_draw_list_text_within(list, card.x + 2 * PADDING, card.y + card.height - 16, card.width - 4 * PADDING,
                             BP_THEME_LABEL, summary);
}

// Offers 10, 30, 100, 300 balls and so on.
static void draw_ball_menu(bp_gui *gui, size_t present_count)
{
    bp_ui_rect card = {BP_SIDEBAR_WIDTH - BP_SIDEBAR_MARGIN - 130, 100, 130, BALL_COUNTS * ENTRY_HEIGHT + 2 * PADDING};
    bp_ui_rect line = {card.x + PADDING, card.y + PADDING, card.width - 2 * PADDING, ENTRY_HEIGHT};
    bp_gui_solid_card(gui, card);
    size_t count = BP_MENU_MIN_BALLS;
    for (int index = 0; index < BALL_COUNTS; index++, line.y += ENTRY_HEIGHT) {
        draw_entry(gui, line, (bp_action){BP_ACTION_SET_BALLS, (int)count}, bp_gui_count(count).text,
                   count == present_count);
        count = index % 2 ? count / 3 * 10 : count * 3;
    }
}

// This menu opens upwards from the legend.
static void draw_colour_menu(bp_draw_list *list, bp_view *view)
{
    double height = (BP_COLOUR_MODE_COUNT + 3) * ENTRY_HEIGHT + 2 * PADDING;
    bp_ui_rect card = {BP_SIDEBAR_MARGIN, view->height / view->scale - BP_LEGEND_HEIGHT - height - 4,
                       BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, height};
    bp_gui_solid_card(&view->gui, card);
    bp_ui_rect line = {card.x + PADDING, card.y + PADDING, card.width - 2 * PADDING, ENTRY_HEIGHT};
    draw_entry(&view->gui, line, (bp_action){BP_ACTION_SET_COLOUR, -1}, "what suits the scene", view->colour_mode < 0);
    for (int colour_mode = 0; colour_mode < BP_COLOUR_MODE_COUNT; colour_mode++) {
        // The modes before DENSITY give a colour to each ball, and the others to each place.
        if (colour_mode == 0 || colour_mode == BP_COLOUR_DENSITY) {
            line.y += ENTRY_HEIGHT;
            draw_heading(list, line, colour_mode == 0 ? "Of each ball" : "Of each place");
        }
        line.y += ENTRY_HEIGHT;
        draw_entry(&view->gui, line, (bp_action){BP_ACTION_SET_COLOUR, colour_mode}, bp_colour_mode_names[colour_mode],
                   view->colour_mode == colour_mode);
    }
}

static void draw_file_dialog(bp_draw_list *list, bp_view *view)
{
    const bp_prompt *prompt = &view->prompt;
    const bp_folder_listing *listing = &prompt->listing;
    bool saves = prompt->kind == BP_PROMPT_SAVE;
    double width = 540, height = BP_LISTED_FILES * ENTRY_HEIGHT + 150;
    bp_ui_rect card = {(view->width / view->scale - width) / 2, (view->height / view->scale - height) / 2, width,
                       height};
    bp_ui_rect line = {card.x + 18, card.y + 46, card.width - 36, 28};
    bp_gui_solid_card(&view->gui, card);
    bp_draw_list_text(list, line.x, card.y + 31, (bp_text_style){15, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
                      saves ? "Save" : "Open");
    bp_draw_list_text(list, line.x + line.width, card.y + 31, BP_THEME_SMALL(BP_ALIGN_RIGHT),
                      saves ? ".ballpit resumes exactly, .ini is a scene to edit, .csv has the balls"
                            : "A checkpoint, a scene, a file of balls or a trajectory");
    bp_gui_text_box(&view->gui, line, (bp_action){BP_ACTION_NONE, 0}, prompt->text, true, prompt->selected);

    line = (bp_ui_rect){line.x, line.y + 40, line.width - 10, ENTRY_HEIGHT};
    double list_height = BP_LISTED_FILES * ENTRY_HEIGHT, count = (double)listing->count;
    if (listing->count > BP_LISTED_FILES) // a scroll bar
        bp_draw_list_box(list,
                         (bp_ui_rect){line.x + line.width + 5,
                                      line.y + list_height * (double)prompt->first_listed / count, 4,
                                      fmax(list_height * BP_LISTED_FILES / count, 4)},
                         2, BP_THEME_FAINT);
    for (size_t index = prompt->first_listed; index < listing->count && index < prompt->first_listed + BP_LISTED_FILES;
         index++) {
        draw_entry(&view->gui, line, (bp_action){BP_ACTION_PICK_FILE, (int)index}, listing->names[index],
                   strcmp(listing->names[index], bp_files_base_name(prompt->text)) == 0);
        line.y += ENTRY_HEIGHT;
    }

    bp_ui_rect button = {card.x + card.width - 18 - 76, card.y + card.height - 44, 76, 28};
    const char *verb = prompt->replacing ? "Replace" : saves ? "Save" : "Open";
    bp_gui_toggle(&view->gui, button, BP_ACTION_ACCEPT, verb, true);
    button.x -= 84;
    bp_gui_button(&view->gui, button, (bp_action){BP_ACTION_DISMISS, 0}, "Cancel");
    if (prompt->error)
        bp_draw_list_text(list, line.x, button.y + 18, (bp_text_style){12, false, BP_THEME_WARNING, BP_ALIGN_LEFT},
                          prompt->error);
}

// Draws the open menu or dialog, whose widgets replace all the others.
static void draw_modal(bp_draw_list *list, bp_view *view, const bp_frame_data *frame)
{
    view->gui.count = 0;
    if (view->prompt.kind >= BP_PROMPT_SAVE)
        draw_file_dialog(list, view);
    else if (view->menu == BP_MENU_SCENES)
        draw_scene_menu(list, view, &frame->info);
    else if (view->menu == BP_MENU_BALLS)
        draw_ball_menu(&view->gui, frame->snapshots[0].stats.count);
    else
        draw_colour_menu(list, view);
}

// ---- Messages -------------------------------------------------------------------------------------------------------

// Draws a message in a rounded box, centred across an area. Its last line is at y, and any others are above that.
static void draw_message(bp_draw_list *list, bp_ui_rect area, double y, uint32_t colour, double opacity,
                         const char *text)
{
    bp_text_style style = {13, false, bp_draw_list_fade(colour, opacity), BP_ALIGN_CENTRE};
    double middle = area.x + area.width / 2, max_width = area.width - 60;
    bp_point size = bp_gui_paragraph(list, middle, NAN, max_width, style, text);
    y -= size.y - BP_THEME_LINE_HEIGHT;
    bp_draw_list_box(list, (bp_ui_rect){middle - size.x / 2 - 18, y - 17, size.x + 36, size.y + 17}, 17,
                     bp_draw_list_fade(BP_THEME_RAISED, 0.96 * opacity));
    bp_gui_paragraph(list, middle, y + 4.5, max_width, style, text);
}

// Draws a hint if the world is empty, the latest notice, and the help sheet.
static void draw_messages(bp_draw_list *list, const bp_view *view, const bp_frame_data *frame)
{
    bp_ui_rect area = bp_view_area(view, bp_view_pane(view, 0));
    area.width *= view->pane_count;
    bool is_empty = frame->snapshots[0].stats.count == 0 && frame->snapshots[0].obstacles.count == 0;
    if (view->hud && view->interactive && is_empty && !bp_worlds_is_playback(&view->info) && view->tool == BP_TOOL_LOOK)
        draw_message(list, area, area.y + area.height / 2, BP_THEME_BRIGHT, 1,
                     view->info.hints.spawn ? "Move the pointer over the box"
                                            : "Add balls with Spawn, and walls with Wall");
    if (view->notice_opacity > 0 && *view->notice)
        draw_message(list, area, area.y + area.height - 44, frame->failed ? BP_THEME_WARNING : BP_THEME_BRIGHT,
                     view->notice_opacity, view->notice);
    if (view->help)
        bp_actions_draw_help(list, bp_view_area(view, (bp_rect){0, 0, view->width, view->height}));
}

// Draws the tooltip of the widget under a resting pointer: below the widget or, if it does not fit there, above.
static void draw_tooltip(bp_draw_list *list, const bp_view *view, const bp_frame_data *frame)
{
    const bp_widget *widget = bp_gui_widget_at(&view->gui, view->gui.pointer);
    const char *keycap = NULL, *text = widget && view->show_tooltip && !view->help
                                           ? bp_actions_tooltip(frame, widget->action, &keycap)
                                           : NULL;
    if (!text || view->prompt.kind != BP_PROMPT_NONE)
        return;
    const double widest = 300, padding = 10;
    bp_text_style style = {12, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    bp_point size = bp_gui_paragraph(list, 0, NAN, widest, style, text);
    double keycap_width = keycap ? bp_draw_list_text_width(list, style, keycap) + 24 : 0;
    bp_ui_rect card = {widget->area.x, widget->area.y + widget->area.height + 8, size.x + keycap_width + 2 * padding,
                       size.y + 14};
    card.x = fmin(card.x, view->width / view->scale - card.width - 6);
    if (card.y + card.height > view->height / view->scale)
        card.y = widget->area.y - card.height - 8;
    bp_gui_card(list, card, 7);
    bp_gui_paragraph(list, card.x + padding, card.y + 19.5, widest, style, text);
    if (keycap)
        bp_gui_keycap(list, card.x + padding + size.x + 9, card.y + 19.5, keycap);
}

// ---- The whole picture ----------------------------------------------------------------------------------------------

bp_status bp_display_open(bp_display *display)
{
    bp_status status = bp_renderer_create(&display->renderer);
    return status == BP_OK ? bp_draw_list_create(&display->list) : status;
}

void bp_display_close(bp_display *display)
{
    bp_draw_list_destroy(display->list);
    bp_renderer_destroy(display->renderer);
    bp_framebuffer_close(&display->target);
    *display = (bp_display){0};
}

static bp_status draw_pane(bp_display *display, bp_view *view, const bp_frame_data *frame, int pane)
{
    bp_rect viewport = bp_view_pane(view, pane);
    bp_status status = bp_renderer_draw(display->renderer, &display->target, viewport, &view->camera,
                                        &frame->snapshots[pane], &view->style);
    if (status != BP_OK)
        return status;
    bp_draw_list_begin(display->list, view->scale);
    bp_overlay_draw(display->list, view, frame, pane);
    bp_framebuffer_clip(viewport);
    return bp_draw_list_finish(display->list);
}

bp_status bp_display_draw(bp_display *display, bp_view *view, const bp_frame_data *frame)
{
    bp_status status = bp_framebuffer_resize(&display->target, view->width, view->height);
    if (status != BP_OK)
        return status;
    bp_point pointer = view->pointer_inside ? bp_view_point(view, view->pointer) : (bp_point){NAN, NAN};
    view->gui.count = 0;
    view->gui.list = display->list;
    view->gui.frame = frame;
    // While a menu or the file dialog is open, the widgets beneath it must not see the pointer.
    view->gui.pointer = !bp_view_is_modal(view) ? pointer : (bp_point){NAN, NAN};
    bp_framebuffer_bind(&display->target);
    bp_framebuffer_fill((bp_rect){0, 0, view->width, view->height}, BP_THEME_PANEL);
    for (int pane = 0; pane < view->pane_count && status == BP_OK; pane++)
        status = draw_pane(display, view, frame, pane);
    if (status != BP_OK)
        return status;

    bp_framebuffer_bind(&display->target);
    bp_draw_list_begin(display->list, view->scale);
    if (view->hud)
        bp_panels_draw(display->list, view, frame);
    draw_messages(display->list, view, frame);
    view->gui.pointer = pointer;
    if (bp_view_is_modal(view))
        draw_modal(display->list, view, frame);
    draw_tooltip(display->list, view, frame);
    return bp_draw_list_finish(display->list);
}
