// One item is one ball, and all lengths are pixels. A ball that has sunk into a wall becomes an ellipse that just
// touches it, and bulges along it:
//
//     |  .-.      D, from the centre to the wall, is the short half-axis, and never less than the inner radius.
//     | /   \     The long one is R B / D. B eases from R at first touch to R (7 + c) / 8 at the inner radius,
//     ||  +  |    where c is the share of the speed that is across the wall: a square hit keeps all of the
//     | \   /     ball's area, and a graze seven eighths.
//     |  '-'

uniform usampler2D table; // x, y, radius, and a byte each of heading, red, green and blue
uniform int item_count, row_length;
uniform vec2 target_size;
uniform vec4 walls;   // left, top, right, bottom
uniform float squash; // the share of the radius that lies outside the inner radius
uniform int corners;  // 1 or 6: the square round a ball is a point, or two triangles

flat out vec2 centre;
flat out vec2 half_axes;
flat out vec2 inverse_half_axes;
flat out vec4 colour;

const float SMALLEST = 0.75; // a smaller disc could fall between pixels, so it is drawn at this radius, and faint

// |velocity| / speed on each axis.
vec2 cosines(uint heading)
{
    float along_y = (float(heading) - 1.0) / 254.0;
    return heading == 0u ? vec2(0.0) : normalize(vec2(1.0 - along_y, along_y));
}

vec2 squashed(float radius, uint heading)
{
    if (squash == 0.0)
        return vec2(radius);
    float inner = radius * (1.0 - squash);
    vec2 room = max(min(centre - walls.xy, walls.zw - centre), inner);
    vec2 across = min(room, radius);
    vec2 depth = (radius - across) / max(radius - inner, 1e-20);
    // A wall with little give takes less of the area, or the ball would shrink along it too.
    vec2 b = radius * (1.0 - depth * (1.0 - cosines(heading)) * min(0.125, squash / 2.0));
    // Each wall's bulge lies along the other axis, where it stops at the other wall of a corner.
    return min((radius * b / across).yx, room);
}

vec3 to_light(vec3 encoded)
{
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), step(0.04045, encoded));
}

void main()
{
    int column = gl_VertexID / corners, index = gl_InstanceID * row_length + column;
    uvec4 item = texelFetch(table, ivec2(column, gl_InstanceID), 0);
    centre = uintBitsToFloat(item.xy);
    vec3 encoded_colour = vec3((item.www >> uvec3(16, 8, 0)) & 255u) / 255.0;

    // A soft edge one pixel wide adds pi / 12 to a disc's area. Taking that off here keeps its light true.
    vec2 true_axes = squashed(uintBitsToFloat(item.z), item.w >> 24);
    half_axes = sqrt(max(true_axes * true_axes - 1.0 / 12.0, SMALLEST * SMALLEST));
    float opacity = min(true_axes.x * true_axes.y / (SMALLEST * SMALLEST + 1.0 / 12.0), 1.0);

    inverse_half_axes = 1.0 / half_axes;
    colour = vec4(to_light(encoded_colour), opacity);

    // Corners are kept on the target: a point that left it would vanish whole, and a giant would be clipped coarsely.
    int vertex = gl_VertexID % corners, number = vertex < 3 ? vertex : vertex - 2;
    vec2 corner = corners == 1 ? vec2(0.0) : vec2(number & 1, number >> 1) * 2.0 - 1.0;
    vec2 pixel = clamp(centre + corner * (half_axes + 0.5), vec2(0.125), target_size - 0.125);
    gl_PointSize = 2.0 * max(half_axes.x, half_axes.y) + 1.0;
    // The last row's spare items go off the target.
    gl_Position = vec4(index < item_count ? pixel / target_size * 2.0 - 1.0 : vec2(9.0), 0.0, 1.0);
}
