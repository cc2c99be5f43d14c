// Places one instanced quad for each ball, for the baseline that `ballpit bench --render` compares the renderer with.
// All lengths are in pixels.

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
