// From the occluders' depth to the pyramid. `farthest_at` comes from the file for one sample or several.

@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
    if any(4u * id.xy >= view.size) {
        return;
    }
    var farthest = 0u;
    for (var i = 0u; i < 16u; i++) {
        farthest = max(farthest, farthest_at(min(4u * id.xy + vec2u(i & 3u, i >> 2u), view.size - 1u)));
    }
    for (var level = 0u; level < PYRAMID_LEVELS; level++) {
        atomicMax(&work[pyramid_cell(level, id.xy >> vec2u(2u * level))], farthest);
    }
}
