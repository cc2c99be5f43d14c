// The contents of the shaders and the fonts, which Resources.cmake compiles into the program. Each array ends with an
// extra 0, so a shader can be used as a string.
#ifndef BP_RENDER_EMBEDDED_H
#define BP_RENDER_EMBEDDED_H

extern const unsigned char bp_embedded_ball_vert[], bp_embedded_ball_frag[];
extern const unsigned char bp_embedded_shape_vert[], bp_embedded_shape_frag[];
extern const unsigned char bp_embedded_plain_vert[], bp_embedded_plain_frag[];
extern const unsigned char bp_embedded_dejavusans_ttf[], bp_embedded_dejavusans_bold_ttf[];

#endif
