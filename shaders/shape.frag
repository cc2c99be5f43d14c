// How much of a pixel a shape covers: from the font's texture for a letter, or else from the distance to its edge.

in vec2 offset;
flat in vec4 size;
flat in vec2 letter;
flat in vec4 colour;

uniform sampler2D font;

out vec4 painted;

void main()
{
    float covered;
    if (letter.x >= 0.0) {
        // Thin strokes look faint when they are mixed in sRGB, so their edges are given more weight.
        covered = texelFetch(font, ivec2(letter + offset), 0).r;
        covered *= 1.35 - 0.35 * covered;
    } else {
        vec2 beyond = abs(offset) - size.xy + size.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - size.z;
        covered = clamp(0.5 - outside, 0.0, 1.0);
        if (size.w > 0.0)
            covered -= clamp(0.5 - outside - size.w, 0.0, 1.0);
    }
    painted = vec4(colour.rgb, colour.a * covered);
}
