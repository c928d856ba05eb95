// The quads of chunks. There is no vertex buffer: each vertex reads its own quad.
//
// `chunk.wgsl` or `prop.wgsl` says where the chunk is, by defining:
//
//   place(cell, within, instance)   a point in a block of the chunk, relative to the camera
//   turn(direction, instance)       a direction of the chunk, in the world
//   light_of(instance)              the chunk's light, for `light_at`
//   tints_of(instance)              its tints by place, for `place_tint`

@group(1) @binding(0) var<storage> quads: array<vec2u>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and occlusion.
    @location(0) position: vec4f,
    // Right and down across the face, in tiles.
    @location(1) st: vec2f,
    // The lowest and highest `st` of the quad.
    @location(2) @interpolate(flat) st_range: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    // Indexed by MATERIAL_FLAGS and so on.
    @location(4) @interpolate(flat) material: vec4u,
    @location(5) @interpolate(flat) normal: vec3f,
    // Within the chunk.
    @location(6) local: vec3f,
    // x is the chunk's light, and w its tints. y and z are the quad's lowest and highest corner as bytes;
    // the top byte of z is 1 if it looks along a positive axis.
    @location(7) @interpolate(flat) light: vec4u,
}

// Keeps `st` short of the next tile.
const TINY = 1.0 / 1024.0;

// Its lowest block.
fn quad_cell(quad: vec2u) -> vec3i {
    return vec3i(vec3u(quad_x(quad), quad_y(quad), quad_z(quad)));
}

// From 0 to 3, at corner `u + 2 * v`.
fn corner_occlusions(quad: vec2u) -> vec4u {
    return (vec4u(quad_occlusion(quad)) >> vec4u(0u, 2u, 4u, 6u)) & vec4u(3u);
}

// Sides stand upright, and on the top, north is up.
fn texture_position(face: u32, p: vec3f) -> vec2f {
    let s = select(p.x, p.z, face < 2u);
    let t = select(-p.y, select(-p.z, p.z, face == 3u), (face >> 1u) == 1u);
    return vec2f(select(s, -s, face == 1u || face == 4u), t);
}

// A corner's `light`, for a face whose light is read between two points of the chunk.
fn light_within(low: vec3i, high: vec3i, is_positive: bool, instance: Instance) -> vec4u {
    let bytes = vec3i(1, 1 << 8, 1 << 16);
    return vec4u(light_of(instance), u32(dot(low, bytes)), u32(dot(high, bytes)) | (u32(is_positive) << 24u), tints_of(instance));
}

// One of the four vertices of a quad or a facet. `wrapped` is the chunk's origin, modulo PERIOD.
fn quad_corner(quad: vec2u, index: u32, instance: Instance, wrapped: vec3i) -> Corner {
    let block = min(quad_block(quad), arrayLength(&blocks) - 1u);
    if HAS_FACETS && quad_is_facet(quad) {
        return facet_vertex(quad, block, index, instance, wrapped);
    }
    let face = quad_face(quad);
    let dark = corner_occlusions(quad);

    // Starting one corner later splits the quad along its other diagonal. The lighter is wanted.
    let side = corner_side(face, index + u32(dark.x + dark.w > dark.y + dark.z));
    let axis = face >> 1u;
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    let size = vec2i(vec2u(quad_extent_u(quad), quad_extent_v(quad))) + 1;
    // A face that looks along a positive axis is on the far side of its block.
    let low = quad_cell(quad) + axis_vector(axis) * i32(face & 1u);
    let high = low + u * size.x + v * size.y;
    let corner = low + u * size.x * i32(side.x) + v * size.y * i32(side.y);

    var position = place(corner, vec3f(0.0), instance);
    let normal = turn(face_normal(face), instance);
    var local = vec3f(corner);
    let is_blended = quad_layer(quad) == QUAD_LAYER_TRANSLUCENT;
    let is_in_prop = light_of(instance) >= LIGHT_KNOWN;
    if !is_blended || (face == 3u && !is_in_prop) {
        let outwards = vec2f(side) * 2.0 - 1.0;
        let grown = grow(position, normal, turn(vec3f(u) * outwards.x, instance), turn(vec3f(v) * outwards.y, instance));
        local += select(vec3f(0.0), grown - position, is_blended);
        position = grown;
    }

    let paint = blocks[block].paints[face];
    let a = texture_position(face, vec3f(wrapped + low));
    let b = texture_position(face, vec3f(wrapped + high));
    return Corner(
        to_clip_if_facing(position, place(low, vec3f(0.0), instance), normal),
        vec4f(position, f32(dark[side.x + 2u * side.y]) / 3.0),
        texture_position(face, vec3f(wrapped + corner)),
        vec4f(min(a, b), max(a, b) - TINY),
        paint_color(paint),
        material_of(paint, 0u, u32(2 * (wrapped + low)[axis])),
        normal,
        local,
        light_within(low, high, (face & 1u) != 0u, instance),
    );
}

fn light_position(in: Corner) -> vec3f {
    // The light must be read a little inside the quad and its block, or it could be that beyond a wall.
    let high = unpack4x8unorm(in.light.z) * 255.0;
    let low = unpack4x8unorm(in.light.y).xyz * 255.0;
    let inside = clamp(in.local, low + 0.004, max(high.xyz, low + 0.008) - 0.004);
    return inside - select(vec3f(0.0), vec3f(0.008 * high.w), high.xyz == low);
}

fn is_outside(in: Corner) -> bool {
    let is_level_quad = in.normal.y > 0.5 && (in.material[MATERIAL_FLAGS] & (BLOCK_FACET | BLOCK_IN_PROP)) == 0u;
    let origin = round(in.position.xyz + view.eye - in.local);
    let low = origin + round(unpack4x8unorm(in.light.y).xyz * 255.0);
    let high = origin + round(unpack4x8unorm(in.light.z).xyz * 255.0);
    return is_level_quad && ray_misses(in.clip.xy, low, high.xz);
}

fn surface(in: Corner) -> Surface {
    // Taken before the coordinates wrap, or each repeat of the tile would show as a line.
    let dx = dpdx(in.st);
    let dy = dpdy(in.st);
    let edge = pixels_to_edge(min(in.st - in.st_range.xy, in.st_range.zw - in.st), abs(dx) + abs(dy));
    let spread = fwidth(in.position.xz);
    // With MSAA, a pixel's centre may be outside the quad.
    let st = clamp(in.st, in.st_range.xy, in.st_range.zw);
    let albedo = in.color * painted(in.material, st, dx, dy, place_tint(in.material, in.light.w, in.local.xz));

    let local = light_position(in);
    let light = light_at(in.light.x, local);
    // Only the modules for translucent quads can meet water.
    var depth = 0.0;
    if SORTED {
        depth = depth_at(in.light.x, local.xz);
    }
    return Surface(albedo, in.position.xyz, in.normal, in.position.w, in.material[MATERIAL_FLAGS], 0.0, edge, spread, light, depth);
}
