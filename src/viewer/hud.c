#include "viewer/hud.h"

#include "render/colour.h"
#include "report/scale.h"
#include "viewer/chart.h"
#include "viewer/theme.h"

#include <math.h>

#define SECTION_GAP 14 // on each side of a rule
#define MAX_CHART_HEIGHT 270

static void draw_rule(bp_painter *painter, double y)
{
    bp_painter_box(painter, (bp_area){BP_SIDEBAR_MARGIN, y, BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, 1}, 0,
                   BP_THEME_RULE);
}

static void end_section(bp_painter *painter, bp_area *row)
{
    draw_rule(painter, row->y - BP_THEME_ROW_HEIGHT + SECTION_GAP);
    row->y += 2 * SECTION_GAP + 10 - BP_THEME_ROW_HEIGHT;
}

static void draw_masthead(bp_painter *painter, bp_area *row, const bp_view *view, size_t count)
{
    double x = row->x;
    bp_painter_disc(painter, (bp_point){x + 8, 37}, 8, bp_colour_map(0.22));
    bp_painter_disc(painter, (bp_point){x + 22.5, 39.5}, 5.5, bp_colour_map(0.52));
    bp_painter_disc(painter, (bp_point){x + 18.5, 28.5}, 4.2, bp_colour_map(0.85));
    bp_lettering name = {19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, scene = {12, false, BP_THEME_MUTED, BP_ALIGN_RIGHT};
    bp_painter_text(painter, x + 36, 42, name, "ballpit");
    bp_painter_text_within(painter, x + row->width, 42, row->width - 116, scene, view->title);

    bp_words number = bp_theme_count(count);
    bp_lettering figure = {count < 100000000 ? 29 : 22, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    bp_painter_text(painter, x - 1, 92, figure, number.text);
    bp_painter_text(painter, x + bp_painter_text_width(painter, figure, number.text) + 7, 92, BP_THEME_LABEL,
                    count == 1                                ? "ball"
                    : view->pane_count > 1 && count < 1000000 ? "balls a side"
                                                              : "balls");
    row->y = 122;
}

static void draw_rules(bp_painter *painter, bp_area *row, const bp_view *view, const bp_readout *readout)
{
    if (view->pane_count == 1)
        bp_theme_row(painter, row, "Mode", bp_options_word(BP_OPTION_MODE, (int)readout->mode));
    bp_theme_row(painter, row, "Separation", bp_options_word(BP_OPTION_SEPARATION, (int)readout->separation));
    bp_theme_row(painter, row, "Restitution", bp_theme_number(readout->restitution).text);
    bp_theme_row(painter, row, "Gravity", readout->gravity > 0 ? bp_theme_number(readout->gravity).text : "off");
}

static void draw_clock(bp_painter *painter, bp_area *row, const bp_view *view, const bp_moment *moment)
{
    double time = moment->readouts[0].time;
    bp_words written = time >= 10 && time < 1e7 ? bp_theme_words("%.1f", time) : bp_theme_number(time);
    bp_theme_row(painter, row, "Time", written.text);
    if (!view->live)
        return;
    bp_words pace = view->pace < 1 ? bp_theme_words("1/%.4g×", 1 / view->pace) : bp_theme_words("%.4g×", view->pace);
    if (moment->slowdown > 0 && !view->paused) {
        bp_lettering warning = {12, false, BP_THEME_WARNING, BP_ALIGN_RIGHT};
        double right = row->x + row->width - bp_painter_text_width(painter, warning, pace.text) - 8;
        bp_painter_text(painter, right, row->y, warning,
                        bp_theme_words("engine %.*f× too slow", moment->slowdown < 10, moment->slowdown).text);
    }
    bp_theme_row(painter, row, "Pace", pace.text);
    bp_theme_row(painter, row, "Frames per second", bp_theme_number(round(view->frames_per_second)).text);
}

static bp_words write_drift(double drift)
{
    if (!isfinite(drift) || drift == 0)
        return bp_theme_number(drift);
    if (fabs(drift) >= 1e-3)
        return bp_theme_words("%+.*f%%", fabs(drift) < 0.1 ? 2 : 0, 100 * drift);
    bp_words size;
    bp_scale_format(size.text, sizeof size.text, fabs(drift), 2);
    return bp_theme_words("%c%s", drift < 0 ? '-' : '+', size.text);
}

static void draw_measures(bp_painter *painter, bp_area *row, const bp_readout *readout)
{
    bp_words step = bp_theme_duration(readout->step_seconds);
    if (readout->substeps >= 1.5 && row->width > 200)
        step = bp_theme_words("%s, %.0f substeps", step.text, readout->substeps);
    bp_theme_row(painter, row, "Step", step.text);
    bp_theme_row(painter, row, "Collisions", bp_theme_count(readout->collisions).text);
    bp_theme_row(painter, row, "Collisions per second", bp_theme_number(round(readout->collisions_per_second)).text);
    bp_theme_row(painter, row, "Temperature", bp_theme_number(readout->temperature).text);
    bp_theme_row(painter, row, readout->conservative ? "Energy drift" : "Energy change",
                 write_drift(readout->energy_drift).text);
}

static void draw_tools(bp_painter *painter, const bp_view *view)
{
    static const char *const names[BP_TOOL_COUNT] = {"Look", "Grab", "Spawn", "Stir", "Push"};
    bp_area bar = bp_view_tool_button(view, 0);
    bar.width *= BP_TOOL_COUNT;
    bp_painter_box(painter, bar, 8, BP_THEME_RAISED);
    for (bp_tool tool = 0; tool < BP_TOOL_COUNT; tool++) {
        bp_area button = bp_view_tool_button(view, tool);
        bool chosen = tool == view->tool;
        if (chosen)
            bp_painter_box(painter, button, 8, BP_THEME_ACCENT);
        bp_lettering style = {10.5, true, chosen ? BP_THEME_BRIGHT : BP_THEME_FAINT, BP_ALIGN_CENTRE};
        bp_painter_text(painter, button.x + button.width / 2, button.y + 16, style, bp_theme_count(tool + 1).text);
        style = (bp_lettering){10.5, false, chosen ? BP_THEME_BRIGHT : BP_THEME_MUTED, BP_ALIGN_CENTRE};
        bp_painter_text(painter, button.x + button.width / 2, button.y + 31, style, names[tool]);
    }
    double y = bar.y + bar.height + 25, x = bar.x;
    x += bp_theme_key(painter, x, y, "H") + 7;
    bp_painter_text(painter, x, y, BP_THEME_LABEL, "All keys");
    x = bar.x + 3 * bar.width / BP_TOOL_COUNT;
    x += bp_theme_key(painter, x, y, "Space") + 7;
    bp_painter_text(painter, x, y, BP_THEME_LABEL, view->paused ? "Run" : "Pause");
}

static void draw_sidebar(bp_painter *painter, const bp_view *view, const bp_moment *moment)
{
    double height = view->height / view->scale;
    bp_area row = {.x = BP_SIDEBAR_MARGIN, .width = BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN};
    bp_painter_box(painter, (bp_area){BP_SIDEBAR_WIDTH - 1, 0, 1, height}, 0, BP_THEME_RULE);
    draw_masthead(painter, &row, view, moment->snapshots[0].count);
    draw_rules(painter, &row, view, &moment->readouts[0]);
    end_section(painter, &row);
    draw_clock(painter, &row, view, moment);
    if (view->pane_count == 1)
        draw_measures(painter, &row, &moment->readouts[0]);
    end_section(painter, &row);

    bp_area chart = {row.x, row.y - 10, row.width, 0};
    if (view->pane_count == 1) {
        double bottom = view->live ? bp_view_tool_button(view, 0).y - 16 : height - BP_SIDEBAR_MARGIN;
        chart.height = fmin(bottom - BP_CHART_LEGEND_HEIGHT - 2 * SECTION_GAP - chart.y, MAX_CHART_HEIGHT);
        bp_chart_speeds(painter, chart, &moment->readouts[0], &view->look.shading);
        draw_rule(painter, chart.y + chart.height + SECTION_GAP - 2);
        chart.y += chart.height + 2 * SECTION_GAP;
    }
    bp_chart_legend(painter, chart, &moment->snapshots[0], &view->look.shading);
    if (view->live)
        draw_tools(painter, view);
}

static void draw_card(bp_painter *painter, const bp_view *view, const bp_readout *readout, int pane)
{
    bp_area above = bp_view_points(view, bp_view_pane(view, pane));
    double top = above.height, inner = fmin(above.width - 2 * BP_SIDEBAR_MARGIN, 640);
    bp_painter_box(painter, (bp_area){above.x, top, above.width, 1}, 0, BP_THEME_RULE);
    if (pane > 0)
        bp_painter_box(painter, (bp_area){above.x, 0, 1, top + BP_CARD_HEIGHT}, 0, BP_THEME_RULE);

    bp_area row = {.x = above.x + (above.width - inner) / 2, .y = top + 66, .width = 190};
    bp_painter_text(painter, row.x, top + 38, (bp_lettering){19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
                    bp_options_word(BP_OPTION_MODE, (int)readout->mode));
    draw_measures(painter, &row, readout);
    bp_theme_row(painter, &row, "Gap from Maxwell",
                 bp_theme_number(round(readout->speeds.maxwell_distance * 1e3) / 1e3).text);
    double chart_left = row.x + row.width + 26;
    bp_chart_speeds(painter, (bp_area){chart_left, top + 27, row.x + inner - chart_left, BP_CARD_HEIGHT - 50}, readout,
                    &view->look.shading);
}

void bp_hud_draw(bp_painter *painter, const bp_view *view, const bp_moment *moment)
{
    draw_sidebar(painter, view, moment);
    for (int pane = 0; pane < view->pane_count && view->pane_count > 1; pane++)
        draw_card(painter, view, &moment->readouts[pane], pane);
}
