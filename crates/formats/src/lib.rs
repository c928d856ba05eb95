//! Files that Cuesta reads: MagicaVoxel scenes and heightmaps.
//!
//! ```no_run
//! use cuesta_formats::VoxScene;
//! use cuesta_world::Registry;
//!
//! let scene = VoxScene::open("castle.vox")?;
//! let world = scene.to_world(Registry::standard())?;
//! println!("{:?}", world.bounds());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod heightmap;
mod vox;

pub use error::FileError;
pub use heightmap::{Encoding, Heightmap, HeightmapError, HeightmapOptions, HeightmapSummary};
pub use vox::{VoxError, VoxScene};
