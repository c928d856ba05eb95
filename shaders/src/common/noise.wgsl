// Noise for clouds, ground and water.

// Smooth noise from −1 to 1, with cells of `size`, that repeats after `period`.
fn value_noise(xz: vec2f, size: i32, period: i32) -> f32 {
    let place = xz / f32(size);
    let lines = bitcast<vec4u>((vec4i(floor(place).xxyy) + vec4i(0, 1, 0, 1)) & vec4i(period / size - 1));
    let mixed = (lines.xyxy * 0x9e3779b1u) ^ (lines.zzww * 0x85ebca77u) ^ vec4u(u32(size));
    let corners = vec4f(((mixed ^ (mixed >> vec4u(15u))) * 0x27d4eb2du) >> vec4u(24u)) / 127.5 - 1.0;
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    return mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}
