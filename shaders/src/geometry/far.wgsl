// The faces of far columns. Each vertex reads its own quad.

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
    // Its lowest corner, from the camera's block, and its length along x if it is a liquid's surface, or else 0.
    @location(4) @interpolate(flat) bounds: vec4f,
    // For `far_light`.
    @location(5) @interpolate(flat) light: u32,
}

fn corner(index: u32, instance: Instance) -> Corner {
    let meshlet = meshlet_of(instance);
    let which = quad_vertex(index, meshlet);
    let quad = quads[meshlet.first_item + which.quad];
    let is_liquid = instance_is_translucent(meshlet.tag);
    let level = instance_level(meshlet.tag);
    let spacing = 1 << level;
    let face = far_quad_face(quad);
    let axis = face >> 1u;
    let extent = i32(far_quad_extent(quad)) + 1;

    // A top covers `extent` columns along x. A side is one column wide and `extent` blocks tall.
    let size = select(vec3i(spacing, extent, spacing), vec3i(extent * spacing, 0, spacing), axis == 1u);
    let cell = vec3i(i32(far_quad_x(quad)) * spacing, i32(far_quad_y(quad)), i32(far_quad_z(quad)) * spacing);
    let side = corner_side(face, which.corner);
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    let point = cell + size * (axis_vector(axis) * i32(face & 1u) + u * i32(side.x) + v * i32(side.y));
    var position = vec3f(meshlet.origin + point) - view.eye;

    let srgb = vec3f(vec3u(far_quad_red(quad), far_quad_green(quad), far_quad_blue(quad))) / vec3f(31.0, 63.0, 31.0);
    var color = vec4f(decode_srgb(srgb), f32(far_quad_alpha(quad)) / 15.0);
    var normal = face_normal(face);
    var occlusion_or_depth = f32(far_quad_depth(quad));
    let is_surface = is_liquid && face == 3u;
    if !is_liquid || is_surface {
        let outwards = vec2f(side) * 2.0 - 1.0;
        position = grow(position, normal, vec3f(u) * outwards.x, vec3f(v) * outwards.y);
    }
    if !is_liquid {
        color.a = 1.0;

        // With distance, the lie of the land takes over from the column's own face. The occlusion
        // is the mean that a staircase of real blocks has on that slope.
        let lean = (vec2f(f32(far_quad_slope_x(quad)), f32(far_quad_slope_z(quad))) - 8.0) / 7.0;
        let land = vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y);
        let distance = length(position);
        let blend = select(0.9 * smoothstep(8.3, 11.0, log2(distance + 1.0)), 0.0, face == 2u);
        let slope = length(lean);
        occlusion_or_depth = mix(select(0.33, 0.33 * slope, axis == 1u), 0.4 * slope, blend);
        normal = normalize(mix(normal, land, blend));
    }
    let clip = to_clip_if_facing(position, position, face_normal(face));
    let light = select(2u * (meshlet.light - 1u) + which.quad + 1u, 0u, meshlet.light == 0u);
    let bounds = vec4f(vec3f(meshlet.origin + cell), select(0.0, f32(size.x), is_surface));
    return Corner(clip, vec4f(position, occlusion_or_depth), vec2f(side), color, vec4f(normal, f32(level)), bounds, light);
}

fn is_outside(in: Corner) -> bool {
    let size = vec2f(in.bounds.w, f32(1u << u32(in.normal.w)));
    return size.x > 0.0 && ray_misses(in.clip.xy, in.bounds.xyz, in.bounds.xz + size);
}

fn surface(in: Corner) -> Surface {
    let edge = pixels_to_edge(min(in.across, 1.0 - in.across), fwidth(in.across));
    let flags = select(BLOCK_TEXTURED, BLOCK_LIQUID, in.color.a < 1.0);
    let occlusion = select(in.position.w, 0.0, flags == BLOCK_LIQUID);
    let depth = in.position.w;
    let level = in.normal.w;
    return Surface(in.color, in.position.xyz, in.normal.xyz, occlusion, flags, level, edge, fwidth(in.position.xz), far_light(in.light), depth);
}
