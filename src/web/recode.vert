// Makes one triangle that covers the whole target, for recode.frag.

layout(location = 0) in float encodes; // 1 from linear light to sRGB, and 0 the other way

flat out float encoding;

void main()
{
    encoding = encodes;
    // Vertices 0, 1 and 2 go to (-1, -1), (3, -1) and (-1, 3).
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
