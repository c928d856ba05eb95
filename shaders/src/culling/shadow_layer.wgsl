// The occluders' depth, when they are the terrain in a shadow map.

fn farthest_at(pixel: vec2u) -> u32 {
    return depth_key(textureLoad(shadow_map, pixel, push.layer, 0));
}
