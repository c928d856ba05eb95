// Reads a chunk's light, as the world's `ChunkLight` lays it out from `start`:
//
//   512 words   for each brick of 8³ blocks: its one light, or where its corners are
//   1 word      0 if there is no water, 1 if it is all deep, 2 if a map of depths follows
//   4,096 bytes that map
//   …           9³ corners for each brick that varies

const KNOWN = 0x80000000u;
// Sky, red, green and blue, from 0 to 1.
const OPEN_SKY = vec4f(1.0, 0.0, 0.0, 0.0);

fn levels(word: u32) -> vec4f {
    return unpack4x8unorm(word & ~KNOWN) * (255.0 / 120.0);
}

// `chunk` is one more than its start, or 0 if it has no light of its own.
fn light_at(chunk: u32, local: vec3f) -> vec4f {
    if chunk == 0u {
        return OPEN_SKY;
    }
    let cell = vec3u(clamp(local, vec3f(0.0), vec3f(63.0)));
    let entry = lights[chunk - 1u + dot(cell >> vec3u(3u), vec3u(1u, 8u, 64u))];
    var sum = vec4f(0.0);
    var total = 1e-6;
    for (var i = 0u; i < 8u && entry < KNOWN; i++) {
        let side = (vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let word = lights[chunk - 1u + entry + dot((cell & vec3u(7u)) + side, vec3u(1u, 9u, 81u))];
        let shares = saturate(1.0 - abs(local - vec3f(cell + side)));
        // A corner within solid blocks knows nothing.
        let weight = shares.x * shares.y * shares.z * f32(word >> 31u);
        sum += weight * levels(word);
        total += weight;
    }
    return select(levels(entry), sum / total, entry < KNOWN);
}

fn depth_at(chunk: u32, local: vec2f) -> f32 {
    var kind = 0u;
    if chunk != 0u {
        kind = lights[chunk + 511u];
    }
    var depth = array(4.0, 15.0, 0.0)[kind];
    for (var i = 0u; i < 4u && kind == 2u; i++) {
        let cell = floor(local - 0.5) + vec2f(vec2u(i & 1u, i >> 1u));
        let at = dot(vec2u(clamp(cell, vec2f(0.0), vec2f(63.0))), vec2u(1u, 64u));
        let shares = 1.0 - abs(local - 0.5 - cell);
        depth += shares.x * shares.y * f32((lights[chunk + 512u + (at >> 2u)] >> (8u * (at & 3u))) & 255u);
    }
    return depth;
}
