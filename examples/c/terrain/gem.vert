#version 450
// An octahedron: a triangle for each of its eight sides.

layout(push_constant) uniform Push {
    mat4 to_clip;
    // Its centre, relative to the camera, and its radius.
    vec4 place;
};

layout(location = 0) out float shade;

void main() {
    int side = gl_VertexIndex / 3;
    vec3 signs = vec3(side & 1, (side >> 1) & 1, side >> 2) * 2.0 - 1.0;
    vec3 corner = signs * vec3(equal(ivec3(gl_VertexIndex % 3), ivec3(0, 1, 2)));
    shade = 0.78 + dot(signs, vec3(-0.08, 0.1, 0.04));
    gl_Position = to_clip * vec4(place.xyz + place.w * corner, 1.0);
}
