// The faces of far columns, whose bits are laid out in the mesher's `far_mesh.rs`.

@group(1) @binding(0) var<storage> quads: array<vec2u>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and occlusion or a liquid's depth.
    @location(0) position: vec4f,
    // From 0 to 1 across the quad.
    @location(1) across: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
    // The normal that lights it, and the tile's level.
    @location(3) @interpolate(flat) normal: vec4f,
}

fn corner(index: u32, instance: Instance) -> Corner {
    let which = quad_and_corner(index, instance);
    let quad = quads[instance.run.x + which.x];
    let liquid = is_translucent(instance);
    let spacing = 1 << level_of(instance);
    let face = (quad.x >> 12u) & 7u;
    let axis = face >> 1u;
    let extent = i32(quad.y >> 24u) + 1;
    let detail = (quad.y >> 16u) & 255u;

    // A top covers `extent` columns along x. A side is one column wide and `extent` blocks tall.
    let size = select(vec3i(spacing, extent, spacing), vec3i(extent * spacing, 0, spacing), axis == 1u);
    let cell = vec3i(i32(quad.x & 63u) * spacing, i32(quad.x >> 15u), i32((quad.x >> 6u) & 63u) * spacing);
    let side = corner_side(face, which.y);
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    let point = cell + size * (axis_vector(axis) * i32(face & 1u) + u * i32(side.x) + v * i32(side.y));
    var position = vec3f(instance.origin.xyz + point) - view.eye;

    let srgb = vec3f((vec3u(quad.y) >> vec3u(11u, 5u, 0u)) & vec3u(31u, 63u, 31u)) / vec3f(31.0, 63.0, 31.0);
    var color = vec4f(decode_srgb(srgb), f32(detail >> 4u) / 15.0);
    var normal = face_normal(face);
    var occlusion = f32(detail & 15u);
    if !liquid {
        let outwards = vec2f(side) * 2.0 - 1.0;
        position = grow(position, normal, vec3f(u) * outwards.x, vec3f(v) * outwards.y);
        color.a = 1.0;

        // With distance, the lie of the land takes over from the column's own face. The occlusion
        // is the mean that a staircase of real blocks has on that slope.
        let lean = (vec2f(f32(detail & 15u), f32(detail >> 4u)) - 8.0) / 7.0;
        let land = vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y);
        let distance = length(position);
        let blend = select(0.9 * smoothstep(8.3, 11.0, log2(distance + 1.0)), 0.0, face == 2u);
        let slope = length(lean);
        occlusion = mix(select(0.33, 0.33 * slope, axis == 1u), 0.4 * slope, blend);
        normal = normalize(mix(normal, land, blend));
    }
    return Corner(to_clip_if_facing(position, position, face_normal(face)), vec4f(position, occlusion), vec2f(side), color, vec4f(normal, f32(level_of(instance))));
}

fn surface(in: Corner) -> Surface {
    let edge = pixels_to_edge(min(in.across, 1.0 - in.across), fwidth(in.across));
    let flags = select(TEXTURED, LIQUID, in.color.a < 1.0);
    return Surface(in.color, in.position.xyz, in.normal.xyz, select(in.position.w, 0.0, flags == LIQUID), flags, in.normal.w, edge, fwidth(in.position.xz), OPEN_SKY, in.position.w);
}
