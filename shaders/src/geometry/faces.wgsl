// The axes and corners of a face, and how a quad is put on the screen.

// A point of a face that is square to `axis`, from its coordinates along u, v and that axis.
//
//   axis   x   y   z
//   u      y   x   x
//   v      z   z   y
fn from_face_space(axis: u32, u: i32, v: i32, out: i32) -> vec3i {
    return vec3i(select(u, out, axis == 0u), select(select(v, out, axis == 1u), u, axis == 0u), select(v, out, axis == 2u));
}

fn axis_vector(axis: u32) -> vec3i {
    return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

fn tangent_u(axis: u32) -> vec3i {
    return from_face_space(axis, 1, 0, 0);
}

fn tangent_v(axis: u32) -> vec3i {
    return from_face_space(axis, 0, 1, 0);
}

// Which end of u and of v a corner is at, going counter-clockwise from (0, 0). u × v is the normal
// of faces 1, 2 and 5; the others go round the opposite way.
fn corner_side(face: u32, corner: u32) -> vec2u {
    let side = vec2u(corner ^ (corner >> 1u), corner >> 1u) & vec2u(1u);
    return select(side.yx, side, has_bit(0x26u, face));
}

// Faces count −x, +x, −y, +y, −z, +z.
fn face_normal(face: u32) -> vec3f {
    return select(vec3f(0.0), vec3f(f32(face & 1u) * 2.0 - 1.0), vec3u(face >> 1u) == vec3u(0u, 1u, 2u));
}

// Where a corner of one quad lies on the edge of another, rounding can open a gap of a tiny part
// of a pixel. So a corner moves outwards by just enough to close it: an edge that is seen at a slant
// must move further in the world to move as far on the screen. `along` is the corner's position along each
// way that it may move, and `height` that along the normal.
fn growth(along: vec3f, height: f32, distance: f32) -> vec3f {
    const PIXELS = 1.0 / 100.0;
    let slant = min(1.0 + abs(along) / max(abs(height), 1e-3), vec3f(256.0));
    return PIXELS * view.pixel * select(distance * slant, vec3f(2.0), is_orthographic());
}

// For a quad that lies along the world's axes. `outwards` is −1 or 1 along its two, and 0 along its normal.
fn grow_square(position: vec3f, normal: vec3f, outwards: vec3f) -> vec3f {
    return position + outwards * growth(position, dot(position, normal), length(position));
}

// For any other. `u` and `v` lead out of it along its edges.
fn grow(position: vec3f, normal: vec3f, u: vec3f, v: vec3f) -> vec3f {
    let amount = growth(vec3f(dot(position, u), dot(position, v), 0.0), dot(position, normal), length(position));
    return position + amount.x * u + amount.y * v;
}

// Moves a corner, given from the camera's block, to the middle of its cell in a grid over the world whose
// cells are `1 << cell_bits` blocks. That makes coarse geometry with no cracks; see the mesher's `bins.rs`.
// In a shadow map it goes to the foot of the cell, so that ground does not shade itself.
fn snapped(corner: vec3i, cell_bits: u32) -> vec3i {
    let cell = 1 << cell_bits;
    return corner - ((corner + view.camera) & vec3i(cell - 1)) + vec3i(1, i32(is_mirrored()), 1) * (cell >> 1u);
}

// In a mirrored view, what is under the water is cut off.
fn clip_at_mirror(clip: vec4f, position: vec3f, normal: vec3f) -> vec4f {
    let is_under = is_mirrored() & (position.y <= view.mirror_y);
    let raised = view.to_clip * vec4f(position.x, view.mirror_y, position.z, 1.0);
    return select(clip, select(raised, NOWHERE, abs(normal.y) > 0.99), is_under && any(clip != NOWHERE));
}

// Blended quads must not overlap, so growing alone would not do for a sea. Its level quads grow too, and then
// each gives up the pixels whose rays miss it. Where a ray meets that plane depends on the pixel alone, so of
// two rectangles that share an edge, it meets exactly one. Their corners are whole blocks from the camera's.
//
// With MSAA they are left to overlap: a sample that is blended twice shows far less than one that is missed.
fn ray_misses(pixel: vec2f, low: vec3f, high_xz: vec2f) -> bool {
    let xy = pixel / vec2f(view.size) * 2.0 - 1.0;
    let first = view.from_clip * vec4f(xy, 1.0, 1.0);
    let second = view.from_clip * vec4f(xy, 0.0, 1.0);
    let plane = vec4f(0.0, 1.0, 0.0, view.eye.y - low.y);
    let met = first * dot(plane, second) - second * dot(plane, first);
    let xz = met.xz / met.w + view.eye.xz;
    return (view.samples == 1u) & (any(xz < low.xz) || any(xz >= high_xz));
}

const NOWHERE = vec4f(2.0, 2.0, 0.5, 1.0);

// A quad that looks away goes nowhere. Left to the rasteriser, one that is nearly edge on could be
// rounded into facing the camera, and then culling by direction would change the picture.
fn to_clip_if_facing(position: vec3f, on_plane: vec3f, normal: vec3f) -> vec4f {
    let away = dot(normal, select(on_plane, view.ahead, is_orthographic())) > 0.0;
    return select(view.to_clip * vec4f(position, 1.0), NOWHERE, away);
}
