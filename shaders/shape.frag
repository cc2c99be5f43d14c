// Computes how much of a pixel a shape covers. A letter reads its coverage from the glyph atlas. Any other shape uses
// the signed distance to a box with round corners. shape.vert describes the inputs.

in vec2 offset;
flat in vec4 size; // xy: half size; z: corner radius; w: outline thickness, or 0 for a filled shape
flat in vec2 glyph_centre;
flat in vec4 colour;

uniform sampler2D atlas;

out vec4 fragment;

void main()
{
    float coverage;
    if (glyph_centre.x >= 0.0) { // a letter
        // Thin strokes look faint when they are blended in sRGB, so partial coverage is raised.
        coverage = texelFetch(atlas, ivec2(glyph_centre + offset), 0).r;
        coverage *= 1.35 - 0.35 * coverage;
    } else {
        vec2 beyond = abs(offset) - size.xy + size.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - size.z;
        coverage = clamp(0.5 - outside, 0.0, 1.0);
        if (size.w > 0.0) // an outline is the shape minus its interior
            coverage -= clamp(0.5 - outside - size.w, 0.0, 1.0);
    }
    fragment = vec4(colour.rgb, colour.a * coverage);
}
