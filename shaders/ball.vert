#version 330 core
// One instance is one ball, and all lengths are pixels. A ball that has sunk into a wall becomes an ellipse that just
// touches it, and bulges along it:
//
//     |  .-.      D, from the centre to the wall, is the short half-axis, and never less than the inner radius.
//     | /   \     The long one is R B / D. B eases from R at first touch to R (7 + c) / 8 at the inner radius,
//     ||  +  |    where c is the share of the speed that is across the wall: a square hit keeps all of the
//     | \   /     ball's area, and a graze seven eighths.
//     |  '-'

layout(location = 0) in vec3 ball; // x, y, radius
layout(location = 1) in vec3 encoded_colour;
layout(location = 2) in vec2 heading; // |velocity| / speed on each axis

uniform vec2 target_size;
uniform vec4 walls;   // left, top, right, bottom
uniform float squash; // the share of the radius that lies outside the inner radius
uniform int corners;  // 3 or 4: the polygon that is drawn round the ball

out vec2 offset; // from the centre, in half-axes
flat out vec2 inverse_half_axes;
flat out vec4 colour;

const float SMALLEST = 0.75; // a smaller disc could fall between pixels, so it is drawn at this radius, and faint

vec2 squashed(vec2 centre, float radius)
{
    if (squash == 0.0)
        return vec2(radius);
    float inner = radius * (1.0 - squash);
    vec2 room = max(min(centre - walls.xy, walls.zw - centre), inner);
    vec2 across = min(room, radius);
    vec2 depth = (radius - across) / max(radius - inner, 1e-20);
    // A wall with little give takes less of the area, or the ball would shrink along it too.
    vec2 b = radius * (1.0 - depth * (1.0 - heading) * min(0.125, squash / 2.0));
    // Each wall's bulge lies along the other axis, where it stops at the other wall of a corner.
    return min((radius * b / across).yx, room);
}

vec3 to_light(vec3 encoded)
{
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), step(0.04045, encoded));
}

void main()
{
    // A soft edge one pixel wide adds pi / 12 to a disc's area. Taking that off here keeps its light true.
    vec2 true_axes = squashed(ball.xy, ball.z);
    vec2 half_axes = sqrt(max(true_axes * true_axes - 1.0 / 12.0, SMALLEST * SMALLEST));
    float opacity = min(true_axes.x * true_axes.y / (SMALLEST * SMALLEST + 1.0 / 12.0), 1.0);

    vec2 pixel;
    if (corners == 3) {
        vec2 corner = gl_VertexID == 0 ? vec2(0.0, 2.0) : vec2(gl_VertexID == 1 ? -1.7321 : 1.7321, -1.0);
        pixel = ball.xy + corner * (half_axes + 0.5);
    } else {
        // Cutting a giant's quad to the target here is exact, and the driver's clipping is not.
        vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
        pixel = clamp(ball.xy + corner * (half_axes + 0.5), vec2(0.0), target_size);
    }

    inverse_half_axes = 1.0 / half_axes;
    offset = (pixel - ball.xy) * inverse_half_axes;
    colour = vec4(to_light(encoded_colour), opacity);
    gl_Position = vec4(pixel / target_size * 2.0 - 1.0, 0.0, 1.0);
}
