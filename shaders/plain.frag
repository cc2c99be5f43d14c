// Draws a white antialiased disc. `ballpit bench --render` compares the renderer with this simplest method.

in vec2 offset;
flat in float radius;

out vec4 colour;

void main()
{
    colour = vec4(1.0, 1.0, 1.0, clamp(radius + 0.5 - length(offset), 0.0, 1.0));
}
