// The app's own object: an orange cube, 36 blocks wide, with no vertex buffer.

var<immediate> to_clip: mat4x4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) light: f32,
}

@vertex
fn cube_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let face = index / 6u;
    let corner = (0x312210u >> (4u * (index % 6u))) & 3u;
    let flat = vec3f(vec3u(face, corner, corner >> 1u) & vec3u(1u)) * 36.0 - 18.0;
    let position = select(select(flat, flat.zxy, face >= 2u), flat.yzx, face >= 4u);
    return Corner(to_clip * vec4f(position, 1.0), 1.0 - 0.25 * f32(face / 2u));
}

@fragment
fn cube_fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(vec3f(1.0, 0.2, 0.0) * in.light, 1.0);
}
