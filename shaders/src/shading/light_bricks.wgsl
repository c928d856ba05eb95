// Reads a chunk's light and the depth of its water. `cuesta_layout::light` describes the words.

// Sky, red, green and blue, from 0 to 1.
const OPEN_SKY = vec4f(1.0, 0.0, 0.0, 0.0);

fn levels(word: u32) -> vec4f {
    return unpack4x8unorm(word & ~LIGHT_KNOWN) * (255.0 / f32(LIGHT_FULL));
}

fn index_in_cube(place: vec3u, side: u32) -> u32 {
    return dot(place, vec3u(1u, side, side * side));
}

// The light of the brick that a block is in, or if that varies, where its corners start. `chunk` is one more
// than the start of the chunk's light, or 0 if it has none of its own. For a prop, it is the light itself.
fn brick_at(chunk: u32, cell: vec3u) -> u32 {
    if chunk == 0u || chunk >= LIGHT_KNOWN {
        return select(chunk, LIGHT_OPEN_SKY, chunk == 0u);
    }
    return lights[chunk - 1u + index_in_cube(cell / LIGHT_BRICK_SIDE, LIGHT_BRICKS_PER_SIDE)];
}

// That at one of the block's corners, in a brick that varies. One within solid blocks is not LIGHT_KNOWN.
fn corner_light(chunk: u32, brick: u32, cell: vec3u, side: vec3u) -> u32 {
    return lights[chunk - 1u + brick + index_in_cube(cell % LIGHT_BRICK_SIDE + side, LIGHT_CORNERS_PER_SIDE)];
}

// The light at a point in a chunk. One on the `face` of a cube needs only that face's corners.
fn light_at(chunk: u32, local: vec3f, face: u32, is_cube: bool) -> vec4f {
    let cell = vec3u(local);
    let brick = brick_at(chunk, cell);
    // In a brick that is not evenly lit, blend the corners of the block.
    let varies = brick < LIGHT_KNOWN;
    var sum = select(levels(brick), vec4f(0.0), varies);
    var total = select(1.0, 1e-6, varies);
    let corners = select(0u, select(8u, 4u, is_cube), varies);
    for (var i = 0u; i < corners; i++) {
        let on_face = vec3i(cube_corner(i ^ ((face & 1u) << 2u)));
        let side = vec3u(from_face_space(face >> 1u, on_face.x, on_face.y, on_face.z));
        let word = corner_light(chunk, brick, cell, side);
        let shares = select(1.0 - fract(local), fract(local), side == vec3u(1u));
        let weight = select(0.0, shares.x * shares.y * shares.z, word >= LIGHT_KNOWN);
        sum += weight * levels(word);
        total += weight;
    }
    return sum / total;
}

// The same, from the nearest corner that has any.
fn light_near(chunk: u32, local: vec3f) -> vec4f {
    let cell = vec3u(local);
    let brick = brick_at(chunk, cell);
    var word = brick;
    for (var i = 0u; i < 8u && word < LIGHT_KNOWN; i++) {
        word = corner_light(chunk, brick, cell, cube_corner(i) ^ vec3u(fract(local) > vec3f(0.5)));
    }
    return levels(word);
}

// The depth of water in blocks, blended between the four nearest places on the map.
fn depth_at(chunk: u32, local: vec2f) -> f32 {
    var water = LIGHT_WATER_NONE;
    if chunk != 0u && chunk < LIGHT_KNOWN {
        water = lights[chunk - 1u + LIGHT_WATER_AT];
    }
    var depth = select(select(0.0, 15.0, water == LIGHT_WATER_DEEP), 4.0, water == LIGHT_WATER_NONE);
    for (var i = 0u; i < 4u && water == LIGHT_WATER_MAPPED; i++) {
        let cell = floor(local - 0.5) + vec2f(vec2u(i & 1u, i >> 1u));
        let at = dot(vec2u(clamp(cell, vec2f(0.0), vec2f(63.0))), vec2u(1u, 64u));
        let shares = 1.0 - abs(local - 0.5 - cell);
        depth += shares.x * shares.y * f32((lights[chunk - 1u + LIGHT_DEPTHS_AT + (at >> 2u)] >> (8u * (at & 3u))) & 255u) / f32(LIGHT_DEPTH_STEPS);
    }
    return depth;
}

// The light on a far quad. `place` is one more than where that is, in halves of a word, or 0 for the open sky.
fn far_light(place: u32) -> vec4f {
    if place == 0u {
        return OPEN_SKY;
    }
    let light = lights[(place - 1u) / 2u] >> (16u * ((place - 1u) % 2u));
    return vec4f(vec4u(15u - far_light_shade(light), far_light_red(light), far_light_green(light), far_light_blue(light))) / 15.0;
}
