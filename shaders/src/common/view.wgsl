// What the shaders share with Rust. A test in the renderer fails if the two drift apart.

struct View {
    // From camera-relative positions, so its translation is zero.
    to_clip: mat4x4f,
    from_clip: mat4x4f,
    // The camera within its block. Everything else comes as whole blocks from that block.
    eye: vec3f,
    // The width of a pixel in blocks, where clip w is 1.
    pixel: f32,
    // The camera's block.
    camera: vec3i,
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
    // The slots in the tables of parts and clusters, and where in `work` the pyramid starts.
    parts: u32,
    clusters: u32,
    pyramid: u32,
    // The depth of what is infinitely far: 0 when reversed, otherwise 1.
    far_depth: f32,
    spare: u32,
    // The corner of the first marked cell from the camera, cells in a block, and whether any is marked.
    overlay: vec4f,
    // Where the overlay's grid starts and ends, in cells from that corner.
    overlay_bounds: vec4f,
    overlay_lines: Lines,
    box_lines: Lines,
}

struct Lines {
    color: vec4f,
    // Widths, in cells.
    border: f32,
    inner: f32,
    per_cell: f32,
    spare: f32,
}

const ALBEDO = 1u;
const OVERLAY = 2u;
const ORTHOGRAPHIC = 4u;
const WIREFRAME = 8u;
const LEVELS = 16u;

// Variation from block to block repeats after this many, which keeps its inputs small.
const PERIOD = 512;

struct Block {
    // sRGB bytes, then alpha.
    color: u32,
    flags: u32,
    // From the lowest bit: 13 for the tile, 3 for the symmetries that may be applied to it, 8 for
    // its frames and 8 for their rate.
    faces: array<u32, 6>,
}

const GLOWS = 1u;
const LIQUID = 2u;
const TEXTURED = 4u;
// Not a part of the world, so not of its ground either.
const LOOSE = 8u;
// Leaves and the like, which the sun shines through.
const THIN = 16u;

// What one pipeline draws of a mesh.
struct Part {
    origin: vec3i,
    level: u32,
    first_cluster: u32,
    clusters: u32,
    // Its quads or vertices in their page, and how many of them there are from cluster to cluster.
    first: u32,
    count: u32,
    stride: u32,
    // Its kind, times PAGES, and its page: which draw call it is in.
    bucket: u32,
    // Settles the order of parts at the same distance, in whatever order they were loaded.
    tie: u32,
    // The height of its middle, over its origin.
    middle: i32,
    // One more than where its chunk's light starts, or 0.
    light: u32,
    spare: array<u32, 3>,
}

// Up to CLUSTER quads that lie close together: the unit of culling.
struct Cluster {
    // Its part, and in the low six bits the directions that its quads look in.
    part: u32,
    // A byte each for its lowest x and z and its highest, in columns.
    columns: u32,
    bottom: i32,
    top: i32,
}

// A cluster that culling has kept.
struct Drawn {
    // Its part's origin from the camera's block; the level, and from bit 8 on the kind.
    origin: vec4i,
    // Its part's first and count, its own start within those, and its part's light.
    run: vec4u,
}

const CLUSTER = 64u;
const PAGES = 16u;
const FIRST_TRANSLUCENT = 4u;
// Where the indices of a strip of a height grid start.
const STRIP_INDICES = 98304u;
const GROUP = 64u;
// Where in `work` these start. The draw commands come first.
const WORK_COUNTERS = 640u;
const WORK_PARTS = 644u;
const PYRAMID_LEVELS = 3u;
// The marked cells are a square of this many a side.
const MARKS = 256u;

// What changes from one draw or dispatch to the next.
struct Push {
    // A model's chunk: its origin, and its quads.
    origin: vec3i,
    first: u32,
    count: u32,
    output: u32,
    // Culling: a bit for each kind that is wanted, the stages, and the nearest share that is kept.
    kinds: u32,
    stages: u32,
    share: f32,
    // What lies wholly nearer than this is left out.
    beyond: f32,
}

// The target is UNORM, so the shader must encode sRGB itself.
const ENCODE_SRGB = 1u;
const LINEAR_HDR = 2u;
const UNSIGNED_NORMALS = 4u;

const BY_FRUSTUM = 1u;
const BY_FACING = 2u;
const BY_OCCLUSION = 4u;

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
