#version 330 core
// An ellipse whose edge is soft over one pixel. The distance to that edge is |offset| - 1 over its gradient.

in vec2 offset;
flat in vec2 inverse_half_axes;
flat in vec4 colour;

out vec4 light;

void main()
{
    vec2 place = abs(offset) + 1e-6; // the very centre has no gradient
    float size = length(place);
    vec2 gradient = place * inverse_half_axes;
    float outside = (size - 1.0) * size * inversesqrt(dot(gradient, gradient));
    light = vec4(colour.rgb, colour.a * clamp(0.5 - outside, 0.0, 1.0));
}
