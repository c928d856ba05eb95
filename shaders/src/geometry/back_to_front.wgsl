// The exact order of translucent quads, from any side, with no sorting in any frame.
//
// They are stored sorted by y, then z, then x, and cut so that none reaches across a plane that
// sorts it (see the mesher's `meshlets/translucent.rs`). Along each axis, what is on one side of the eye is
// then already in order, and what is on the other only needs reading backwards:
//
//   stored   0 1 2 3 │eye│ 5 6 7        drawn   0 1 2 3  7 6 5  eye
//
// The same holds within each layer along z, and within each row along x.

// Even for a face on a plane of the axis, odd for one that lies between two, as every facet counts.
fn sort_key(at: u32, axis: u32) -> i32 {
    let quad = quads[at];
    let face = quad_face(quad);
    let cell = select(select(quad_x(quad), quad_y(quad), axis == 1u), quad_z(quad), axis == 2u);
    return i32(2u * cell + select(1u, 2u * (face & 1u), face >> 1u == axis && !quad_is_facet(quad)));
}

// The first quad from `start` up to `end` whose key is at least `key`.
fn lower_bound(start: u32, end: u32, axis: u32, key: i32) -> u32 {
    var low = start;
    var high = end;
    while low < high {
        let middle = (low + high) >> 1u;
        let is_less = sort_key(middle, axis) < key;
        low = select(low, middle + 1u, is_less);
        high = select(middle, high, is_less);
    }
    return low;
}

// Which of `count` quads is drawn as number `number`, for an eye in their chunk's space.
fn back_to_front(first: u32, count: u32, number: u32, eye: vec3f) -> u32 {
    let eye_keys = 2 * vec3i(floor(clamp(eye, vec3f(-1.0), vec3f(65.0)))) + 1;
    var start = first;
    var end = first + count;
    var rank = number;
    // Along y, z and x in turn, narrow the range to the quads that share the wanted one's key.
    for (var i = 1u; i <= 3u && end - start > 1u; i++) {
        let axis = i % 3u;
        let before_eye = lower_bound(start, end, axis, eye_keys[axis]) - start;
        let is_forwards = rank < before_eye;
        let at = select(end - 1u - (rank - before_eye), start + rank, is_forwards);
        let key = sort_key(at, axis);
        start = lower_bound(start, at, axis, key);
        end = lower_bound(at, end, axis, key + 1);
        rank = select(end - 1u - at, at - start, is_forwards);
    }
    return start + rank;
}
