// The way from light to the target's colours.

fn decode_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn for_target(color: vec3f) -> vec3f {
    if (push.output & OUTPUT_ENCODE_SRGB) == 0u {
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

// Tone maps and encodes, unless the host does. A little dithering hides the bands in gradients.
fn finish_pixel(light: vec3f, pixel: vec2f) -> vec3f {
    if (push.output & OUTPUT_LINEAR_HDR) != 0u {
        return light;
    }
    let color = tone_map(light);
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    return for_target(max(color + noise * sqrt(color) / 128.0, vec3f(0.0)));
}
