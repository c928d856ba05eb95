// The instance of a draw that culling has filled: one visible meshlet.

// A `MeshletInstance`, fetched as two vertex attributes.
struct Instance {
    @location(0) head: vec4i,
    @location(1) tail: vec4u,
}

fn meshlet_of(instance: Instance) -> MeshletInstance {
    let tail = instance.tail;
    return MeshletInstance(instance.head.xyz, u32(instance.head.w), tail.x, tail.y, tail.z, tail.w);
}

struct QuadVertex {
    // Among the submesh's quads.
    quad: u32,
    corner: u32,
}

// Every instance has the vertices of a full meshlet. Those past the submesh's last quad are all the
// same one, so they draw nothing.
fn quad_vertex(index: u32, meshlet: MeshletInstance) -> QuadVertex {
    let quad = meshlet.start + index / 4u;
    let exists = quad < meshlet.item_count;
    return QuadVertex(select(0u, quad, exists), select(0u, index % 4u, exists));
}

// Terrain stands still.
fn previous_position(position: vec3f, instance: Instance) -> vec3f {
    return position;
}

// The grid that the corners of a meshlet move to, if it is from a coarse copy: see `snapped`.
fn own_cell_bits(instance: Instance) -> u32 {
    let tag = meshlet_of(instance).tag;
    return select(0u, instance_level(tag) + MESHLET_COARSE_LEVELS, instance_is_coarse(tag));
}
