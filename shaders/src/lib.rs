//! The shaders of `cuesta-renderer`, compiled from WGSL at build time.
//!
//! This crate is a part of the renderer and has no stable interface of its own.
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
    /// The solid quads of chunks.
    CHUNK,
    /// Their translucent quads.
    GLASS,
    /// The solid quads of models.
    PROP,
    /// Their translucent quads.
    PROP_GLASS,
    /// The quads of far tiles.
    FAR,
    /// Smooth tiles.
    SMOOTH,
    /// A grid box.
    GRID_BOX,
    /// Culling.
    CULL,
    /// The pyramid of occluders, without MSAA.
    PYRAMID,
    /// The same with MSAA.
    PYRAMID_MSAA,
}

/// The WGSL that declares what the shaders share with Rust.
pub const VIEW_SOURCE: &str = include_str!("view.wgsl");
/// The WGSL that a host can share.
pub const LIGHTING_SOURCE: &str = include_str!("lighting.wgsl");
