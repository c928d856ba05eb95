//! The shaders of `cuesta-renderer`, compiled from WGSL at build time.
//!
//! This crate is a part of the renderer and has no stable interface of its own.
//!
//! ```
//! assert!(cuesta_shaders::SKY.starts_with(&0x0723_0203_u32.to_le_bytes()));
//! ```

/// The sky, as SPIR-V.
pub const SKY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sky.spv"));
/// The quads of chunks, as SPIR-V.
pub const QUADS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/quads.spv"));
/// The quads of far tiles, as SPIR-V.
pub const FAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/far.spv"));
/// Smooth tiles, as SPIR-V.
pub const SMOOTH: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/smooth.spv"));
/// The WGSL that declares what the shaders share with Rust.
pub const VIEW_SOURCE: &str = include_str!("view.wgsl");
