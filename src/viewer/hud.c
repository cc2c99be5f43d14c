#include "viewer/hud.h"

#include "render/colour.h"
#include "report/scale.h"
#include "viewer/chart.h"
#include "viewer/legend.h"
#include "viewer/plots.h"
#include "viewer/sliders.h"
#include "viewer/theme.h"
#include "viewer/toolbar.h"

#include <math.h>

#define CONTROL_PITCH 26
#define LABEL_WIDTH 84 // before a control
#define SECTION_GAP 12 // on each side of a rule
#define MAX_CHART_HEIGHT 310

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

static void draw_masthead(bp_painter *painter, bp_area *row, bp_view *view, const bp_frame_data *frame)
{
    double x = row->x, right = x + row->width;
    bp_painter_disc(painter, (bp_point){x + 8, 37}, 8, bp_colour_map(BP_SHADE_SPEED, 0.22));
    bp_painter_disc(painter, (bp_point){x + 22.5, 39.5}, 5.5, bp_colour_map(BP_SHADE_SPEED, 0.52));
    bp_painter_disc(painter, (bp_point){x + 18.5, 28.5}, 4.2, bp_colour_map(BP_SHADE_SPEED, 0.85));
    bp_painter_text(painter, x + 36, 42, (bp_lettering){19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, "ballpit");

    size_t count = frame->snapshots[0].population.count;
    const char *title = bp_view_title(frame->info.scene), *noun = count == 1 ? "ball" : "balls";
    bp_label number = bp_theme_count(count);
    bp_lettering figure = {count < 10000000 ? 29 : count < 1000000000 ? 24 : 21, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    bp_painter_text(painter, x - 1, 92, figure, number.text);
    if (view->live) {
        bp_widgets_dropdown(&view->widgets, painter, (bp_area){right - 110, 24, 110, 24},
                            (bp_input){BP_ACTION_MENU, BP_MENU_SCENES}, title);
        bp_widgets_dropdown(&view->widgets, painter, (bp_area){right - 62, 70, 62, 24},
                            (bp_input){BP_ACTION_MENU, BP_MENU_BALLS}, noun);
    } else {
        bp_painter_text_within(painter, right, 42, row->width - 116,
                               (bp_lettering){12, false, BP_THEME_MUTED, BP_ALIGN_RIGHT}, title);
        bp_painter_text(painter, x + bp_painter_text_width(painter, figure, number.text) + 7, 92, BP_THEME_LABEL, noun);
    }
    row->y = 124;
}

static bp_label write_gravity(const bp_readout *readout)
{
    return readout->gravity > 0 ? bp_theme_rough(readout->gravity) : (bp_label){"off"};
}

// A picture states the rules, where a window has controls for them.
static void draw_rules(bp_painter *painter, bp_area *row, const bp_view *view, const bp_readout *readout)
{
    if (view->pane_count == 1)
        bp_theme_row(painter, row, "Mode", bp_options_word(BP_OPTION_MODE, (int)readout->mode));
    bp_theme_row(painter, row, "Separation", bp_options_word(BP_OPTION_SEPARATION, (int)readout->separation));
    bp_theme_row(painter, row, "Restitution", bp_theme_number(readout->restitution).text);
    bp_theme_row(painter, row, "Gravity", write_gravity(readout).text);
}

// Writes the label, moves down a row, and returns the room that is left in it.
static bp_area control_row(bp_painter *painter, bp_area *row, const char *label)
{
    bp_painter_text(painter, row->x, row->y, BP_THEME_LABEL, label);
    row->y += CONTROL_PITCH;
    return (bp_area){row->x + LABEL_WIDTH, row->y - CONTROL_PITCH - 15, row->width - LABEL_WIDTH, 22};
}

static void draw_slider(bp_painter *painter, bp_area room, bp_view *view, bp_action action, double value,
                        bp_label written)
{
    bp_painter_text_within(painter, room.x + room.width, room.y + 15, 48, BP_THEME_VALUE, written.text);
    room.width -= 48;
    bp_widgets_slider(&view->widgets, painter, room, action, value);
}

static void draw_controls(bp_painter *painter, bp_area *row, bp_view *view, const bp_frame_data *frame)
{
    const bp_readout *readout = &frame->readouts[0];
    bp_widgets *widgets = &view->widgets;
    bp_area room = control_row(painter, row, "Seed");
    bp_painter_text_within(painter, room.x + room.width - 70, room.y + 15, room.width - 70, BP_THEME_VALUE,
                           bp_theme_count(frame->info.seed).text);
    bp_widgets_button(widgets, painter, (bp_area){room.x + room.width - 62, room.y, 62, room.height},
                      (bp_input){BP_ACTION_SEED, 0}, "Next");
    if (view->pane_count == 1)
        bp_widgets_choice(widgets, painter, control_row(painter, row, "Mode"), BP_ACTION_SET_MODE,
                          bp_options_table[BP_OPTION_MODE].choices, (int)readout->mode);
    bp_widgets_choice(widgets, painter, control_row(painter, row, "Separation"), BP_ACTION_SET_SEPARATION,
                      bp_options_table[BP_OPTION_SEPARATION].choices, (int)readout->separation);

    double temperature = readout->now[BP_GAUGE_TEMPERATURE];
    bp_label pace = view->pace == BP_MAX_PACE ? (bp_label){"max"}
                    : view->pace < 1          ? bp_theme_label("1/%.4g×", 1 / view->pace)
                                              : bp_theme_label("%.4g×", view->pace);
    draw_slider(painter, control_row(painter, row, "Restitution"), view, BP_ACTION_SET_RESTITUTION,
                readout->restitution, bp_theme_number(readout->restitution));
    draw_slider(painter, control_row(painter, row, "Gravity"), view, BP_ACTION_SET_GRAVITY, readout->gravity,
                write_gravity(readout));
    draw_slider(painter, control_row(painter, row, "Temperature"), view, BP_ACTION_SET_TEMPERATURE, temperature,
                bp_theme_rough(temperature));
    draw_slider(painter, control_row(painter, row, "Pace"), view, BP_ACTION_SET_PACE, view->pace, pace);
    row->y -= CONTROL_PITCH - BP_THEME_ROW_HEIGHT - 3;
}

static void draw_clock(bp_painter *painter, bp_area *row, const bp_view *view, const bp_frame_data *frame)
{
    double time = frame->readouts[0].time;
    bp_label written = time >= 10 && time < 1e7 ? bp_theme_label("%.1f", time) : bp_theme_number(time);
    if (frame->slowdown > 0 && bp_view_minds_slowdown(view))
        bp_painter_text(painter, row->x + 36, row->y, (bp_lettering){10.5, false, BP_THEME_WARNING, BP_ALIGN_LEFT},
                        bp_theme_label("engine %.*f× too slow", frame->slowdown < 10, frame->slowdown).text);
    bp_theme_row(painter, row, "Time", written.text);
    if (view->live)
        bp_theme_row(painter, row, "Steps, frames a second",
                     bp_theme_label("%s, %s", bp_theme_number(round(frame->readouts[0].steps_per_second)).text,
                                    bp_theme_number(round(view->frames_per_second)).text)
                         .text);
}

static bp_label write_drift(double drift)
{
    if (!isfinite(drift) || drift == 0)
        return bp_theme_number(drift);
    if (fabs(drift) >= 1e-3)
        return bp_theme_label("%+.*f%%", fabs(drift) < 0.1 ? 2 : 1, 100 * drift);
    bp_label size;
    bp_scale_format(size.text, sizeof size.text, fabs(drift), 2);
    return bp_theme_label("%c%s", drift < 0 ? '-' : '+', size.text);
}

static void draw_measures(bp_painter *painter, bp_area *row, const bp_readout *readout)
{
    bp_label step = bp_theme_duration(readout->step_seconds);
    if (readout->substeps >= 1.5 && row->width > 200)
        step = bp_theme_label("%s, %.0f substeps", step.text, readout->substeps);
    bp_theme_row(painter, row, "Step", step.text);
    bp_theme_row(painter, row, "Collisions", bp_theme_count(readout->collisions).text);
    bp_theme_row(painter, row, "Collisions a second", bp_theme_number(round(readout->collisions_per_second)).text);
    bp_theme_row(painter, row, readout->conservative ? "Energy drift" : "Energy change",
                 write_drift(readout->energy_drift).text);
}

// Where in its file a trajectory's frame is.
static void draw_place_in_file(bp_painter *painter, bp_area *row, const bp_frame_data *frame)
{
    bp_theme_row(painter, row, "Frame",
                 bp_theme_label("%.26s of %.26s", bp_theme_count(frame->playing + 1).text,
                                bp_theme_count(frame->info.frame_count).text)
                     .text);
    if (!isnan(frame->stamp.time))
        bp_theme_row(painter, row, "Time", bp_theme_label("%.6g", frame->stamp.time).text);
    if (frame->stamp.step >= 0 && frame->stamp.step < 1e19)
        bp_theme_row(painter, row, "Step", bp_theme_count((uint64_t)frame->stamp.step).text);
}

static void draw_sidebar(bp_painter *painter, bp_view *view, const bp_frame_data *frame)
{
    double height = view->height / view->scale, legend_rule = height - BP_LEGEND_HEIGHT - SECTION_GAP;
    bp_area row = {.x = BP_SIDEBAR_MARGIN, .width = BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN};
    bool is_recording = frame->info.frame_count > 0;
    bp_painter_box(painter, (bp_area){BP_SIDEBAR_WIDTH - 1, 0, 1, height}, 0, BP_THEME_RULE);
    draw_masthead(painter, &row, view, frame);
    if (view->live)
        draw_controls(painter, &row, view, frame);
    else if (!is_recording)
        draw_rules(painter, &row, view, &frame->readouts[0]);
    end_section(painter, &row);
    if (is_recording)
        draw_place_in_file(painter, &row, frame);
    else
        draw_clock(painter, &row, view, frame);
    if (view->pane_count == 1) {
        if (!is_recording)
            draw_measures(painter, &row, &frame->readouts[0]);
        end_section(painter, &row);
        bp_chart_draw(painter, (bp_area){row.x, row.y - 10, row.width, fmin(legend_rule - row.y, MAX_CHART_HEIGHT)},
                      frame, 0);
    }
    draw_rule(painter, legend_rule);
    bp_legend_draw(painter, view, frame);
}

static void draw_card(bp_painter *painter, bp_area card, const bp_frame_data *frame, int pane)
{
    const bp_readout *readout = &frame->readouts[pane];
    double inner = fmin(card.width - 2 * BP_SIDEBAR_MARGIN, 640);
    bp_area row = {.x = card.x + (card.width - inner) / 2, .y = card.y + 60, .width = 180};
    bp_lettering name = {19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    const char *mode = bp_options_word(BP_OPTION_MODE, (int)readout->mode);
    bp_painter_text(painter, row.x, card.y + 33, name, mode);
    bp_painter_text(painter, row.x + bp_painter_text_width(painter, name, mode) + 12, card.y + 33, BP_THEME_LABEL,
                    pane == 0 ? "balls push along the line between their centres"
                              : "balls trade their whole velocities");
    draw_measures(painter, &row, readout);
    if (readout->kind == BP_WORLD_FEW_BALLS) {
        bp_theme_row(painter, &row, "Energy", bp_theme_number(readout->now[BP_GAUGE_ENERGY]).text);
        bp_theme_row(painter, &row, "Momentum, x", bp_theme_number(readout->now[BP_GAUGE_MOMENTUM_X]).text);
        bp_theme_row(painter, &row, "Momentum, y", bp_theme_number(readout->now[BP_GAUGE_MOMENTUM_Y]).text);
    } else {
        bp_theme_row(painter, &row, "Temperature", bp_theme_number(readout->now[BP_GAUGE_TEMPERATURE]).text);
        bp_theme_row(painter, &row, "Pressure", bp_theme_number(readout->now[BP_GAUGE_PRESSURE]).text);
        bp_theme_row(painter, &row, "Gap from Maxwell",
                     bp_theme_number(round(readout->maxwell_distance * 1e3) / 1e3).text);
    }
    double left = row.x + row.width + 20;
    bp_chart_draw(painter, (bp_area){left, card.y + 50, row.x + inner - left, card.height - 66}, frame, pane);
}

void bp_hud_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame)
{
    draw_sidebar(painter, view, frame);
    if (view->live)
        bp_toolbar_draw(painter, view, frame);
    for (int pane = 0; pane < view->pane_count; pane++) {
        bp_area above = bp_view_points(view, bp_view_pane(view, pane));
        bp_area under = {above.x, above.y + above.height, above.width,
                         view->height / view->scale - above.y - above.height};
        bp_painter_box(painter, (bp_area){under.x, under.y, under.width, 1}, 0, BP_THEME_RULE);
        if (pane > 0)
            bp_painter_box(painter, (bp_area){above.x, above.y, 1, above.height + under.height}, 0, BP_THEME_RULE);
        if (view->pane_count > 1)
            draw_card(painter, under, frame, pane);
        else
            bp_plots_draw(painter,
                          (bp_area){under.x + BP_SIDEBAR_MARGIN, under.y + 9, under.width - 2 * BP_SIDEBAR_MARGIN,
                                    under.height - 15},
                          frame);
    }
}
