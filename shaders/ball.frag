// An ellipse whose edge is soft over about one pixel, and for a disc, over exactly one.

flat in vec2 centre;
flat in vec2 half_axes;
flat in vec2 inverse_half_axes;
flat in vec4 colour;

out vec4 light;

void main()
{
    vec2 place = (gl_FragCoord.xy - centre) * inverse_half_axes;
    float pixels_per_half_axis = mix(half_axes.x, half_axes.y, min(place.y * place.y, 1.0));
    float outside = (length(place) - 1.0) * pixels_per_half_axis;
    light = vec4(colour.rgb, colour.a * clamp(0.5 - outside, 0.0, 1.0));
}
