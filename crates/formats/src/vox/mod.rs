//! MagicaVoxel scenes.
//!
//! The `dot_vox` crate is not used, because it skips damaged chunks in silence and forgets the ids
//! of nodes and layers: a broken or reordered file would load as another scene.
//!
//! ```text
//! bytes     integers, strings and dictionaries
//! parse     the file's chunks, as models, nodes and a palette
//! palette   the default colours, and what materials do to colours
//! graph     the scene graph, flattened into instances of models
//! scene     `VoxScene`: the limits, and the voxels as blocks
//! write     a world as a file
//! ```

mod bytes;
mod graph;
mod palette;
mod parse;
mod scene;
mod streamed;
mod write;

pub use scene::VoxScene;
pub use write::export_vox;
