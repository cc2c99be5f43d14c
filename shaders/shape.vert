// Places the quad of one shape of a draw list (src/render/draw_list.c). A shape is a rotated box with round corners,
// which can also be a disc, a ring, a line or a letter. All lengths are in pixels. Bits 0 and 1 of gl_VertexID choose
// the corner of the quad.

layout(location = 0) in vec4 box;          // centre, half size
layout(location = 1) in vec4 form;         // the unit vector along the width, corner radius, outline thickness
layout(location = 2) in vec2 atlas_centre; // a letter's centre in the glyph atlas; negative for any other shape
layout(location = 3) in vec4 shape_colour;

uniform vec2 target_size;

out vec2 offset;    // from the centre, along the box's own axes
flat out vec4 size; // half size, corner radius, outline thickness
flat out vec2 glyph_centre;
flat out vec4 colour;

void main()
{
    float antialiasing_margin = atlas_centre.x < 0.0 ? 0.5 : 0.0;
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (box.zw + antialiasing_margin);
    vec2 pixel = box.xy + offset.x * form.xy + offset.y * vec2(-form.y, form.x);
    size = vec4(box.zw, form.zw);
    glyph_centre = atlas_centre;
    colour = shape_colour;
    gl_Position = vec4(pixel / target_size * 2.0 - 1.0, 0.0, 1.0);
}
