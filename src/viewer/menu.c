#include "viewer/menu.h"

#include "scene/builtin/builtin.h"
#include "viewer/theme.h"

#include <math.h>
#include <string.h>

#define LINE 24.0
#define PADDING 10.0
#define SCENE_WIDTH 152.0

enum { SIZES = 15, SCENE_COLUMNS = 3, LAST_FILE = -1 }; // the last is the index of a scene that came from a file

const char *bp_menu_scene(const bp_scene_info *info, int index)
{
    return index == LAST_FILE ? info->file : bp_builtin_table[index].name;
}

// 10, 30, 100, 300 and so on.
uint64_t bp_menu_balls(int index)
{
    uint64_t balls = index % 2 ? 30 : 10;
    for (int decade = 0; decade < index / 2; decade++)
        balls *= 10;
    return balls;
}

// Returns whether the pointer is over it.
static bool draw_entry(bp_painter *painter, bp_view *view, bp_area line, bp_input does, const char *label, bool chosen)
{
    bool pointed = bp_widgets_add(&view->widgets, line, does);
    if (chosen || pointed)
        bp_painter_box(painter, line, 6, chosen ? BP_THEME_ACCENT : BP_THEME_POINTED);
    bp_painter_text_within(
        painter, line.x + 10, line.y + 16, line.width - 20,
        (bp_lettering){12, false, bp_widgets_ink(&view->widgets, does, BP_THEME_BRIGHT), BP_ALIGN_LEFT}, label);
    return pointed;
}

static void draw_heading(bp_painter *painter, bp_area line, const char *heading)
{
    bp_painter_text(painter, line.x + 10, line.y + 17, (bp_lettering){10.5, true, BP_THEME_FAINT, BP_ALIGN_LEFT},
                    heading);
}

// A click on the card's margin does nothing, where one beside it closes the menu.
static void draw_card(bp_painter *painter, bp_view *view, bp_area card)
{
    bp_theme_card(painter, card, 10);
    bp_widgets_add(&view->widgets, card, (bp_input){BP_ACTION_NONE, 0});
}

static void draw_scenes(bp_painter *painter, bp_view *view, const bp_scene_info *info)
{
    static const struct {
        bp_family family;
        int column;
        const char *heading;
    } sections[] = {{BP_FAMILY_SHOWPIECE, 0, "To watch"},
                    {BP_FAMILY_GAS, 1, "Gases"},
                    {BP_FAMILY_CLASSIC, 1, "Classic demos"},
                    {BP_FAMILY_HARD, 2, "Hard worlds"}};
    int lengths[BP_FAMILY_COUNT] = {0}, longest = 0;
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        longest = ++lengths[builtin->family] > longest ? lengths[builtin->family] : longest;
    bp_area card = {BP_SIDEBAR_MARGIN, 56, SCENE_COLUMNS * SCENE_WIDTH + 2 * PADDING,
                    (longest + 2.3) * LINE + 2 * PADDING};
    draw_card(painter, view, card);

    bp_area lines[SCENE_COLUMNS];
    for (int column = 0; column < SCENE_COLUMNS; column++)
        lines[column] = (bp_area){card.x + PADDING + column * SCENE_WIDTH, card.y + PADDING, SCENE_WIDTH, LINE};
    const char *summary = "";
    for (size_t section = 0; section < sizeof sections / sizeof *sections; section++) {
        bp_area *line = &lines[sections[section].column];
        draw_heading(painter, *line, sections[section].heading);
        for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++) {
            if (builtin->family != sections[section].family)
                continue;
            line->y += LINE;
            if (draw_entry(painter, view, *line, (bp_input){BP_ACTION_SET_SCENE, (int)(builtin - bp_builtin_table)},
                           builtin->name, strcmp(builtin->name, info->scene) == 0))
                summary = builtin->summary;
        }
        line->y += 1.5 * LINE;
    }
    if (info->file) {
        draw_heading(painter, lines[1], "Your file");
        lines[1].y += LINE;
        draw_entry(painter, view, lines[1], (bp_input){BP_ACTION_SET_SCENE, LAST_FILE}, bp_view_title(info->file),
                   info->scene == info->file);
    }
    bp_painter_text_within(painter, card.x + 2 * PADDING, card.y + card.height - 16, card.width - 4 * PADDING,
                           BP_THEME_LABEL, summary);
}

static void draw_sizes(bp_painter *painter, bp_view *view, size_t count)
{
    bp_area card = {BP_SIDEBAR_WIDTH - BP_SIDEBAR_MARGIN - 130, 100, 130, SIZES * LINE + 2 * PADDING};
    draw_card(painter, view, card);
    for (int index = 0; index < SIZES; index++)
        draw_entry(painter, view,
                   (bp_area){card.x + PADDING, card.y + PADDING + index * LINE, card.width - 2 * PADDING, LINE},
                   (bp_input){BP_ACTION_SET_BALLS, index}, bp_theme_count(bp_menu_balls(index)).text,
                   bp_menu_balls(index) == count);
}

// It opens upwards, from the foot of the sidebar.
static void draw_shades(bp_painter *painter, bp_view *view)
{
    double height = (BP_SHADE_COUNT + 3) * LINE + 2 * PADDING;
    bp_area card = {BP_SIDEBAR_MARGIN, view->height / view->scale - BP_LEGEND_HEIGHT - height - 4,
                    BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, height};
    draw_card(painter, view, card);
    bp_area line = {card.x + PADDING, card.y + PADDING, card.width - 2 * PADDING, LINE};
    draw_entry(painter, view, line, (bp_input){BP_ACTION_SET_COLOUR, -1}, "what suits the scene", view->shade < 0);
    for (int shade = 0; shade < BP_SHADE_COUNT; shade++) {
        if (shade == 0 || shade == BP_SHADE_DENSITY) {
            line.y += LINE;
            draw_heading(painter, line, shade == 0 ? "Of each ball" : "Of each place");
        }
        line.y += LINE;
        draw_entry(painter, view, line, (bp_input){BP_ACTION_SET_COLOUR, shade}, bp_shade_words[shade],
                   view->shade == shade);
    }
}

static void draw_dialog(bp_painter *painter, bp_view *view)
{
    const bp_typing *typing = &view->typing;
    const bp_folder_listing *listing = &typing->listing;
    bool saves = typing->purpose == BP_TYPING_SAVE;
    double width = 540, height = BP_LISTED_FILES * LINE + 150;
    bp_area card = {(view->width / view->scale - width) / 2, (view->height / view->scale - height) / 2, width, height};
    bp_area line = {card.x + 18, card.y + 46, card.width - 36, 28};
    draw_card(painter, view, card);
    bp_painter_text(painter, line.x, card.y + 31, (bp_lettering){15, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
                    saves ? "Save" : "Open");
    bp_painter_text(painter, line.x + line.width, card.y + 31, BP_THEME_SMALL(BP_ALIGN_RIGHT),
                    saves ? ".ballpit resumes exactly, .ini is a scene to edit, .csv has the balls"
                          : "A checkpoint, a scene, a file of balls or a trajectory");
    bp_widgets_text_box(&view->widgets, painter, line, (bp_input){BP_ACTION_NONE, 0}, typing->text, true,
                        typing->selected);

    line = (bp_area){line.x, line.y + 40, line.width - 10, LINE};
    double list_height = BP_LISTED_FILES * LINE, count = (double)listing->count;
    if (listing->count > BP_LISTED_FILES) // a scroll bar
        bp_painter_box(painter,
                       (bp_area){line.x + line.width + 5, line.y + list_height * (double)typing->first_listed / count,
                                 4, fmax(list_height * BP_LISTED_FILES / count, 4)},
                       2, BP_THEME_FAINT);
    for (size_t index = typing->first_listed; index < listing->count && index < typing->first_listed + BP_LISTED_FILES;
         index++) {
        draw_entry(painter, view, line, (bp_input){BP_ACTION_PICK_FILE, (int)index}, listing->names[index],
                   strcmp(listing->names[index], bp_view_title(typing->text)) == 0);
        line.y += LINE;
    }

    bp_area button = {card.x + card.width - 18 - 76, card.y + card.height - 44, 76, 28};
    const char *verb = typing->replacing ? "Replace" : saves ? "Save" : "Open";
    bp_widgets_choice(&view->widgets, painter, button, BP_ACTION_ACCEPT, (const char *const[]){verb, NULL}, 0);
    button.x -= 84;
    bp_widgets_button(&view->widgets, painter, button, (bp_input){BP_ACTION_DISMISS, 0}, "Cancel");
    if (typing->problem)
        bp_painter_text(painter, line.x, button.y + 18, (bp_lettering){12, false, BP_THEME_WARNING, BP_ALIGN_LEFT},
                        typing->problem);
}

void bp_menu_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame)
{
    if (!bp_view_is_modal(view))
        return;
    view->widgets.count = 0;
    if (view->typing.purpose >= BP_TYPING_SAVE)
        draw_dialog(painter, view);
    else if (view->menu == BP_MENU_SCENES)
        draw_scenes(painter, view, &frame->info);
    else if (view->menu == BP_MENU_BALLS)
        draw_sizes(painter, view, frame->snapshots[0].population.count);
    else
        draw_shades(painter, view);
}
