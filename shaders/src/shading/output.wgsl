// The way from light to the target's colours, and noise.

// Smooth noise from −1 to 1, with cells of `size`, that repeats after `period`.
fn patches(xz: vec2f, size: i32, period: i32) -> f32 {
    let place = xz / f32(size);
    let lines = bitcast<vec4u>((vec4i(floor(place).xxyy) + vec4i(0, 1, 0, 1)) & vec4i(period / size - 1));
    let mixed = (lines.xyxy * 0x9e3779b1u) ^ (lines.zzww * 0x85ebca77u) ^ vec4u(u32(size));
    let corners = vec4f(((mixed ^ (mixed >> vec4u(15u))) * 0x27d4eb2du) >> vec4u(24u)) / 127.5 - 1.0;
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    return mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn for_target(color: vec3f) -> vec3f {
    if (push.output & ENCODE_SRGB) == 0u {
        return color;
    }
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

// A red dot with a white ring, of a fixed size on the screen and in front of everything.
fn with_marker(light: vec3f, position: vec3f) -> vec3f {
    let pixels = distance(normalize(position), view.marker.xyz) / view.pixel;
    let paint = select(vec3f(2.0), vec3f(1.0, 0.02, 0.02), pixels < 6.0);
    return select(light, paint, view.marker.w != 0.0 && pixels < 8.5);
}

// A little noise hides the bands in gradients.
fn develop(light: vec3f, pixel: vec2f) -> vec3f {
    if (push.output & LINEAR_HDR) != 0u {
        return light;
    }
    let color = tone_map(light);
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    return for_target(max(color + noise * sqrt(color) / 128.0, vec3f(0.0)));
}
