// Culling's scratch buffer, which is zero before each run:
//
//   draw commands │ counters │ four arrays with a word for each submesh │ a bit for each meshlet │ Hi-Z
//
// It is all one binding of atomics, so each `_at` function gives an index into it.

@group(1) @binding(2) var<storage, read_write> work: array<atomic<u32>>;

fn command_at(draw: u32, member: u32) -> u32 {
    return DRAW_COMMAND_WORDS * draw + member;
}

fn array_at(number: u32) -> u32 {
    return WORK_ARRAYS + number * view.submesh_slots;
}

// How many of a submesh's meshlets are visible.
fn visible_count_at(submesh: u32) -> u32 {
    return array_at(0u) + submesh;
}

// One more than where a submesh's instances start, or 0 if it is not drawn.
fn first_instance_at(submesh: u32) -> u32 {
    return array_at(1u) + submesh;
}

// The list of submeshes that have a visible meshlet, in no particular order.
fn list_at(position: u32) -> u32 {
    return array_at(2u) + position;
}

// A listed submesh's distance from the camera, as the bits of a float.
fn distance_at(submesh: u32) -> u32 {
    return array_at(3u) + submesh;
}

// The word in which bit `meshlet % 32` is set if the meshlet is visible.
fn visible_bits_at(meshlet: u32) -> u32 {
    return array_at(WORK_ARRAY_COUNT) + meshlet / 32u;
}

// The Hi-Z's levels follow one another, finest first, each row by row. For each of the coarsest
// cells, level 0 has 16 × 16, level 1 has 4 × 4, and level 2 has one.
fn hi_z_at(level: u32, cell: vec2u) -> u32 {
    let coarsest = (view.size + HI_Z_COARSEST - 1u) / HI_Z_COARSEST;
    let cells_before = select(0u, select(256u, 256u + 16u, level == 2u), level > 0u);
    let row_length = coarsest.x << (4u - 2u * level);
    return view.hi_z_start + cells_before * coarsest.x * coarsest.y + cell.y * row_length + cell.x;
}

// A depth as an integer that grows with distance, whichever way the host's depth runs. This is what
// the Hi-Z holds, so that `atomicMax` can build it.
fn depth_key(depth: f32) -> u32 {
    let is_reversed = view.far_depth == 0.0;
    return select(bitcast<u32>(depth), bitcast<u32>(1.0) - bitcast<u32>(depth), is_reversed);
}
