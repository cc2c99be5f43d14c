// What the command line may say of a picture: the options that `view` and `render` share.
#ifndef BP_VIEWER_SETTINGS_H
#define BP_VIEWER_SETTINGS_H

#include "options/options.h"
#include "render/shading.h"
#include "render/target.h"

#include <math.h>

typedef struct bp_view_settings {
    double size[2];
    bool compare, no_hud, grid;
    int colour;       // a bp_shade, or negative to leave it to the scene
    int draw;         // nonzero for instanced drawing alone
    double top_speed; // 0 lets it follow the balls
    double top;       // likewise, for the colour that is chosen
    double zoom;
    double centre[2]; // in the world's coordinates; NaN for the middle of the box
} bp_view_settings;

// For the fields whose options have no default.
#define BP_SETTINGS_UNSET ((bp_view_settings){.colour = -1, .centre = {NAN, NAN}})

extern const char *const bp_settings_draw_words[];

// Rows for the option table of a command whose own struct starts with a bp_view_settings.
// clang-format off
#define BP_SETTINGS_OPTIONS                                                                                            \
    {.name = "size", .argument = "WxH", .help = "the picture's size in pixels", .type = BP_TYPE_SIZE,                  \
     .offset = offsetof(bp_view_settings, size), .fallback = "1280x720", .minimum = 16, .maximum = BP_TARGET_MAX_SIDE},\
    {.name = "compare", .help = "show the elastic and the swap rule side by side, from one start",                     \
     .type = BP_TYPE_FLAG, .offset = offsetof(bp_view_settings, compare)},                                             \
    {.name = "colour", .help = "what colour shows, if not what suits the scene", .type = BP_TYPE_CHOICE,               \
     .offset = offsetof(bp_view_settings, colour), .choices = bp_shade_words},                                         \
    {.name = "top-speed", .argument = "V", .help = "fix the speed at which the colour map ends", .type = BP_TYPE_REAL, \
     .offset = offsetof(bp_view_settings, top_speed), .minimum = 1e-30, .maximum = BP_MAX_SPEED},                      \
    {.name = "top", .argument = "V", .help = "the same for the field that --colour names", .type = BP_TYPE_REAL,       \
     .offset = offsetof(bp_view_settings, top), .minimum = 1e-30, .maximum = 1e30},                                    \
    {.name = "zoom", .argument = "F", .help = "magnify this many times", .type = BP_TYPE_REAL,                         \
     .offset = offsetof(bp_view_settings, zoom), .fallback = "1", .minimum = 0.25, .maximum = 1e7},                    \
    {.name = "centre", .argument = "X,Y", .help = "look at this place, not the middle of the box",                     \
     .type = BP_TYPE_PAIR, .offset = offsetof(bp_view_settings, centre)},                                              \
    {.name = "grid", .help = "show the broadphase's cells, when zoomed in far enough", .type = BP_TYPE_FLAG,           \
     .offset = offsetof(bp_view_settings, grid)},                                                                      \
    {.name = "no-hud", .help = "show the box alone", .type = BP_TYPE_FLAG,                                             \
     .offset = offsetof(bp_view_settings, no_hud)},                                                                    \
    {.name = "draw", .help = "instanced draws even the smallest balls as discs, which is slow without a GPU",          \
     .type = BP_TYPE_CHOICE, .offset = offsetof(bp_view_settings, draw), .fallback = "auto",                           \
     .choices = bp_settings_draw_words}
// clang-format on

// What the table cannot check. Errors: ARGUMENT.
bp_status bp_settings_check(const bp_view_settings *settings, const bp_options *typed);

#endif
