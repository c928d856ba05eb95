// The quads of chunks. There is no vertex buffer: each vertex reads its own quad.
//
// `chunk.wgsl` or `prop.wgsl` says where the chunk is, by defining:
//
//   place(cell, within, instance, cell_bits)    a point in a block of the chunk, relative to the camera
//   turn(direction, instance)                   a direction of the chunk, in the world
//   grow_quad(position, face, side, instance)   a corner, moved outwards to close gaps
//   light_of(instance)                          the chunk's light, for `light_at`
//   tints_of(instance)                          its tints by place, for `place_tint`

@group(1) @binding(0) var<storage> quads: array<vec2u>;

// A driver drops what a fragment shader does not read. That of plain cubes reads 15 of these values.
struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and occlusion.
    @location(0) position: vec4f,
    // Within the chunk.
    @location(1) local: vec3f,
    // Read with `unpack_color`.
    @location(2) @interpolate(flat) color: vec2u,
    // Indexed by MATERIAL_FLAGS and so on.
    @location(3) @interpolate(flat) material: vec4u,
    // Indexed by SPAN_LOW and so on.
    @location(4) @interpolate(flat) span: vec4u,
    // Right and down across the face, in tiles. A cube's shader finds this and the next two from its face.
    @location(5) st: vec2f,
    // The lowest and highest `st` of the quad.
    @location(6) @interpolate(flat) st_range: vec4f,
    @location(7) @interpolate(flat) normal: vec3f,
}

// The lowest corner of the box in which a face's light is read, for `unpack_bytes`; over that, its direction.
const SPAN_LOW = 0;
// The highest corner.
const SPAN_HIGH = 1;
// The chunk's light, and its tints.
const SPAN_LIGHT = 2;
const SPAN_TINTS = 3;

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

fn span_of(low: vec3i, high: vec3i, face: u32, instance: Instance) -> vec4u {
    return vec4u(pack_bytes(low) | (face << 24u), pack_bytes(high), light_of(instance), tints_of(instance));
}

fn face_of(in: Corner) -> u32 {
    return in.span[SPAN_LOW] >> 24u;
}

// Differs from chunk to chunk and from plane to plane, and repeats after PERIOD.
fn seed_of(origin: vec3i, plane: u32) -> u32 {
    return plane | (pack_bytes((origin & vec3i(PERIOD - 1)) >> vec3u(6u)) << 8u);
}

fn block_of(quad: vec2u) -> u32 {
    return min(quad_block(quad), arrayLength(&blocks) - 1u);
}

// One of the four vertices of a quad or a facet. `origin` is the chunk's, and `cell_bits` is for `snapped`.
fn quad_corner(quad: vec2u, index: u32, instance: Instance, origin: vec3i, cell_bits: u32) -> Corner {
    if HAS_FACETS && quad_is_facet(quad) {
        return facet_vertex(quad, block_of(quad), index, instance, origin);
    }
    let face = quad_face(quad);
    let axis = face >> 1u;
    let dark = corner_occlusions(quad);
    // Starting one corner later splits the quad along its other diagonal. The lighter is wanted.
    let side = corner_side(face, index + u32(dark.x + dark.w > dark.y + dark.z));
    let occlusion = (quad_occlusion(quad) >> (2u * side.x + 4u * side.y)) & 3u;

    let size = vec2i(vec2u(quad_extent_u(quad), quad_extent_v(quad))) + 1;
    let reach = select(vec2i(0), size, side == vec2u(1u));
    // A face that looks along a positive axis is on the far side of its block.
    let low = quad_cell(quad) + vec3i(vec3u(face) == vec3u(1u, 3u, 5u));
    let high = low + from_face_space(axis, size.x, size.y, 0);
    let corner = low + from_face_space(axis, reach.x, reach.y, 0);

    let on_plane = place(corner, vec3f(0.0), instance, cell_bits);
    var position = grow_quad(on_plane, face, side, instance);
    var local = vec3f(corner);
    // Of what is blended, only the level quads of the world grow; see `ray_misses`.
    if HAS_FACETS {
        let is_blended = quad_layer(quad) == QUAD_LAYER_TRANSLUCENT;
        position = select(position, on_plane, is_blended && (face != 3u || light_of(instance) >= LIGHT_KNOWN));
        local += select(vec3f(0.0), position - on_plane, is_blended);
    }

    let normal = turn(face_normal(face), instance);
    let paint = blocks[block_of(quad)].paints[face];
    let a = texture_position(face, vec3f(low));
    let b = texture_position(face, vec3f(high));
    return Corner(
        to_clip_if_facing(position, place(low, vec3f(0.0), instance, cell_bits), normal),
        vec4f(position, f32(occlusion) / 3.0),
        local,
        paint.color,
        material_of(paint, 0u, seed_of(origin, u32(select(select(low.z, low.y, axis == 1u), low.x, axis == 0u)))),
        span_of(low, high, face, instance),
        texture_position(face, vec3f(corner)),
        vec4f(min(a, b), max(a, b) - TINY),
        normal,
    );
}

// The light must be read a little inside the quad and its block, or it could be that beyond a wall. With
// MSAA, a pixel's centre may even be outside the quad.
fn position_inside(in: Corner) -> vec3f {
    let low = unpack_bytes(in.span[SPAN_LOW]);
    let high = unpack_bytes(in.span[SPAN_HIGH]);
    let inside = min(max(in.local, low + TINY), high - TINY);
    // Along its normal a quad has no thickness, and that has put the point on its negative side.
    return inside + select(vec3f(0.0), vec3f(2.0 * TINY), (vec3u(face_of(in)) == vec3u(0u, 2u, 4u)) & (low == high));
}

fn is_outside(in: Corner) -> bool {
    let is_level_quad = in.normal.y > 0.5 && (in.material[MATERIAL_FLAGS] & (BLOCK_FACET | BLOCK_IN_PROP)) == 0u;
    let origin = round(in.position.xyz + view.eye - in.local);
    let low = origin + unpack_bytes(in.span[SPAN_LOW]);
    let high = origin + unpack_bytes(in.span[SPAN_HIGH]);
    return is_level_quad && ray_misses(in.clip.xy, low, high.xz);
}

fn surface(in: Corner, variant: u32) -> Surface {
    let face = face_of(in);
    let inside = position_inside(in);
    var unwrapped = texture_position(face, in.local);
    var st = texture_position(face, inside);
    var normal = face_normal(face);
    if HAS_FACETS {
        unwrapped = in.st;
        st = clamp(in.st, in.st_range.xy, in.st_range.zw);
        normal = in.normal;
    }
    // Taken before the coordinates wrap, or each repeat of the tile would show as a line.
    let dx = dpdx(unwrapped);
    let dy = dpdy(unwrapped);
    let edge = pixels_to_edge(min(unwrapped - in.st_range.xy, in.st_range.zw - unwrapped), abs(dx) + abs(dy));
    let spread = fwidth(in.position.xz);

    var texel: vec4f;
    if variant == DRAW_PLAIN {
        texel = painted_plainly(in.material, st, dx, dy);
    } else {
        texel = painted(in.material, st, dx, dy, place_tint(in.material, in.span[SPAN_TINTS], in.local.xz));
    }
    // Only the modules for translucent quads can meet water.
    var depth = 0.0;
    if SORTED {
        depth = depth_at(in.span[SPAN_LIGHT], inside.xz);
    }
    let light = light_at(in.span[SPAN_LIGHT], inside, face, !HAS_FACETS || (in.material[MATERIAL_FLAGS] & BLOCK_FACET) == 0u);
    return Surface(unpack_color(in.color) * texel, in.position.xyz, normal, in.position.w, in.material[MATERIAL_FLAGS], 0.0, edge, spread, light, depth);
}
