// The occluders' depth, for a target without MSAA.

@group(1) @binding(4) var occluders: texture_2d<f32>;

fn farthest_at(pixel: vec2u) -> u32 {
    return depth_key(textureLoad(occluders, pixel, 0).x);
}
