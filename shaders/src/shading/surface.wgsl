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
    return (view.outline.w != 0.0) & all(inside > vec3f(-0.002)) & is_on_edge;
}

fn wrapped_xz(position: vec3f) -> vec2f {
    return vec2f(view.camera.xz & vec2i(PERIOD - 1)) + view.eye.xz + position.xz;
}

// The width of a pixel in blocks, at a position.
fn pixel_at(position: vec3f) -> f32 {
    return view.pixel * select(length(position), 1.0, is_orthographic());
}

// What multiplies the colour of the ground, which is never the same all over: patches, and strata in what is
// grey enough to be rock. Each is a few waves that bend the next. The patches fade out before their period shows.
fn mottle(surface: Surface) -> vec3f {
    let turns = wrapped_xz(surface.position) / f32(PERIOD);
    let a = cuesta_wave(dot(turns, vec2f(3.0, 2.0)));
    let b = cuesta_wave(dot(turns, vec2f(-4.0, 7.0)) + 0.3 * a + 0.5);
    let c = cuesta_wave(dot(turns, vec2f(15.0, 8.0)) + 0.4 * b + 0.4);
    let patches = (0.27 * (a + b) + 0.2 * c) * saturate(1.3 - length(surface.position) / 1900.0);

    let height = (f32(view.camera.y & (PERIOD - 1)) + view.eye.y + surface.position.y) / f32(PERIOD);
    let beds = cuesta_wave(7.0 * height + 0.12 * a + 0.05 * b);
    let ledges = cuesta_wave(23.0 * height + 0.45 * beds + 0.1 * b + 0.06 * c);
    let gullies = cuesta_wave(dot(turns, vec2f(-31.0, 43.0)) + 0.5 * c + 0.15 * ledges);
    let seams = (ledges * (0.6 + 0.4 * b) + 0.45 * gullies) * saturate(1.25 - 0.2 * pixel_at(surface.position));
    let color = surface.albedo.rgb;
    let is_rock = saturate(1.5 - 4.0 * abs(color.g - color.b) / (color.g + 1e-3)) * saturate(3.0 - 6.0 * color.g);
    let strata = is_rock * (0.55 * beds + 0.6 * seams + 0.3 * b);

    let is_ground = (surface.flags & (BLOCK_TEXTURED | BLOCK_LIQUID | BLOCK_IN_PROP)) == BLOCK_TEXTURED;
    return select(vec3f(1.0), 1.0 + patches * vec3f(0.26, 0.16, 0.1) + strata * vec3f(0.36, 0.29, 0.2), is_ground);
}

// A far column is lit by the lie of the land, and its own faces are up to its width from that.
fn slack_of(surface: Surface) -> f32 {
    return 0.7 * f32((1u << u32(surface.level)) - 1u);
}

// Its position as `lighting` has it.
fn lit_position(surface: Surface) -> vec3f {
    return surface.position + vec3f(0.0, view.lighting_y, 0.0);
}

// `sun_reaches`, from one read of the shadow map or from four.
fn sun_on(surface: Surface, reads: u32) -> f32 {
    let position = lit_position(surface);
    let point = cuesta_shadow_point(position, surface.normal, slack_of(surface));
    var offset = select(vec2f(0.75, 0.3) * view.shadow_texel, vec2f(0.0), reads == 1u);
    var lit = 0.0;
    var read = 0u;
    loop {
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, 0.5 + 0.5 * point.clip.xy + offset, point.cascade, point.clip.z);
        offset = vec2f(-offset.y, offset.x);
        continuing {
            read++;
            break if !per_thread(read < reads, position);
        }
    }
    return cuesta_sun_share(position, point, lit * select(0.25, 1.0, reads == 1u));
}

// One step of `sun_from_afar`: the point in this map if that holds it, and otherwise the coarser one.
fn finer_shadow_point(coarser: CuestaShadowPoint, cascade: u32, to_shadow: mat4x4f, lifted: vec3f) -> CuestaShadowPoint {
    let clip = (to_shadow * vec4f(lifted, 1.0)).xyz;
    let is_held = cuesta_is_in_shadow_map(clip) & (cascade < lighting.cascades);
    return CuestaShadowPoint(select(coarser.clip, clip, is_held), select(coarser.cascade, cascade, is_held));
}

// `sun_on` with one read, for what is most likely in a coarse map. A search from the finest would take many steps, and a
// software driver fetches a matrix far faster by a constant index.
fn sun_from_afar(surface: Surface) -> f32 {
    let position = lit_position(surface);
    let start = position + (surface.normal + lighting.to_sun) * slack_of(surface);
    let lift = (2.0 * surface.normal + lighting.to_sun) * lighting.shadow_texel;
    var point = CuestaShadowPoint(vec3f(0.0), lighting.cascades);
    point = finer_shadow_point(point, 4u, lighting.to_shadow[4], start + 625.0 * lift);
    point = finer_shadow_point(point, 3u, lighting.to_shadow[3], start + 125.0 * lift);
    point = finer_shadow_point(point, 2u, lighting.to_shadow[2], start + 25.0 * lift);
    point = finer_shadow_point(point, 1u, lighting.to_shadow[1], start + 5.0 * lift);
    point = finer_shadow_point(point, 0u, lighting.to_shadow[0], start + lift);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, 0.5 + 0.5 * point.clip.xy, point.cascade, point.clip.z);
    return cuesta_sun_share(position, point, lit);
}

// The shadows on a far tile are too small to need soft edges.
fn illuminate_pixel(surface: Surface) -> Lit {
    if IS_FAR {
        return illuminate(surface, sun_from_afar(surface));
    }
    return illuminate(surface, sun_on(surface, select(view.shadow_reads, 1u, surface.level > 0.0)));
}

struct Lit {
    // What multiplies the surface's colour.
    light: vec3f,
    // The shares of the sun and the sky that reach it.
    sun: f32,
    sky: f32,
}

fn lamplight(levels: vec3f, sky: f32) -> vec3f {
    // Each colour runs out at its own distance, so a little white keeps the last from being pure.
    let colors = levels * (0.2 + 0.8 * levels);
    return (1.15 * colors + vec3f(0.14, 0.12, 0.1) * max(colors.r, max(colors.g, colors.b))) * (1.0 - 0.75 * sky * (1.0 - lighting.night));
}

// Lights a surface with the sun, the sky and lamps. `unshadowed` is what the shadow maps let through.
fn illuminate(surface: Surface, unshadowed: f32) -> Lit {
    // Steps of a pixel or two would make moiré, so their light is drawn towards its mean.
    let is_stepped = (surface.flags & (BLOCK_TEXTURED | BLOCK_IN_PROP | BLOCK_THIN)) == BLOCK_TEXTURED && !is_orthographic();
    let blur = select(0.0, saturate(1.8 * pixel_at(surface.position) - 0.27) * saturate(1.5 - 0.5 * surface.level), is_stepped);
    let normal = normalize(surface.normal + vec3f(0.0, 0.7 * blur * (1.0 - abs(surface.normal.y)), 0.0));
    let open = mix(openness(surface), 0.9, 0.55 * blur);
    let sky = surface.light.x * surface.light.x;
    // Where the sky cannot be seen, neither can the sun, whatever the shadow maps have missed.
    let sun = unshadowed * saturate(2.0 * surface.light.x - 0.6);
    let facing = dot(normal, lighting.to_sun);
    // The sun shines through leaves, and they shade one another from the sky.
    let is_thin = (surface.flags & BLOCK_THIN) != 0u;
    let direct = lighting.sunlight * (sun * select(max(facing, 0.0), 0.22 + 0.85 * saturate(facing), is_thin));
    let ambient = ambient_light(normal) * (sky * select(1.0, 0.92 + 0.4 * normal.y + 0.1 * normal.x, is_thin));
    let light = (ambient + lamplight(surface.light.yzw, sky) + 0.003) * open + direct * mix(open, 1.0, 0.35);
    return Lit(select(light, vec3f(1.5), (surface.flags & BLOCK_GLOWS) != 0u), sun, sky);
}

// How much of the haze on the way to a surface is in daylight. The air of a cave has none to scatter, though
// the air on the way to a distant one has.
fn haze_share(surface: Surface, lit: Lit) -> vec3f {
    let daylit = max(lit.sky, saturate((length(surface.position) - 200.0) / 300.0) * saturate(5.0 * view.daylight_at_eye));
    return daylit * (1.0 - cuesta_clarity(surface.position));
}

fn in_haze(light: vec3f, surface: Surface, lit: Lit) -> vec3f {
    return mix(light, sky_light(normalize(surface.position)), haze_share(surface, lit));
}

// ---- DRAW_PLAIN: an ordinary view from the air. A software driver pays for every branch, taken or not. ----

fn shade_plain(surface: Surface, pixel: vec2f) -> vec3f {
    let lit = illuminate_pixel(surface);
    return finish_pixel(in_haze(surface.albedo.rgb * mottle(surface) * lit.light, surface, lit), pixel);
}

// The light and the alpha of a far tile's water, which are yet to be tone mapped.
fn seen_plainly_blended(surface: Surface, pixel: vec2f) -> vec4f {
    let lit = illuminate(surface, sun_from_afar(surface));
    let leaving = leaving_blended(surface, surface.albedo.rgb * lit.light, lit, pixel);
    return vec4f(in_haze(leaving.rgb, surface, lit), leaving.a);
}

// The light that leaves a blended surface, and its alpha, from the light that would leave a solid one.
fn leaving_blended(surface: Surface, light: vec3f, lit: Lit, pixel: vec2f) -> vec4f {
    if (surface.flags & BLOCK_LIQUID) == 0u || surface.normal.y <= 0.5 {
        return vec4f(light, surface.albedo.a);
    }
    let water = liquid(surface, light, lit, pixel);
    return vec4f(select(water.rgb, light, (surface.flags & BLOCK_GLOWS) != 0u), water.a);
}

// ---- DRAW_PER_VERTEX: the same at a corner, whose light is its colour times `factor`, plus `added` ----

struct CornerShading {
    factor: vec3f,
    added: vec3f,
}

fn shade_corner(surface: Surface) -> CornerShading {
    let lit = illuminate(surface, sun_from_afar(surface));
    let haze = haze_share(surface, lit);
    return CornerShading(mottle(surface) * lit.light * (1.0 - haze), sky_light(normalize(surface.position)) * haze);
}

// ---- DRAW_FULL: also the other views, the overlay, the outline, the marker, and being under water ----

fn is_shown_as(surface: Surface, flags: u32) -> bool {
    return per_thread((view.flags & flags) != 0u, surface.position);
}

fn unlit(surface: Surface) -> vec4f {
    let line = saturate(1.0 - surface.edge);
    let wire = with_marker(mix(vec3f(0.008), 0.2 + level_color(surface.level), line), surface.position);
    let color = select(vec4f(wire, select(1.0, line, surface.albedo.a < 1.0)), surface.albedo, (view.flags & VIEW_ALBEDO) != 0u);
    return vec4f(for_target(color.rgb), color.a);
}

fn marked_albedo(surface: Surface) -> vec3f {
    var albedo = surface.albedo.rgb * mottle(surface);
    if is_shown_as(surface, VIEW_OVERLAY) && (surface.flags & BLOCK_IN_PROP) == 0u {
        albedo = with_overlay(albedo, surface);
    }
    if is_shown_as(surface, VIEW_LEVELS) {
        albedo = level_color(surface.level) * (0.55 + 0.8 * albedo.g);
    }
    return albedo;
}

// From the light that leaves a surface to its pixel.
fn seen_in_full(leaving: vec3f, surface: Surface, lit: Lit, pixel: vec2f) -> vec3f {
    let light = leaving * select(1.0, 0.06, is_outlined(surface));
    let seen = select(in_haze(light, surface, lit), through_water(light, surface.position), lighting.submerged > 0.0);
    return finish_pixel(with_marker(seen, surface.position), pixel);
}

fn shade_full(surface: Surface, pixel: vec2f) -> vec3f {
    if is_shown_as(surface, VIEW_ALBEDO | VIEW_WIREFRAME) {
        return unlit(surface).rgb;
    }
    let lit = illuminate_pixel(surface);
    return seen_in_full(marked_albedo(surface) * lit.light, surface, lit, pixel);
}

fn shade_blended(surface: Surface, pixel: vec2f) -> vec4f {
    if is_shown_as(surface, VIEW_ALBEDO | VIEW_WIREFRAME) {
        return unlit(surface);
    }
    let lit = illuminate_pixel(surface);
    let leaving = leaving_blended(surface, marked_albedo(surface) * lit.light, lit, pixel);
    return vec4f(seen_in_full(leaving.rgb, surface, lit, pixel), select(leaving.a, 1.0, is_outlined(surface)));
}
