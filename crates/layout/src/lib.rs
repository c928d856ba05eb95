//! The bit layouts and constants that Cuesta's Rust and its shaders share, each defined once.
//!
//! This crate is a part of the mesher and the renderer, and has no stable interface of its own.
//!
//! [`wgsl()`] gives the same definitions to the shaders, each with its module's name in front: the
//! constant [`view::WIREFRAME`] is `VIEW_WIREFRAME`, and the field [`quad::FACE`] is read by the
//! function `quad_face`.
//!
//! ```
//! use cuesta_layout::quad;
//!
//! let words = [quad::X.put(7), quad::FACE.put(3)];
//! assert_eq!(quad::FACE.get(words), 3);
//! assert!(cuesta_layout::wgsl().contains("fn quad_face(packed: vec2u) -> u32"));
//! ```

/// Defines a module's constants, and lists them for [`wgsl()`].
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*
        pub(crate) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

/// Defines a module's bit fields, and lists them for [`wgsl()`].
macro_rules! fields {
    ($($(#[$doc:meta])* $name:ident = word $word:literal, bits $bits:expr;)*) => {
        $($(#[$doc])* pub const $name: crate::Field = crate::Field::new($word, $bits);)*
        pub(crate) const FIELDS: &[(&str, crate::Field)] = &[$((stringify!($name), $name)),*];
    };
}

mod culling;
mod field;
mod geometry;
mod shading;
mod wgsl;

pub use culling::{cull, draw, hi_z, instance, meshlet, prop, work};
pub use field::Field;
pub use geometry::{facet, far_light, far_quad, quad};
pub use shading::{animation, block, light, output, paint, square, tint, view};
pub use wgsl::wgsl;
