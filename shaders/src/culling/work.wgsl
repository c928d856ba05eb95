// The scratch memory of culling: draw commands, counters, what `cull.wgsl` lists, and the pyramid.

@group(1) @binding(2) var<storage, read_write> work: array<atomic<u32>>;

// A depth as a number that grows with distance, whichever way the host's depth runs.
fn farness(depth: f32) -> u32 {
    return select(bitcast<u32>(depth), bitcast<u32>(1.0) - bitcast<u32>(depth), view.far_depth == 0.0);
}

// A cell of the pyramid holds the farthest occluder in a square of 4, 16 or 64 pixels.
fn pyramid_cell(level: u32, cell: vec2u) -> u32 {
    let coarse = (view.size + 63u) >> vec2u(6u);
    let start = select(0u, select(256u, 272u, level == 2u), level > 0u) * coarse.x * coarse.y;
    return view.pyramid + start + cell.y * (coarse.x << (4u - 2u * level)) + cell.x;
}
