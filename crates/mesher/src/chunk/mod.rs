//! Meshing one chunk of blocks at full detail.
//!
//! `kernel` turns cubes into the packed rectangles of `quad`, and `facet` adds the faces of slabs,
//! stairs and plants; a `mesh` holds both. `reference` is the slow definition that the kernel is
//! tested against, and `occlusion` is the rule for ambient occlusion that the two share.

mod facet;
mod kernel;
mod mesh;
mod occlusion;
mod options;
mod quad;
mod reference;

pub use facet::Facet;
pub(crate) use facet::find_facets;
pub(crate) use kernel::Kernel;
pub use mesh::Mesh;
pub use options::{MeshOptions, Mode};
pub(crate) use quad::tangents;
pub use quad::{Layer, Quad};
pub use reference::mesh_reference;
