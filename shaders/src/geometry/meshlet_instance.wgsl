// An instance is one cluster that culling has kept: a `Drawn`.

struct Instance {
    @location(0) origin: vec4i,
    @location(1) run: vec4u,
}

fn level_of(instance: Instance) -> u32 {
    return u32(instance.origin.w) & 255u;
}

fn is_translucent(instance: Instance) -> bool {
    return u32(instance.origin.w) >> 8u >= FIRST_TRANSLUCENT;
}

// Which of its part's quads a vertex is of, and which corner. Past the last quad, every vertex is
// the same one, so nothing is drawn.
fn quad_and_corner(index: u32, instance: Instance) -> vec2u {
    let number = instance.run.z + (index >> 2u);
    return select(vec2u(0u), vec2u(number, index & 3u), number < instance.run.y);
}
