// The occluders' depth, for a target with MSAA. A gap may show at any one of a pixel's samples.

@group(1) @binding(4) var occluders: texture_multisampled_2d<f32>;

fn farthest_at(pixel: vec2u) -> u32 {
    var farthest = 0u;
    for (var sample = 0u; sample < view.samples; sample++) {
        farthest = max(farthest, depth_key(textureLoad(occluders, pixel, i32(sample)).x));
    }
    return farthest;
}
