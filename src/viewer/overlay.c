// Draws what lies over the balls of a pane: the cells of the broadphase (the grid in which the engine finds
// neighbours), the arrows of the flow field, the regions, and the outline of the brush. A region is a rectangle of the
// box that is measured by itself; it has a dashed outline, and a card that shows its measurements. Lengths are in
// points, and `corner` is the box's lower left corner on screen.
#include "viewer/display.h"

#define MIN_CELL_PIXELS 6 // grid lines that would be closer together are not drawn
#define ARROW_PITCH 30.0  // from one flow arrow to the next
#define MIN_FLOW 0.25     // flow below this fraction of its colour scale gets no arrow
#define CARD_WIDTH 156
#define CARD_INSET 8
#define ROW_PITCH 16

// ---- Cells and flow -------------------------------------------------------------------------------------------------

bool bp_overlay_can_show_cells(const bp_view *view, const bp_snapshot *snapshot)
{
    return fmax(snapshot->cell_width, snapshot->cell_height) * view->camera.scale >= MIN_CELL_PIXELS;
}

// Returns the colour of grid lines, which are fainter the closer together they are.
static uint32_t grid_colour(const bp_view *view, double spacing)
{
    return bp_view_foreground(view, fmin(0.06 + spacing / 200, 0.3));
}

static void draw_cells(bp_draw_list *list, const bp_view *view, const bp_snapshot *snapshot, int pane)
{
    bp_rect viewport = bp_view_pane(view, pane);
    bp_rect area = bp_camera_box_rect(&view->camera, viewport, snapshot->width, snapshot->height, 0);
    bp_ui_rect box = bp_view_area(view, area);
    bp_point corner = bp_view_project(view, pane, (bp_point){0, 0});
    double across = snapshot->cell_width * view->camera.scale / view->scale;
    double down = snapshot->cell_height * view->camera.scale / view->scale;

    // Cells need not be square, so the lines of one axis may show before those of the other.
    double left = corner.x + ceil((box.x - corner.x) / across) * across, min_spacing = MIN_CELL_PIXELS / view->scale;
    for (int line = 0; across >= min_spacing && left + line * across < box.x + box.width; line++)
        bp_draw_list_box(list, (bp_ui_rect){left + line * across, box.y, 1, box.height}, 0, grid_colour(view, across));
    double top = corner.y + ceil((box.y - corner.y) / down) * down;
    for (int line = 0; down >= min_spacing && top + line * down < box.y + box.height; line++)
        bp_draw_list_box(list, (bp_ui_rect){box.x, top + line * down, box.width, 1}, 0, grid_colour(view, down));
}

// The colours show the flow's speed, and these arrows its direction. The arrows stand on a lattice that is fixed to the
// box's corner, so that they pan with the box.
static void draw_flow_arrows(bp_draw_list *list, const bp_view *view, const bp_snapshot *snapshot, int pane)
{
    bp_rect viewport = bp_view_pane(view, pane);
    bp_ui_rect box =
        bp_view_area(view, bp_camera_box_rect(&view->camera, viewport, snapshot->width, snapshot->height, 0));
    bp_point corner = bp_view_project(view, pane, (bp_point){0, 0});
    double left = box.x + fmod(fmod(corner.x - box.x + ARROW_PITCH / 2, ARROW_PITCH) + ARROW_PITCH, ARROW_PITCH);
    double top = box.y + fmod(corner.y - box.y + ARROW_PITCH / 2, ARROW_PITCH);
    double length_per_point = view->scale / view->camera.scale;
    for (int row = 0; top + row * ARROW_PITCH < box.y + box.height; row++)
        for (int column = 0; left + column * ARROW_PITCH < box.x + box.width; column++) {
            bp_point at = {left + column * ARROW_PITCH, top + row * ARROW_PITCH};
            bp_smooth_cell cell =
                bp_smooth_field_at(&snapshot->field, (bp_point){(at.x - corner.x) * length_per_point,
                                                                (corner.y - at.y) * length_per_point});
            double speed = hypotf(cell.flow[0], cell.flow[1]);
            double fraction = fmin(bp_colour_fraction(&view->style.scales, BP_COLOUR_FLOW, speed), 1);
            if (fraction < MIN_FLOW || cell.occupancy < 0.5)
                continue;
            double half = ARROW_PITCH * (0.12 + 0.26 * fraction) / speed;
            bp_point reach = {cell.flow[0] * half, -cell.flow[1] * half};
            bool on_light = snapshot->field_opacity * fraction > 0.6;
            bp_gui_arrow(
                list, (bp_point){at.x - reach.x, at.y - reach.y}, (bp_point){at.x + reach.x, at.y + reach.y},
                1.2 + snapshot->ball_opacity,
                bp_draw_list_fade(on_light ? BP_THEME_PANEL : BP_THEME_BRIGHT, fmin(4 * (fraction - MIN_FLOW), 0.7)));
        }
}

// ---- Regions --------------------------------------------------------------------------------------------------------

const char *bp_overlay_region_letter(size_t index)
{
    return (const char *const[BP_MAX_REGIONS]){"A", "B", "C", "D"}[index];
}

uint32_t bp_overlay_region_colour(size_t index)
{
    return (const uint32_t[BP_MAX_REGIONS]){0x7ee2a8, 0xff8fb8, 0xc3a8ff, 0xffe98a}[index];
}

// Returns the rectangle between two positions. It is clipped to just outside the pane, because drawing uses floats,
// which could not place a distant corner exactly.
static bp_ui_rect area_between(const bp_view *view, int pane, bp_point one, bp_point other)
{
    bp_ui_rect bounds = bp_view_area(view, bp_view_pane(view, pane));
    one = bp_view_project(view, pane, one);
    other = bp_view_project(view, pane, other);
    double left = fmax(fmin(one.x, other.x), bounds.x - 4), top = fmax(fmin(one.y, other.y), bounds.y - 4);
    return (bp_ui_rect){left, top, fmin(fmax(one.x, other.x), bounds.x + bounds.width + 4) - left,
                        fmin(fmax(one.y, other.y), bounds.y + bounds.height + 4) - top};
}

// The outline is dashed, so that it is not taken for a wall.
static void draw_outline(bp_draw_list *list, const bp_view *view, bp_ui_rect area, uint32_t colour)
{
    const double line = 1.5, dash = 6, pitch = 12;
    colour = bp_colour_is_light(view->style.background) ? bp_colour_mix(colour, 0, 0.35) : colour;
    // Side 0 is the top and the left edge, and side 1 the bottom and the right edge.
    for (int side = 0; side < 2; side++) {
        for (int index = 0; index * pitch < area.width; index++)
            bp_draw_list_box(list,
                             (bp_ui_rect){area.x + index * pitch, area.y + side * (area.height - line),
                                          fmin(dash, area.width - index * pitch), line},
                             0, colour);
        for (int index = 0; index * pitch < area.height; index++)
            bp_draw_list_box(list,
                             (bp_ui_rect){area.x + side * (area.width - line), area.y + index * pitch, line,
                                          fmin(dash, area.height - index * pitch)},
                             0, colour);
    }
}

static void draw_row(bp_draw_list *list, bp_ui_rect *row, const char *label, const char *value)
{
    bp_text_style left = {11, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                  right = {11, false, BP_THEME_BRIGHT, BP_ALIGN_RIGHT};
    bp_draw_list_text_within(list, row->x, row->y, row->width - bp_draw_list_text_width(list, right, value) - 6, left,
                             label);
    bp_draw_list_text(list, row->x + row->width, row->y, right, value);
    row->y += ROW_PITCH;
}

static bp_label format_count(const bp_subvolume *region, size_t balls)
{
    return region->estimated ? bp_gui_format("≈%.20s", bp_gui_number((double)balls).text) : bp_gui_count(balls);
}

static void draw_region_card(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane, size_t index,
                             bp_ui_rect outline)
{
    const bp_readout *readout = &frame->readouts[pane];
    const bp_subvolume *region = &readout->regions[index];
    size_t types = readout->plotted_type_count > 1 ? region->type_count : 0;
    bp_ui_rect bounds = bp_view_area(view, bp_view_pane(view, pane));
    bp_ui_rect card = {outline.x + CARD_INSET, outline.y + CARD_INSET, CARD_WIDTH,
                       30 + ROW_PITCH * (2.0 + (double)types)};
    // If the card would hide over a quarter of the region, it goes beside the region instead.
    if (outline.width * outline.height < 4 * card.width * card.height)
        card = (bp_ui_rect){outline.x + outline.width + CARD_INSET, outline.y, card.width, card.height};
    card.x = fmin(card.x, bounds.x + bounds.width - card.width - CARD_INSET);
    card.y = fmin(card.y, bounds.y + bounds.height - card.height - CARD_INSET);
    bp_draw_list_box(list, card, 8, BP_THEME_PANEL);

    bp_ui_rect row = {card.x + 10, card.y + 18, card.width - 20, 0};
    bp_draw_list_text(list, row.x, row.y, (bp_text_style){12, true, bp_overlay_region_colour(index), BP_ALIGN_LEFT},
                      bp_overlay_region_letter(index));
    bp_draw_list_text(
        list, row.x + 16, row.y, (bp_text_style){11, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
        bp_gui_format("%.30s %s", format_count(region, region->balls).text, region->balls == 1 ? "ball" : "balls")
            .text);
    if (view->interactive) {
        bool hovered = bp_gui_add(&view->gui, (bp_ui_rect){card.x + card.width - 24, card.y + 3, 21, 21},
                                  (bp_action){BP_ACTION_REMOVE_REGION, (int)index});
        bp_draw_list_text(list, row.x + row.width + 1, row.y,
                          (bp_text_style){13, false, hovered ? BP_THEME_BRIGHT : BP_THEME_FAINT, BP_ALIGN_RIGHT}, "×");
    }
    row.y += ROW_PITCH + 2;
    for (const struct bp_type_count *type = region->types; type < region->types + types; type++, row.y += ROW_PITCH) {
        bp_draw_list_disc(list, (bp_point){row.x + 4, row.y - 4}, 4,
                          bp_panels_type_colour(&frame->snapshots[pane], type->type));
        draw_row(list, &(bp_ui_rect){row.x + 16, row.y, row.width - 16, 0},
                 bp_panels_type_name(&frame->info, type->type).text, format_count(region, type->balls).text);
    }
    draw_row(list, &row, "Temperature", bp_gui_number(region->temperature).text);
    draw_row(list, &row, "Pressure", bp_gui_number(readout->now[BP_METRIC_REGION_PRESSURE + index]).text);
}

// Draws the regions, including one that is being dragged out. That one has the colour of the index that it will get,
// which is the last index if the list is full.
static void draw_regions(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_hints *hints = &frame->info.hints;
    for (size_t index = 0; index < hints->region_count && view->hud; index++) {
        bp_relative_region part = hints->regions[index];
        bp_ui_rect area =
            area_between(view, pane, (bp_point){part.left * view->box_width, part.bottom * view->box_height},
                         (bp_point){part.right * view->box_width, part.top * view->box_height});
        if (area.width <= 0 || area.height <= 0)
            continue;
        draw_outline(list, view, area, bp_overlay_region_colour(index));
        draw_region_card(list, view, frame, pane, index, area);
    }
    if (view->dragging_region)
        draw_outline(list, view, area_between(view, pane, view->region_corners[0], view->region_corners[1]),
                     bp_overlay_region_colour(hints->region_count - (hints->region_count == BP_MAX_REGIONS)));
}

// ---- The whole overlay ----------------------------------------------------------------------------------------------

void bp_overlay_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    bp_rect viewport = bp_view_pane(view, pane);
    if (view->grid && bp_overlay_can_show_cells(view, snapshot))
        draw_cells(list, view, snapshot, pane);
    if (snapshot->field_opacity > 0 && bp_snapshot_legend_mode(snapshot) == BP_COLOUR_FLOW)
        draw_flow_arrows(list, view, snapshot, pane);
    draw_regions(list, view, frame, pane);
    bp_inspector_draw(list, view, frame, pane);

    // In a comparison, the brush is outlined at the same spot in both panes.
    int hovered = view->pointer_inside && !bp_view_is_modal(view) ? bp_view_pane_at(view, view->pointer) : -1;
    if (hovered >= 0 && bp_view_has_brush(view)) {
        bp_point centre = {(view->pointer.x + viewport.x - bp_view_pane(view, hovered).x) / view->scale,
                           view->pointer.y / view->scale};
        bp_draw_list_ring(list, centre, bp_view_tool_radius(view), 1.5, bp_view_foreground(view, 0.8));
    }
}
