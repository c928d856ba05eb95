// Reads a chunk's light and the depth of its water. `cuesta_layout::light` describes the words.

// Sky, red, green and blue, from 0 to 1.
const OPEN_SKY = vec4f(1.0, 0.0, 0.0, 0.0);

fn levels(word: u32) -> vec4f {
    return unpack4x8unorm(word & ~LIGHT_KNOWN) * (255.0 / f32(LIGHT_FULL));
}

fn index_in_cube(place: vec3u, side: u32) -> u32 {
    return dot(place, vec3u(1u, side, side * side));
}

// `chunk` is one more than its start, or 0 if it has no light of its own. For a prop, it is the light itself.
fn light_at(chunk: u32, local: vec3f) -> vec4f {
    if chunk == 0u || chunk >= LIGHT_KNOWN {
        return select(levels(chunk), OPEN_SKY, chunk == 0u);
    }
    let cell = vec3u(clamp(local, vec3f(0.0), vec3f(63.0)));
    let start = chunk - 1u;
    let entry = lights[start + index_in_cube(cell / LIGHT_BRICK_SIDE, LIGHT_BRICKS_PER_SIDE)];
    // In a brick that is not evenly lit, blend the eight corners of the block.
    let varies = entry < LIGHT_KNOWN;
    var sum = vec4f(0.0);
    var total = 1e-6;
    for (var i = 0u; i < 8u && varies; i++) {
        let side = cube_corner(i);
        let word = lights[start + entry + index_in_cube(cell % LIGHT_BRICK_SIDE + side, LIGHT_CORNERS_PER_SIDE)];
        let shares = saturate(1.0 - abs(local - vec3f(cell + side)));
        // A corner within solid blocks knows nothing.
        let weight = shares.x * shares.y * shares.z * f32(word >= LIGHT_KNOWN);
        sum += weight * levels(word);
        total += weight;
    }
    return select(levels(entry), sum / total, varies);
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
        depth += shares.x * shares.y * f32((lights[chunk - 1u + LIGHT_DEPTHS_AT + (at >> 2u)] >> (8u * (at & 3u))) & 255u);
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
