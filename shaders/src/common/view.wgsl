// What every shader is given. The structs have Rust twins in the renderer's `shader_data.rs`, whose
// test fails if the two drift apart.

struct View {
    // From camera-relative positions, so its translation is zero.
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // From the same positions to the picture of a frame ago.
    previous_to_clip: mat4x4f,
    // The camera within its block. Everything else comes as whole blocks from that block.
    eye: vec3f,
    // The width of a pixel in blocks, where clip w is 1.
    pixel: f32,
    // The camera's block.
    camera: vec3i,
    // VIEW_WIREFRAME and so on.
    flags: u32,
    // The low corner of the block to outline, from the camera, and whether there is one.
    outline: vec4f,
    // The direction to the marker, and whether there is one.
    marker: vec4f,
    // The way that the camera looks, and the clock of moving textures.
    ahead: vec3f,
    seconds: f32,
    // The picture, in pixels, and its samples in each.
    size: vec2u,
    samples: u32,
    // How thick the clouds must be to show.
    cloud_threshold: f32,
    // The height of the water that mirrors the land, from the camera.
    mirror_y: f32,
    // This camera's height over the one that `lighting` is for.
    lighting_y: f32,
    // The depth of what is infinitely far: 0 when reversed, otherwise 1.
    far_depth: f32,
    // The sky light where the camera is, from 0 to 1.
    daylight_at_eye: f32,
    // The width of a layer of the atlas, in texels.
    atlas_side: f32,
    // The reads that soften a near shadow's edge, 1 or 4; and a texel of its map, where that is 1 wide.
    shadow_reads: u32,
    shadow_texel: f32,
    spare: u32,
    // The corner of the first marked cell from the camera, cells in a block, and whether any is marked.
    overlay: vec4f,
    // Where the overlay's grid starts and ends, in cells from that corner.
    overlay_bounds: vec4f,
    overlay_lines: Lines,
    box_lines: Lines,
    work: WorkLayout,
}

// The sizes of the tables that culling reads, and where the parts of its scratch buffer start.
struct WorkLayout {
    submesh_slots: u32,
    meshlet_slots: u32,
    props: u32,
    prop_commands: u32,
    hidden_bits_start: u32,
    prop_bits_start: u32,
    prop_commands_start: u32,
    hi_z_start: u32,
}

struct Lines {
    color: vec4f,
    // Widths, in cells.
    border: f32,
    inner: f32,
    per_cell: f32,
    spare: f32,
}

// Variation from block to block repeats after this many, which keeps its inputs small.
const PERIOD = 512;

// What is on one face.
struct Paint {
    // Together, these are read with `paint_tile` and so on.
    textures: u32,
    traits: u32,
    // Read with `unpack_color`.
    color: vec2u,
}

struct Block {
    // Its run of `model_faces`, if it is not a cube.
    first_face: u32,
    face_count: u32,
    // The mean colour of its top.
    top_color: vec2u,
    paints: array<Paint, 6>,
}

// Counter-clockwise from the front, within its block.
struct ModelFace {
    corners: array<vec4f, 4>,
    normal: vec4f,
    uv: array<vec2f, 4>,
    paint: Paint,
}

struct Tile {
    // Read with `square_layer` and so on.
    square: u32,
    // Read with `animation_frames` and `animation_rate`.
    animation: u32,
}

// What changes from one draw or dispatch to the next.
struct Push {
    // A prop's chunk: its origin in the model, and its quads.
    origin: vec3i,
    first: u32,
    count: u32,
    // OUTPUT_ENCODE_SRGB and so on.
    output: u32,
    // In a coarse shadow map, corners move to a grid whose cells are `1 << cell_bits` blocks. Otherwise 0.
    cell_bits: u32,
    // The rest is for culling. This has a bit for each kind of geometry that is wanted.
    kinds: u32,
    // The part of the picture that is wanted: its lowest x and y in clip space, and its highest.
    region: vec4f,
    // CULL_FRUSTUM and so on.
    tests: u32,
    // A bit for each kind that may be drawn by its DRAW_PLAIN variant.
    plain_kinds: u32,
    // Where a column is narrower than so many pixels, small quads are DRAW_PER_VERTEX.
    per_vertex_pixels: f32,
    // Where it is narrower than so many, the coarse copy is drawn.
    coarse_pixels: f32,
    // What is kept of the visible meshlets: this share from the nearest, and all within this distance.
    nearest_share: f32,
    nearest_reach: f32,
    // The counter in `work` of the quads that are kept.
    counter: u32,
    // The shadow map that a Hi-Z is built from.
    layer: u32,
}

var<immediate> push: Push;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> blocks: array<Block>;
@group(0) @binding(2) var atlas: texture_2d_array<f32>;
@group(0) @binding(3) var atlas_sampler: sampler;
@group(0) @binding(4) var<storage> marks: array<u32>;
@group(0) @binding(5) var<storage> lights: array<u32>;
@group(0) @binding(6) var shadow_map: texture_depth_2d_array;
@group(0) @binding(7) var shadow_sampler: sampler_comparison;
@group(0) @binding(8) var<uniform> lighting: Lighting;
@group(0) @binding(9) var<storage> model_faces: array<ModelFace>;
@group(0) @binding(10) var<storage> tiles: array<Tile>;
@group(0) @binding(11) var reflection: texture_2d<f32>;

fn is_orthographic() -> bool {
    return (view.flags & VIEW_ORTHOGRAPHIC) != 0u;
}

fn is_mirrored() -> bool {
    return (view.flags & VIEW_MIRRORED) != 0u;
}

// A condition on uniforms, made to depend on a position too. No branch or loop may depend on uniforms alone, or
// lavapipe 22 can compile its shader anew for each draw, and never free it. `&&` is a branch, and `&` is not.
fn per_thread(condition: bool, position: vec3f) -> bool {
    return condition & (position.y < 1e30);
}
