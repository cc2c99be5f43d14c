// Places one instanced quad for each ball. `ballpit bench --render` compares the renderer with this simplest method.
// All lengths are in pixels. Bits 0 and 1 of gl_VertexID choose the corner of the quad.

layout(location = 0) in vec3 ball; // x, y, radius

uniform vec2 target_size;

out vec2 offset;
flat out float radius;

void main()
{
    radius = ball.z;
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (radius + 0.5);
    gl_Position = vec4((ball.xy + offset) / target_size * 2.0 - 1.0, 0.0, 1.0);
}
