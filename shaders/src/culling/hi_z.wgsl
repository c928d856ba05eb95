// Builds every level of the Hi-Z from the occluders' depth, in one dispatch with a thread for each
// of the finest cells. `farthest_at` is in `one_sample.wgsl`, `many_samples.wgsl` or `shadow_layer.wgsl`.

@compute @workgroup_size(HI_Z_GROUP_SIDE, HI_Z_GROUP_SIDE)
fn build_hi_z(@builtin(global_invocation_id) id: vec3u) {
    let first_pixel = HI_Z_FINEST * id.xy;
    if any(first_pixel >= view.size) {
        return;
    }
    var farthest = 0u;
    for (var i = 0u; i < HI_Z_FINEST * HI_Z_FINEST; i++) {
        let pixel = first_pixel + vec2u(i % HI_Z_FINEST, i / HI_Z_FINEST);
        farthest = max(farthest, farthest_at(min(pixel, view.size - 1u)));
    }
    // Each level's cells are four times as wide as the last's.
    for (var level = 0u; level < HI_Z_LEVELS; level++) {
        atomicMax(&work[hi_z_at(level, id.xy >> vec2u(2u * level))], farthest);
    }
}
