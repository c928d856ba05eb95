// The quads of chunks. There is no vertex buffer: each vertex reads its own quad.
//
// `chunk.wgsl` or `prop.wgsl` says where the chunk is, by defining:
//
//   place(halves, instance)      a point of the chunk, in half blocks, relative to the camera
//   turn(direction, instance)    a direction of the chunk, in the world
//   light_of(instance)           the chunk's light, for `light_at`

@group(1) @binding(0) var<storage> quads: array<vec2u>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and occlusion.
    @location(0) position: vec4f,
    // Right and down across the face, in blocks.
    @location(1) st: vec2f,
    // The lowest and highest `st` of the quad.
    @location(2) @interpolate(flat) st_range: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    // Indexed by the constants below.
    @location(4) @interpolate(flat) material: vec4u,
    @location(5) @interpolate(flat) normal: vec3f,
    // Within the chunk.
    @location(6) local: vec3f,
    // x is the chunk's light. y and z are the quad's lowest and highest corner as bytes, in half
    // blocks; the top byte of z is 1 if it looks along a positive axis.
    @location(7) @interpolate(flat) light: vec3u,
}

const MATERIAL_TILE = 0;
const MATERIAL_FLAGS = 1;
const MATERIAL_SYMMETRIES = 2;
// The quad's coordinate along its normal, which seeds the choice of symmetry.
const MATERIAL_PLANE = 3;

// A quad or a facet, unpacked.
struct Rectangle {
    // Its lowest block.
    cell: vec3i,
    // Its lowest corner, and its size along u and v, in half blocks.
    low: vec3i,
    size: vec2i,
    // From 0 to 3, at corner `u + 2 * v`.
    occlusion: vec4u,
}

fn unpack_rectangle(quad: vec2u) -> Rectangle {
    let is_facet = quad_is_facet(quad);
    let face = quad_face(quad);
    let cell = vec3i(vec3u(quad_x(quad), quad_y(quad), quad_z(quad)));
    let octant = vec3i(cube_corner(select(0u, facet_octant(quad), is_facet)));
    // A face that looks along a positive axis is on the far side of its block, or of its octant.
    let to_far_side = axis_vector(face >> 1u) * i32(face & 1u) * select(2, 1, is_facet);
    let quad_size = 2 * (vec2i(vec2u(quad_extent_u(quad), quad_extent_v(quad))) + 1);
    let facet_size = 2 - vec2i(vec2(facet_is_half_u(quad), facet_is_half_v(quad)));
    let occlusion = (vec4u(select(quad_occlusion(quad), 0u, is_facet)) >> vec4u(0u, 2u, 4u, 6u)) & vec4u(3u);
    return Rectangle(cell, 2 * cell + octant + to_far_side, select(quad_size, facet_size, is_facet), occlusion);
}

// A corner of a plant's facet, which lies along a diagonal of its block. `y` is in half blocks.
fn crossed_position(cell: vec3i, y: i32, axis: u32, side: vec2u, instance: Instance) -> vec3f {
    let along = f32(select(side.x, side.y, axis == 0u));
    let diagonal = 0.15 + 0.7 * vec2f(along, select(1.0 - along, along, axis == 0u));
    let foot = vec3i(2 * cell.x, y, 2 * cell.z);
    return mix(place(foot, instance), place(foot + vec3i(2, 0, 0), instance), diagonal.x)
        + (place(foot + vec3i(0, 0, 2), instance) - place(foot, instance)) * diagonal.y;
}

// The tile that a block's face shows at this moment of its animation.
fn current_tile(texture: u32) -> u32 {
    let frame = u32(view.seconds * f32(block_face_rate(texture))) % max(block_face_frames(texture), 1u);
    return block_face_tile(texture) + frame;
}

// Sides stand upright, and on the top, north is up.
fn texture_position(face: u32, p: vec3f) -> vec2f {
    let s = select(p.x, p.z, face < 2u);
    let t = select(-p.y, select(-p.z, p.z, face == 3u), (face >> 1u) == 1u);
    return vec2f(select(s, -s, face == 1u || face == 4u), t);
}

// One of a quad's four vertices. `wrapped` is the chunk's origin, modulo PERIOD.
fn quad_corner(quad: vec2u, index: u32, instance: Instance, wrapped: vec3i) -> Corner {
    let rectangle = unpack_rectangle(quad);
    let block = min(quad_block(quad), arrayLength(&blocks) - 1u);
    let face = quad_face(quad);
    let dark = rectangle.occlusion;

    // Starting one corner later splits the quad along its other diagonal. The lighter is wanted.
    let side = corner_side(face, index + u32(dark.x + dark.w > dark.y + dark.z));
    let axis = face >> 1u;
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    // From here on, lengths are in half blocks.
    let halves = rectangle.size;
    let low = rectangle.low;
    let corner = low + u * halves.x * i32(side.x) + v * halves.y * i32(side.y);
    let outwards = vec2f(side) * 2.0 - 1.0;
    let along_u = vec3f(u) * outwards.x;
    let along_v = vec3f(v) * outwards.y;

    var position = place(corner, instance);
    var normal = turn(face_normal(face), instance);
    if quad_layer(quad) != QUAD_LAYER_TRANSLUCENT {
        position = grow(position, normal, turn(along_u, instance), turn(along_v, instance));
    }
    var clip = to_clip_if_facing(position, place(low, instance), normal);
    if quad_is_facet(quad) && facet_is_crossed(quad) {
        position = crossed_position(rectangle.cell, corner.y, axis, side, instance);
        clip = view.to_clip * vec4f(position, 1.0);
        // A plant is lit like the ground that it grows in.
        normal = turn(vec3f(0.0, 1.0, 0.0), instance);
    }

    let texture = blocks[block].faces[face];
    let a = texture_position(face, 0.5 * vec3f(2 * wrapped + low));
    let high = low + u * halves.x + v * halves.y;
    let b = texture_position(face, 0.5 * vec3f(2 * wrapped + high));
    let bytes = vec3i(1, 1 << 8, 1 << 16);
    return Corner(
        clip,
        vec4f(position, f32(dark[side.x + 2u * side.y]) / 3.0),
        texture_position(face, 0.5 * vec3f(2 * wrapped + corner)),
        vec4f(min(a, b), max(a, b) - 1.0 / 1024.0),
        block_color(block),
        vec4u(current_tile(texture), blocks[block].flags, block_face_symmetries(texture), u32((2 * wrapped + low)[axis])),
        normal,
        0.5 * vec3f(corner),
        vec3u(light_of(instance), u32(dot(low, bytes)), u32(dot(high, bytes)) | ((face & 1u) << 24u)),
    );
}

fn hash(cell: vec2f, plane: u32) -> u32 {
    let h = dot(vec3u(bitcast<vec2u>(vec2i(cell)), plane), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    return ((h ^ (h >> 15u)) * 0x27d4eb2du) >> 16u;
}

// The block's colour times its tile, which is mirrored and turned at random from block to block.
fn textured_albedo(in: Corner, st_dx: vec2f, st_dy: vec2f) -> vec4f {
    var dx = st_dx;
    var dy = st_dy;
    var albedo = in.color;
    // With MSAA, a pixel's centre may be outside the quad.
    let st = clamp(in.st, in.st_range.xy, in.st_range.zw);
    let random = hash(floor(st), in.material[MATERIAL_PLANE]);
    let symmetries = in.material[MATERIAL_SYMMETRIES];
    let chosen = random & symmetries;
    var uv = select(fract(st), 1.0 - fract(st), (vec2u(chosen) & vec2u(BLOCK_FACE_MIRROR_S, BLOCK_FACE_MIRROR_T)) != vec2u(0u));
    if (chosen & BLOCK_FACE_TRANSPOSE) != 0u {
        uv = uv.yx;
        dx = dx.yx;
        dy = dy.yx;
    }

    // Near by, texels are squares whose edges blend over one pixel.
    let size = vec2f(textureDimensions(atlas));
    let seam = round(uv * size);
    let pixel = clamp((abs(dx) + abs(dy)) * size, vec2f(1e-4), vec2f(1.0));
    uv = (seam + clamp((uv * size - seam) / pixel, vec2f(-0.5), vec2f(0.5))) / size;
    albedo *= textureSampleGrad(atlas, atlas_sampler, uv, in.material[MATERIAL_TILE], dx, dy);

    if symmetries != 0u && (view.flags & VIEW_ALBEDO) == 0u && (in.material[MATERIAL_FLAGS] & BLOCK_LIQUID) == 0u {
        albedo = vec4f(albedo.rgb * (0.95 + f32(random >> 8u) / 2550.0), albedo.a);
    }
    return albedo;
}

fn light_position(in: Corner) -> vec3f {
    // The light must be read a little inside the quad and its block, or it could be that beyond a wall.
    let high = unpack4x8unorm(in.light.z) * 127.5;
    let low = unpack4x8unorm(in.light.y).xyz * 127.5;
    let inside = clamp(in.local, low + 0.004, max(high.xyz, low + 0.008) - 0.004);
    return inside - select(vec3f(0.0), vec3f(0.016 * high.w), high.xyz == low);
}

fn surface(in: Corner) -> Surface {
    // Taken before the coordinates wrap, or each repeat of the tile would show as a line.
    let dx = dpdx(in.st);
    let dy = dpdy(in.st);
    let edge = pixels_to_edge(min(in.st - in.st_range.xy, in.st_range.zw - in.st), abs(dx) + abs(dy));
    let spread = fwidth(in.position.xz);
    var albedo = in.color;

    if (in.material[MATERIAL_FLAGS] & BLOCK_TEXTURED) != 0u {
        albedo = textured_albedo(in, dx, dy);
    }
    let local = light_position(in);
    let light = light_at(in.light.x, local);
    // Only the modules for translucent quads can meet water.
    var depth = 0.0;
    if SORTED {
        depth = depth_at(in.light.x, local.xz);
    }
    return Surface(albedo, in.position.xyz, in.normal, in.position.w, in.material[MATERIAL_FLAGS], 0.0, edge, spread, light, depth);
}
