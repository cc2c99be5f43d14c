#include "viewer/menu.h"

#include "scene/builtin/builtin.h"
#include "viewer/theme.h"

#include <math.h>
#include <string.h>

#define LINE 24.0
#define PADDING 10.0
#define SCENE_WIDTH 152.0

enum { SIZES = 15, SCENE_COLUMNS = 3, OPENED_WITH = -1 }; // the last is the index of a scene that came from a file

const char *bp_menu_scene(const bp_premise *premise, int index)
{
    return index == OPENED_WITH ? premise->first_scene : bp_builtin_table[index].name;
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
static bool draw_entry(bp_painter *painter, bp_view *view, bp_area line, bp_keystroke does, const char *label,
                       bool chosen)
{
    bool pointed = bp_widgets_add(&view->widgets, line, does);
    if (chosen || pointed)
        bp_painter_box(painter, line, 6, chosen ? BP_THEME_ACCENT : BP_THEME_POINTED);
    bp_painter_text_within(painter, line.x + 10, line.y + 16, line.width - 20,
                           (bp_lettering){12, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, label);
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
    bp_widgets_add(&view->widgets, card, (bp_keystroke){BP_ACTION_NONE, 0});
}

static void draw_scenes(bp_painter *painter, bp_view *view, const bp_premise *premise)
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
            if (draw_entry(painter, view, *line, (bp_keystroke){BP_ACTION_SET_SCENE, (int)(builtin - bp_builtin_table)},
                           builtin->name, strcmp(builtin->name, premise->scene) == 0))
                summary = builtin->summary;
        }
        line->y += 1.5 * LINE;
    }
    if (!bp_builtin_find(premise->first_scene)) {
        draw_heading(painter, lines[1], "Your file");
        lines[1].y += LINE;
        draw_entry(painter, view, lines[1], (bp_keystroke){BP_ACTION_SET_SCENE, OPENED_WITH},
                   bp_view_title(premise->first_scene), premise->scene == premise->first_scene);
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
                   (bp_keystroke){BP_ACTION_SET_BALLS, index}, bp_theme_count(bp_menu_balls(index)).text,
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
    draw_entry(painter, view, line, (bp_keystroke){BP_ACTION_SET_COLOUR, -1}, "what suits the scene", view->shade < 0);
    for (int shade = 0; shade < BP_SHADE_COUNT; shade++) {
        if (shade == 0 || shade == BP_SHADE_DENSITY) {
            line.y += LINE;
            draw_heading(painter, line, shade == 0 ? "Of each ball" : "Of each place");
        }
        line.y += LINE;
        draw_entry(painter, view, line, (bp_keystroke){BP_ACTION_SET_COLOUR, shade}, bp_shade_words[shade],
                   view->shade == shade);
    }
}

void bp_menu_draw(bp_painter *painter, bp_view *view, const bp_moment *moment)
{
    if (view->menu == BP_MENU_NONE)
        return;
    view->widgets.count = 0;
    if (view->menu == BP_MENU_SCENES)
        draw_scenes(painter, view, &moment->premise);
    else if (view->menu == BP_MENU_BALLS)
        draw_sizes(painter, view, moment->snapshots[0].population.count);
    else
        draw_shades(painter, view);
}
