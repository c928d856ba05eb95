// Chooses the meshlets that a view draws, and sorts them.
//
// The result is an instanced, indirect draw for each kind of geometry, page of its arena and variant of
// its shaders, with an instance for each visible meshlet. In `instances` they are grouped by command;
// within that, their submeshes are sorted by distance; within a submesh, they keep their stored order.
// So the picture never depends on which thread ran first. It takes three dispatches:
//
//   1. test_meshlets     a thread for each meshlet: marks it if it is visible, and lists its submesh
//   2. sort_submeshes    a thread for each listed submesh: finds where its instances start
//   3. write_instances   a thread for each meshlet: if it is marked, writes its instance
//
// It runs for each piece of a shadow map that is due, for the reflection, for the occluders, and for the
// view; `push`, in `common/view.wgsl`, has the tests of each.
//
// The three hand their results on through the buffer in `work.wgsl`. The tests are in `visibility.wgsl`,
// and `choice.wgsl` picks the variants.

@group(1) @binding(0) var<storage> submeshes: array<Submesh>;
@group(1) @binding(1) var<storage> meshlets: array<Meshlet>;
@group(1) @binding(3) var<storage, read_write> instances: array<MeshletInstance>;

// ---- 1. Test each meshlet ----

@compute @workgroup_size(CULL_GROUP_SIZE)
fn test_meshlets(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= view.work.meshlet_slots {
        return;
    }
    let meshlet = meshlets[slot];
    let submesh_slot = meshlet_submesh(meshlet.packed);
    let submesh = submeshes[submesh_slot];
    let choice = choose(submesh);

    // Freed meshlets are not erased, so one is live only if the submesh that it names still has it.
    // Before the submesh's first meshlet, the subtraction wraps round to a large number.
    let number = slot - submesh.first_meshlet;
    if number < choice.first || number >= choice.end || !has_bit(push.kinds, submesh.draw / DRAW_PAGES) {
        return;
    }
    let box = bounding_box(meshlet, submesh, choice);
    if !passes_tests(slot, box, meshlet_faces(meshlet.packed), quads_in(submesh, choice, number)) {
        return;
    }

    let is_first_of_submesh = atomicAdd(&work[candidate_count_at(submesh_slot)], 1u) == 0u;
    if is_first_of_submesh {
        let position = atomicAdd(&work[WORK_LIST_LENGTH], 1u);
        atomicStore(&work[list_at(position)], submesh_slot);
        atomicStore(&work[distance_at(submesh_slot)], bitcast<u32>(sort_distance(submesh)));
    }
    if !is_enabled(CULL_WAS_HIDDEN, box) || !is_bit_set(view.work.hidden_bits_start, slot) {
        set_bit(visible_bits(), slot);
        atomicAdd(&work[visible_count_at(submesh_slot, part_of(choice, number))], 1u);
    }
}

fn part_of(choice: Choice, number: u32) -> u32 {
    return select(PER_PIXEL, PER_VERTEX, number < choice.per_pixel);
}

// It is a little too large, to allow for rounding, for `grow`, and for corners that move to a grid.
fn bounding_box(meshlet: Meshlet, submesh: Submesh, choice: Choice) -> Box {
    // x and z are stored in columns, which are wider at each level.
    let level = instance_level(submesh.tag);
    let low_xz = vec2i(vec2u(meshlet_low_x(meshlet.packed), meshlet_low_z(meshlet.packed)) << vec2u(level));
    let high_xz = vec2i(vec2u(meshlet_high_x(meshlet.packed), meshlet_high_z(meshlet.packed)) << vec2u(level));
    let origin = origin_from_camera(submesh);
    let low = vec3f(origin + vec3i(low_xz.x, meshlet.low_y, low_xz.y)) - view.eye;
    let high = vec3f(origin + vec3i(high_xz.x, meshlet.high_y, high_xz.y)) - view.eye;
    let centre = 0.5 * (low + high);
    let cell_bits = max(push.cell_bits, select(0u, level + MESHLET_COARSE_LEVELS, choice.is_coarse));
    let reach = f32((1u << cell_bits) - 1u) + select(0.01, 1.01, instance_overhangs(submesh.tag));
    return Box(centre, 0.5 * (high - low) + reach + 1e-4 * length(centre));
}

// The items of a submesh that are drawn, or those of its coarse copy.
fn items_of(submesh: Submesh, choice: Choice) -> u32 {
    return select(submesh.item_count, submesh.coarse_count, choice.is_coarse);
}

// Only the last meshlet can be less than full.
fn quads_in(submesh: Submesh, choice: Choice, number: u32) -> u32 {
    let remaining = items_of(submesh, choice) - (number - choice.first) * MESHLET_QUADS;
    return select(MESHLET_QUADS, min(MESHLET_QUADS, remaining), is_made_of_quads(submesh));
}

// Runs the tests, cheapest first, and counts the quads that pass each for the host's report.
fn passes_tests(slot: u32, box: Box, faces: u32, quads: u32) -> bool {
    if is_enabled(CULL_FRUSTUM, box) && !is_in_frustum(box) {
        return false;
    }
    atomicAdd(&work[WORK_QUADS_IN_FRUSTUM], quads);
    if is_enabled(CULL_FACING, box) && (front_faces(box) & faces) == 0u {
        return false;
    }
    atomicAdd(&work[WORK_QUADS_FACING], quads);
    if is_enabled(CULL_OCCLUSION, box) && is_occluded(box) {
        set_bit(view.work.hidden_bits_start, slot);
        return false;
    }
    return true;
}

// Grows with the distance to the submesh's centre. Only its order matters, so it may be squared.
fn sort_distance(submesh: Submesh) -> f32 {
    let centre = centre_of(submesh);
    return select(dot(centre, centre), dot(centre, view.ahead), is_orthographic());
}

// ---- 2. Sort the listed submeshes ----
//
// Nothing is moved. Each submesh compares itself with every other, and adds up the visible meshlets
// of those that are drawn before it: that sum is where its own instances start. This rank sort is
// quadratic, but it is the sort and the prefix sum at once, with no further dispatch.

// Each pair has a value for PER_PIXEL, and one for PER_VERTEX.
struct SortEntry {
    commands: vec2u,
    visible_meshlets: vec2u,
    submesh: u32,
    tie_break: u32,
    candidates: u32,
    distance: f32,
}

// Sums over the whole list, as one submesh sees them.
struct Rank {
    // Of visible meshlets. All those that are shaded per pixel come before all the rest.
    in_earlier_commands: vec2u,
    earlier_in_own_command: vec2u,
    // Of candidates, in any command.
    nearer: u32,
    total: u32,
}

// A workgroup reads the list a piece at a time: each thread fetches one entry, and all compare with all.
var<workgroup> fetched: array<SortEntry, CULL_GROUP_SIZE>;
var<workgroup> shared_list_length: u32;

@compute @workgroup_size(CULL_GROUP_SIZE)
fn sort_submeshes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // The barriers below need a length that is known to be the same for the whole workgroup.
    if thread == 0u {
        shared_list_length = atomicLoad(&work[WORK_LIST_LENGTH]);
    }
    let list_length = workgroupUniformLoad(&shared_list_length);
    if CULL_GROUP_SIZE * group.x >= list_length {
        return;
    }
    let own = sort_entry(CULL_GROUP_SIZE * group.x + thread, list_length);
    let is_translucent = instance_is_translucent(submeshes[own.submesh].tag);

    var rank = Rank();
    for (var start = 0u; start < list_length; start += CULL_GROUP_SIZE) {
        fetched[thread] = sort_entry(start + thread, list_length);
        workgroupBarrier();
        for (var i = 0u; i < CULL_GROUP_SIZE; i++) {
            let other = fetched[i];
            let other_is_nearer = is_nearer(other, own);
            // Solids go from near to far, so that fewer pixels are shaded twice. Blending needs far to near.
            let other_goes_first = other.submesh != own.submesh && other_is_nearer != is_translucent;
            rank.in_earlier_commands += select(vec2u(0u), other.visible_meshlets, other.commands < own.commands);
            rank.in_earlier_commands[PER_VERTEX] += other.visible_meshlets[PER_PIXEL];
            rank.earlier_in_own_command += select(vec2u(0u), other.visible_meshlets, (other.commands == own.commands) & vec2(other_goes_first));
            rank.nearer += select(0u, other.candidates, other_is_nearer);
            rank.total += other.candidates;
        }
        workgroupBarrier();
    }

    // A view keeps everything. Its occluders are only the nearest.
    let is_in_share = f32(rank.nearer) <= push.nearest_share * f32(rank.total);
    if is_in_share || is_within_reach(own) {
        add_to_command(own, rank, PER_PIXEL);
        add_to_command(own, rank, PER_VERTEX);
    }
}

// It goes by the distance that is sorted by, so that what is kept of each command has no gaps.
fn is_within_reach(entry: SortEntry) -> bool {
    return entry.distance < select(push.nearest_reach * push.nearest_reach, push.nearest_reach, is_orthographic());
}

// Past the end of the list, an entry has no meshlets, so it adds nothing to any sum.
fn sort_entry(position: u32, list_length: u32) -> SortEntry {
    if position >= list_length {
        return SortEntry();
    }
    let slot = atomicLoad(&work[list_at(position)]);
    let submesh = submeshes[slot];
    return SortEntry(
        vec2u(per_pixel_command(submesh), per_vertex_command(submesh)),
        vec2u(atomicLoad(&work[visible_count_at(slot, PER_PIXEL)]), atomicLoad(&work[visible_count_at(slot, PER_VERTEX)])),
        slot,
        submesh.tie_break,
        atomicLoad(&work[candidate_count_at(slot)]),
        bitcast<f32>(atomicLoad(&work[distance_at(slot)])),
    );
}

// No two submeshes are equal in this order, or they would be given the same instances.
fn is_nearer(a: SortEntry, b: SortEntry) -> bool {
    let wins_tie = a.tie_break < b.tie_break || (a.tie_break == b.tie_break && a.submesh < b.submesh);
    return a.distance < b.distance || (a.distance == b.distance && wins_tie);
}

fn add_to_command(entry: SortEntry, rank: Rank, part: u32) {
    if entry.visible_meshlets[part] == 0u {
        return;
    }
    let command = entry.commands[part];
    let first_instance = rank.in_earlier_commands[part];
    atomicStore(&work[first_instance_at(entry.submesh, part)], 1u + first_instance + rank.earlier_in_own_command[part]);
    atomicAdd(&work[command_at(command, DRAW_INSTANCE_COUNT)], entry.visible_meshlets[part]);

    // Every submesh of the command stores the same three values.
    let first_index = select(DRAW_STRIP_INDICES, 0u, is_made_of_quads(submeshes[entry.submesh]));
    atomicStore(&work[command_at(command, DRAW_INDEX_COUNT)], 6u * MESHLET_QUADS);
    atomicStore(&work[command_at(command, DRAW_FIRST_INDEX)], first_index);
    atomicStore(&work[command_at(command, DRAW_FIRST_INSTANCE)], first_instance);
}

// ---- 3. Write an instance for each visible meshlet ----

@compute @workgroup_size(CULL_GROUP_SIZE)
fn write_instances(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= view.work.meshlet_slots || !is_bit_set(visible_bits(), slot) {
        return;
    }
    let submesh_slot = meshlet_submesh(meshlets[slot].packed);
    let submesh = submeshes[submesh_slot];
    let choice = choose(submesh);
    let number = slot - submesh.first_meshlet;
    let part = part_of(choice, number);
    let first_plus_one = atomicLoad(&work[first_instance_at(submesh_slot, part)]);
    if first_plus_one == 0u {
        return;
    }
    atomicAdd(&work[push.counter], quads_in(submesh, choice, number));

    let part_start = submesh.first_meshlet + select(choice.per_pixel, choice.first, part == PER_VERTEX);
    let skipped = select(0u, submesh.item_count, choice.is_coarse);
    instances[first_plus_one - 1u + count_bits(visible_bits(), part_start, slot)] = MeshletInstance(
        origin_from_camera(submesh),
        submesh.tag | select(0u, INSTANCE_IS_COARSE, choice.is_coarse),
        submesh.first_item,
        skipped + items_of(submesh, choice),
        skipped + (number - choice.first) * submesh.stride,
        submesh.light,
    );
}
