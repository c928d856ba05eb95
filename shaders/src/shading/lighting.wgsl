// Cuesta's sun, sky, haze and shadows, for its own shaders and for a host's. Positions are relative
// to the camera. It needs these declared, at any bindings:
//
//   var<uniform> lighting: Lighting;
//   var shadow_map: texture_depth_2d_array;
//   var shadow_sampler: sampler_comparison;
//
// Names that start with `cuesta_` or `Cuesta` are its own, and may change.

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
    // How thick the clouds must be to cast a shadow.
    cloud_threshold: f32,
    // Where the camera is among the clouds.
    cloud_offset: vec2f,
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
    // The sky is not even, and that is all that gives shape to land in shadow.
    let aside = dot(normal.xz, vec2f(lighting.to_sun.z, -lighting.to_sun.x));
    return mix(from_ground, from_sky, 0.5 + 0.5 * normal.y) * (0.96 + 0.08 * abs(normal.z) + 0.3 * aside);
}

// Much like a sine of so many turns, at a fraction of a software driver's cost.
fn cuesta_wave(turns: f32) -> f32 {
    let x = 2.0 - 4.0 * fract(turns);
    return x * (2.0 - abs(x));
}

// How high the clouds are over the camera, and the distance after which they repeat.
const cuesta_cloud_height = 900.0;
const cuesta_cloud_period = 32768.0;

// Where a ray meets the clouds, whose layer curves down to the horizon.
fn cuesta_cloud_place(start: vec3f, direction: vec3f) -> vec2f {
    return lighting.cloud_offset + start.xz + direction.xz * (cuesta_cloud_height - start.y) / (max(direction.y, 0.0) + 0.09);
}

// The broad thickness of the clouds there, from −1 to 1: a few waves, each of which bends the next.
fn cuesta_cloud_banks(place: vec2f) -> f32 {
    let turns = place / cuesta_cloud_period;
    let a = cuesta_wave(dot(turns, vec2f(11.0, 6.0)));
    let b = cuesta_wave(dot(turns, vec2f(-9.0, 19.0)) + 0.25 * a);
    let c = cuesta_wave(dot(turns, vec2f(31.0, -13.0)) + 0.24 * b);
    let d = cuesta_wave(dot(turns, vec2f(23.0, 47.0)) + 0.2 * c);
    return 0.3 * (a + b) + 0.24 * c + 0.16 * d;
}

// The share of the sun that comes through the clouds. A shadow that filled the foreground would only make the
// picture dull, so they are fainter near by.
fn cuesta_cloud_shadow(position: vec3f) -> f32 {
    let thickness = cuesta_cloud_banks(cuesta_cloud_place(position, lighting.to_sun));
    return 1.0 - clamp(length(position) / 1000.0, 0.15, 0.62) * saturate(5.0 * (thickness - lighting.cloud_threshold));
}

// A point in the finest shadow map that holds it. If none does, `cascade` is past the last.
struct CuestaShadowPoint {
    clip: vec3f,
    cascade: u32,
}

fn cuesta_is_in_shadow_map(clip: vec3f) -> bool {
    return max(max(abs(clip.x), abs(clip.y)), 1.98 * abs(clip.z - 0.5)) < 0.99;
}

fn cuesta_shadow_point(position: vec3f, normal: vec3f, slack: f32) -> CuestaShadowPoint {
    var texel = lighting.shadow_texel;
    var point = CuestaShadowPoint();
    // Moving off the surface by more than the filter's reach keeps it from shading itself.
    let start = position + (normal + lighting.to_sun) * slack;
    let lift = 2.0 * normal + lighting.to_sun;
    loop {
        point.clip = (lighting.to_shadow[min(point.cascade, 4u)] * vec4f(start + lift * texel, 1.0)).xyz;
        if cuesta_is_in_shadow_map(point.clip) | (point.cascade >= lighting.cascades) {
            break;
        }
        point.cascade++;
        texel *= 5.0;
    }
    return point;
}

// The share of the sun at a point, if the maps say that it is `lit`. Shadows fade out at the last one's edge.
fn cuesta_sun_share(position: vec3f, point: CuestaShadowPoint, lit: f32) -> f32 {
    let edge = saturate((max(abs(point.clip.x), abs(point.clip.y)) - 0.85) / 0.14);
    let least = select(select(0.0, edge, point.cascade + 1u == lighting.cascades), 1.0, point.cascade == lighting.cascades);
    return max(lit, least) * cuesta_cloud_shadow(position);
}

// From 0 in shadow to 1 in the sun. `slack` is how far, in blocks, the surface may be from its normal's plane.
fn sun_reaches(position: vec3f, normal: vec3f, slack: f32) -> f32 {
    let point = cuesta_shadow_point(position, normal, slack);
    let reach = vec2f(0.75, 0.3) / f32(textureDimensions(shadow_map).x);
    let uv = 0.5 + 0.5 * point.clip.xy;
    let turned = vec2f(-reach.y, reach.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach, point.cascade, point.clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - reach, point.cascade, point.clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + turned, point.cascade, point.clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - turned, point.cascade, point.clip.z);
    return cuesta_sun_share(position, point, 0.25 * lit);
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

// The share of the light from a position that comes through the haze. The sky's takes the place of the rest.
fn cuesta_clarity(position: vec3f) -> vec3f {
    // Haze lies in the valleys. Blue scatters most, so distance tints before it whitens.
    let thickness = exp2(-max(lighting.altitude + 0.5 * position.y, 0.0) / 900.0);
    let clear = exp(-lighting.haze * thickness * length(position) * vec3f(0.62, 0.9, 1.4));
    return clear * (1.0 - smoothstep(0.75, 1.0, length(position.xz) / lighting.fog_end));
}

fn through_haze(light: vec3f, position: vec3f) -> vec3f {
    return mix(sky_light(normalize(position)), light, cuesta_clarity(position));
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
