// The regions that are measured: an outline round each, and a card of its count of each type, temperature and pressure.
#ifndef BP_VIEWER_REGIONS_H
#define BP_VIEWER_REGIONS_H

#include "viewer/view.h"

// A region is known by a letter and a colour, on its card and in the plots.
const char *bp_regions_letter(size_t index);
uint32_t bp_regions_colour(size_t index);

// Draws the regions, including one that is being dragged out. Clip the painter to the pane first.
void bp_regions_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane);

#endif
