// One triangle over the whole view, behind everything.

struct SkyCorner {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> SkyCorner {
    let xy = vec2f(f32(index >> 1u), f32(index & 1u)) * 4.0 - 1.0;
    let point = view.from_clip * vec4f(xy, 0.5, 1.0);
    return SkyCorner(vec4f(xy, view.far_depth, 1.0), point.xyz / point.w);
}

@fragment
fn opaque(in: SkyCorner) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let disc = smoothstep(0.99975, 0.99985, dot(direction, view.to_sun)) * smoothstep(0.0, 0.02, direction.y);
    let light = sky_light(direction) + 12.0 * disc * view.sunlight;
    return vec4f(develop(with_marker(light, direction), in.clip.xy), 1.0);
}
