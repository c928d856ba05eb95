// Chooses the props that a view or a shadow map draws. It takes two dispatches:
//
//   1. test_props    a thread for each candidate: marks it if it is visible
//   2. write_props   a thread for each candidate, which closes up its run; and one for each command
//
// The props of a run keep their order, so the picture never depends on which thread ran first.

@group(1) @binding(0) var<storage> candidates: array<PropCandidate>;
@group(1) @binding(1) var<storage> commands: array<PropCommand>;
@group(1) @binding(3) var<storage, read_write> instances: array<PropData>;

@compute @workgroup_size(CULL_GROUP_SIZE)
fn test_props(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.work.props {
        return;
    }
    let box = Box(candidates[id.x].centre, candidates[id.x].half_size);
    let is_wanted = ((candidates[id.x].flags & PROP_IN_VIEW) != 0u) | (push.counter == WORK_QUADS_IN_SHADOWS);
    if !is_wanted || (is_enabled(CULL_FRUSTUM, box) && !is_in_frustum(box)) {
        return;
    }
    if !is_enabled(CULL_OCCLUSION, box) || !is_occluded(box) {
        set_bit(view.work.prop_bits_start, id.x);
    }
}

@compute @workgroup_size(CULL_GROUP_SIZE)
fn write_props(@builtin(global_invocation_id) id: vec3u) {
    let visible = view.work.prop_bits_start;
    if id.x < view.work.props && is_bit_set(visible, id.x) {
        let run_start = candidates[id.x].run_start;
        instances[run_start + count_bits(visible, run_start, id.x)] = candidates[id.x].data;
        atomicAdd(&work[WORK_PROPS_DRAWN], u32((candidates[id.x].flags & PROP_COUNTED) != 0u));
    }
    if id.x < view.work.prop_commands {
        let command = commands[id.x];
        let at = view.work.prop_commands_start + DRAW_COMMAND_WORDS * id.x;
        atomicStore(&work[at + DRAW_INDEX_COUNT], command.index_count);
        atomicStore(&work[at + DRAW_INSTANCE_COUNT], count_bits(visible, command.run_start, command.run_end));
        atomicStore(&work[at + DRAW_FIRST_INDEX], 0u);
        atomicStore(&work[at + DRAW_VERTEX_OFFSET], command.vertex_offset);
        atomicStore(&work[at + DRAW_FIRST_INSTANCE], command.run_start);
    }
}
