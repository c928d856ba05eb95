// The surface of a liquid: the colour of its depth, and the land and the sky in its ripples.

// The slope of a few waves. Each has a whole number of crests in PERIOD, and fades out before it is
// too fine for the pixels.
fn ripples(xz: vec2f, per_pixel: f32) -> vec2f {
    var slope = vec2f(0.0);
    var crests = vec2f(23.0, 9.0);
    var place = xz;
    for (var i = 0; i < 6; i++) {
        let wave = crests * (6.2831853 / f32(PERIOD));
        let strength = 1.0 - smoothstep(0.3, 1.5, per_pixel * length(wave));
        if strength == 0.0 {
            break;
        }
        let turns = (dot(wave, place) + view.seconds * 1.7 * sqrt(length(wave))) / 6.2831853;
        slope += normalize(wave) * cuesta_wave(turns + 0.25) * 0.032 * strength;
        // Each bends the next, so they never fall into step.
        place += cuesta_wave(turns) * 0.9 * wave.yx / dot(wave, wave);
        crests = round(mat2x2f(-1.1, 1.3, -1.3, -1.1) * crests);
    }
    return slope;
}

// What a surface mirrors. One level of water has a picture from a camera under it, and any other only the sky.
fn mirrored_light(surface: Surface, bounced: vec3f, slope: vec2f, pixel: vec2f) -> vec3f {
    // Ripples bend the picture. Those that are too fine to draw smear it, mostly up and down.
    let bend = vec2f(0.06, 0.22) * (view.to_clip * vec4f(slope.x, 0.0, slope.y, 0.0)).xw;
    let row = pixel.y / f32(view.size.y);
    let waver = cuesta_wave(131.0 * row + 0.4 * cuesta_wave(37.0 * row + 9.0 * pixel.x / f32(view.size.x) + 0.2 * view.seconds));
    let place = vec2f(pixel.x / f32(view.size.x) + bend.x + 0.0016 * waver, 1.0 - row - bend.y);
    var image = vec4f(0.0);
    for (var i = 0; i < 4; i++) {
        let offset = vec2f(0.002 * f32(1 - (i & 1) * 2), 0.0065 * (f32(i) - 1.5));
        image += 0.25 * textureSampleLevel(reflection, atlas_sampler, place + offset, 0.0);
    }
    let is_mirror = ((view.flags & VIEW_HAS_REFLECTION) != 0u) & (abs(surface.position.y - view.mirror_y) < 0.6 + 0.7 * surface.level);
    let sky = sky_light(bounced);
    return select(sky, image.rgb + sky * (1.0 - image.a), is_mirror);
}

// `light` is the liquid's own lit colour.
fn liquid(surface: Surface, light: vec3f, lit: Lit, pixel: vec2f) -> vec4f {
    let ray = select(normalize(surface.position), view.ahead, is_orthographic());
    let deep = 1.0 - exp(-0.2 * surface.depth);
    let body = light * mix(vec3f(2.6, 2.5, 1.5), vec3f(0.5, 0.55, 0.7), deep);
    // At a slant, the eye looks through more of it.
    let cover = 1.0 - pow(1.0 - 0.98 * surface.albedo.a, 0.2 * (surface.depth + 0.4) / (0.45 + 0.55 * abs(ray.y)));

    let per_pixel = length(surface.spread);
    let slope = ripples(wrapped_xz(surface.position), per_pixel);
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    var bounced = reflect(ray, normal);
    // Waves that are too fine to draw still tilt the water towards the eye, and spread the sun's glint.
    let rough = smoothstep(0.05, 2.0, per_pixel);
    bounced = normalize(vec3f(bounced.x, abs(bounced.y) + 0.1 * rough, bounced.z));
    let mirror = 0.025 + mix(0.75, 0.58, rough) * pow(saturate(1.0 + dot(ray, normal)), 5.5);
    // The glint is a narrow path towards the sun, broken up by waves of every size.
    let miss = bounced - lighting.to_sun;
    let aside = dot(miss.xz, vec2f(-ray.z, ray.x));
    let xz = wrapped_xz(surface.position);
    let glitter = 1.0 + 0.9 * value_noise(xz, 2, PERIOD) * (1.0 - smoothstep(1.0, 4.0, per_pixel)) + 0.6 * value_noise(xz, 8, PERIOD) * (1.0 - smoothstep(4.0, 16.0, per_pixel));
    let glint = exp(-(dot(miss, miss) + 4.0 * rough * aside * aside) * mix(400.0, 22.0, sqrt(rough))) * mix(2.5, 0.3, sqrt(rough)) * max(glitter, 0.0) * lit.sun;
    let alpha = mix(cover, 1.0, saturate(mirror + glint));
    return vec4f((body * cover * (1.0 - mirror) + mirrored_light(surface, bounced, slope, pixel) * mirror * lit.sky + lighting.sunlight * glint) / alpha, alpha);
}
