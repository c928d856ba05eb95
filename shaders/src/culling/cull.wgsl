// Chooses the meshlets that a view draws, and sorts them.
//
// The result is an instanced, indirect draw for each kind of geometry and page of its arena, with an
// instance for each visible meshlet. In `instances` they are grouped by draw; within a draw, their
// submeshes are sorted by distance; within a submesh, they keep their stored order. So the picture
// never depends on which thread ran first. It takes three dispatches:
//
//   1. test_meshlets     a thread for each meshlet: marks it if it is visible, and lists its submesh
//   2. sort_submeshes    a thread for each listed submesh: finds where its instances start
//   3. write_instances   a thread for each meshlet: if it is marked, writes its instance
//
// It runs for each shadow cascade that is due, for the occluders, and for the view; `push`, in
// `common/view.wgsl`, has the tests of each.
//
// The three hand their results on through the buffer in `work.wgsl`.
// The tests are in `visibility.wgsl`.

@group(1) @binding(0) var<storage> submeshes: array<Submesh>;
@group(1) @binding(1) var<storage> meshlets: array<Meshlet>;
@group(1) @binding(3) var<storage, read_write> instances: array<MeshletInstance>;

fn origin_from_camera(submesh: Submesh) -> vec3i {
    return submesh.origin - view.camera;
}

// The other sort of submesh is a height grid, whose meshlets are strips of MESHLET_QUADS cells.
fn is_made_of_quads(submesh: Submesh) -> bool {
    return submesh.stride == MESHLET_QUADS;
}

// ---- 1. Test each meshlet ----

@compute @workgroup_size(CULL_GROUP_SIZE)
fn test_meshlets(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= view.meshlet_slots {
        return;
    }
    let meshlet = meshlets[slot];
    let submesh_slot = meshlet_submesh(meshlet.packed);
    let submesh = submeshes[submesh_slot];

    // Freed meshlets are not erased, so one is live only if the submesh that it names still has it.
    // Before the submesh's first meshlet, the subtraction wraps round to a large number.
    let number = slot - submesh.first_meshlet;
    let is_live = number < submesh.meshlet_count;
    let kind = submesh.draw / DRAW_PAGES;
    if !is_live || !has_bit(push.kinds, kind) {
        return;
    }
    if !passes_tests(bounding_box(meshlet, submesh), meshlet_faces(meshlet.packed), quads_in(submesh, number)) {
        return;
    }

    atomicOr(&work[visible_bits_at(slot)], 1u << (slot % 32u));
    let is_first_of_submesh = atomicAdd(&work[visible_count_at(submesh_slot)], 1u) == 0u;
    if is_first_of_submesh {
        let position = atomicAdd(&work[WORK_LIST_LENGTH], 1u);
        atomicStore(&work[list_at(position)], submesh_slot);
        atomicStore(&work[distance_at(submesh_slot)], bitcast<u32>(sort_distance(submesh)));
    }
}

// It is a little too large, to allow for rounding and for `grow`.
fn bounding_box(meshlet: Meshlet, submesh: Submesh) -> Box {
    // x and z are stored in columns, which are wider at each level.
    let level = vec2u(instance_level(submesh.tag));
    let low_xz = vec2i(vec2u(meshlet_low_x(meshlet.packed), meshlet_low_z(meshlet.packed)) << level);
    let high_xz = vec2i(vec2u(meshlet_high_x(meshlet.packed), meshlet_high_z(meshlet.packed)) << level);
    let origin = origin_from_camera(submesh);
    let low = vec3f(origin + vec3i(low_xz.x, meshlet.low_y, low_xz.y)) - view.eye;
    let high = vec3f(origin + vec3i(high_xz.x, meshlet.high_y, high_xz.y)) - view.eye;
    let centre = 0.5 * (low + high);
    return Box(centre, 0.5 * (high - low) + select(0.01, 1.01, instance_overhangs(submesh.tag)) + 1e-4 * length(centre));
}

// Only a submesh's last meshlet can be less than full.
fn quads_in(submesh: Submesh, number: u32) -> u32 {
    let remaining = submesh.item_count - number * MESHLET_QUADS;
    return select(MESHLET_QUADS, min(MESHLET_QUADS, remaining), is_made_of_quads(submesh));
}

fn is_enabled(test: u32) -> bool {
    return (push.tests & test) != 0u;
}

// Runs the tests, cheapest first, and counts the quads that pass each for the host's report.
fn passes_tests(box: Box, faces: u32, quads: u32) -> bool {
    // Only shadow cascades set this, to skip tiles that are far finer than their texels.
    let is_too_near = length(abs(box.centre) + box.half_size) < push.min_distance;
    if is_enabled(CULL_FRUSTUM) && (!is_in_frustum(box) || is_too_near) {
        return false;
    }
    atomicAdd(&work[WORK_QUADS_IN_FRUSTUM], quads);
    if is_enabled(CULL_FACING) && (front_faces(box) & faces) == 0u {
        return false;
    }
    atomicAdd(&work[WORK_QUADS_FACING], quads);
    if is_enabled(CULL_OCCLUSION) && is_occluded(box) {
        return false;
    }
    atomicAdd(&work[WORK_QUADS_DRAWN], quads);
    return true;
}

// Grows with the distance to the submesh's centre. Only its order matters, so it may be squared.
fn sort_distance(submesh: Submesh) -> f32 {
    let half_width = 32 << instance_level(submesh.tag);
    let centre = vec3f(origin_from_camera(submesh) + vec3i(half_width, submesh.centre_y, half_width)) - view.eye;
    return select(dot(centre, centre), dot(centre, view.ahead), is_orthographic());
}

// ---- 2. Sort the listed submeshes ----
//
// Nothing is moved. Each submesh compares itself with every other, and adds up the visible meshlets
// of those that are drawn before it: that sum is where its own instances start. This rank sort is
// quadratic, but it is the sort and the prefix sum at once, with no further dispatch.

struct SortEntry {
    submesh: u32,
    draw: u32,
    tie_break: u32,
    visible_meshlets: u32,
    distance: f32,
}

// Sums of visible meshlets over the whole list, as one submesh sees them.
struct Rank {
    in_earlier_draws: u32,
    earlier_in_own_draw: u32,
    // In any draw.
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
            rank.in_earlier_draws += select(0u, other.visible_meshlets, other.draw < own.draw);
            rank.earlier_in_own_draw += select(0u, other.visible_meshlets, other.draw == own.draw && other_goes_first);
            rank.nearer += select(0u, other.visible_meshlets, other_is_nearer);
            rank.total += other.visible_meshlets;
        }
        workgroupBarrier();
    }

    // A view keeps everything. Its occluders are only the nearest share.
    let is_too_far = f32(rank.nearer) > push.nearest_share * f32(rank.total);
    if own.visible_meshlets > 0u && !is_too_far {
        add_to_draw(own, rank);
    }
}

// Past the end of the list, an entry has no meshlets, so it adds nothing to any sum.
fn sort_entry(position: u32, list_length: u32) -> SortEntry {
    if position >= list_length {
        return SortEntry();
    }
    let slot = atomicLoad(&work[list_at(position)]);
    let visible_meshlets = atomicLoad(&work[visible_count_at(slot)]);
    let distance = bitcast<f32>(atomicLoad(&work[distance_at(slot)]));
    return SortEntry(slot, submeshes[slot].draw, submeshes[slot].tie_break, visible_meshlets, distance);
}

// No two submeshes are equal in this order, or they would be given the same instances.
fn is_nearer(a: SortEntry, b: SortEntry) -> bool {
    let wins_tie = a.tie_break < b.tie_break || (a.tie_break == b.tie_break && a.submesh < b.submesh);
    return a.distance < b.distance || (a.distance == b.distance && wins_tie);
}

fn add_to_draw(entry: SortEntry, rank: Rank) {
    atomicStore(&work[first_instance_at(entry.submesh)], 1u + rank.in_earlier_draws + rank.earlier_in_own_draw);
    atomicAdd(&work[command_at(entry.draw, DRAW_INSTANCE_COUNT)], entry.visible_meshlets);

    // Every submesh of the draw stores the same three values.
    let first_index = select(DRAW_STRIP_INDICES, 0u, is_made_of_quads(submeshes[entry.submesh]));
    atomicStore(&work[command_at(entry.draw, DRAW_INDEX_COUNT)], 6u * MESHLET_QUADS);
    atomicStore(&work[command_at(entry.draw, DRAW_FIRST_INDEX)], first_index);
    atomicStore(&work[command_at(entry.draw, DRAW_FIRST_INSTANCE)], rank.in_earlier_draws);
}

// ---- 3. Write an instance for each visible meshlet ----

@compute @workgroup_size(CULL_GROUP_SIZE)
fn write_instances(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= view.meshlet_slots || !has_bit(atomicLoad(&work[visible_bits_at(slot)]), slot % 32u) {
        return;
    }
    let submesh_slot = meshlet_submesh(meshlets[slot].packed);
    let submesh = submeshes[submesh_slot];
    let first_plus_one = atomicLoad(&work[first_instance_at(submesh_slot)]);
    if first_plus_one == 0u {
        return;
    }
    instances[first_plus_one - 1u + count_visible(submesh.first_meshlet, slot)] = MeshletInstance(
        origin_from_camera(submesh),
        submesh.tag,
        submesh.first_item,
        submesh.item_count,
        (slot - submesh.first_meshlet) * submesh.stride,
        submesh.light,
    );
}

// How many meshlets are visible from slot `first` up to, but not including, `end`.
fn count_visible(first: u32, end: u32) -> u32 {
    var count = 0u;
    // Each step goes to the start of the next word. `extractBits` stops at the end of this one.
    for (var slot = first; slot < end; slot = (slot | 31u) + 1u) {
        let bits = atomicLoad(&work[visible_bits_at(slot)]);
        count += countOneBits(extractBits(bits, slot % 32u, min(end - slot, 32u)));
    }
    return count;
}
