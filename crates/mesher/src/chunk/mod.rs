//! Meshing one of a world's chunks at full detail.
//!
//! `cuesta-kernel` turns its cubes into quads, reading it through `stored`. `facet` adds the faces of
//! slabs, stairs and plants. `reference` is the slow definition that the kernel is tested against.

mod facet;
mod reference;
mod stored;

pub(crate) use facet::find_facets;
pub use reference::mesh_reference;
pub(crate) use stored::Stored;
