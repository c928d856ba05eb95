// The sky, the haze, and the way from light to the target's colours.

// The sky without the sun's disc. Distant things fade into this.
fn sky_light(direction: vec3f) -> vec3f {
    let low = 1.0 - max(direction.y, 0.0);
    let low2 = low * low;
    let sunward = max(dot(direction, view.to_sun), 0.0);
    let halo = 0.06 * sunward * sunward * sunward + 0.22 * pow(sunward, 48.0);
    return mix(view.zenith, view.horizon, low2 * low2 * low2) + halo * view.sunlight;
}

// What reaches the camera of the light that leaves a camera-relative position.
fn through_air(light: vec3f, position: vec3f) -> vec3f {
    let distance = length(position);
    // Haze lies in the valleys. Blue scatters most, so distance tints before it whitens.
    let thickness = exp2(-clamp(view.altitude + 0.5 * position.y, 0.0, 1e5) / 900.0);
    let clear = exp(-view.haze * thickness * distance * vec3f(0.62, 0.9, 1.4));
    let edge = smoothstep(0.75, 1.0, length(position.xz) / view.fog_end);
    return mix(sky_light(position / distance), light, clear * (1.0 - edge));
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

// Leaves mid tones alone and rolls highlights off. A little noise hides the bands in gradients.
fn develop(light: vec3f, pixel: vec2f) -> vec3f {
    if (push.output & LINEAR_HDR) != 0u {
        return light;
    }
    let over = max(light - 0.6, vec3f(0.0));
    let color = min(light, vec3f(0.6)) + 0.4 * over / (over + 0.4);
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    return for_target(max(color + noise * sqrt(color) / 128.0, vec3f(0.0)));
}
