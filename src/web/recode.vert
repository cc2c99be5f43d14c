// Makes one triangle that covers the whole target, for recode.frag.

layout(location = 0) in float encodes; // 1 from linear light to sRGB, and 0 the other way

flat out float encoding;

void main()
{
    encoding = encodes;
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
