// Culling's scratch buffer. A run clears the counters, the commands, the arrays and the visible bits.
//
//   counters │ draw commands │ arrays with a word for each submesh │ visible bits │ hidden bits
//            │ a bit for each prop │ the props' draw commands │ Hi-Z
//
// It is all one binding of atomics, so each `_at` function gives an index into it.

@group(1) @binding(2) var<storage, read_write> work: array<atomic<u32>>;

fn command_at(command: u32, member: u32) -> u32 {
    return WORK_COMMANDS + DRAW_COMMAND_WORDS * command + member;
}

fn array_at(number: u32) -> u32 {
    return WORK_ARRAYS + number * view.work.submesh_slots;
}

// A submesh's meshlets are in two parts, which different variants draw.
const PER_PIXEL = 0u;
const PER_VERTEX = 1u;

// How many meshlets of a part are visible.
fn visible_count_at(submesh: u32, part: u32) -> u32 {
    return array_at(part) + submesh;
}

// One more than where the instances of a part start, or 0 if it is not drawn.
fn first_instance_at(submesh: u32, part: u32) -> u32 {
    return array_at(2u + part) + submesh;
}

// How many of a submesh's meshlets pass every test but CULL_WAS_HIDDEN.
fn candidate_count_at(submesh: u32) -> u32 {
    return array_at(4u) + submesh;
}

// The list of submeshes that have such a meshlet, in no particular order.
fn list_at(position: u32) -> u32 {
    return array_at(5u) + position;
}

// A listed submesh's distance from the camera, as the bits of a float.
fn distance_at(submesh: u32) -> u32 {
    return array_at(6u) + submesh;
}

// A bit for each meshlet, which is set if it is visible.
fn visible_bits() -> u32 {
    return array_at(WORK_ARRAY_COUNT);
}

// These work on a row of bits that starts at a word of the buffer.
fn set_bit(row: u32, number: u32) {
    atomicOr(&work[row + number / 32u], 1u << (number % 32u));
}

fn is_bit_set(row: u32, number: u32) -> bool {
    return has_bit(atomicLoad(&work[row + number / 32u]), number % 32u);
}

// From `first` up to, but not including, `end`.
fn count_bits(row: u32, first: u32, end: u32) -> u32 {
    var count = 0u;
    // Each step goes to the start of the next word. `extractBits` stops at the end of this one.
    for (var number = first; number < end; number = (number | 31u) + 1u) {
        let bits = atomicLoad(&work[row + number / 32u]);
        count += countOneBits(extractBits(bits, number % 32u, min(end - number, 32u)));
    }
    return count;
}

// The Hi-Z's levels follow one another, finest first, each row by row. For each of the coarsest
// cells, level 0 has 16 × 16, level 1 has 4 × 4, and level 2 has one.
fn hi_z_at(level: u32, cell: vec2u) -> u32 {
    let coarsest = (view.size + HI_Z_COARSEST - 1u) / HI_Z_COARSEST;
    let cells_before = select(0u, select(256u, 256u + 16u, level == 2u), level > 0u);
    let row_length = coarsest.x << (4u - 2u * level);
    return view.work.hi_z_start + cells_before * coarsest.x * coarsest.y + cell.y * row_length + cell.x;
}

// A depth as an integer that grows with distance, whichever way the host's depth runs. This is what
// the Hi-Z holds, so that `atomicMax` can build it.
fn depth_key(depth: f32) -> u32 {
    let is_reversed = view.far_depth == 0.0;
    return select(bitcast<u32>(depth), bitcast<u32>(1.0) - bitcast<u32>(depth), is_reversed);
}
