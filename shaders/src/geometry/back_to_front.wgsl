// The exact order of translucent quads, from any side, with no sorting in any frame.
//
// They are stored sorted by y, then z, then x, and cut so that none reaches across a plane that
// sorts it (see the renderer's `clusters.rs`). Along each axis, what is on one side of the eye is
// then already in order, and what is on the other only needs reading backwards:
//
//   stored   0 1 2 3 │eye│ 5 6 7        drawn   0 1 2 3  7 6 5  eye
//
// The same holds within each layer along z, and within each row along x.

// Even for a face on a plane of the axis, odd for one that lies between two.
fn sort_key(at: u32, axis: u32) -> i32 {
    let quad = quads[at];
    let face = (quad.y >> 24u) & 7u;
    let cell = (quad.x >> ((0x60c00u >> (8u * axis)) & 255u)) & 63u;
    return i32(2u * cell + select(1u, 2u * (face & 1u), face >> 1u == axis));
}

// The first quad of a range whose key is at least `key`.
fn first_from(range: vec2u, axis: u32, key: i32) -> u32 {
    var left = range;
    while left.x < left.y {
        let middle = (left.x + left.y) >> 1u;
        left = select(vec2u(left.x, middle), vec2u(middle + 1u, left.y), sort_key(middle, axis) < key);
    }
    return left.x;
}

// Which of `count` quads is drawn as number `number`, for an eye in their chunk's space.
fn back_to_front(first: u32, count: u32, number: u32, eye: vec3f) -> u32 {
    let eye_keys = 2 * vec3i(floor(clamp(eye, vec3f(-1.0), vec3f(65.0)))) + 1;
    var range = vec2u(first, first + count);
    var rank = number;
    for (var i = 1u; i <= 3u && range.y - range.x > 1u; i++) {
        let axis = i % 3u;
        let before_eye = first_from(range, axis, eye_keys[axis]) - range.x;
        let at = select(range.y - 1u - (rank - before_eye), range.x + rank, rank < before_eye);
        let key = sort_key(at, axis);
        range = vec2u(first_from(vec2u(range.x, at), axis, key), first_from(vec2u(at, range.y), axis, key + 1));
        rank = select(range.y - 1u - at, at - range.x, rank < before_eye);
    }
    return range.x + rank;
}
