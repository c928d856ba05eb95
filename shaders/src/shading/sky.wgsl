// One triangle over the whole view, behind everything: sun, moon, stars and clouds.

struct SkyCorner {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn color_vertex(@builtin(vertex_index) index: u32) -> SkyCorner {
    let xy = vec2f(f32(index >> 1u), f32(index & 1u)) * 4.0 - 1.0;
    let point = view.from_clip * vec4f(xy, 0.5, 1.0);
    return SkyCorner(vec4f(xy, view.far_depth, 1.0), point.xyz / point.w);
}

// At most one in each cell of a lattice round the camera, about a pixel wide.
fn stars(direction: vec3f) -> f32 {
    let cell = floor(direction * 90.0);
    let mixed = dot(bitcast<vec3u>(vec3i(cell)), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    let dice = unpack4x8unorm((mixed ^ (mixed >> 15u)) * 0x27d4eb2du);
    let pixels = distance(normalize(cell + 0.25 + 0.5 * dice.xyz), direction) / max(view.pixel, 6e-4);
    return pow(dice.w, 60.0) * saturate(1.2 - pixels);
}

// The banks that cast shadows, frayed by noise. Their side towards the sun is the brighter.
fn with_clouds(sky: vec3f, direction: vec3f) -> vec3f {
    const REPEAT = i32(cuesta_cloud_period);
    let place = cuesta_cloud_place(vec3f(0.0), direction);
    let banks = cuesta_cloud_banks(place);
    let billows = 0.24 * value_noise(place, 256, REPEAT) + 0.15 * value_noise(place + 37.0, 128, REPEAT);
    let wisps = 0.085 * value_noise(place + 11.0, 64, REPEAT) + 0.05 * value_noise(place + 5.0, 32, REPEAT) + 0.025 * value_noise(place, 16, REPEAT);
    let thickness = banks + billows + wisps - view.cloud_threshold;
    let sunward = cuesta_cloud_banks(place + 90.0 * normalize(lighting.to_sun.xz + 1e-4));
    let shade = 0.2 + 0.8 * smoothstep(-0.3, 1.0, 0.85 + 1.5 * (banks - sunward) + 1.1 * billows + 1.5 * wisps - 1.05 * thickness);
    let color = (0.55 + 0.2 * shade) * lighting.horizon + 0.2 * lighting.zenith + (0.42 * lighting.sunlight + 0.4 * lighting.glow) * (0.08 + shade);
    return mix(sky, color, 0.92 * smoothstep(-0.08, 0.34, thickness) * smoothstep(0.015, 0.16, direction.y));
}

@fragment
fn opaque(in: SkyCorner) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let along = dot(direction, lighting.sun);
    let discs = smoothstep(0.99975, 0.99985, along) * vec3f(16.0, 9.0, 3.0) + smoothstep(0.9997, 0.99976, -along) * lighting.night * vec3f(0.8, 0.85, 0.9);
    // Water has its own glint of the sun.
    let heavens = (discs + 0.5 * lighting.night * stars(direction)) * smoothstep(0.0, 0.02, direction.y) * f32(!is_mirrored());
    let light = with_clouds(sky_light(direction) + heavens, direction);
    let seen = select(light, through_water(light, direction * 1e6), lighting.submerged > 0.0);
    return vec4f(finish_pixel(with_marker(seen, direction), in.clip.xy), 1.0);
}

@fragment
fn opaque_motion(in: SkyCorner) -> @location(0) vec4f {
    // It is infinitely far away. An orthographic camera's does not move.
    return select(motion_to(in.clip.xy, vec4f(in.ray, 0.0)), vec4f(0.0, 0.0, 0.0, 1.0), is_orthographic());
}
