// From a point on a surface to its pixel.

struct Surface {
    // Linear, with straight alpha.
    albedo: vec4f,
    // Relative to the camera.
    position: vec3f,
    normal: vec3f,
    // 0 in the open, 1 in a nook.
    occlusion: f32,
    // The block's flags.
    flags: u32,
    // Of the tile: 0 for chunks.
    level: f32,
    // Pixels to the nearest edge of the quad or triangle.
    edge: f32,
    // How far x and z move from one pixel to the next.
    spread: vec2f,
    // Sky, red, green and blue light, from 0 to 1.
    light: vec4f,
    // Of a liquid, in blocks.
    depth: f32,
}

fn openness(surface: Surface) -> f32 {
    return 1.0 - 0.62 * saturate(surface.occlusion);
}

fn pixels_to_edge(gaps: vec2f, per_pixel: vec2f) -> f32 {
    let pixels = gaps / max(per_pixel, vec2f(1e-9));
    return min(pixels.x, pixels.y);
}

// Neighbouring levels are far apart round the colour wheel.
fn level_color(level: f32) -> vec3f {
    let wave = 0.5 + 0.5 * cos(2.4 * level + vec3f(0.0, 4.19, 2.09));
    return 0.04 + 0.7 * wave * wave;
}

// Whether a point is on an edge of the outlined block. For a cube, that is near its walls along two axes,
// and for any other shape, near the edge of one of its own faces.
fn is_outlined(surface: Surface) -> bool {
    let position = surface.position;
    let inside = 0.5 - abs(position - view.outline.xyz - 0.5);
    let near_wall = vec3f(inside < vec3f(max(0.02, 1.2 * view.pixel * length(position))));
    let is_on_edge = select(dot(near_wall, vec3f(1.0)) >= 2.0, surface.edge < 1.1, (surface.flags & BLOCK_FACET) != 0u);
    return view.outline.w != 0.0 && all(inside > vec3f(-0.002)) && is_on_edge;
}

fn wrapped_xz(position: vec3f) -> vec2f {
    return vec2f(view.camera.xz & vec2i(PERIOD - 1)) + view.eye.xz + position.xz;
}

// Real ground is never one colour. This fades out before its period could be seen.
fn mottle(position: vec3f) -> vec3f {
    let xz = wrapped_xz(position);
    let noise = 0.6 * value_noise(xz, 64, PERIOD) + 0.4 * value_noise(xz + 5.0, 16, PERIOD);
    return 1.0 + noise * vec3f(0.26, 0.16, 0.1) * (1.0 - smoothstep(600.0, 2500.0, length(position)));
}

struct Lit {
    // What leaves the surface.
    light: vec3f,
    // The normal that it was lit by, and the shares of the sun and the sky that reach it.
    normal: vec3f,
    sun: f32,
    sky: f32,
}

// Lights a surface with the sun, the sky and lamps.
fn illuminate(surface: Surface, albedo: vec3f) -> Lit {
    // Steps of a pixel or two would make moiré, so their light is drawn towards its mean.
    let is_stepped = (surface.flags & (BLOCK_TEXTURED | BLOCK_IN_PROP | BLOCK_THIN)) == BLOCK_TEXTURED && !is_orthographic();
    let blur = select(0.0, smoothstep(0.15, 0.7, view.pixel * length(surface.position)) * saturate(1.5 - 0.5 * surface.level), is_stepped);
    let normal = normalize(surface.normal + vec3f(0.0, 0.7 * blur * (1.0 - abs(surface.normal.y)), 0.0));
    let open = mix(openness(surface), 0.9, 0.55 * blur);
    let sky = surface.light.x * surface.light.x;
    // Each colour runs out at its own distance, so a little white keeps the last from being pure.
    let colors = pow(max(surface.light.yzw, vec3f(1e-6)), vec3f(1.7));
    let lamps = (1.15 * colors + vec3f(0.14, 0.12, 0.1) * max(colors.r, max(colors.g, colors.b))) * (1.0 - 0.75 * sky * (1.0 - lighting.night));
    // A far column is lit by the lie of the land, and its own faces are up to its width from that.
    let slack = 0.7 * (exp2(surface.level) - 1.0);
    // Where the sky cannot be seen, neither can the sun, whatever the shadow maps have missed.
    let sun = sun_reaches(surface.position, surface.normal, slack) * smoothstep(0.3, 0.8, surface.light.x);
    let facing = dot(normal, lighting.to_sun);
    // The sun shines through leaves, and they shade one another from the sky.
    let is_thin = (surface.flags & BLOCK_THIN) != 0u;
    let direct = lighting.sunlight * sun * select(max(facing, 0.0), 0.22 + 0.85 * saturate(facing), is_thin);
    let ambient = ambient_light(normal) * select(1.0, 0.92 + 0.4 * normal.y + 0.1 * normal.x, is_thin);
    let light = albedo * ((ambient * sky + lamps + 0.003) * open + direct * mix(open, 1.0, 0.35));
    return Lit(light, normal, sun, sky);
}

// The variants of `shade`: what a pipeline has the code for. A software driver pays for every branch, taken or not.
const PLAIN = 0u;
// The other views, the overlay, the marker, and being under water.
const EXTRAS = 1u;
const EXTRAS_AND_WATER = 2u;

fn shade(surface: Surface, pixel: vec2f, variant: u32) -> vec4f {
    let extras = select(view.flags, 0u, variant == PLAIN);
    if (extras & VIEW_ALBEDO) != 0u {
        return vec4f(for_target(surface.albedo.rgb), surface.albedo.a);
    }
    var albedo = surface.albedo.rgb;
    var alpha = surface.albedo.a;
    if (extras & VIEW_WIREFRAME) != 0u {
        let line = saturate(1.0 - surface.edge);
        let color = mix(vec3f(0.008), 0.2 + level_color(surface.level), line);
        return vec4f(for_target(with_marker(color, surface.position)), select(1.0, line, alpha < 1.0));
    }
    if (surface.flags & (BLOCK_TEXTURED | BLOCK_LIQUID | BLOCK_IN_PROP)) == BLOCK_TEXTURED {
        albedo *= mottle(surface.position);
    }
    if (extras & VIEW_OVERLAY) != 0u && (surface.flags & BLOCK_IN_PROP) == 0u {
        albedo = with_overlay(albedo, surface);
    }
    if (extras & VIEW_LEVELS) != 0u {
        albedo = level_color(surface.level) * (0.55 + 0.8 * albedo.g);
    }

    let lit = illuminate(surface, albedo);
    var light = lit.light;
    if variant == EXTRAS_AND_WATER && (surface.flags & BLOCK_LIQUID) != 0u && lit.normal.y > 0.5 {
        let water = liquid(surface, light, lit.sun, lit.sky);
        light = water.rgb;
        alpha = water.a;
    }
    if (surface.flags & BLOCK_GLOWS) != 0u {
        light = albedo * 1.5;
    }
    if is_outlined(surface) {
        light *= 0.06;
        alpha = 1.0;
    }
    // The air of a cave has no daylight to scatter, though the air on the way to a distant one has.
    let daylit = max(lit.sky, smoothstep(200.0, 500.0, length(surface.position)) * smoothstep(0.0, 0.2, view.daylight_at_eye));
    var seen = mix(light, through_haze(light, surface.position), daylit);
    if variant != PLAIN {
        seen = with_marker(select(seen, through_water(light, surface.position), lighting.submerged > 0.0), surface.position);
    }
    return vec4f(finish_pixel(seen, pixel), alpha);
}
