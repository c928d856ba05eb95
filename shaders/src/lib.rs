//! The shaders of `cuesta-renderer`, compiled from WGSL at build time.
//!
//! This crate is a part of the renderer and has no stable interface of its own.
//!
//! | Folder | What is in it |
//! |---|---|
//! | `common/` | The structs and bindings that Rust fills, and small functions |
//! | `geometry/` | Vertex pulling and materials for each kind of mesh, and their entry points |
//! | `shading/` | Light, shadows, sky, water and tone mapping |
//! | `culling/` | The compute shaders that choose meshlets and props, and build the Hi-Z |
//!
//! `build.rs` lists the files of each module. Constants such as `MESHLET_QUADS`, and functions that
//! read packed bits such as `quad_face`, are generated from `cuesta-layout`.
//!
//! ```
//! assert!(cuesta_shaders::SKY.starts_with(&0x0723_0203_u32.to_le_bytes()));
//! ```

macro_rules! modules {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        pub const $name: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".spv"));
    )*};
}

modules! {
    /// The sky.
    SKY,
    /// The opaque quads of chunks, among which there are no facets.
    CHUNK_CUBES,
    /// Their other solid quads and facets.
    CHUNK,
    /// Their translucent quads.
    CHUNK_TRANSLUCENT,
    /// The solid quads of models.
    PROP,
    /// Their translucent quads.
    PROP_TRANSLUCENT,
    /// The quads of far tiles.
    FAR,
    /// Smooth tiles.
    SMOOTH,
    /// A grid box.
    GRID_BOX,
    /// Culling.
    CULL,
    /// The culling of props.
    CULL_PROPS,
    /// Building the Hi-Z, without MSAA.
    HI_Z,
    /// The same with MSAA.
    HI_Z_MSAA,
    /// The same from a shadow map.
    HI_Z_SHADOWS,
}

/// The WGSL that declares what the shaders share with Rust.
pub const VIEW_SOURCE: &str =
    concat!(include_str!("common/view.wgsl"), include_str!("common/meshlet.wgsl"));
/// The WGSL that a host can share.
pub const LIGHTING_SOURCE: &str = include_str!("shading/lighting.wgsl");
