// Cuesta's sun, sky, haze and shadows, for its own shaders and for a host's. Positions are relative
// to the camera. It needs these declared, at any bindings:
//
//   var<uniform> lighting: Lighting;
//   var shadow_map: texture_depth_2d_array;
//   var shadow_sampler: sampler_comparison;

struct Lighting {
    // To each cascade's clip space, where depth is reversed.
    to_shadow: array<mat4x4f, 5>,
    // The sun, or at night the moon.
    to_sun: vec3f,
    // The distance at which everything has faded into the sky.
    fog_end: f32,
    sunlight: vec3f,
    // The share of light that haze replaces in one block, at sea level.
    haze: f32,
    zenith: vec3f,
    // The camera's y.
    altitude: f32,
    horizon: vec3f,
    // How far the camera is under water, or 0.
    submerged: f32,
    // What dusk adds to the horizon on the sun's side.
    glow: vec3f,
    // From 0 by day to 1.
    night: f32,
    // Where the sun is, even under the horizon.
    sun: vec3f,
    cascades: u32,
    // A texel of the nearest cascade, in blocks. Each further one's is five times as wide.
    shadow_texel: f32,
    spare: f32,
    padding: vec2f,
}

// The sky without its sun, clouds and stars. Distant things fade into this.
fn sky_light(direction: vec3f) -> vec3f {
    let low = 1.0 - abs(direction.y);
    let low2 = low * low;
    let sunward = 0.5 + 0.5 * dot(direction, lighting.sun);
    let near_sun = sunward * sunward * sunward;
    let halo = (0.04 * near_sun * near_sun + 0.16 * exp2(231.0 * (sunward - 1.0))) * (1.0 - lighting.night);
    let away = select(lighting.zenith, mix(lighting.zenith, lighting.horizon, 0.45), direction.y < 0.0);
    return mix(away, lighting.horizon, low2 * low2 * low2) + lighting.glow * near_sun * low2 * low2 * low + halo * lighting.sunlight;
}

// The light from all of the sky and the ground on a surface in the open.
fn ambient_light(normal: vec3f) -> vec3f {
    let from_sky = mix(vec3f(dot(lighting.horizon, vec3f(0.19))), lighting.zenith, 0.3) + 0.11 * lighting.glow;
    let from_ground = 0.55 * from_sky + lighting.sunlight * vec3f(0.15, 0.15, 0.09) * lighting.to_sun.y;
    return mix(from_ground, from_sky, 0.5 + 0.5 * normal.y) * (0.9 + 0.1 * abs(normal.z));
}

// From 0 in shadow to 1 in the sun. `slack` is how far, in blocks, the surface may be from its normal's plane.
fn sun_reaches(position: vec3f, normal: vec3f, slack: f32) -> f32 {
    var texel = lighting.shadow_texel;
    var clip = vec3f(0.0);
    var cascade = 0u;
    for (; cascade < lighting.cascades; cascade++) {
        // Moving off the surface by more than the filter's reach keeps it from shading itself.
        let lifted = position + normal * (2.0 * texel + slack) + lighting.to_sun * (texel + slack);
        clip = (lighting.to_shadow[cascade] * vec4f(lifted, 1.0)).xyz;
        if all(abs(clip - vec3f(0.0, 0.0, 0.5)) < vec3f(0.99, 0.99, 0.5)) {
            break;
        }
        texel *= 5.0;
    }
    if cascade == lighting.cascades {
        return 1.0;
    }
    let reach = vec2f(0.75, 0.3) / vec2f(textureDimensions(shadow_map));
    let uv = 0.5 + 0.5 * clip.xy;
    let turned = vec2f(-reach.y, reach.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach, cascade, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - reach, cascade, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + turned, cascade, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - turned, cascade, clip.z);
    let edge = smoothstep(0.85, 0.99, max(abs(clip.x), abs(clip.y)));
    return max(0.25 * lit, select(0.0, edge, cascade + 1u == lighting.cascades));
}

// Under water, red goes first, and the world above shows only through a round window overhead.
fn through_water(light: vec3f, position: vec3f) -> vec3f {
    let up = normalize(position).y;
    let to_surface = lighting.submerged / max(up, 1e-4);
    let window = select(1.0, smoothstep(0.3, 0.7, up), length(position) > to_surface);
    let clear = exp(-min(length(position), to_surface) * vec3f(0.13, 0.05, 0.04) - 0.4 * vec3f(1.0, 0.2, 0.0)) * window;
    let daylight = ambient_light(vec3f(0.0, 1.0, 0.0)) + 0.5 * lighting.sunlight * lighting.to_sun.y;
    return mix(daylight * vec3f(0.015, 0.15, 0.22) * exp2(0.9 * up - 0.04 * lighting.submerged), light, clear);
}

fn through_haze(light: vec3f, position: vec3f) -> vec3f {
    let distance = length(position);
    // Haze lies in the valleys. Blue scatters most, so distance tints before it whitens.
    let thickness = exp2(-clamp(lighting.altitude + 0.5 * position.y, 0.0, 1e5) / 900.0);
    let clear = exp(-lighting.haze * thickness * distance * vec3f(0.62, 0.9, 1.4));
    let edge = smoothstep(0.75, 1.0, length(position.xz) / lighting.fog_end);
    return mix(sky_light(position / distance), light, clear * (1.0 - edge));
}

// What reaches the camera of the light that leaves a position.
fn through_air(light: vec3f, position: vec3f) -> vec3f {
    return select(through_haze(light, position), through_water(light, position), lighting.submerged > 0.0);
}

// Leaves mid tones alone and rolls highlights off. Exposure is fixed.
fn tone_map(light: vec3f) -> vec3f {
    let over = max(light - 0.6, vec3f(0.0));
    return min(light, vec3f(0.6)) + 0.4 * over / (over + 0.4);
}
