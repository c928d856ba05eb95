// What the shaders share with Rust. A test in the renderer fails if the two drift apart.

struct View {
    // From camera-relative positions, so its translation is zero.
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // The camera within its block. Everything else comes as whole blocks from that block.
    eye: vec3f,
    // The width of a pixel in blocks, where clip w is 1.
    pixel: f32,
    to_sun: vec3f,
    // The distance at which everything has faded into the sky.
    fog_end: f32,
    sunlight: vec3f,
    // The share of light that haze replaces in one block, at sea level.
    haze: f32,
    zenith: vec3f,
    // The depth of what is infinitely far: 0 when reversed, otherwise 1.
    far_depth: f32,
    horizon: vec3f,
    flags: u32,
    // The camera's block, modulo PERIOD.
    block: vec3i,
    // The camera's y.
    altitude: f32,
    // The low corner of the block to outline, from the camera, and whether there is one.
    outline: vec4f,
    // The direction to the marker, and whether there is one.
    marker: vec4f,
}

const ALBEDO = 1u;
// The target is UNORM, so the shader must encode sRGB itself.
const ENCODE_SRGB = 2u;
const ORTHOGRAPHIC = 4u;
const WIREFRAME = 8u;
const LEVELS = 16u;

// Variation from block to block repeats after this many, which keeps its inputs small.
const PERIOD = 512;

struct Block {
    // sRGB bytes, then alpha.
    color: u32,
    flags: u32,
    // The tile, and from bit 16 on the symmetries that may be applied to it.
    faces: array<u32, 6>,
}

const GLOWS = 1u;
const LIQUID = 2u;
const TEXTURED = 4u;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> blocks: array<Block>;
@group(0) @binding(2) var atlas: texture_2d_array<f32>;
@group(0) @binding(3) var atlas_sampler: sampler;
