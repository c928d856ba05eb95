// The axes and corners of a face, and how a quad is put on the screen.

fn axis_vector(axis: u32) -> vec3i {
    return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// The two axes in the plane of a face that is square to `axis`.
fn tangent_u(axis: u32) -> vec3i {
    return axis_vector(select(0u, 1u, axis == 0u));
}

fn tangent_v(axis: u32) -> vec3i {
    return axis_vector(select(2u, 1u, axis == 2u));
}

// Which end of u and of v a corner is at, going counter-clockwise from (0, 0). u × v is the normal
// of faces 1, 2 and 5; the others go round the opposite way.
fn corner_side(face: u32, corner: u32) -> vec2u {
    let side = vec2u(corner ^ (corner >> 1u), corner >> 1u) & vec2u(1u);
    return select(side.yx, side, has_bit(0x26u, face));
}

// Faces count −x, +x, −y, +y, −z, +z.
fn face_normal(face: u32) -> vec3f {
    return vec3f(axis_vector(face >> 1u)) * (f32(face & 1u) * 2.0 - 1.0);
}

// Where a corner of one quad lies on the edge of another, rounding can open a gap of a tiny part
// of a pixel. This moves a corner outwards along `u` and `v` by just enough to close it: an edge
// seen at a slant must move further in the world to move as far on the screen.
fn grow(position: vec3f, normal: vec3f, u: vec3f, v: vec3f) -> vec3f {
    const PIXELS = 1.0 / 100.0;
    let along = vec2f(dot(position, u), dot(position, v));
    let height = max(abs(dot(position, normal)), 1e-3);
    var slant = min(sqrt(along * along + height * height) / height, vec2f(256.0));
    var depth = length(position);
    if is_orthographic() {
        slant = vec2f(2.0);
        depth = 1.0;
    }
    let amount = PIXELS * view.pixel * depth * slant;
    return position + amount.x * u + amount.y * v;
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
    return view.samples == 1u && (any(xz < low.xz) || any(xz >= high_xz));
}

// A quad that looks away goes nowhere. Left to the rasteriser, one that is nearly edge on could be
// rounded into facing the camera, and then culling by direction would change the picture.
fn to_clip_if_facing(position: vec3f, on_plane: vec3f, normal: vec3f) -> vec4f {
    let away = dot(normal, select(on_plane, view.ahead, is_orthographic())) > 0.0;
    return select(view.to_clip * vec4f(position, 1.0), vec4f(2.0, 2.0, 0.5, 1.0), away);
}
