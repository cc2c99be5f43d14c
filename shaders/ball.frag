// Draws one ball as an antialiased ellipse, in linear light. The coverage of a pixel falls from 1 to 0 over one pixel
// at the edge. The distance to the edge is exact for a circle, and approximate for a ball that is squashed against a
// wall.

flat in vec2 centre;
flat in vec2 half_axes;
flat in vec2 inverse_half_axes;
flat in vec4 colour;

out vec4 fragment;

void main()
{
    vec2 position = (gl_FragCoord.xy - centre) * inverse_half_axes; // the edge is at a length of 1
    float local_radius = mix(half_axes.x, half_axes.y, min(position.y * position.y, 1.0));
    float pixels_outside = (length(position) - 1.0) * local_radius;
    fragment = vec4(colour.rgb, colour.a * clamp(0.5 - pixels_outside, 0.0, 1.0));
}
