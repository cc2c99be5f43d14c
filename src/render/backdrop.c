#include "render/backdrop.h"

#include "render/colour.h"

static bool same_rect(bp_rect one, bp_rect other)
{
    return one.x == other.x && one.y == other.y && one.width == other.width && one.height == other.height;
}

// Filling the whole of a picture is quick, so the box's colour goes first, and the rest in strips round it.
static void fill_between(bp_rect outer, bp_rect inner, uint32_t sides, uint32_t ends)
{
    int right = inner.x + inner.width, bottom = inner.y + inner.height;
    bp_target_fill((bp_rect){outer.x, outer.y, outer.width, inner.y - outer.y}, ends);
    bp_target_fill((bp_rect){outer.x, bottom, outer.width, outer.y + outer.height - bottom}, ends);
    bp_target_fill((bp_rect){outer.x, inner.y, inner.x - outer.x, inner.height}, sides);
    bp_target_fill((bp_rect){right, inner.y, outer.x + outer.width - right, inner.height}, sides);
}

// A wall is a firm line, and a periodic edge a faint one.
static uint32_t edge_colour(uint32_t background, bool wraps)
{
    return bp_colour_mix(background, bp_colour_is_light(background) ? 0x000000 : 0xb4c0ff, wraps ? 0.1 : 0.3);
}

bp_status bp_backdrop_draw(bp_backdrop *backdrop, const bp_target *target, bp_rect viewport, const bp_camera *camera,
                           const bp_snapshot *snapshot, uint32_t background)
{
    bp_rect whole = {0, 0, viewport.width, viewport.height};
    bp_rect walls = bp_camera_clip(camera, whole, snapshot->width, snapshot->height, 1 + whole.height / 1200);
    bp_rect box = bp_camera_clip(camera, whole, snapshot->width, snapshot->height, 0);

    bp_target *picture = &backdrop->picture;
    if (picture->width != whole.width || picture->height != whole.height || !same_rect(walls, backdrop->walls) ||
        !same_rect(box, backdrop->box) || background != backdrop->background ||
        snapshot->wraps[0] != backdrop->wraps[0] || snapshot->wraps[1] != backdrop->wraps[1]) {
        bp_status status = bp_target_resize(picture, whole.width, whole.height);
        if (status != BP_OK)
            return status;
        *backdrop = (bp_backdrop){*picture, walls, box, background, {snapshot->wraps[0], snapshot->wraps[1]}};
        bp_target_use(picture);
        bp_target_fill(whole, background);
        uint32_t outside = bp_colour_mix(background, 0x000000, bp_colour_is_light(background) ? 0.07 : 0.4);
        fill_between(whole, walls, outside, outside);
        fill_between(walls, box, edge_colour(background, snapshot->wraps[0]),
                     edge_colour(background, snapshot->wraps[1]));
    }
    bp_target_paste(target, picture, viewport.x, viewport.y);
    return BP_OK;
}

void bp_backdrop_close(bp_backdrop *backdrop)
{
    bp_target_close(&backdrop->picture);
}
