// Places the square that covers one ball, and computes the ellipse that ball.frag draws in it. Balls are read from an
// item texture (src/render/vertex_batch.h). All lengths are in pixels.
//
// With --squash, a ball of radius R may sink into a side of the box until its centre is (1 - squash) R from the wall.
// That distance is its inner radius. The ball is drawn as an ellipse that touches the wall and bulges along it:
//
//     |  .-.      The short half-axis is D, the distance from the centre to the wall, but at least the inner radius.
//     | /   \     The long one is R B / D. B goes from R at first touch to R (7 + c) / 8 at the inner radius, where c
//     ||  +  |    is the cosine between the velocity and the wall's normal. So a head-on hit keeps all of the ball's
//     | \   /     area, and a grazing one keeps seven eighths.
//     |  '-'

uniform usampler2D items; // each texel holds x, y and radius as float bits, and then 0xHHRRGGBB: direction, colour
uniform int item_count, row_length;
uniform vec2 target_size;
uniform vec4 walls;   // the sides of the box: left, top, right, bottom
uniform float squash; // the fraction of the radius that lies outside the inner radius
uniform int corners;  // vertices for each ball: 1 for a point sprite, or 6 for two triangles

flat out vec2 centre;
flat out vec2 half_axes;
flat out vec2 inverse_half_axes;
flat out vec4 colour;

const float MIN_RADIUS = 0.75; // a smaller disc could fall between pixels, so it gets this radius and less opacity

// Decodes a ball's direction of motion (see heading_of in renderer.c) into |velocity| / speed along each axis.
vec2 cosines(uint heading)
{
    float along_y = (float(heading) - 1.0) / 254.0;
    return heading == 0u ? vec2(0.0) : normalize(vec2(1.0 - along_y, along_y));
}

// Returns the half-axes of the squashed ball. Component x of each vector is for the nearer side wall, and y for the
// floor or the ceiling.
vec2 squashed(float radius, uint heading)
{
    if (squash == 0.0)
        return vec2(radius);
    float inner = radius * (1.0 - squash);
    vec2 to_wall = max(min(centre - walls.xy, walls.zw - centre), inner);
    vec2 d = min(to_wall, radius);
    vec2 depth = (radius - d) / max(radius - inner, 1e-20);
    // The fraction of the area that is lost is an eighth, but at most half the squash. Otherwise, with a small squash,
    // the long half-axis would fall below R.
    vec2 b = radius * (1.0 - depth * (1.0 - cosines(heading)) * min(0.125, squash / 2.0));
    // Each wall makes the ball bulge along the other axis. In a corner, the bulge stops at the other wall.
    return min((radius * b / d).yx, to_wall);
}

vec3 to_linear(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

void main()
{
    int column = gl_VertexID / corners, index = gl_InstanceID * row_length + column;
    uvec4 item = texelFetch(items, ivec2(column, gl_InstanceID), 0);
    centre = uintBitsToFloat(item.xy);
    vec3 srgb = vec3((item.www >> uvec3(16, 8, 0)) & 255u) / 255.0;

    // The antialiased edge adds pi / 12 to a disc's area. The radius shrinks to make up for that.
    vec2 true_axes = squashed(uintBitsToFloat(item.z), item.w >> 24);
    half_axes = sqrt(max(true_axes * true_axes - 1.0 / 12.0, MIN_RADIUS * MIN_RADIUS));
    float opacity = min(true_axes.x * true_axes.y / (MIN_RADIUS * MIN_RADIUS + 1.0 / 12.0), 1.0);

    inverse_half_axes = 1.0 / half_axes;
    colour = vec4(to_linear(srgb), opacity);

    // The two triangles have the corners 0 1 2 and 1 2 3. Bit 0 of a corner's number gives its x, and bit 1 its y.
    int vertex = gl_VertexID % corners, number = vertex < 3 ? vertex : vertex - 2;
    vec2 corner = corners == 1 ? vec2(0.0) : vec2(number & 1, number >> 1) * 2.0 - 1.0;
    // Vertices are clamped to the framebuffer. Otherwise OpenGL would discard a whole point whose centre is outside it,
    // and would clip a huge ball's triangles imprecisely.
    vec2 pixel = clamp(centre + corner * (half_axes + 0.5), vec2(0.125), target_size - 0.125);
    gl_PointSize = 2.0 * max(half_axes.x, half_axes.y) + 1.0;
    // The padding in the texture's last row is moved off screen.
    gl_Position = vec4(index < item_count ? pixel / target_size * 2.0 - 1.0 : vec2(9.0), 0.0, 1.0);
}
