// The tables that culling reads, and the instances that it writes. Their Rust twins are in the
// renderer's `shader_data.rs`, whose test fails if the two drift apart.

// The geometry of one kind in a chunk or tile: a run of meshlets that one pipeline draws.
struct Submesh {
    // In blocks, in the world.
    origin: vec3i,
    // Read with `instance_level` and `instance_is_translucent`.
    tag: u32,
    // Those of its coarse copy come last, and are counted.
    first_meshlet: u32,
    meshlet_count: u32,
    // Its items in their page: quads, or the vertices of a height grid.
    first_item: u32,
    item_count: u32,
    // The items from the start of one meshlet to the next.
    stride: u32,
    // The indirect draw that it is in: its kind times DRAW_PAGES, plus its page.
    draw: u32,
    // Orders submeshes at the same distance, in whatever order they were loaded.
    tie_break: u32,
    // The height of its centre over its origin.
    centre_y: i32,
    // One more than where its chunk's light starts, or that of its far quads, or 0 if it has none.
    light: u32,
    // How many of its meshlets, from the first, have only small quads.
    small_meshlets: u32,
    // The quads of its coarse copy, which follow its items.
    coarse_count: u32,
    spare: u32,
}

// Up to MESHLET_QUADS quads that lie close together: the unit of culling.
struct Meshlet {
    // Read with `meshlet_submesh`, `meshlet_faces`, `meshlet_low_x` and so on.
    packed: vec2u,
    // In blocks over its submesh's origin.
    low_y: i32,
    high_y: i32,
}

// A meshlet that culling has kept, with all that a vertex shader needs from its submesh.
struct MeshletInstance {
    // The submesh's origin, from the camera's block.
    origin: vec3i,
    tag: u32,
    first_item: u32,
    item_count: u32,
    // Where the meshlet starts among the submesh's items.
    start: u32,
    light: u32,
}

// One appearance of a model. `prop_instance.wgsl` says what is in it.
struct PropData {
    rows: array<vec4f, 9>,
}

// A prop that has yet to be culled.
struct PropCandidate {
    data: PropData,
    // Its box, relative to the camera.
    centre: vec3f,
    // The first of the candidates that are drawn together with it.
    run_start: u32,
    half_size: vec3f,
    // PROP_IN_VIEW and so on.
    flags: u32,
}

// A draw of some of a model's quads, for those of a run of candidates that are visible.
struct PropCommand {
    index_count: u32,
    vertex_offset: u32,
    run_start: u32,
    run_end: u32,
}
