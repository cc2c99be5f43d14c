// Copies a pixel between a plain texture and an sRGB one (see gl_compat.c). WebGL decodes an sRGB texture when it is
// read and encodes it when it is written. This shader undoes whichever of those conversions applies, so that the stored
// bytes are copied unchanged.

flat in float encoding;

uniform sampler2D source;

out vec4 copy;

void main()
{
    vec3 value = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    if (encoding > 0.5)
        value = mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
    else
        value = mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
    copy = vec4(value, 1.0);
}
