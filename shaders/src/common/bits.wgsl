// Small numbers that are packed into bits.

fn has_bit(bits: u32, number: u32) -> bool {
    return ((bits >> number) & 1u) != 0u;
}

// Corner or octant `x | y << 1 | z << 2` of a cube, as 0 or 1 along each axis.
fn cube_corner(number: u32) -> vec3u {
    return (vec3u(number) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
}
