// Small numbers that are packed into bits.

fn has_bit(bits: u32, number: u32) -> bool {
    return ((bits >> number) & 1u) != 0u;
}

// Corner or octant `x | y << 1 | z << 2` of a cube, as 0 or 1 along each axis.
fn cube_corner(number: u32) -> vec3u {
    return (vec3u(number) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
}

// Linear red, green, blue and alpha, in 16 bits each.
fn unpack_color(packed: vec2u) -> vec4f {
    return vec4f(unpack2x16unorm(packed.x), unpack2x16unorm(packed.y));
}

fn pack_color(color: vec4f) -> vec2u {
    return vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba));
}

// Three numbers up to 255, from the low byte.
fn unpack_bytes(packed: u32) -> vec3f {
    return vec3f((vec3u(packed) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
}

fn pack_bytes(bytes: vec3i) -> u32 {
    return u32(bytes.x | (bytes.y << 8u) | (bytes.z << 16u));
}
