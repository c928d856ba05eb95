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
    // For `far_light`; and its length along z.
    @location(5) @interpolate(flat) light_and_length: vec2u,
}

fn corner(index: u32, instance: Instance) -> Corner {
    return corner_in_grid(index, instance, 0u);
}

// `cell_bits` is for `snapped`.
fn corner_in_grid(index: u32, instance: Instance, cell_bits: u32) -> Corner {
    let meshlet = meshlet_of(instance);
    let which = quad_vertex(index, meshlet);
    let quad = quads[meshlet.first_item + which.quad];
    let is_liquid = instance_is_translucent(meshlet.tag);
    let level = instance_level(meshlet.tag);
    let spacing = 1 << level;
    let is_deep_rows = far_quad_face(quad) == FAR_QUAD_DEEP_ROWS;
    let face = select(far_quad_face(quad), 3u, is_deep_rows);
    let rows = select(1u, 1u + far_quad_depth(quad) + 16u * far_quad_depth_quarters(quad), is_deep_rows);
    let axis = face >> 1u;

    // A top covers a run of columns along x. A side is one column wide, and its extent is in blocks.
    let run = i32(far_quad_run(quad) + 1u) << level;
    let size = select(vec3i(spacing, i32(far_quad_extent(quad)) + 1, spacing), vec3i(run, 0, i32(rows << level)), axis == 1u);
    let cell = vec3i(vec3u(far_quad_x(quad) << level, far_quad_y(quad), far_quad_z(quad) << level));
    let side = vec2i(corner_side(face, which.corner));
    let point = cell + size * from_face_space(axis, side.x, side.y, i32(face & 1u));
    var position = vec3f(snapped(meshlet.origin + point, cell_bits)) - view.eye;

    let srgb = vec3f(vec3u(far_quad_red(quad), far_quad_green(quad), far_quad_blue(quad))) / vec3f(31.0, 63.0, 31.0);
    var color = vec4f(roughly_decode_srgb(srgb), f32(far_quad_alpha(quad)) / 15.0);
    var normal = face_normal(face);
    let is_surface = is_liquid && face == 3u;
    var occlusion_or_depth = f32(far_quad_depth(quad)) + select(0.0, 0.25 * f32(far_quad_depth_quarters(quad)), is_surface);
    occlusion_or_depth = select(occlusion_or_depth, 15.0, is_deep_rows);
    if !is_liquid || is_surface {
        position = grow_square(position, normal, vec3f(from_face_space(axis, 2 * side.x - 1, 2 * side.y - 1, 0)));
    }
    if !is_liquid {
        color.a = 1.0;

        // The lie of the land takes over from the column's own face: with distance, and sooner on a low
        // step. The occlusion is the mean that a staircase of real blocks has on that slope.
        let lean = (vec2f(f32(far_quad_slope_x(quad)), f32(far_quad_slope_z(quad))) - 8.0) / 7.0;
        let land = vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y);
        let by_distance = 0.9 * smoothstep(4.2, 6.7, sqrt(sqrt(length(position))));
        let by_height = select(0.85, 0.5, face == 3u) * saturate(1.5 - 0.5 * f32(size.y) / f32(spacing)) * smoothstep(0.1, 0.35, pixel_at(position) / f32(spacing));
        let blend = select(max(by_distance, by_height), 0.0, face == 2u);
        let slope = length(lean);
        occlusion_or_depth = mix(select(0.33, 0.33 * slope, axis == 1u), 0.4 * slope, blend);
        normal = normalize(mix(normal, land, blend));
    }
    let clip = clip_at_mirror(to_clip_if_facing(position, position, face_normal(face)), position, face_normal(face));
    let light = select(2u * (meshlet.light - 1u) + which.quad + 1u, 0u, meshlet.light == 0u);
    let bounds = vec4f(vec3f(meshlet.origin + cell), select(0.0, f32(size.x), is_surface));
    return Corner(clip, vec4f(position, occlusion_or_depth), vec2f(side), color, vec4f(normal, f32(level)), bounds, vec2u(light, u32(size.z)));
}

fn is_outside_surface(pixel: vec2f, bounds: vec4f, length: f32) -> bool {
    return bounds.w > 0.0 && ray_misses(pixel, bounds.xyz, bounds.xz + vec2f(bounds.w, length));
}

fn is_outside(in: Corner) -> bool {
    return is_outside_surface(in.clip.xy, in.bounds, f32(in.light_and_length.y));
}

fn surface(in: Corner, variant: u32) -> Surface {
    let edge = pixels_to_edge(min(in.across, 1.0 - in.across), fwidth(in.across));
    let flags = select(BLOCK_TEXTURED, BLOCK_LIQUID, in.color.a < 1.0);
    let occlusion = select(in.position.w, 0.0, flags == BLOCK_LIQUID);
    let depth = in.position.w;
    let level = in.normal.w;
    return Surface(in.color, in.position.xyz, in.normal.xyz, occlusion, flags, level, edge, fwidth(in.position.xz), far_light(in.light_and_length.x), depth);
}

// For a far shadow map.
@vertex
fn silhouette_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> @builtin(position) vec4f {
    return corner_in_grid(index, instance, push.cell_bits).clip;
}

// ---- The DRAW_PER_VERTEX variant: see `chunk_from_afar.wgsl` ----

struct LitCorner {
    @invariant @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec3f,
}

@vertex
fn lit_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> LitCorner {
    let in = corner_in_grid(index, instance, own_cell_bits(instance));
    let point = Surface(in.color, in.position.xyz, in.normal.xyz, in.position.w, BLOCK_TEXTURED, in.normal.w, 0.0, vec2f(0.0), far_light(in.light_and_length.x), 0.0);
    let shading = shade_corner(point);
    return LitCorner(in.clip, finish_corner(shading.factor * in.color.rgb + shading.added));
}

@fragment
fn lit_opaque(in: LitCorner) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}

// The shallows of a sea are many small quads too, and cost far more for each pixel.
struct LitLiquidCorner {
    @invariant @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    // As in `Corner`.
    @location(1) @interpolate(flat) bounds: vec4f,
    @location(2) @interpolate(flat) length: f32,
}

@vertex
fn lit_liquid_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> LitLiquidCorner {
    let in = corner(index, instance);
    let position = in.position.xyz;
    let slant = max(abs(select(normalize(position), view.ahead, is_orthographic()).y), 1e-3);
    let spread = vec2f(1.0, 1.0 / slant) * pixel_at(position);
    let point = Surface(in.color, position, in.normal.xyz, 0.0, BLOCK_LIQUID, in.normal.w, 0.0, spread, far_light(in.light_and_length.x), in.position.w);
    let seen = seen_plainly_blended(point, (0.5 + 0.5 * in.clip.xy / in.clip.w) * vec2f(view.size));
    return LitLiquidCorner(in.clip, vec4f(finish_corner(seen.rgb), seen.a), in.bounds, f32(in.light_and_length.y));
}

@fragment
fn lit_translucent(in: LitLiquidCorner) -> @location(0) vec4f {
    if is_outside_surface(in.clip.xy, in.bounds, in.length) {
        discard;
    }
    return in.color;
}
