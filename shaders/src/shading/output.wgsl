// The way from light to the target's colours.

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// The same to within a fifth of a byte's step, and with no power, which is slow in software.
fn roughly_decode_srgb(c: vec3f) -> vec3f {
    return select(0.001138 + c * (0.026547 + c * (0.569457 + c * (0.512159 + c * -0.109914))), c / 12.92, c <= vec3f(0.04045));
}

fn for_target(color: vec3f) -> vec3f {
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    return select(color, encoded, (push.output & OUTPUT_ENCODE_SRGB) != 0u);
}

// The same to within a third of a byte's step, and with no power, which is slow in software.
fn roughly_for_target(color: vec3f) -> vec3f {
    let root = sqrt(color);
    let encoded = min(12.92 * color, max(0.83448 * root + 0.29878 * sqrt(root) - 0.05669 * color - 0.07729, vec3f(0.04)));
    return select(color, encoded, (push.output & OUTPUT_ENCODE_SRGB) != 0u);
}

// A red dot with a white ring, of a fixed size on the screen and in front of everything.
fn with_marker(light: vec3f, position: vec3f) -> vec3f {
    let pixels = distance(normalize(position), view.marker.xyz) / view.pixel;
    let paint = select(vec3f(2.0), vec3f(1.0, 0.02, 0.02), pixels < 6.0);
    return select(light, paint, (view.marker.w != 0.0) & (pixels < 8.5));
}

// Tone maps and encodes, unless the host does. A little dithering hides the bands in gradients.
fn finish_pixel(light: vec3f, pixel: vec2f) -> vec3f {
    let color = tone_map(light);
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    let finished = roughly_for_target(max(color + noise * sqrt(color) / 128.0, vec3f(0.0)));
    return select(finished, light, (push.output & OUTPUT_LINEAR_HDR) != 0u);
}

// The same for a colour that is to be blended across a quad of a few pixels, which needs no dithering.
fn finish_corner(light: vec3f) -> vec3f {
    return select(roughly_for_target(tone_map(light)), light, (push.output & OUTPUT_LINEAR_HDR) != 0u);
}

// How far a pixel's surface has moved across the picture since a frame ago, when it was at `previous`. The
// picture is 1 wide and 1 high. What was behind the camera comes from far outside it.
fn motion_to(pixel: vec2f, previous: vec4f) -> vec4f {
    let clip = view.previous_to_clip * previous;
    let then = select(vec2f(-4.0), clamp(0.5 + 0.5 * clip.xy / clip.w, vec2f(-4.0), vec2f(4.0)), clip.w > 0.0);
    return vec4f(pixel / vec2f(view.size) - then, 0.0, 1.0);
}
