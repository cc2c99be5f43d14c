// One instance is a box with round corners, in pixels. Discs, rings and lines are such boxes, and so are letters.

layout(location = 0) in vec4 box;  // centre, half size
layout(location = 1) in vec4 form; // the direction of its width, corner radius, outline
layout(location = 2) in vec2 texture_centre;
layout(location = 3) in vec4 shape_colour;

uniform vec2 target_size;

out vec2 offset; // from the centre, along the box's own axes
flat out vec4 size; // half size, corner radius, outline
flat out vec2 letter;
flat out vec4 colour;

void main()
{
    float soft_edge = texture_centre.x < 0.0 ? 0.5 : 0.0;
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (box.zw + soft_edge);
    vec2 pixel = box.xy + offset.x * form.xy + offset.y * vec2(-form.y, form.x);
    size = vec4(box.zw, form.zw);
    letter = texture_centre;
    colour = shape_colour;
    gl_Position = vec4(pixel / target_size * 2.0 - 1.0, 0.0, 1.0);
}
