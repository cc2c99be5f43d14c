// What the colours mean, in the world's own units.
#ifndef BP_VIEWER_LEGEND_H
#define BP_VIEWER_LEGEND_H

#include "viewer/theme.h"
#include "viewer/view.h"

// At the foot of the sidebar, in BP_LEGEND_HEIGHT.
void bp_legend_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame);

// The name of the type's group, or else its number.
bp_label bp_legend_type_name(const bp_scene_info *info, uint32_t type);

// The colour of a ball of that type, when balls have their own.
uint32_t bp_legend_type_colour(const bp_snapshot *snapshot, uint32_t type);

#endif
